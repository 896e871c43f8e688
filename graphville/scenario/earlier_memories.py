"""Turns a resident's earlier memories and its interview into the start of its stream."""

from datetime import datetime

from graphville.memory.records import Memory, memory_id
from graphville.scenario.own_words import answered
from graphville.scenario.schema import Resident
from graphville.text.names import People


def past_of(resident: Resident, people: People, start: datetime) -> list[Memory]:
    """To the run, one that cites nothing is a seed. None is later than the start."""
    name = resident.name
    ids = {given.id: memory_id(name, i) for i, given in enumerate(resident.memories)}
    earlier = [
        Memory(
            id=memory_id(name, position),
            resident=name,
            kind=given.kind,
            text=given.text,
            created=min(given.at, start),
            importance=given.importance,
            source="memories" if given.evidence else "seed",
            evidence=tuple(dict.fromkeys(ids[cited] for cited in given.evidence)),
            people=tuple(other for other in people.find(given.text) if other != name),
            speaker=given.speaker,
        )
        for position, given in enumerate(resident.memories)
    ]
    short = people.short(name)
    said = (text for e in resident.interview for text in answered(short, e.question, e.answer))
    own = {"resident": name, "kind": "seed", "source": "seed", "created": start, "importance": 5}
    return earlier + [
        Memory.model_validate({"id": memory_id(name, position), "text": text, **own})
        for position, text in enumerate(said, len(earlier))
    ]
