"""A task: the brief that members see, and the marking that they don't."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from graphville.text.words import clip, one_line

LONGEST_GIST = 300
# Between the options of an answer that names several.
SEPARATOR = "; "


class Brief(BaseModel, frozen=True):
    """`form` is that of the answer. `profiles` describe the members that the task comes with."""

    id: str
    text: str
    form: Literal["choice", "several", "short", "long"]
    choices: tuple[str, ...] = ()
    # How many of the choices an answer names.
    picks: int = 1
    profiles: tuple[str, ...] = ()
    # What sets it apart from its fellows, where it opens with words that they all share.
    subject: str = ""

    @property
    def gist(self) -> str:
        """What the task is remembered and found by."""
        return clip(one_line(self.subject or self.text), LONGEST_GIST)


class Mark(BaseModel, frozen=True):
    """`right` is the right answer, if the feedback gives it away."""

    score: float
    feedback: str = ""
    right: str = ""


class Fault(BaseModel, frozen=True):
    """One of MultiAgentBench's `anomalies`, under its own keys. The benchmark ignores `nrow`."""

    anomaly: str
    threads: int = Field(100, ge=1)
    ncolumn: int = Field(20, ge=1)
    colsize: int = Field(100, ge=1)


@dataclass(frozen=True)
class Database:
    """The schema that a task's members query, and what is wrong with it."""

    task: str
    init_sql: str
    faults: tuple[Fault, ...]


@dataclass(frozen=True)
class Task:
    """A task has either a `mark` for any answer, or `criteria` for a judge.

    With `cleared`, it is a ticket: it passes from member to member until it reaches one who is
    cleared for it, and that one answers alone. Otherwise every member has a turn.
    """

    brief: Brief
    mark: Callable[[str], Mark] | None = None
    criteria: tuple[str, ...] = ()
    cleared: Callable[[str], bool] | None = None
    database: Database | None = None
    # The score that guessing earns, where that is known.
    chance: float | None = None


def member_names(size: int) -> list[str]:
    return [f"agent{number}" for number in range(1, size + 1)]


def matches(answer: str, right: str) -> bool:
    """The whole answer must match, so a list of every label is wrong."""
    return _plain(answer) == _plain(right)


def _plain(answer: str) -> str | Decimal:
    text = one_line(answer).casefold()
    text = text.strip("\"'`*\u3002 ").rstrip(".!") or text
    if re.fullmatch(r"[+-]?(?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?", text) and text.strip("+-"):
        return Decimal(text.replace(",", ""))
    return text.removeprefix("the ")
