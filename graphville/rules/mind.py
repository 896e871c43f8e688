"""Sends each question to its rule."""

import inspect
import pkgutil
from collections.abc import Callable, Iterator
from functools import singledispatch
from importlib import import_module
from typing import Any

from graphville.minds.question import A, Embed, Question
from graphville.rules import answers
from graphville.rules.reader import Directory, Reader


@singledispatch
def _answer(asked: Question[Any], reader: Reader) -> Any:
    """A question that is not a town's own, such as a plug-in's, brings its rule with it."""
    return asked.rule(reader.embed)


def _rules() -> Iterator[Callable[..., Any]]:
    """Each is a public function `(asked, reader)` in `answers/`, for the type of `asked`."""
    for found in pkgutil.iter_modules(answers.__path__, f"{answers.__name__}."):
        for name, function in inspect.getmembers(import_module(found.name), inspect.isfunction):
            if name[0] != "_" and list(inspect.signature(function).parameters) == [
                "asked",
                "reader",
            ]:
                yield function


for _rule in _rules():
    _answer.register(_rule.__annotations__["asked"], _rule)


class RulesMind:
    def __init__(self, town: Directory, embed: Embed, min_turns: int) -> None:
        self.reader = Reader(town, embed, min_turns)

    def __call__(self, question: Question[A]) -> A:
        answer: A = _answer(question, self.reader)
        return answer
