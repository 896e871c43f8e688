"""What polling, reports and experiments need to know of a kind of survey question."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from graphville.lab.intervals import Figure
from graphville.questions.survey import Poll
from graphville.scenario.surveys import Survey


@dataclass(frozen=True)
class Kind(ABC):
    """Missing answers never reach it."""

    # The key that makes a survey of this kind.
    key: ClassVar[str]
    survey: Survey

    @abstractmethod
    def question(self, briefed: Mapping[str, Any], seed: int, who: str) -> Poll:
        """`briefed` has the fields that say who is asked what."""

    @abstractmethod
    def summary(self, answers: Collection[Any]) -> dict[str, Any]:
        """What a report says of a group's answers: their `mean`, or the `shares` of each."""

    @abstractmethod
    def figures(self, answers: Collection[Any]) -> dict[str, Figure]:
        """What an experiment compares, for a wave that has some answers."""

    def change(self, pairs: Collection[tuple[Any, Any]]) -> Figure | None:
        """From the first and the last answer of those who gave both."""
        return None

    def number(self, answer: Any) -> float | None:
        """For the column of a table that is always numeric."""
        return None
