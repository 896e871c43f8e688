"""What a validation keeps. Every score can be computed again from these two files."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from graphville.errors import InputError
from graphville.lab.surveys.kinds.kind import Answer
from graphville.lab.surveys.waves import Response
from graphville.scenario.questionnaire import Questionnaire, SurveyQuestion

RECORD, PEOPLE, SCORES, PLOT = "validation.json", "people.json", "scores.json", "scores.png"


class Resident(BaseModel):
    """`row` counts people from 1. `arms` are those that the table shows the person to have had."""

    row: int
    arms: dict[str, list[str]]
    answers: dict[str, Response]
    told_nothing: dict[str, Response]


class Record(BaseModel):
    """`tags` spell the `held_out` questions' names as the user did."""

    version: str
    mind: str
    settings: dict[str, Any]
    questionnaire: Questionnaire
    held_out: dict[str, SurveyQuestion]
    tags: dict[str, str]
    notes: list[str]
    not_carried_over: list[str]
    residents: list[Resident]


class Person(BaseModel):
    """What the table says. The statistical model's `predicted` answers are coordinates."""

    row: int
    answers: dict[str, Answer]
    predicted: dict[str, list[float]]


PERSONS = TypeAdapter(list[Person])


def read(folder: Path) -> tuple[Record, list[Person]]:
    try:
        record = Record.model_validate_json((folder / RECORD).read_bytes())
        return record, PERSONS.validate_json((folder / PEOPLE).read_bytes())
    except ValidationError:
        raise InputError(f"{RECORD} or {PEOPLE} in {folder} is damaged.") from None
