"""The answer is one of a list."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from graphville.chance import number
from graphville.lab.intervals import Figure, share
from graphville.lab.surveys.kinds.kind import Kind
from graphville.questions.survey import Poll


class Choice(Kind):
    key = "choices"

    def question(self, briefed: Mapping[str, Any], seed: int, who: str) -> Poll:
        """Each resident has its own order, which is the same at every time."""
        ask, choices = self.survey.ask, self.survey.choices or ()
        return Poll(**briefed, options=sorted(choices, key=lambda c: number(seed, who, ask, c)))

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        return {"shares": {choice: own.value for choice, own in self._shares(answers).items()}}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        return {f"share {choice}": own for choice, own in self._shares(answers).items()}

    def _shares(self, answers: Collection[Any]) -> dict[str, Figure]:
        counts = Counter(answers)
        return {c: share(counts[c], len(answers)) for c in self.survey.choices or () if answers}
