"""A questionnaire's file: our own YAML, or Qualtrics' .qsf."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import describe
from graphville.scenario.qualtrics.flow import imported
from graphville.scenario.questionnaire import Questionnaire
from graphville.scenario.tables.table import SUFFIXES
from graphville.scenario.yaml_file import read_yaml
from graphville.text.words import one_line


def is_qsf(path: Path) -> bool:
    return path.suffix.lower() == ".qsf"


def read_questionnaire(path: Path) -> tuple[Questionnaire, list[str]]:
    """With a line for each thing that could not be carried over from Qualtrics."""
    if path.suffix.lower() in SUFFIXES:
        raise InputError(f"{path} is a table. A questionnaire is a .qsf or a YAML file.")
    document = None if is_qsf(path) else read_yaml(path)
    keys, lost = (document.data, []) if document else imported(path)
    try:
        questionnaire = Questionnaire.model_validate(keys)
    except ValidationError as error:
        faults = describe(error, Questionnaire)
        if document:
            raise document.refuse(faults) from None
        raise InputError("\n".join([f"{path} cannot be imported: {faults[0]}", *lost])) from None
    if not questionnaire.questions:
        raise InputError(f"{path} has no `questions`.")
    return questionnaire, lost


def as_yaml(questionnaire: Questionnaire, lost: list[str]) -> str:
    def named_first(value: Any) -> Any:
        if isinstance(value, dict):
            keys = sorted(value, key=lambda key: key not in ("name", "when", "pick"))
            return {key: named_first(value[key]) for key in keys}
        return list(map(named_first, value)) if isinstance(value, list) else value

    keys = named_first(questionnaire.model_dump(mode="json", exclude_defaults=True))
    text = yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, width=100)
    return "".join(f"# Not carried over: {one_line(line)}\n" for line in lost) + text
