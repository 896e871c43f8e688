"""A plug-in's own question, whose name, grammar and choices follow from its types."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from graphville.errors import InputError
from graphville.minds import grammar, question
from graphville.minds.question import A
from graphville.text.words import snake_case

ASKABLE = (
    "Use str, int, float, bool or a Literal of strings, or else a single field that is a list[str]"
)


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
            cls.kind = snake_case(cls.__name__)

    def choices(self) -> Mapping[str, Sequence[str]]:
        fields = self.answer.model_fields
        return {name: options for name, field in fields.items() if (options := _options(field))}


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
    if field := unaskable(answer):
        return f"cannot have the field '{field}' in its answer. {ASKABLE}"
    return None


def unaskable(answer: type[BaseModel]) -> str | None:
    """The first field that a reply has no form for."""
    fields = answer.model_fields
    odd = [
        name for name, f in fields.items() if f.annotation not in grammar.CELLS and not _options(f)
    ]
    return odd[0] if odd and not _is_a_list(list(fields.values())) else None


def _is_a_list(fields: list[FieldInfo]) -> bool:
    return [field.annotation for field in fields] == [list[str]]


def _options(field: FieldInfo) -> Sequence[str]:
    options = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    return options if all(isinstance(option, str) for option in options) else ()
