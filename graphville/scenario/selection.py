"""Residents' attributes, and choosing residents by them or by lot."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from graphville.chance import number
from graphville.faults import MOST_LISTED, Fault, did_you_mean
from graphville.scenario.part import Part
from graphville.scenario.values import Name, Passage, Text, listed
from graphville.scenario.yaml_file import KeyPath

EVERYONE, MOST_ATTRIBUTES = "everyone", 2000
People = Mapping[str, Mapping[str, str]]


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


def _tidy_keys(given: dict[str, Any]) -> dict[str, Any]:
    tidy = {key.lower(): value for key, value in given.items()}
    if len(tidy) < len(given):
        raise ValueError("names an attribute twice. Remove one.")
    return tidy


def _fraction(value: Any) -> Any:
    is_percentage = isinstance(value, str) and value.endswith("%")
    return f"{value[:-1].strip()}e-2" if is_percentage else value


def as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple) else [value]


_AS_TEXT = BeforeValidator(_as_text, json_schema_input_type=str | float | bool)
Value = Annotated[Text, _AS_TEXT]
Values = Annotated[
    list[Value], BeforeValidator(as_list, json_schema_input_type=list[Value] | Value)
]
Attributes = Annotated[
    dict[Name, Annotated[Passage, _AS_TEXT]],
    Field(max_length=MOST_ATTRIBUTES),
    AfterValidator(_tidy_keys),
]
AttributeNames = Annotated[list[Annotated[Name, AfterValidator(str.lower)]], listed(",\uff0c")]
Share = Annotated[
    float, Field(ge=0, le=1), BeforeValidator(_fraction, json_schema_input_type=float | str)
]


class Selection(Part):
    among: Annotated[dict[Name, Values], AfterValidator(_tidy_keys)] | None = Field(
        None, description="Only those with these attributes, like {party: [green, red]}."
    )
    share: Share | None = Field(None, description="Only this share of them, drawn by the seed.")
    # What makes its draw independent of others. The surveys that 0.3.1 stored have none.
    lot: SkipJsonSchema[str | None] = None

    @model_validator(mode="before")
    @classmethod
    def _to_an_attribute(cls, data: Any) -> Any:
        """`to: {party: green}` is another way to write `among`."""
        if isinstance(data, dict) and isinstance(data.get("to"), dict) and "among" not in data:
            return data | {"to": EVERYONE if "whisper" not in data else None, "among": data["to"]}
        return data

    @property
    def selects(self) -> bool:
        return bool(self.among) or self.share is not None

    def matching(self, people: People) -> list[str]:
        wanted = {key: set(map(str.casefold, values)) for key, values in (self.among or {}).items()}
        return [
            name
            for name, own in people.items()
            if all(own.get(key, "").casefold() in values for key, values in wanted.items())
        ]

    def drawn_as(self, lot: str) -> Self:
        return self if self.share is None else self.model_copy(update={"lot": lot})

    def chosen(self, people: People, seed: int) -> list[str]:
        """A seed and a lot put everyone in one order, so each wave of a survey finds the same."""
        names, lot = self.matching(people), self.lot or "share"
        count = len(names) if self.share is None else int(self.share * len(names) + 0.5)
        drawn = set(sorted(names, key=lambda name: number(seed, lot, name))[:count])
        return [name for name in names if name in drawn]

    def faults(self, people: People, path: KeyPath) -> list[Fault]:
        faults, keys = [], list(dict.fromkeys(key for own in people.values() for key in own))
        for key, values in (self.among or {}).items():
            held = list(dict.fromkeys(own[key] for own in people.values() if key in own))
            unknown = [v for v in values if v.casefold() not in map(str.casefold, held)]
            if not held:
                problem = f"no resident has an attribute called '{key}'.{hint_among(key, keys)}"
                faults.append(Fault((*path, "among"), problem))
            elif unknown:
                problem = f"no resident's {key} is '{unknown[0]}'.{hint_among(unknown[0], held)}"
                faults.append(Fault((*path, "among"), problem))
        if not faults and self.selects and self.share != 0 and not self.chosen(people, 0):
            faults.append(Fault(path, "reaches nobody. Widen its `among` or its `share`."))
        return faults


Groups = Annotated[dict[Name, Selection], AfterValidator(_tidy_keys)]


def hint_among(word: str, options: list[str]) -> str:
    there_are = f" There are: {', '.join(options[:MOST_LISTED])}." if options else ""
    return did_you_mean(word, options) or there_are
