"""Tells a table's header and its people from titles, totals and footnotes."""

import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from graphville.errors import InputError
from graphville.scenario.tables.numbers import readings
from graphville.scenario.tables.sheet import MOST_TITLE_ROWS, Record, count_named
from graphville.text.words import clip

_TOTAL = re.compile(
    r"(?i)(?:grand |sub-? ?)?totals?\b.{0,20}|.{1,40} total"
    r"|(?:sum|gesamt|summe|totale|totaal|итого|[合总小]计):?"
)
_SUMMARY = re.compile(r"(?i)(?:mean|average|all|overall):?")
_RULED = re.compile(r"(?:[-=_*:~+\u2014]{3,}|-)?")
_UNIT = re.compile(r"(?:\(.{1,20}\)|\[.{1,20}\]|-)?")
_FOOTNOTE = re.compile(r"(?i)[*#†]|(?:source|notes?|n ?=|exported|generated)\b|\S+( \S+){5}")


def header_of(path: Path, records: Sequence[Record], known: Collection[str]) -> int:
    """The first row that has a name over the cells of most rows below it. Known names settle it
    among several such."""
    filled = [{n for n, cell in enumerate(r.cells) if cell} for r in records[: 2 * MOST_TITLE_ROWS]]

    def likelihood(at: int) -> tuple[bool, int]:
        # pandas and R give their first column, of row numbers, no name.
        below, named = filled[at + 1 :], count_named(records[at].cells, known)
        covered = sum(row <= filled[at] | {0} for row in below)
        return named > 1 or (2 * covered >= len(below) and bool(below or named)), named

    if not records:
        raise InputError(f"{path} is empty. It should have a header, and a row for each person.")
    at = max(range(min(len(records), MOST_TITLE_ROWS)), key=likelihood)
    (line, cells), below = records[at], records[at + 1 : at + 200]
    if not count_named(cells, known) and (odd := _value_among(cells, below)):
        raise InputError(
            f"{path}, line {line}: this should be the header, but '{clip(odd, 60)}' looks like a "
            "person's answer. Give every column a name, in the first row."
        )
    if len(below) > 2 and _is_a_second_header(below[0].cells, below[1:]):
        raise InputError(
            f"{path}, line {below[0].line}: this row has words over columns of numbers, like a "
            "second header. Keep one header row, and remove any title above it."
        )
    return at


def without_summaries(records: Sequence[Record], notes: list[str]) -> list[Record]:
    """Each row that is left out gets a note, unless it is only a ruled line."""
    records = [record for record in records if not all(map(_RULED.fullmatch, record.cells))]
    people: list[Record] = []
    has_units = len(records) > 1 and all(map(_UNIT.fullmatch, records[0].cells))
    records = records[has_units:]
    is_wide = any(len(list(filter(None, cells))) > 1 for _, cells in records[:MOST_TITLE_ROWS])
    end = len(records)
    while is_wide and end and _is_a_footnote(records[end - 1].cells):
        end -= 1
    subtotalled = 0
    for number, record in enumerate(records):
        if number >= end or _is_a_total(record.cells, people, subtotalled, number == end - 1):
            shown = clip(" ".join(filter(None, record.cells)), 60)
            notes.append(
                f"Line {record.line} is taken for a total or a note, not a person: {shown}"
            )
            subtotalled = len(people)
        else:
            people.append(record)
    return people


def _column(records: Sequence[Record], index: int) -> list[str]:
    return [cells[index] for _, cells in records if index < len(cells) and cells[index]]


def _value_among(names: Sequence[str], below: Sequence[Record]) -> str | None:
    """A number other than a year, or a word that its own column has again."""
    others = [record for record in below if record.cells != names]
    for index, name in enumerate(names):
        is_number = readings(name) and not re.fullmatch(r"(?:19|20)\d\d", name)
        if is_number or name in _column(others, index):
            return name
    return None


def _is_a_second_header(cells: Sequence[str], below: Sequence[Record]) -> bool:
    columns = [(cell, _column(below, index)) for index, cell in enumerate(cells)]
    over_numbers = [cell for cell, column in columns if column and all(map(readings, column))]
    words = {cell for cell in over_numbers if len(cell) > 4 or not re.search(r"(?i)^n|^\W*$", cell)}
    is_new = not any(cell in column for cell, column in columns)
    return is_new and len(words) > 1 and not any(re.match(r"\W?\d", c) for c in over_numbers)


def _is_a_footnote(cells: Sequence[str]) -> bool:
    return not any(cells[1:]) and bool(_FOOTNOTE.match(cells[0]))


def _is_a_total(cells: Sequence[str], above: Sequence[Record], since: int, is_last: bool) -> bool:
    """'Total' can be an answer too, so the rest of the row must bear it out. The rows `since` the
    last total may have one of their own."""
    label = next((index for index, cell in enumerate(cells) if _TOTAL.fullmatch(cell)), None)
    if not above or (label is None and not is_last):
        return False
    rest = {
        index: cell
        for index, cell in enumerate(cells)
        if index != label and re.search(r"\w", cell) and not _SUMMARY.fullmatch(cell)
    }
    under = [] if label is None else _column(above[-200:], label)
    if not all(map(readings, rest.values())) or (label is not None and cells[label] in under):
        return False
    fits = [
        any(_adds_up(cell, _column(rows, index)) for rows in (above, above[since:]))
        for index, cell in rest.items()
    ]
    words = [n for n, cell in enumerate(above[-1].cells) if cell and not readings(cell)]
    has_no_words = any(not any(cells[n : n + 1]) for n in words)
    adds_up = bool(fits) and all(fits) and len(above) > 1
    if label is None:
        return adds_up and (has_no_words or bool(_SUMMARY.fullmatch(cells[0])))
    has_gaps = len(rest) + 1 < len(list(filter(None, above[-1].cells)))
    is_among_numbers = bool(under) and all(map(readings, under))
    return adds_up or is_among_numbers or (has_gaps and (any(fits) or not fits))


def _adds_up(cell: str, column: Sequence[str]) -> bool:
    """To their sum, their mean or their count."""
    for mark, value in readings(cell).items() if column else ():
        total = math.fsum(readings(each).get(mark, 0) for each in column)
        results = (total, total / len(column), len(column))
        if any(math.isclose(value, result, rel_tol=0.005) for result in results):
            return True
    return False
