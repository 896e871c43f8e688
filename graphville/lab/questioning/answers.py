"""An interview's answers, and the JSON Lines file that keeps them between sittings."""

import os
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from graphville.errors import InputError
from graphville.memory.records import Memory
from graphville.minds.budget import Cost
from graphville.world.clock import stamp


class Citation(BaseModel):
    id: str
    time: str
    text: str
    hearsay: bool

    @classmethod
    def of(cls, memory: Memory) -> Self:
        time = stamp(memory.created)
        return cls(id=memory.id, time=time, text=memory.text, hearsay=memory.hearsay)


class Answer(BaseModel):
    """`knows` is false for a denial. `flags` say why it is not `backed` by its citations, and
    `judged_by` names the mind that was asked about that, if any was."""

    resident: str
    question: str
    answer: str
    knows: bool
    backed: bool
    flags: list[str]
    citations: list[Citation]
    mind: str
    time: str
    judged_by: str | None = None


class KeptAnswer(Answer):
    """A line of the file. Version 0.1.0 wrote only the fields of `Answer`."""

    role: str | None = None
    hide: list[str] | None = None
    # The fingerprint of the run, the time, the role, what was hidden, the mind and the plug-ins.
    interview: str | None = None
    # What that interview had cost in all when this answer came.
    spent: Cost = Cost()

    def plain(self) -> Answer:
        return Answer(**{field: getattr(self, field) for field in Answer.model_fields})


def read_answers(path: Path) -> list[KeptAnswer]:
    """Makes the file if it is missing, so that a bad path is found before anything is paid for.
    A last line that a kill left unfinished is dropped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    whole, newline, torn = path.read_bytes().rpartition(b"\n")
    try:
        answers = [KeptAnswer.model_validate_json(line) for line in whole.splitlines() if line]
    except ValidationError:
        answers = None
    if answers is None or not torn.startswith(b'{"resident":'[: len(torn)]):
        raise InputError(f"{path} holds something other than answers. Choose another file.")
    if torn:
        os.truncate(path, len(whole + newline))
    return answers


def append_answer(path: Path, answer: KeptAnswer) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(answer.model_dump_json() + "\n")
