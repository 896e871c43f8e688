"""The answer is one or more of a list. It is kept as one text, with bars between its parts."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from graphville.lab.intervals import Figure, share
from graphville.lab.surveys.kinds.kind import Kind
from graphville.questions.survey import DrawnPollOfSeveral, PollOfSeveral
from graphville.scenario.questionnaire import BETWEEN


class Several(Kind):
    key = "several"

    def question(
        self, briefed: Mapping[str, Any], seed: int, who: str, draw: bool = False
    ) -> PollOfSeveral:
        return (DrawnPollOfSeveral if draw else PollOfSeveral)(**briefed, **self.form(seed, who))

    def form(self, seed: int, who: str) -> dict[str, Any]:
        options = self.shown(seed, who)
        return {"options": options, "most": min(self.survey.at_most or len(options), len(options))}

    def read(self, text: str) -> str:
        return BETWEEN.join(sorted(set(self.listed(text)), key=self.survey.options.index))

    def listed(self, text: str) -> list[str]:
        """Tables put bars, semicolons or commas between choices, which may have commas too."""
        mark = "|" if "|" in text else ";" if ";" in text else ","
        found, pieces = [], text.split(mark)
        longest = 1 + max(option.count(mark) for option in self.survey.options)
        while pieces:
            for length in range(min(longest, len(pieces)), 1, -1):
                with suppress(ValueError):
                    found.append(self.option(mark.join(pieces[:length])))
                    break
            else:
                found.append(self.option(pieces[0]))
                length = 1
            del pieces[:length]
        return found

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        return {"shares": {choice: own.value for choice, own in self._shares(answers).items()}}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        return {f"share {choice}": own for choice, own in self._shares(answers).items()}

    def coordinates(self, answer: str) -> list[float]:
        return [option in answer.split(BETWEEN) for option in self.survey.options]

    def farthest(self) -> float:
        return len(self.survey.options)

    def _shares(self, answers: Collection[Any]) -> dict[str, Figure]:
        counts = Counter(part for answer in answers for part in answer.split(BETWEEN))
        return {c: share(counts[c], len(answers)) for c in self.survey.options if answers}
