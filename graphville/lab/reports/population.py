"""The table of residents, with a column for each attribute."""

import re
from collections.abc import Iterator
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.surveys import COLUMNS as ANSWER_COLUMNS
from graphville.lab.reports.tables import Row

COLUMNS = ["resident", "age", "traits", "home", "work"]
_TAKEN = {*COLUMNS, *ANSWER_COLUMNS, "mind", "condition", "seed"}
# Not '007', which is a code.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]+)?")


def table(past: Past) -> tuple[Iterator[Row], list[str]]:
    """Everyone who has lived in the town."""
    own = attributes(past)
    rows = (
        {"resident": name, **described.model_dump(include=set(COLUMNS)), **own[name]}
        for name, described in past.roster.described.items()
    )
    return rows, [*COLUMNS, *next(iter(own.values()), ())]


def attributes(past: Past) -> dict[str, Row]:
    """An attribute is a number if all of its values are. One that has the name of a column of our
    own, such as `time`, becomes `attribute_time`."""
    people = {name: described.attributes for name, described in past.roster.described.items()}
    rows: dict[str, Row] = {name: {} for name in people}
    for key in dict.fromkeys(key for own in people.values() for key in own):
        numbers = [_NUMBER.fullmatch(own[key]) for own in people.values() if key in own]
        kind: Any = str if not all(numbers) else float if any(n and n[1] for n in numbers) else int
        for name, own in people.items():
            rows[name][column_of(key)] = kind(own[key]) if key in own else None
    return rows


def column_of(attribute: str) -> str:
    return f"attribute_{attribute}" if attribute in _TAKEN else attribute
