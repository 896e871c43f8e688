"""Finds the clusters of episodes from which a procedure should be drawn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graphville.memory.records import Vectors
from graphville.memory.reliability import FEWEST_SUCCESSES
from graphville.teams.memory.records import Episode, Procedure, holder_of
from graphville.teams.memory.team_memory import TeamMemory

# Only a holder's latest lessons are clustered, so that the cost does not grow with its life.
WINDOW = 200


@dataclass(frozen=True)
class Cluster:
    """`subsumed` are the procedures whose sources are a subset of these successes."""

    successes: list[Episode]
    subsumed: list[Procedure]

    def confirmed(self) -> Procedure | None:
        """The procedure that every new success followed, which then needs no new words."""
        if len(self.subsumed) != 1:
            return None
        old = self.subsumed[0]
        new = [episode for episode in self.successes if episode.id not in old.sources]
        return old if all(old.id in episode.procedures_used for episode in new) else None


def clusters(vectors: Vectors, threshold: float) -> list[list[int]]:
    """By average linkage: clusters merge while their mean cosine reaches the threshold."""
    if len(vectors) < 2:
        return [[row] for row in range(len(vectors))]
    from scipy.cluster.hierarchy import fclusterdata

    labels = fclusterdata(vectors, 1 - threshold, "distance", "cosine", method="average")
    rows = defaultdict(list)
    for row, label in enumerate(labels):
        rows[label].append(row)
    return list(rows.values())


def new_clusters(memory: TeamMemory, member: str) -> list[Cluster]:
    """Those with successes in enough different tasks, and one that no procedure has yet."""
    episodes = memory.lessons_for(member)[-WINDOW:]
    holder, in_window = memory.holder(member), {episode.id for episode in episodes}
    held = [
        (procedure, set(procedure.sources) & in_window)
        for procedure in memory.procedures.values()
        if holder_of(procedure.id) == holder
    ]
    vectors, found = memory.embed([episode.text for episode in episodes]), []
    for rows in clusters(vectors, memory.thresholds.clustered):
        successes = [episodes[row] for row in rows if episodes[row].success]
        ids = {episode.id for episode in successes}
        is_new = not any(ids <= sources for _, sources in held)
        if is_new and _tasks_in(successes) >= FEWEST_SUCCESSES:
            subsumed = [procedure for procedure, sources in held if sources and sources <= ids]
            found.append(Cluster(successes, subsumed))
    return found


def _tasks_in(episodes: Sequence[Episode]) -> int:
    return len({episode.time for episode in episodes})
