"""Reads a table as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low

from graphville.errors import InputError
from graphville.faults import Fault, did_you_mean
from graphville.scenario.text_file import read_typed
from graphville.scenario.yaml_file import Document
from graphville.text.words import one_line

MOST_TITLE_ROWS, MOST_ROWS = 50, 100_000
_DELIMITERS = ",;\t|"
_NOTHING = re.compile(r"(?i)#?n/?a|null|nan|none|-+|\u2014|")
Record = tuple[int, list[str]]


def read_table(path: Path, needed: Sequence[str], optional: Sequence[str] = ()) -> Document:
    """Its `data` is a list of rows. Other columns become each row's `attributes`. The last one
    `needed` is prose."""
    text = read_typed(path).replace("\0", "")
    known = [*needed, *optional]
    readings = {mark: _from_header(_records(path, text, mark), known) for mark in _DELIMITERS}
    mark = max(readings, key=lambda mark: len({*readings[mark][0][1]} & {*known}))
    (line, header), *records = readings[mark]
    if not {*header} & {*known}:
        raise InputError(f"{path} should be a CSV file with the columns {', '.join(needed)}.")
    document = Document(str(path), [], {})
    if problems := _header_faults(header, needed, known):
        raise document.refuse([Fault((), problem, line) for problem in problems])
    for line, cells in records:
        if not any(cells) or _as_header(cells) == header:
            continue
        if len(header) == len(needed) and header[-1] == needed[-1]:
            # With no other prose in the row, stray separators can only be the last cell's.
            last = len(header) - 1
            cells[last:] = [f"{mark} ".join(filter(None, cells[last:]))]
        elif any(cells[len(header) :]):
            problem = (
                "has more cells than the header. Put quotes round text that holds a separator."
            )
            document.faults.append(Fault((), f"this row {problem}", line))
        document.lines[(len(document.data),)] = line
        row = dict(zip(header, cells, strict=False))
        blank = {key for key in optional if _NOTHING.fullmatch(row.get(key, ""))}
        others = {key: cell for key, cell in _filled(row).items() if key not in known}
        own = {key: row.get(key, "") for key in known if key not in blank}
        document.data.append(own | {"attributes": others})
    if not 0 < len(document.data) <= MOST_ROWS:
        raise InputError(f"{path} should have 1 to {MOST_ROWS:,} rows under its header.")
    return document


def read_rows(path: Path) -> Document:
    """A table with any columns. Its header is the first of its widest rows."""
    text = read_typed(path).replace("\0", "")

    def width(record: Record) -> int:
        return len(list(filter(None, record[1])))

    readings = (
        list(filter(width, _records(path, text, mark))) or [(1, [])] for mark in _DELIMITERS
    )
    records = max(readings, key=lambda rows: median_low(len(cells) for _, cells in rows))
    line, cells = max(records[:MOST_TITLE_ROWS], key=width)
    header, document = _as_header(cells), Document(str(path), [], {})
    if problems := _header_faults(header, (), ()):
        raise document.refuse([Fault((), problem, line) for problem in problems])
    for number, row in records:
        if number > line:
            document.lines[(len(document.data),)] = number
            document.data.append(_filled(dict(zip(header, row, strict=False))))
    if not document.data:
        raise InputError(f"{path} should be a CSV file with a header, and a row for each person.")
    return document


def _filled(row: dict[str, str]) -> dict[str, str]:
    """'None' is an answer, as to a question of religion, so it stays."""
    cells = (
        (re.sub("[:\uff1a|]", " ", key), cell) for key, cell in row.items() if re.search(r"\w", key)
    )
    return {
        key: cell for key, cell in cells if cell.lower() == "none" or not _NOTHING.fullmatch(cell)
    }


def _records(path: Path, text: str, delimiter: str) -> list[Record]:
    """Each with the line that it begins on. A quote left open spoils all that follows it."""
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    records: list[Record] = []
    line = 1
    try:
        for cells in reader:
            records.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
            if len(records) > 2 * MOST_ROWS:
                raise InputError(f"{path} has more than the limit of {MOST_ROWS:,} rows.")
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a cell is too long. Is a quote left open?"
        ) from None
    if text.count('"') % 2 and records and any("\n" in cell for cell in records[-1][1]):
        raise InputError(f"{path}, line {records[-1][0]}: a quote is opened and never closed.")
    return records


def _from_header(records: list[Record], known: Sequence[str]) -> list[Record]:
    """The header is the first of the rows that name the most columns."""
    heads = [_as_header(cells) for _, cells in records[:MOST_TITLE_ROWS]]
    if not heads:
        return [(1, [])]
    at = max(range(len(heads)), key=lambda row: len({*heads[row]} & {*known}))
    return [(records[at][0], heads[at]), *records[at + 1 :]]


def _as_header(cells: list[str]) -> list[str]:
    return [one_line(cell).lower().strip("*: ") for cell in cells]


def _header_faults(header: list[str], needed: Sequence[str], known: Sequence[str]) -> list[str]:
    absent = [key for key in known if key not in header]
    hints = {key: did_you_mean(key, absent, 0.75) for key in header if key and key not in known}
    return [
        *(
            f"the column '{key}' appears twice."
            for key in dict.fromkeys(header)
            if key and header.count(key) > 1
        ),
        *(f"'{key}' is not a column here.{hint}" for key, hint in hints.items() if hint),
        *(
            f"the column '{key}' is required."
            for key in needed
            if key in absent and f"'{key}'" not in "".join(hints.values())
        ),
    ]
