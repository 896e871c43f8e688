"""What every part of a scenario or an experiment has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        """Keys may be in any letter case, and a blank is as good as absent."""
        if not isinstance(data, dict):
            return data or {}
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            if key.lower() in tidy:
                raise ValueError(f"has `{key.lower()}` twice. Remove one.")
            if value not in (None, ""):
                tidy[key.lower()] = value
        return tidy
