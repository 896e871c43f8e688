"""What polling, reports, experiments and validation need to know of a kind of survey question."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from graphville.chance import number
from graphville.lab.intervals import Figure
from graphville.minds.exact import chosen
from graphville.minds.question import Unusable
from graphville.questions.survey import DrawnPoll, Poll, Reasoned
from graphville.scenario.questionnaire import SurveyQuestion

Answer = int | float | str


@dataclass(frozen=True)
class Kind(ABC):
    """Missing answers never reach it."""

    # The key that makes a survey of this kind.
    key: ClassVar[str]
    survey: SurveyQuestion

    def question(
        self, briefed: Mapping[str, Any], seed: int, who: str, draw: bool = False
    ) -> Reasoned[Any]:
        """`briefed` has the fields that say who is asked what."""
        return (DrawnPoll if draw else Poll)(**briefed, **self.form(seed, who))

    @abstractmethod
    def form(self, seed: int, who: str) -> dict[str, Any]:
        """The fields that say what may be answered."""

    def outcomes(self, seed: int, who: str) -> dict[str, Answer]:
        """Every answer by its label, in the order shown, if they can be listed."""
        return {}

    @abstractmethod
    def read(self, text: str) -> Answer:
        """A model's or a person's answer. Raises `ValueError` if it is not one of this kind."""

    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        """What a report says of a group's answers: their `mean`, or the `shares` of each."""
        return {}

    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        """What an experiment compares, for a wave that has some answers."""
        return {}

    def change(self, pairs: Collection[tuple[Any, Any]]) -> Figure | None:
        """From the first and the last answer of those who gave both."""
        return None

    def number(self, answer: Any) -> float | None:
        """For the column of a table that is always numeric."""
        return None

    def coordinates(self, answer: Any) -> list[float] | None:
        """An answer as a point, for comparing it with another. None is no point."""
        return None

    def axes(self) -> Sequence[str | None]:
        """The option that each coordinate stands for. A scale's stands for none."""
        return self.survey.options

    def farthest(self) -> float | None:
        """The greatest distance between two answers, summed over their coordinates."""
        return None

    def shown(self, seed: int, who: str) -> list[str]:
        """Each resident has its own order, which is the same at every time."""
        survey, last = self.survey, self.survey.off_scale or ()
        if survey.order in ("fixed", "scale"):
            return survey.options
        return sorted(survey.options, key=lambda c: (c in last, number(seed, who, survey.ask, c)))

    def option(self, text: str) -> str:
        try:
            return chosen(text.strip(), self.survey.options, "answer")
        except Unusable:
            raise ValueError(f"one of: {'; '.join(self.survey.options)}") from None
