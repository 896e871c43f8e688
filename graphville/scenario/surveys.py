"""What a survey in a scenario or an experiment may hold."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator, model_validator

from graphville.scenario.recurring import Recurring
from graphville.scenario.selection import Selection, Value, as_list
from graphville.scenario.values import ClockOrTime, Target, Text, listed, moment_of

MOST_POINTS, MOST_CHOICES, MOST_TIMES, LARGEST = 101, 50, 1000, 999_999_999


def _bounds(value: Any) -> Any:
    if isinstance(value, dict) and set(value) == {"min", "max"}:
        return value["min"], value["max"]
    ends = value.split(",") if isinstance(value, str) else value
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise ValueError("should be its two ends, like [1, 7].")
    return ends


Bound = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]


class Survey(Selection, Recurring):
    """Only ever measured: asking changes nothing in the town."""

    ask: Text
    scale: Annotated[tuple[int, int], BeforeValidator(_bounds)] | None = None
    number: Annotated[tuple[Bound, Bound], BeforeValidator(_bounds)] | None = None
    choices: (
        Annotated[list[Value], Field(min_length=2, max_length=MOST_CHOICES), listed(",\uff0c")]
        | None
    ) = None
    labels: Annotated[tuple[Text, Text], BeforeValidator(_bounds)] | None = Field(
        None, description="What the ends of the scale mean, like [not at all, completely]."
    )
    at: Annotated[
        list[ClockOrTime],
        Field(max_length=MOST_TIMES),
        BeforeValidator(as_list, json_schema_input_type=list[str] | str),
    ] = Field([], description="The end of the run if left out.")
    to: Target | None = Field(None, description="Who is asked. Everyone if left out.")

    @field_validator("scale", "number")
    @classmethod
    def _rises(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and ends[0] > ends[1]:
            raise ValueError(f"is reversed. Put the lower end first: [{ends[1]:g}, {ends[0]:g}].")
        if ends and ends[0] == ends[1]:
            raise ValueError("needs two different ends, like [1, 7].")
        return ends

    @field_validator("choices")
    @classmethod
    def _can_be_told_apart(cls, choices: list[str] | None) -> list[str] | None:
        if choices and len(set(map(str.casefold, choices))) < len(choices):
            raise ValueError("has the same choice twice.")
        if any("|" in choice or not any(map(str.isalnum, choice)) for choice in choices or ()):
            raise ValueError("each needs a letter or a digit, and no '|'.")
        return choices

    @model_validator(mode="after")
    def _has_one_kind_of_answer(self) -> "Survey":
        if sum(map(bool, (self.scale, self.choices, self.number))) != 1:
            raise ValueError("a survey needs just one of: scale, choices, number.")
        if self.scale and self.scale[1] - self.scale[0] >= MOST_POINTS:
            raise ValueError(f"a scale has at most {MOST_POINTS} points. Use `number` instead.")
        if self.labels and self.choices:
            raise ValueError("`labels` go with a `scale` or a `number`, and not with `choices`.")
        return self

    def moments(self, start: datetime, end: datetime) -> list[datetime]:
        """With no times it is put at the end or, if it recurs, counted from the start."""
        firsts = [moment_of(at, start) for at in self.at] or [start if self.every else end]
        if not self.every:
            return sorted(set(firsts))
        return sorted({at for first in firsts for at in self.recurrences(first, start, end)})
