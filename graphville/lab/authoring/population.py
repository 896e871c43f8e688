"""Draws a population by seed: from stated shares, or from the rows of a table."""

import math
from bisect import bisect
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, field_validator

from graphville.chance import chance, number, pick
from graphville.faults import Fault, describe
from graphville.scenario.csv_file import read_rows
from graphville.scenario.part import Part
from graphville.scenario.selection import MOST_ATTRIBUTES, Attributes, Share, Value
from graphville.scenario.values import Name, Traits
from graphville.scenario.yaml_file import read_yaml

# The generator gives everyone a job or a pension.
YOUNGEST, OLDEST = 16, 120
# Shares that were rounded, such as three of 0.33, still add up.
TOLERANCE = 0.0101
# A sampled row may be drawn twice, and the generator makes these up.
_MADE_UP = ("id", "name", "home", "work", "about")


class Drawn(Part):
    """What a population fixes of one resident."""

    age: int | None = Field(None, ge=YOUNGEST, le=OLDEST)
    traits: Traits | None = None
    weight: float = Field(1, ge=0)
    attributes: Attributes = {}


def _equally(value: Any) -> Any:
    is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    return {name: 1 / len(value) for name in value} if is_names else value


def _adding_up(shares: dict[str, float]) -> dict[str, float]:
    if abs((total := math.fsum(shares.values())) - 1) > TOLERANCE:
        raise ValueError(f"the shares add up to {total:g}, and should add up to 1, or 100%.")
    return shares


Shares = Annotated[dict[Value, Share], BeforeValidator(_equally), AfterValidator(_adding_up)]


class Population(Part):
    age: Shares = {}
    traits: Shares = {}
    attributes: dict[Name, Shares] = Field({}, max_length=MOST_ATTRIBUTES)

    @field_validator("age")
    @classmethod
    def _are_ranges(cls, shares: dict[str, float]) -> dict[str, float]:
        for band in shares:
            _ages_in(band)
        return shares


def draw_population(path: Path, residents: int, seed: int) -> list[Drawn]:
    is_shares = path.suffix.lower() in (".yaml", ".yml", ".json")
    return (_by_shares if is_shares else _by_sampling)(path, residents, seed)


def _by_shares(path: Path, residents: int, seed: int) -> list[Drawn]:
    """Each share is met as nearly as whole people allow, and independently of the others."""
    document = read_yaml(path)
    try:
        stated = Population.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, Population)) from None
    bands = _dealt(stated.age, residents, seed, "age")
    traits = _dealt(stated.traits, residents, seed, "traits")
    columns = {key: _dealt(s, residents, seed, "of", key) for key, s in stated.attributes.items()}
    return [
        Drawn(
            age=pick(_ages_in(bands[n]), seed, "years", n) if bands else None,
            traits=traits[n] if traits else None,
            attributes={key: column[n] for key, column in columns.items()},
        )
        for n in range(residents)
    ]


def _dealt(shares: dict[str, float], residents: int, *keys: object) -> list[str]:
    """By largest remainder, and then shuffled."""
    exact = {value: share * residents / sum(shares.values()) for value, share in shares.items()}
    values = [value for value, count in exact.items() for _ in range(int(count))]
    values += sorted(exact, key=lambda v: (-(exact[v] % 1), number(*keys, v)))[
        : residents - len(values)
    ]
    return [values[n] for n in sorted(range(len(values)), key=lambda n: number(*keys, n))]


def _ages_in(band: str) -> range:
    ends = [end.strip() for end in band.replace("\u2013", "-").split("-")]
    ages = range(int(ends[0]), int(ends[-1]) + 1) if all(map(str.isdecimal, ends)) else range(0)
    if not ages or ages[0] < YOUNGEST or ages[-1] > OLDEST:
        raise ValueError(f"'{band}' should be a range like 18-29, within {YOUNGEST}-{OLDEST}.")
    return ages


def _by_sampling(path: Path, residents: int, seed: int) -> list[Drawn]:
    """Whole rows, with replacement, so that attributes go together as they do in the table."""
    document, rows, faults = read_rows(path), [], []
    for index, row in enumerate(document.data):
        own = {key: row.pop(key) for key in ("age", "traits", "weight") if key in row}
        others = {key: cell for key, cell in row.items() if key not in _MADE_UP}
        try:
            rows.append(Drawn.model_validate(own | {"attributes": others}))
        except ValidationError as error:
            faults += [Fault((index, *f.path), f.problem) for f in describe(error, Drawn)]
        if len(faults) > 20:
            break
    if faults or not any(row.weight for row in rows):
        raise document.refuse(faults or [Fault(("weight",), "is 0 in every row.")])
    ends = list(accumulate(row.weight for row in rows))
    return [rows[bisect(ends, chance(seed, "row", n) * ends[-1])] for n in range(residents)]
