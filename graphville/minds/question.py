"""The one shape of every model call: a typed question with a typed answer and a rule."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]
A = TypeVar("A", bound=BaseModel)


class Unusable(Exception):
    """A reply that cannot stand as the answer. The message says why."""


class Question(BaseModel, Generic[A]):
    """The fields are the inputs. The instruction and examples never vary, so that servers can
    cache them; `prompt` is the only part that is read anew.

    An answer is one record of plain fields, or one field that lists strings or such records.
    """

    model_config = ConfigDict(frozen=True)

    kind: ClassVar[str]
    answer: ClassVar[type[BaseModel]]
    instruction: ClassVar[str]
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = ()
    max_tokens: ClassVar[int] = 60
    temperature: ClassVar[float] = 0.0

    def prompt(self) -> str:
        raise NotImplementedError

    def for_small_model(self) -> tuple[Sequence[tuple[str, BaseModel]], str]:
        """The examples and the prompt to send with a grammar, which is to say to a local model."""
        return self.examples, self.prompt()

    def grammar(self) -> str:
        """The reply's terse form, as one expression built with `minds.grammar`."""
        raise NotImplementedError

    def rule(self, embed: Embed) -> A:
        """The answer without a language model."""
        raise NotImplementedError

    def closed(self) -> bool:
        """Whether the thrifty profile leaves this question to its rule."""
        return False

    def choices(self) -> Mapping[str, Sequence[str]]:
        """The values that a field of the answer may take."""
        return {}

    def check(self, answer: A) -> A:
        """Returns the answer fit for use, or raises `Unusable`."""
        return answer

    def read_whole(self, reply: str) -> A | None:
        """For an answer whose every character counts, such as code. None leaves the reply to be
        read, and tidied, in the usual forms."""
        return None

    def shortened(self) -> Self | None:
        """The question without its last memory, for a prompt that overruns the context."""
        memories = getattr(self, "memories", None)
        return self.model_copy(update={"memories": memories[:-1]}) if memories else None
