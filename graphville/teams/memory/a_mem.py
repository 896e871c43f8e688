"""A-Mem (Xu et al., 2025), a baseline: each member's private notes, linked to one another."""

from collections import defaultdict

import numpy as np
from pydantic import BaseModel

from graphville.memory.records import Embed, Vectors, memory_id

TOP = 5


class LinkedNote(BaseModel, frozen=True):
    id: str
    agent: str
    time: int
    task: str
    content: str
    keywords: tuple[str, ...]
    context: str
    tags: tuple[str, ...]
    links: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """What it is found by, so a note that has evolved is found by its new context."""
        return " ".join([self.task, self.content, *self.keywords, *self.tags, self.context])


class AMem:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._notes: dict[str, dict[str, LinkedNote]] = defaultdict(dict)
        self._vectors: dict[str, Vectors] = {}

    @property
    def notes(self) -> list[LinkedNote]:
        return [note for own in self._notes.values() for note in own.values()]

    def next_id(self, member: str) -> str:
        return memory_id(member, len(self._notes[member]))

    def put(self, note: LinkedNote) -> None:
        """Adds a note, or replaces the one with its id."""
        self._notes[note.agent][note.id] = note

    def nearest(self, member: str, text: str) -> list[LinkedNote]:
        """The top five by cosine alone. The later wins a tie."""
        notes = list(reversed(self._notes[member].values()))
        if not notes:
            return []
        if new := [note.text for note in notes if note.text not in self._vectors]:
            self._vectors.update(zip(new, self._embed(new), strict=True))
        cosines = np.stack([self._vectors[note.text] for note in notes]) @ self._embed([text])[0]
        return [notes[row] for row in np.argsort(-cosines.round(5), kind="stable")[:TOP]]

    def recall(self, member: str, task: str) -> list[LinkedNote]:
        """The nearest notes, and then up to as many again of those that they link to."""
        found = {note.id: note for note in self.nearest(member, task)}
        linked = dict.fromkeys(link for note in found.values() for link in note.links)
        further = [self._notes[member][link] for link in linked if link not in found]
        return [*found.values(), *further[:TOP]]
