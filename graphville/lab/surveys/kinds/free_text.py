"""The answer is in the resident's own words."""

from typing import Any

from graphville.lab.surveys.kinds.kind import Kind


class FreeText(Kind):
    key = "text"

    def form(self, seed: int, who: str) -> dict[str, Any]:
        return {"is_open": True}

    def read(self, text: str) -> str:
        return text
