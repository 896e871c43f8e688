"""Transactive memory: who knows what, and how each line-up has fared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from graphville.memory.stream import Numbers
from graphville.teams.memory.records import PASS_MARK, Episode, Procedure

# A member's general reliability decides only where it has done nothing like the task.
PRIOR_WEIGHT = 0.01


@dataclass(frozen=True)
class Record:
    successes: int = 0
    tasks: int = 0

    def __add__(self, other: "Record") -> "Record":
        return Record(self.successes + other.successes, self.tasks + other.tasks)

    @property
    def reliability(self) -> float | None:
        return self.successes / self.tasks if self.tasks else None

    @property
    def expected(self) -> float:
        """The chance of the next success, by Laplace's rule, which is a half for the untried."""
        return (self.successes + 1) / (self.tasks + 2)


def record_of(episodes: Sequence[Episode]) -> Record:
    return Record(sum(episode.success for episode in episodes), len(episodes))


class LineUps:
    """The record of each line-up, whose first member was assigned first. A task counts once."""

    def __init__(self, episodes: Iterable[Episode] = ()) -> None:
        self.records: dict[tuple[str, ...], Record] = defaultdict(Record)
        self._counted: set[int] = set()
        for episode in episodes:
            self.add(episode)

    def add(self, episode: Episode) -> None:
        if episode.time not in self._counted:
            self._counted.add(episode.time)
            self.records[episode.team] += Record(int(episode.score > PASS_MARK), 1)


def expertise(episodes: Sequence[Episode], cosines: Numbers, floor: float) -> float:
    """A member's credit on its tasks, from 0 to 1, each weighted by its likeness to a new one."""
    weights = (np.maximum(cosines - floor, 0) / max(1 - floor, 1e-6)) ** 2
    credits = np.array([episode.credit / 100 for episode in episodes])
    prior = PRIOR_WEIGHT
    return float(
        (weights @ credits + prior * record_of(episodes).expected) / (weights.sum() + prior)
    )


def specialities(episodes: Sequence[Episode], procedures: Iterable[Procedure]) -> list[str]:
    """The titles of the procedures that its successes went into, the most practised first."""
    own = {episode.id for episode in episodes}
    practice: Counter[str] = Counter()
    for procedure in procedures:
        practice[procedure.title] += len(own.intersection(procedure.sources))
    return [title for title, count in practice.most_common() if count]
