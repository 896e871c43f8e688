"""A team's memory: who may read what, retrieval and update."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from graphville.memory.calibration import Thresholds
from graphville.memory.evidence import Evidence
from graphville.memory.records import Embed, Vectors, memory_id, position_of
from graphville.memory.reliability import LEAST_RELIABILITY
from graphville.memory.store import Row
from graphville.memory.stream import Stream
from graphville.teams.memory import transactive
from graphville.teams.memory.records import POOL, Episode, Procedure, Recall, Topology, holder_of
from graphville.teams.memory.transactive import LineUps, Record
from graphville.teams.memory.trials import Trial, Trials

TOP = 3
# In a bid for a task, the weight of the record of the line-ups that the member has led.
LEADING = 0.05
# A note that has failed in so many tasks in a row is no longer shown.
MOST_FAILURES = 3


class TeamMemory:
    """Every read names its reader, and gives only what the topology lets that member see.

    An episode is found by its task's vector, and a procedure by the mean of its sources'.
    """

    def __init__(self, topology: Topology, embed: Embed, thresholds: Thresholds) -> None:
        self.topology = topology
        self.embed = embed
        self.thresholds = thresholds
        self.evidence = Evidence()
        self.episodes: dict[str, list[Episode]] = defaultdict(list)
        self.procedures: dict[str, Procedure] = {}
        self.rows: list[Row] = []
        self.trials = Trials(thresholds.relevant)
        # For each note, the times at which it has failed since it last worked.
        self._failures: dict[str, set[int]] = defaultdict(set)
        self._line_ups: dict[str, LineUps] = defaultdict(LineUps)
        self._vectors: dict[str, Vectors] = {}
        self._streams: dict[str, Stream] = defaultdict(Stream)

    def holder(self, member: str) -> str:
        return POOL if self.topology == "shared" else member

    def next_id(self, member: str) -> str:
        holder = self.holder(member)
        return memory_id(holder, len(self._streams[holder]))

    def episodes_for(self, member: str) -> list[Episode]:
        return self.episodes[self.holder(member)]

    def lessons_for(self, member: str) -> list[Episode]:
        return [e for e in self.episodes_for(member) if e.lesson and self.is_shown(e)]

    def is_shown(self, note: Episode | Procedure) -> bool:
        is_reliable = isinstance(note, Episode) or note.reliability >= LEAST_RELIABILITY
        return is_reliable and len(self._failures.get(note.id, ())) < MOST_FAILURES

    def procedures_for(self, member: str) -> list[Procedure]:
        private = self.topology == "local"
        return [p for p in self.procedures.values() if not private or holder_of(p.id) == member]

    def team_records_for(self, member: str) -> dict[tuple[str, ...], Record]:
        return dict(self._line_ups[self._keeper(member)].records)

    def bid(self, member: str, task: str) -> float:
        """How well the member expects to do. Only this number leaves a private memory."""
        own = [episode for episode in self.episodes_for(member) if episode.agent == member]
        cosines = self._streams[self.holder(member)].cosines(self.embed([task])[0])
        likeness = cosines[[position_of(episode.id) for episode in own]]
        led = (r for team, r in self.team_records_for(member).items() if team[0] == member)
        expertise = transactive.expertise(own, likeness, self.thresholds.relevant)
        return round(expertise + LEADING * sum(led, Record()).expected, 6)

    def recall(self, member: str, task: str, mode: Recall) -> Sequence[Episode | Procedure]:
        """The best by cosine plus importance: procedures if any is relevant enough, or else
        episodes. Importance would lift a success at anything over a lesson about this very task,
        so only what is near the best match competes."""
        if mode == "history":
            return [episode for episode in reversed(self.episodes_for(member)) if episode.lesson]
        episodes, query, limits = self.lessons_for(member), self.embed([task])[0], self.thresholds
        cosines = self._streams[self.holder(member)].cosines(query)
        lived = [(float(cosines[position_of(e.id)]), e.score / 100, e) for e in episodes]
        drawn = [
            (float(self._vectors[p.id] @ query), p.reliability, p)
            for p in (self.procedures_for(member) if mode == "procedures" else ())
            if self.is_shown(p)
        ]
        near = max((cosine for cosine, _, _ in [*lived, *drawn]), default=0) - limits.margin
        return best(drawn, max(near, limits.trusted)) or best(lived, max(near, limits.relevant))

    def add_episode(self, episode: Episode) -> None:
        self._store(episode, self.embed([episode.task])[0])
        self.episodes[holder_of(episode.id)].append(episode)
        self._line_ups[self._keeper(episode.agent)].add(episode)
        notes = [*episode.episodes_used, *episode.procedures_used]
        for used in episode.procedures_used:
            self.procedures[used] = self.procedures[used].after(episode)
            # Otherwise the same advice would come back in the lessons that it was drawn from.
            notes += self.procedures[used].sources
        for note in notes:
            if episode.notes_worked:
                self._failures.pop(note, None)
            else:
                self._failures[note].add(episode.time)

    def add_trial(self, task: str, trial: Trial) -> None:
        self.trials.add(self.embed([task])[0], trial)

    def add_procedure(self, procedure: Procedure, replacing: Sequence[str]) -> None:
        """What it replaces is out of use, but stays in the evidence."""
        mean = np.mean([self._vectors[source] for source in procedure.sources], axis=0)
        self._store(procedure, mean / max(float(np.linalg.norm(mean)), 1e-9))
        self.procedures[procedure.id] = procedure
        for old in replacing:
            del self.procedures[old]

    def _keeper(self, member: str) -> str:
        """Who keeps the records of the line-ups that a member is in."""
        return member if self.topology == "local" else POOL

    def _store(self, item: Episode | Procedure, vector: Vectors) -> None:
        memory = item.as_memory()
        self.evidence.add([memory])
        self._streams[memory.resident].extend([memory], vector[None])
        self._vectors[memory.id] = vector
        self.rows.append((memory, vector, memory.created))


def best(
    scored: Sequence[tuple[float, float, Episode | Procedure]], floor: float
) -> list[Episode | Procedure]:
    """The top distinct texts among (cosine, importance, item). The later wins a tie."""
    relevant = [row for row in reversed(scored) if row[0] >= floor]
    found: dict[str, Episode | Procedure] = {}
    for _, _, item in sorted(relevant, key=lambda row: -round(row[0] + row[1], 5)):
        found.setdefault(item.text, item)
    return list(found.values())[:TOP]
