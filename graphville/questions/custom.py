"""A plug-in's own question, whose name, grammar and choices follow from its types."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from graphville.errors import InputError
from graphville.minds import grammar, question
from graphville.minds.question import A

MOST_LISTED, MOST_NUMBERS_SPELT_OUT = 8, 101
_TEXT = '[^ \\n|"] [^\\n|"]{0,200}'
_CELLS: dict[Any, str] = {
    str: _TEXT,
    bool: grammar.YES_OR_NO,
    int: '"-"? [0-9]{1,9}',
    float: '"-"? [0-9]{1,9} ("." [0-9]{1,4})?',
}


class Question(question.Question[A], Generic[A]):
    """Subclass `Question[YourAnswer]`. Its fields are the inputs; give it an `instruction`, a
    `prompt` method, and a `rule` method that answers when there is no model."""

    max_tokens: ClassVar[int] = 120

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if arguments := cls.__pydantic_generic_metadata__["args"]:
            cls.answer = arguments[0]
            return
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()

    def grammar(self) -> str:
        fields = list(self.answer.model_fields.values())
        if _is_a_list(fields):
            return grammar.lines(_TEXT, 1, MOST_LISTED)
        cells = f" {grammar.BAR} ".join(map(_cell, fields))
        is_words = len(fields) == 1 and (fields[0].annotation is str or self.choices())
        return grammar.quoted(cells) if is_words else cells

    def choices(self) -> Mapping[str, Sequence[str]]:
        fields = self.answer.model_fields
        return {name: options for name, field in fields.items() if (options := _options(field))}

    def for_small_model(self) -> tuple[Sequence[tuple[str, BaseModel]], str]:
        """Without examples, nothing else tells the model what the reply's parts are."""
        choices = self.choices()
        parts = (" or ".join(choices.get(name, [name])) for name in self.answer.model_fields)
        form = "" if self.examples else f"\nReply with: {' | '.join(parts)}"
        return self.examples, self.prompt() + form


def custom_kinds(base: type[Question[Any]] = Question) -> list[str]:
    """Those of the plug-ins loaded so far."""
    below = [kind for subclass in base.__subclasses__() for kind in custom_kinds(subclass)]
    return [base.kind, *below] if hasattr(base, "kind") else below


def check_question(candidate: object) -> None:
    """Not done as a class is defined, because unpickling one defines it empty at first."""
    if not (isinstance(candidate, type) and issubclass(candidate, Question)):
        return
    is_a_base = candidate is Question or candidate.__subclasses__()
    if not is_a_base and (problem := _problem(candidate)):
        raise InputError(f"The question {candidate.__name__} {problem}.")


def _problem(asked: type[Question[Any]]) -> str | None:
    answer = getattr(asked, "answer", None)
    if not (isinstance(answer, type) and issubclass(answer, BaseModel) and answer.model_fields):
        return f"needs a Pydantic model for its answer: class {asked.__name__}(Question[Answer])"
    if not isinstance(getattr(asked, "instruction", None), str):
        return 'needs an instruction: instruction = "..."'
    for method, signature in (("prompt", "self"), ("rule", "self, embed")):
        if getattr(asked, method) is getattr(Question, method):
            return f"needs a method {method}({signature})"
    fields = answer.model_fields
    odd = [name for name, f in fields.items() if f.annotation not in _CELLS and not _options(f)]
    if odd and not _is_a_list(list(fields.values())):
        return (
            f"cannot have the field '{odd[0]}' in its answer. Use str, int, float, bool or a "
            "Literal of strings, or else a single field that is a list[str]"
        )
    return None


def _is_a_list(fields: list[FieldInfo]) -> bool:
    return [field.annotation for field in fields] == [list[str]]


def _options(field: FieldInfo) -> Sequence[str]:
    options = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    return options if all(isinstance(option, str) for option in options) else ()


def _cell(field: FieldInfo) -> str:
    bounds = {k: getattr(m, k) for m in field.metadata for k in ("ge", "le") if hasattr(m, k)}
    if field.annotation is int and len(bounds) == 2:
        numbers = range(bounds["le"], bounds["ge"] - 1, -1)
        if len(numbers) <= MOST_NUMBERS_SPELT_OUT:
            return grammar.one_of(map(str, numbers))
    return grammar.one_of(_options(field)) if _options(field) else _CELLS[field.annotation]
