"""The answer is a whole number on a scale."""

from collections.abc import Collection
from statistics import fmean
from typing import Any

from graphville.lab.intervals import Figure
from graphville.lab.surveys.kinds.kind import Answer
from graphville.lab.surveys.kinds.number import Number


class Scale(Number):
    key = "scale"

    def form(self, seed: int, who: str) -> dict[str, Any]:
        return super().form(seed, who) | {"is_scale": True}

    def outcomes(self, seed: int, who: str) -> dict[str, Answer]:
        low, high = map(int, self.bounds)
        ends = dict(zip((low, high), self.survey.labels or ("lowest", "highest"), strict=True))
        return {f"{n} ({ends[n]})" if n in ends else str(n): n for n in range(low, high + 1)}

    def read(self, text: str) -> int:
        if not (number := super().read(text)).is_integer():
            raise ValueError("a whole number")
        return int(number)

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        """On a scale of two points, the mean is a share."""
        low, high = self.bounds
        return {"mean": Figure(fmean(answers), low, high, len(answers) * (high - low == 1))}
