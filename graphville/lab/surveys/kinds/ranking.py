"""The answer puts a list in order. It is kept as one text, with bars between its parts."""

from collections.abc import Collection
from statistics import fmean
from typing import Any

from graphville.lab.intervals import Figure
from graphville.lab.surveys.kinds.several import Several
from graphville.scenario.questionnaire import BETWEEN


class Ranking(Several):
    key = "rank"

    def form(self, seed: int, who: str) -> dict[str, Any]:
        return super().form(seed, who) | {"is_ranking": True}

    def read(self, text: str) -> str:
        return BETWEEN.join(dict.fromkeys(self.listed(text)))

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        """`shares` are of the first place."""
        firsts = [answer.partition(BETWEEN)[0] for answer in answers]
        return super().summary(firsts) | {"ranks": self._ranks(answers)}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        last = len(self.survey.options)
        return {f"rank {c}": Figure(rank, 1, last) for c, rank in self._ranks(answers).items()}

    def coordinates(self, answer: str) -> list[float]:
        """What a person left unranked shares the last places."""
        order, options = answer.split(BETWEEN), self.survey.options
        rest = (len(order) + 1 + len(options)) / 2
        return [order.index(option) + 1 if option in order else rest for option in options]

    def farthest(self) -> float:
        return len(self.survey.options) ** 2 // 2

    def _ranks(self, answers: Collection[Any]) -> dict[str, float]:
        places = zip(*map(self.coordinates, answers), strict=True)
        return dict(zip(self.survey.options, map(fmean, places), strict=False))
