"""The answer is any number within bounds."""

from collections.abc import Collection
from contextlib import suppress
from statistics import fmean
from typing import Any

from graphville.lab.intervals import Figure
from graphville.lab.surveys.kinds.kind import Kind
from graphville.scenario.questionnaire import LARGEST


class Number(Kind):
    key = "number"

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = getattr(self.survey, self.key)
        return low, high

    def form(self, seed: int, who: str) -> dict[str, Any]:
        return {"bounds": self.bounds, "labels": self.survey.labels}

    def read(self, text: str) -> float:
        low, high = self.bounds
        with suppress(ValueError):
            if low <= (number := float(text)) <= high:
                return number
        raise ValueError(f"a number from {low:.12g} to {high:.12g}")

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        return {"mean": fmean(answers) if answers else None}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        return {"mean": Figure(fmean(answers), *self.bounds)}

    def change(self, pairs: Collection[tuple[Any, Any]]) -> Figure:
        low, high = self.bounds
        return Figure(fmean(last - first for first, last in pairs), low - high, high - low)

    def number(self, answer: float) -> float:
        return answer

    def coordinates(self, answer: float) -> list[float]:
        return [answer]

    def axes(self) -> list[None]:
        return [None]

    def farthest(self) -> float | None:
        low, high = self.bounds
        return high - low if max(-low, high) < LARGEST else None
