"""A scenario's residents, from a table with a row for each."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.faults import Fault, did_you_mean
from graphville.scenario.tables.numbers import ages_in
from graphville.scenario.tables.table import Table, read_table

NEEDED, OPTIONAL = ("name", "home", "about"), ("age", "traits", "work", "knows")
AGE_GROUP = "age group"


def read_columns(path: Path, needed: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """A table that must have some columns. The last one `needed` is prose."""
    known = [*needed, *optional]
    table = read_table(path, known, prose=needed)
    if not {*table.columns} & {*known}:
        raise InputError(f"{path} should be a table with the columns {', '.join(needed)}.")
    absent = [key for key in known if key not in table.columns]
    hints = {key: did_you_mean(key, absent, 0.75) for key in table.columns if key not in known}
    problems = [f"'{key}' is not a column here.{hint}" for key, hint in hints.items() if hint]
    problems += [
        f"the column '{key}' is required."
        for key in needed
        if key in absent and f"'{key}'" not in "".join(hints.values())
    ]
    if problems:
        raise table.document().refuse([Fault((), problem, table.line) for problem in problems])
    return table


def residents_in(table: Table, hold_out: Sequence[str]) -> list[dict[str, Any]]:
    """Further columns become attributes, and so does any that is held out."""
    own_keys = [*NEEDED, *(key for key in OPTIONAL if key not in hold_out)]
    residents = []
    for row in table.rows():
        own: dict[str, Any] = {key: row.pop(key) for key in own_keys if key in row}
        for key in [key for key in OPTIONAL if own.get(key, "").lower() == "none"]:
            del own[key]
        if len(ages := ages_in(own.get("age", ""))) > 1:
            row.setdefault(AGE_GROUP, own.pop("age"))
        elif ages:
            own["age"] = ages[0]
        if is_an_interview(row.get("interview", "")):
            own["interview"] = row.pop("interview")
        residents.append(own | {"attributes": row})
    return residents


def is_an_interview(cell: str) -> bool:
    """A column of that name may also say how or when the interview was held."""
    return bool(re.search(r"(?i)\.(?:txt|md|vtt|csv|tsv|xlsx|docx?|pdf)$|^[^:\n]{1,40}:.*\n", cell))
