"""Reads text whose cells are set apart by commas, semicolons, tabs or bars."""

import csv
import io
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from graphville.errors import InputError
from graphville.scenario.tables.sheet import MOST_ROWS, MOST_TITLE_ROWS, Record, Sheet, most_named
from graphville.scenario.text_file import MOST_BYTES, read_typed

_SEPARATORS = ",;\t|"
# A cell may hold a whole interview.
csv.field_size_limit(MOST_BYTES)


def read_delimited(path: Path, known: Collection[str]) -> Sheet:
    text = read_typed(path).replace("\0", "")

    def fit(separator: str) -> tuple[int, int, int]:
        """The known columns that it finds, the rows that it makes equally wide, and their width."""
        records = list(islice(_records(text, separator), 2 * MOST_TITLE_ROWS))
        widths = Counter(len(cells) for _, cells in records if len(cells) > 1)
        rows, width = max(((rows, width) for width, rows in widths.items()), default=(0, 1))
        return most_named(records, known), rows, width

    separator = max(_SEPARATORS, key=fit)
    records = list(islice(_records(text, separator), 2 * MOST_ROWS))
    if text.count('"') % 2 and records and any("\n" in cell for cell in records[-1].cells):
        raise InputError(f"{path}, line {records[-1].line}: a quote is opened and never closed.")
    spaced = {n for n, line in enumerate(text.split("\n"), 1) if f"{separator} " in line}
    return Sheet(records, separator, spaced=spaced)


def _records(text: str, separator: str) -> Iterator[Record]:
    """The rows that have anything in them, each with the line that it begins on."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if any(cells := [cell.strip() for cell in cells]):
            yield Record(line, cells)
        line = reader.line_num + 1
