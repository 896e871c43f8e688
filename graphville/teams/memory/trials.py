"""Whether notes have earned the right to decide the team's answer."""

import math
from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel

from graphville.memory.records import Vectors
from graphville.teams.memory.records import PASS_MARK

# The standard errors of gain that are asked of a team which never fails without its notes.
# A team that earns less without them has less to lose, and needs less proof in proportion.
MOST_PROOF = 3


class Trial(BaseModel, frozen=True):
    """The marks of the team's answers to one task, without notes and with them. One that was not
    given is None. `followed` says whether the answer with notes was the one that counted."""

    unaided: float | None
    aided: float | None
    followed: bool


class Trials:
    """The whole team keeps them. They hold no member's words, so they break no privacy."""

    def __init__(self, relevant: float) -> None:
        self._relevant = relevant
        self._trials: list[tuple[Vectors, Trial]] = []

    def add(self, task: Vectors, trial: Trial) -> None:
        self._trials.append((task, trial))

    def trust(self, task: Vectors) -> bool:
        """Notes must have proved their worth, on like tasks or on all, and done no harm on like
        ones. With nothing to lose on like tasks, it is enough that they have done none at all."""
        like, every = self._like(task), [trial for _, trial in self._trials]
        here, anywhere = sum(_gains(like)), sum(_gains(every))
        if _is_proved(every):
            return here >= 0
        return bool(like) and _is_proved(like) and (here > 0 or anywhere >= 0)

    def count(self) -> int:
        """How many tasks the team has answered without notes."""
        return sum(trial.unaided is not None for _, trial in self._trials)

    def is_check_due(self, task: Vectors) -> bool:
        """Notes that guide the calls leave nothing to compare, so a failure calls for a check."""
        last = self._like(task)[-1:]
        return any(trial.unaided is None and (trial.aided or 0) <= PASS_MARK for trial in last)

    def _like(self, task: Vectors) -> list[Trial]:
        return [t for vector, t in self._trials if round(float(vector @ task), 5) >= self._relevant]


def _is_proved(trials: Sequence[Trial]) -> bool:
    """The root is the sum's standard error if notes are worth nothing, with one task to spare."""
    gains = _gains(trials)
    return sum(gains) >= MOST_PROOF * _usual(trials) / 100 * math.hypot(100, *gains)


def _gains(trials: Sequence[Trial]) -> list[float]:
    usual = _usual(trials)
    return [
        trial.aided - (usual if trial.unaided is None else trial.unaided)
        for trial in trials
        if trial.aided is not None
    ]


def _usual(trials: Sequence[Trial]) -> float:
    return fmean([trial.unaided for trial in trials if trial.unaided is not None] or [0])
