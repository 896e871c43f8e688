"""A population: from stated shares, or from the rows of a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, field_validator

from graphville.chance import number, pick
from graphville.errors import InputError
from graphville.faults import describe, did_you_mean
from graphville.lab.authoring.stock import ADULT, Given
from graphville.scenario.part import Part
from graphville.scenario.selection import MOST_ATTRIBUTES, Share, Value
from graphville.scenario.tables.numbers import OLDEST, ages_in
from graphville.scenario.values import Name
from graphville.scenario.yaml_file import read_yaml

# Shares that were rounded, such as three of 0.33, still add up.
TOLERANCE = 0.0101
SUFFIXES = (".yaml", ".yml", ".json")


@dataclass
class Population:
    """`hold_out` and `wording` are the scenario's keys of those names."""

    people: list[Given] = field(default_factory=list)
    hold_out: list[str] = field(default_factory=list)
    wording: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def known(self, attributes: dict[str, str]) -> dict[str, str]:
        """Those that may reach a prompt, each under its wording."""
        kept = (key for key in attributes if key not in self.hold_out)
        return {self.wording.get(key, key): attributes[key] for key in kept}


def _equally(value: Any) -> Any:
    is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    return {name: 1 / len(value) for name in value} if is_names else value


def _adding_up(shares: dict[str, float]) -> dict[str, float]:
    if abs((total := math.fsum(shares.values())) - 1) > TOLERANCE:
        raise ValueError(f"the shares add up to {total:g}, and should add up to 1, or 100%.")
    return shares


Shares = Annotated[dict[Value, Share], BeforeValidator(_equally), AfterValidator(_adding_up)]


class Stated(Part):
    age: Shares = {}
    traits: Shares = {}
    attributes: dict[Name, Shares] = Field({}, max_length=MOST_ATTRIBUTES)

    @field_validator("age")
    @classmethod
    def _are_ranges(cls, shares: dict[str, float]) -> dict[str, float]:
        for band in shares:
            if not (ages := ages_in(band)) or ages[0] < ADULT:
                like = f"a range like 18-29 or 65+, within {ADULT}-{OLDEST}"
                raise ValueError(f"'{band}' should be {like}.")
        return shares


def by_shares(path: Path, residents: int, seed: int, hold_out: Sequence[str]) -> Population:
    """Each share is met as nearly as whole people allow, and independently of the others."""
    document = read_yaml(path)
    try:
        stated = Stated.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, Stated)) from None
    bands = _dealt(stated.age, residents, seed, "age")
    traits = _dealt(stated.traits, residents, seed, "traits")
    columns = {key: _dealt(s, residents, seed, "of", key) for key, s in stated.attributes.items()}
    for name in (name for name in hold_out if name.lower() not in map(str.lower, columns)):
        raise InputError(f"{path} has no attribute called '{name}'.{did_you_mean(name, columns)}")
    people = [
        Given(
            age=pick(ages_in(bands[n]), seed, "years", n) if bands else None,
            traits=traits[n] if traits else "",
            attributes={key.lower(): column[n] for key, column in columns.items()},
        )
        for n in range(residents)
    ]
    return Population(people, [name.lower() for name in hold_out])


def _dealt(shares: dict[str, float], residents: int, *keys: object) -> list[str]:
    """By largest remainder, and then shuffled."""
    exact = {value: share * residents / sum(shares.values()) for value, share in shares.items()}
    values = [value for value, count in exact.items() for _ in range(int(count))]
    values += sorted(exact, key=lambda v: (-(exact[v] % 1), number(*keys, v)))[
        : residents - len(values)
    ]
    return [values[n] for n in sorted(range(len(values)), key=lambda n: number(*keys, n))]
