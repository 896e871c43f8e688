"""Finds the first telling of each piece of news, by its evidence and never by its words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphville.memory.records import Memory
from graphville.runs.storage.log import RunLog
from graphville.world.proposals import Event

# The importance at which a line that was heard counts as news, in a run without notes.
NOTABLE_LINE = 5


@dataclass
class Telling:
    teller: str
    hearers: list[str]
    text: str
    importance: int


class News:
    """News is a note that someone took from a talk, if no earlier note has the same origins."""

    def __init__(self, log: RunLog) -> None:
        self._log = log
        self._said: dict[str, list[str]] = {}
        self._origins: dict[str, frozenset[str]] = {}
        self._told: set[str] = set()

    def first_told(self, step: int, events: Sequence[Event]) -> Iterator[Telling]:
        """Call it for each step in turn."""
        for event in events:
            if event.kind == "utterance":
                self._said[event.data["id"]] = event.data["evidence"]
        tellings: dict[frozenset[str], Telling] = {}
        for memory, text in sorted(self._heard(step, events), key=lambda m: -m[0].importance):
            origins = frozenset().union(*map(self._origins_of, memory.evidence))
            if origins in tellings and tellings[origins].teller == memory.speaker:
                hearers = tellings[origins].hearers
                hearers += {memory.resident}.difference(hearers)
            elif not origins <= self._told:
                self._told |= origins
                teller = memory.speaker or ""
                tellings[origins] = Telling(teller, [memory.resident], text, memory.importance)
        yield from tellings.values()

    def _heard(self, step: int, events: Sequence[Event]) -> list[tuple[Memory, str]]:
        lines = [event.data for event in events if event.kind == "utterance"]
        if not lines and all(event.kind != "meeting" for event in events):
            return []
        heard = [m for m in self._log.memories(since=step, before=step + 1) if m.hearsay]
        if all("audience" in line for line in lines):
            return [(memory, memory.text) for memory in heard if memory.kind == "note"]
        # Lines with no audience are from 0.1.0, in which nobody took notes.
        quoted = {line["id"]: f"“{line['text']}”" for line in lines if line["evidence"]}
        notable = (memory for memory in heard if memory.importance >= NOTABLE_LINE)
        return [(m, quoted[m.evidence[0]]) for m in notable if m.evidence[0] in quoted]

    def _origins_of(self, record: str) -> frozenset[str]:
        if record not in self._origins:
            further = frozenset().union(*map(self._origins_of, self._cited_by(record)))
            self._origins[record] = further or frozenset([record])
        return self._origins[record]

    def _cited_by(self, record: str) -> list[str]:
        """An insight is something new to tell, whatever it rests on."""
        if record in self._said:
            return self._said[record]
        query = "SELECT evidence FROM memories WHERE id = ? AND kind != 'reflection'"
        row = self._log.db.execute(query, [record]).fetchone()
        return list(json.loads(row[0])) if row else []
