"""The one shape of every model call: a typed question with a typed answer."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from graphville.minds import grammar
from graphville.settings import Settings

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]
A = TypeVar("A", bound=BaseModel)


def records(kind: type[A], *rows: Sequence[object]) -> list[A]:
    """For an example's answer. A row has the first fields of its record, in their order."""
    return [kind.model_validate(dict(zip(kind.model_fields, row, strict=False))) for row in rows]


class Unusable(Exception):
    """A reply that cannot stand as the answer. The model is told the message, and tries again."""


class Question(BaseModel, Generic[A]):
    """The fields are the inputs. The instruction and examples never vary, so that servers can
    cache them; `prompt` is the only part that is read anew.

    An answer is a record of plain fields. Its last fields may list such records.
    """

    model_config = ConfigDict(frozen=True)

    kind: ClassVar[str]
    answer: ClassVar[type[BaseModel]]
    instruction: ClassVar[str]
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = ()
    # What a small model is told besides the instruction.
    hints: ClassVar[str] = ""
    # Whether a capable model needs only the instruction, and neither hints nor examples.
    stands_alone: ClassVar[bool] = False
    max_tokens: ClassVar[int] = 60
    temperature: ClassVar[float] = 0.0
    # Whether a model may well refuse it every time, which is then no reason to stop.
    may_be_refused: ClassVar[bool] = False
    # Another name under which `routes` finds this question.
    also_routed_as: ClassVar[str] = ""

    @classmethod
    def is_propped(cls, settings: Settings) -> bool:
        """Whether the model that answers it gets all the scaffolding of a small one."""
        name = settings.routes.get(cls.kind, settings.routes.get(cls.also_routed_as, ""))
        return settings.models.get(name, settings).props == "full"

    def prompt(self) -> str:
        raise NotImplementedError

    def with_a_reminder(self, prompt: str) -> str:
        """The prompt for a small model, which heeds a hint only if it comes last."""
        return prompt

    def choices(self) -> Mapping[str, Sequence[str]]:
        """The values that a field of the answer may take."""
        return {}

    def cases(self) -> Sequence[grammar.Case]:
        """The forms that a terse reply may take, where the inputs narrow the answer's type."""
        return [{}]

    def grammar(self) -> str:
        return grammar.of(self.answer, self.choices(), self.cases())

    def check(self, answer: A) -> A:
        """Returns the answer fit for use, or raises `Unusable`. It judges form, never content."""
        return answer

    def rule(self, embed: Embed) -> A:
        """The answer without a language model. A resident's questions leave this to `rules/`."""
        raise NotImplementedError

    def read_whole(self, reply: str) -> A | None:
        """For an answer whose every character counts, such as code. None leaves the reply to be
        read, and tidied, in the usual forms."""
        return None

    def reply_limit(self) -> int:
        """In tokens. A question whose answer grows with its inputs may need less than its most."""
        return self.max_tokens

    def shortened(self) -> Self | None:
        """The question without its last memory, for a prompt that overruns the context."""
        memories = getattr(self, "memories", None)
        return self.model_copy(update={"memories": memories[:-1]}) if memories else None
