"""A wave is one question at one time. Each is a file in the run's folder, beside the log."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from graphville.errors import InputError
from graphville.files import write_whole
from graphville.lab.surveys.kinds import kind_of
from graphville.runs.storage.measures import MEASURES, set_aside
from graphville.scenario.surveys import Survey
from graphville.world.clock import stamp


class Response(BaseModel):
    """`missing` says why there is no `answer`. `because` holds memory ids. An answer that was drawn
    has the `probabilities` of all. `arms` are what the questionnaire's randomisers gave."""

    resident: str
    answer: int | float | str | None = None
    reason: str | None = None
    missing: Literal["declined", "unusable"] | None = None
    because: list[str] = []
    probabilities: dict[str, float] | None = None
    arms: dict[str, list[str]] | None = None


class Wave(BaseModel):
    """One that was taken `on_request`, and not on schedule, stays when the run goes on.
    A question of a questionnaire, or a row of a matrix, is `part_of` the survey of that name."""

    name: str
    part_of: str | None = None
    time: datetime
    survey: Survey
    mind: str
    responses: list[Response]
    on_request: bool = False

    @property
    def answers(self) -> dict[str, Any]:
        """By resident, without the missing ones."""
        return {each.resident: each.answer for each in self.responses if not each.missing}

    def rows(self) -> list[dict[str, Any]]:
        """`value` is the answer if that is a number, so that one column is always numeric."""
        number = kind_of(self.survey).number
        return [
            {"survey": self.name, "time": stamp(self.time), **each.model_dump()}
            | {"value": None if each.missing else number(each.answer), "mind": self.mind}
            for each in self.responses
        ]

    def save(self, run: Path) -> None:
        """Other answers that a model gave to a survey of this name and time are set aside."""
        key = hashlib.sha256(f"{self.name}\n{self.time}".encode()).hexdigest()[:16]
        path = run / MEASURES / f"survey-{key}.json"
        if path.exists():
            earlier = _read(path)
            if earlier.mind != "rules" and earlier.rows() != self.rows():
                set_aside(path)
        path.parent.mkdir(exist_ok=True)
        write_whole(path, self.model_dump_json(exclude_none=True))


def waves_in(run: Path) -> list[Wave]:
    waves = map(_read, (run / MEASURES).glob("survey-*.json"))
    return sorted(waves, key=lambda wave: (wave.name, wave.time))


def _read(path: Path) -> Wave:
    try:
        return Wave.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is damaged. Remove it, and take that survey again.") from None
