"""A population from a table: a resident for each row, or rows drawn by their weight."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from graphville.chance import chance, number, pick
from graphville.faults import Fault
from graphville.lab.authoring.population import Population
from graphville.lab.authoring.stock import ADULT, Given
from graphville.scenario.interviews import read_interview
from graphville.scenario.tables.numbers import OLDEST, ages_in, decimal_marks, readings
from graphville.scenario.tables.residents import AGE_GROUP, is_an_interview
from graphville.scenario.tables.table import Table, listing, read_table
from graphville.text.words import clip, one_line

# Names that a header may well have, and a person's answer hardly.
LIKELY = ("age", "weight", "traits", "id", "name", "sex", "gender", "occupation", "responseid")
# The generator makes these up. A row that is drawn, perhaps twice, is no longer one person.
_MADE_UP, _OF_ONE_PERSON = ("home", "about"), ("id", "name")
WEIGHT = re.compile(r"(?:(?:sampl\w+|survey|person|final|p) ?_?)?(?:weights?|wt|wgt)")
_HOUSEHOLD = re.compile(r"(?:household|hh|family|dwelling)(?:[ _]?(?:id|no|code|serial))?")
_NO_ANSWER = re.compile(r"(?i)refused?|unknown|missing|none|no answer|don.t know|prefer not\b.*")


def by_rows(
    path: Path,
    residents: int | None,
    seed: int,
    hold_out: Sequence[str] = (),
    include: Sequence[str] = (),
    questions: Path | None = None,
) -> Population:
    """With a number of `residents`, whole rows are drawn, so attributes still go together."""
    table = read_table(path, LIKELY, questions)
    held, wanted = table.named(hold_out), table.named(include)
    weight = next((k for k in table.columns if WEIGHT.fullmatch(k) and k not in wanted), None)
    drawn = _drawn(table, weight, residents, seed) if residents else range(len(table.lines))
    unused = [*_MADE_UP, *([*_OF_ONE_PERSON, weight] if residents else [])]
    for key in [key for key in table.columns if key in unused and key not in (*held, *wanted)]:
        del table.columns[key]
        table.notes += [f"The column '{key}' is not used."] * (key in _MADE_UP)
    withheld = table.withheld([*wanted, *held, "age", "traits", "interview"])
    if weight in table.columns and weight not in (*held, *withheld):
        withheld.append(weight)
    people = _people(table, held, withheld if not residents else [])
    if table.faults:
        raise table.document().refuse(table.faults)
    people = [_aged(people[row], seed, n) for n, row in enumerate(drawn)]
    if withheld:
        table.notes.append(
            f"These columns reach no prompt, unless --include names them: {listing(withheld)}."
        )
    keys = {key for person in people for key in person.attributes}
    return Population(
        people,
        [key for key in (*held, *withheld) if key in keys],
        {key: question for key, question in table.wording.items() if key in keys},
        table.notes,
    )


def _people(table: Table, held: Sequence[str], identifiers: Sequence[str]) -> list[Given]:
    household = next(filter(_HOUSEHOLD.fullmatch, identifiers), "")
    people = []
    for index, row in enumerate(table.rows()):
        own = {k: row.pop(k) for k in ("age", "traits") if k in row and k not in held}
        person = Given(traits=one_line(own.get("traits", "")), attributes=row, is_a_row=True)
        person.household = row.get(household, "")
        if ages := ages_in(age := own.get("age", "")):
            person.age = ages[0]
            row |= {AGE_GROUP: age} if len(ages) > 1 and AGE_GROUP not in row else {}
            person.ages = ages
        elif age and not _NO_ANSWER.fullmatch(age):
            like = f"a whole number up to {OLDEST}, or a band like 18-29 or 65+"
            table.faults.append(Fault((index, "age"), f"should be {like}, not '{clip(age, 40)}'."))
        if "interview" not in held and is_an_interview(row.get("interview", "")):
            person.interview = read_interview(row.pop("interview"), table.path.parent)
        people.append(person)
    known_ages = [person.ages[-1] for person in people if person.ages]
    if known_ages and max(known_ages) < ADULT:
        problem = f"is under {ADULT} in every row, like codes. Give years, or --hold-out age."
        table.faults.append(Fault(("age",), problem, table.line))
    return people


def _aged(person: Given, seed: int, position: int) -> Given:
    age = pick(person.ages, seed, "years", position) if person.ages else None
    return replace(person, age=age, attributes=dict(person.attributes))


def _drawn(table: Table, weight: str | None, residents: int, seed: int) -> list[int]:
    """At even steps through the shuffled rows, so that each is drawn as often as its weight asks,
    to within one."""
    weights = _weights(table, weight) if weight else [1.0] * len(table.lines)
    if table.faults:
        raise table.document().refuse(table.faults)
    order = sorted(range(len(weights)), key=lambda row: number(seed, "row", row))
    ends, offset = list(accumulate(weights[row] for row in order)), chance(seed, "offset")
    rows = [order[bisect(ends, (n + offset) / residents * ends[-1])] for n in range(residents)]
    return [rows[n] for n in sorted(range(residents), key=lambda n: number(seed, "place", n))]


def _weights(table: Table, key: str) -> list[float]:
    """1,234 is a thousand times 1.234, so the column as a whole must show its decimal mark."""
    cells = table.columns[key]
    marks = decimal_marks(cells)
    differs = [len(set(readings(cell).values())) > 1 for cell in cells]
    # Weights count only against each other, so one mark misread in every row changes nothing.
    is_moot = all(differs) or not any(differs)
    is_usual = table.separator != ";" and not any("," in cell for cell in cells)
    if len(marks) == 2 and (is_moot or is_usual):
        marks = {"."}
    weights = []
    for index, cell in enumerate(cells):
        values = [value for mark, value in readings(cell).items() if mark in marks]
        problem = ""
        if not cell:
            problem = "is blank. Give it one, or 0 to leave the row out."
        elif not marks and len(readings(cell)) == 1:
            problem = f"'{cell}' has another decimal mark than some rows. Use one throughout."
        elif len(set(values)) > 1:
            problem = f"'{cell}' could be a decimal or thousands. Write it like 1.25 or 1250."
        elif marks and not (values and 0 <= values[0] < 1e300):
            problem = f"should be a number, 0 or more, not '{clip(cell, 40)}'."
        table.faults += [Fault((index, key), problem)] if problem else []
        weights.append(values[0] if values else 0)
    if not (table.faults or any(weights)):
        table.faults.append(Fault((key,), "is 0 in every row.", table.line))
    return weights
