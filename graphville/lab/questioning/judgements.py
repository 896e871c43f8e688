"""A judgement says who knew one claim at one moment. A model's are stored beside the run's log."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from graphville.errors import InputError
from graphville.files import write_whole
from graphville.lab.past import Past
from graphville.questions.verify import Verdict
from graphville.runs.storage.measures import MEASURES


class Reading(BaseModel):
    """Of one resident. `first` is its earliest memory that supports the claim. A verdict, or
    `believes` for one who knows, is None if the judge gave no usable reply."""

    verdicts: dict[str, Verdict | None] = {}
    first: str | None = None
    believes: bool | None = None

    @property
    def knows(self) -> bool | None:
        return True if self.first else None if None in self.verdicts.values() else False


class Judgement(BaseModel):
    """The run then had so many `ticks` and `memories`. A player's talk adds only to the second."""

    claim: str
    judged_by: str
    ticks: int
    memories: int
    readings: dict[str, Reading]

    @property
    def is_whole(self) -> bool:
        """No verdict that a count needs is missing."""
        return all(r.knows is False or r.believes is not None for r in self.readings.values())

    def supports(self, name: str, memories: Iterable[str]) -> bool | None:
        """Whether one of these memories does. None if a verdict is lacking, and no other does."""
        known = self.readings.get(name, Reading()).verdicts
        verdicts = [known.get(memory) for memory in memories]
        return True if "supported" in verdicts else None if None in verdicts else False

    def is_of(self, past: Past) -> bool:
        return (self.ticks, self.memories) == (past.ticks, len(past.memories))

    def save(self, run: Path) -> None:
        path = _path(run, self.claim)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, _FILE.dump_json([*judgements_in(run, self.claim), self]).decode())


_FILE = TypeAdapter(list[Judgement])


def judgements_in(run: Path, claim: str) -> list[Judgement]:
    """In the order in which they were made."""
    path = _path(run, claim)
    try:
        return _FILE.validate_json(path.read_bytes()) if path.exists() else []
    except ValidationError:
        raise InputError(
            f"{path} is damaged. Remove it, and run `graphville report --judge`."
        ) from None


def _path(run: Path, claim: str) -> Path:
    return run / MEASURES / f"knowers-{hashlib.sha256(claim.encode()).hexdigest()[:16]}.json"
