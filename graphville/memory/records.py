"""The two things that evidence is made of: memories and utterances."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

from graphville.text.phrases import worded

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

Kind = Literal[
    "seed", "observation", "dialogue", "note", "reflection", "plan", "episode", "procedure"
]
Source = Literal["seed", "observation", "utterance", "memories", "intervention"]


class Memory(BaseModel):
    """`evidence` holds the ids of the memories, utterance or intervention that it rests on."""

    model_config = ConfigDict(frozen=True)

    id: str
    resident: str
    kind: Kind
    text: str
    created: datetime
    importance: int = Field(ge=1, le=10)
    source: Source
    evidence: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    speaker: str | None = None
    conversation: str | None = None

    @model_validator(mode="after")
    def _has_its_source(self) -> "Memory":
        if self.source not in ("seed", "observation") and not self.evidence:
            raise ValueError(f"a memory from {self.source} must cite its evidence")
        return self

    @property
    def hearsay(self) -> bool:
        return self.speaker not in (None, self.resident)


class Utterance(BaseModel):
    """One turn of speech. `evidence` holds the speaker's memories that it drew on.

    In a group, the `audience` is everyone else in it. A line that is `to_all` still has a
    `listener`: whoever spoke last, or else someone who is there. A `private` one is not overheard.
    """

    model_config = ConfigDict(frozen=True)

    id: str
    conversation: str
    speaker: str
    listener: str
    text: str
    evidence: tuple[str, ...] = ()
    parting: bool = False
    audience: tuple[str, ...] = ()
    to_all: bool = False
    private: bool = False

    @property
    def people(self) -> tuple[str, ...]:
        """Those in the talk as it was said, the speaker first."""
        return self.speaker, *(self.audience or [self.listener])


def quotation(speaker: str, listener: str, words: str) -> str:
    """How speech is remembered: as a quotation, so that another's tale stays another's."""
    return worded('{a} said to {b}: "{words}"', a=speaker, b=listener, words=words)


def local_time(moment: datetime) -> datetime:
    """Memories are dated by the local clock, with no zone."""
    return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment


def memory_id(resident: str, position: int) -> str:
    return f"{resident}#{position}"


def position_of(memory: str) -> int:
    return int(memory.rpartition("#")[2])


def story_in(memories: Iterable[Memory | None]) -> Iterator[Memory]:
    """The statements of an `about`: the seeds with which a resident's own memories begin."""
    for memory in memories:
        if memory is None or memory.source != "seed":
            return
        yield memory
