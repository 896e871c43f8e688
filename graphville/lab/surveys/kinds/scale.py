"""The answer is a whole number on a scale."""

from collections.abc import Collection, Mapping
from statistics import fmean
from typing import Any

from graphville.lab.intervals import Figure
from graphville.lab.surveys.kinds.number import Number
from graphville.questions.survey import Poll


class Scale(Number):
    key = "scale"

    def question(self, briefed: Mapping[str, Any], seed: int, who: str) -> Poll:
        return Poll(**briefed, bounds=self.bounds, labels=self.survey.labels, is_scale=True)

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        """On a scale of two points, the mean is a share."""
        low, high = self.bounds
        return {"mean": Figure(fmean(answers), low, high, len(answers) * (high - low == 1))}
