"""Memories as a `MemoryStream` takes and gives them."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from graphville.errors import InputError
from graphville.faults import describe
from graphville.memory.archive import Record
from graphville.memory.records import Kind, Memory, local_time, memory_id
from graphville.text.words import words

OWNER, NAMESPACE, USUAL_IMPORTANCE = "memory", ("memories",), 5
LONGEST_TEXT, LONGEST_QUERY = 100_000, 10_000
M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Entry:
    """`evidence` has the ids of what it rests on. `forgotten_evidence` has those of the forgotten
    memories beneath it, at any depth. Only `recall` gives a `score`. One that was replaced held
    from `created` to `until`."""

    id: str
    text: str
    kind: Kind
    created: datetime
    importance: int
    metadata: dict[str, Any]
    evidence: tuple[str, ...]
    forgotten: bool
    forgotten_evidence: tuple[str, ...]
    score: float | None = None
    until: datetime | None = None
    replaced_by: str | None = None
    replaces: tuple[str, ...] = ()
    recalled: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Answer:
    """`evidence` has the memories that it cites, and `mind` is the name of whatever answered."""

    text: str
    knows: bool
    evidence: tuple[Entry, ...]
    mind: str

    def __str__(self) -> str:
        return self.text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Give it some words.")
    return text


def _has_a_word(name: str) -> str:
    if not words(name):
        raise ValueError("needs a letter or a digit.")
    return name


def as_stored(value: dict[str, Any]) -> dict[str, Any]:
    """A copy, just as it would be read back from the folder."""
    try:
        copy: dict[str, Any] = json.loads(json.dumps(value))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"A value or metadata must be fit for JSON: {error}.") from None
    return copy


Name = Annotated[str, Field(max_length=200), AfterValidator(_has_a_word)]
Time = Annotated[datetime, AfterValidator(local_time)]
Namespace = tuple[Annotated[str, Field(min_length=1, pattern=r"^[^.]+$")], ...]


class Draft(BaseModel):
    """The arguments of `add`."""

    text: Annotated[str, Field(strict=True, max_length=LONGEST_TEXT), AfterValidator(_not_blank)]
    importance: int = Field(USUAL_IMPORTANCE, ge=1, le=10)
    at: Time | None = None
    speaker: Name | None = None
    conversation: Name | None = None
    metadata: dict[str, Any] | None = None
    namespace: Namespace = Field(NAMESPACE, min_length=1)

    def record(self, row: int, evidence: tuple[str, ...] = ()) -> Record:
        memory = Memory(
            id=memory_id(OWNER, row),
            resident=OWNER,
            kind="reflection" if evidence else "dialogue" if self.speaker else "observation",
            text=self.text,
            created=self.at or datetime.now(),
            importance=self.importance,
            source="memories" if evidence else "observation",
            evidence=evidence,
            speaker=self.speaker,
            conversation=self.conversation,
        )
        value = {**as_stored(self.metadata or {}), "text": self.text}
        return Record(memory, self.namespace, memory.id, value)


class Scope(BaseModel):
    namespace: Namespace
    where: dict[str, Any] | None = None


class Search(Scope):
    query: Annotated[str, Field(strict=True, max_length=LONGEST_QUERY), AfterValidator(_not_blank)]
    top: int = Field(ge=1)
    at: Time | None = None


class Owner(BaseModel):
    name: Name
    language: Name | None


def checked(model: type[M], **arguments: Any) -> M:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        raise InputError("\n".join(map(str, describe(error, model)))) from None
