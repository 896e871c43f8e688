"""The answer is one of a list."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from graphville.lab.intervals import Figure, share
from graphville.lab.surveys.kinds.kind import Answer, Kind


class Choice(Kind):
    key = "choices"

    @property
    def points(self) -> list[str]:
        return [c for c in self.survey.options if c not in (self.survey.off_scale or ())]

    @property
    def is_scale(self) -> bool:
        return self.survey.order == "scale" or len(self.points) == 2

    def form(self, seed: int, who: str) -> dict[str, Any]:
        return {"options": self.shown(seed, who)}

    def outcomes(self, seed: int, who: str) -> dict[str, Answer]:
        return {choice: choice for choice in self.shown(seed, who)}

    def read(self, text: str) -> str:
        return self.option(text)

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        return {"shares": {choice: own.value for choice, own in self._shares(answers).items()}}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        return {f"share {choice}": own for choice, own in self._shares(answers).items()}

    def number(self, answer: str) -> float | None:
        is_point = self.survey.order == "scale" and answer in self.points
        return self.points.index(answer) + 1 if is_point else None

    def coordinates(self, answer: str) -> list[float] | None:
        if answer not in (points := self.points):
            return None
        return [points.index(answer) + 1] if self.is_scale else [p == answer for p in points]

    def axes(self) -> Sequence[str | None]:
        return [None] if self.is_scale else self.points

    def farthest(self) -> float:
        return len(self.points) - 1 if self.is_scale else 2

    def _shares(self, answers: Collection[Any]) -> dict[str, Figure]:
        counts = Counter(answers)
        return {c: share(counts[c], len(answers)) for c in self.survey.options if answers}
