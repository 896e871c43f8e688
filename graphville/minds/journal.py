"""The record of every request, which is what makes a reply paid for only once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from graphville.minds.question import Vectors
from graphville.settings import Prices

# ok: used. retry: unusable, so asked again. fallback: unusable, so the rule answered.
# error: no reply came. void: unusable, and forgiven when the run stopped because of it.
Outcome = Literal["ok", "retry", "fallback", "error", "void"]
# The messages of a request, each a role and a text.
Chat = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Origin:
    """Who asks, and where in its graph. No rule may stand in for an answer that is `measured`."""

    tick: int
    resident: str = ""
    node: str = ""
    measured: bool = False


@dataclass(frozen=True)
class Call:
    key: str
    attempt: int
    tick: int
    resident: str
    node: str
    kind: str
    model: str
    prompt: str
    reply: str
    outcome: Outcome
    problem: str | None
    prompt_tokens: int
    completion_tokens: int
    tokens_estimated: bool
    cost_usd: float | None
    seconds: float


class Journal(Protocol):
    def calls(self, key: str) -> list[Call]:
        """The attempts made at one question, in order."""

    def record(self, call: Call, chat: Chat = ()) -> None:
        """Returns only when the call is safely stored. Its `prompt` is one message of `chat`."""

    def price(self, model: str, prices: Prices) -> float:
        """Prices a model's calls that have no cost yet, and returns their sum."""


class VectorJournal(Protocol):
    def vector(self, text: str) -> Vectors | None: ...

    def record_vectors(self, vectors: dict[str, Vectors], paid: bool) -> None:
        """Vectors that were paid for are stored at once; others may wait for the tick's end."""


class Scratch:
    """A journal for questions that belong to no run."""

    def __init__(self) -> None:
        self.recorded: list[Call] = []

    def calls(self, key: str) -> list[Call]:
        return [call for call in self.recorded if call.key == key]

    def record(self, call: Call, chat: Chat = ()) -> None:
        self.recorded.append(call)

    def price(self, model: str, prices: Prices) -> float:
        """It has no calls from an earlier sitting."""
        return 0.0
