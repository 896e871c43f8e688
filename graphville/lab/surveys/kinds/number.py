"""The answer is any number within bounds."""

from collections.abc import Collection, Mapping
from statistics import fmean
from typing import Any

from graphville.lab.intervals import Figure
from graphville.lab.surveys.kinds.kind import Kind
from graphville.questions.survey import Poll


class Number(Kind):
    key = "number"

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = getattr(self.survey, self.key)
        return low, high

    def question(self, briefed: Mapping[str, Any], seed: int, who: str) -> Poll:
        return Poll(**briefed, bounds=self.bounds, labels=self.survey.labels)

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        return {"mean": fmean(answers) if answers else None}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        return {"mean": Figure(fmean(answers), *self.bounds)}

    def change(self, pairs: Collection[tuple[Any, Any]]) -> Figure:
        low, high = self.bounds
        return Figure(fmean(last - first for first, last in pairs), low - high, high - low)

    def number(self, answer: float) -> float:
        return answer
