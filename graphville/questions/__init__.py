"""What a resident asks its mind: one file to a question, with its inputs, prompt and answer type.

A new question needs only its file here, and its answer without a model in `rules/answers/`.
"""

import pkgutil
from importlib import import_module
from typing import Any

from graphville.minds.question import Question

_MODULES = (import_module(found.name) for found in pkgutil.iter_modules(__path__, f"{__name__}."))
QUESTIONS: tuple[type[Question[Any]], ...] = tuple(
    each
    for module in _MODULES
    for each in vars(module).values()
    if isinstance(each, type) and each.__module__ == module.__name__
    if issubclass(each, Question) and hasattr(each, "instruction")
)
# One settings file may serve towns and teams, so a town accepts routes for these too.
TEAM_KINDS = (
    "use_tool", "choose", "choose_several", "solve", "write", "rate", "lesson", "distil",
    "annotate", "evolve",
)  # fmt: skip
_NAMES = (name for question in QUESTIONS for name in (question.kind, question.also_routed_as))
KINDS = tuple(dict.fromkeys([*filter(None, _NAMES), *TEAM_KINDS]))
