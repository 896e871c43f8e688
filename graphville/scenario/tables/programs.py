"""Reads the files of Excel, SPSS and Stata, with the libraries of the `tables` extra."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.scenario.tables.sheet import (
    MOST_ROWS,
    Record,
    Sheet,
    column_name,
    most_named,
    with_ends,
)
from graphville.scenario.text_file import read_bytes
from graphville.text.words import one_line

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATA_SETS = (".sav", ".zsav", ".dta")


def read_saved(path: Path, known: Collection[str]) -> Sheet:
    read_bytes(path)
    try:
        return _workbook(path, known) if path.suffix.lower() in WORKBOOKS else _data_set(path)
    except ImportError:
        raise InputError(
            f"Reading {path} needs the `tables` extra. In Graphville's folder, run: "
            'pip install ".[tables]". Or save the table as CSV.'
        ) from None


def _workbook(path: Path, known: Collection[str]) -> Sheet:
    """The sheet that names the most known columns, or else the longest."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets: dict[str, list[Record]] = {}
    try:
        with CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.to_python(False, 2 * MOST_ROWS)
                records = (Record(n, list(map(_as_text, row))) for n, row in enumerate(rows, 1))
                sheets[name] = [record for record in records if any(record.cells)]
    except CalamineError as error:
        raise _unreadable(path, error) from None
    name = max(sheets, key=lambda n: (most_named(sheets[n], known), len(sheets[n])))
    is_a_choice = sum(map(bool, sheets.values())) > 1
    return Sheet(sheets[name], notes=[f"Only the sheet '{name}' is read."] * is_a_choice)


def _data_set(path: Path) -> Sheet:
    """Codes become their labels, and a variable's label is its wording."""
    import pyreadstat

    read = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    try:
        columns, meta = read(str(path), output_format="dict", row_limit=MOST_ROWS + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise _unreadable(path, error) from None
    labelled, wording = [], {}
    for name, values in columns.items():
        labels = meta.variable_value_labels.get(name, {})
        labelled.append([_as_text(labels.get(value, value)) for value in values])
        if question := one_line(meta.column_names_to_labels.get(name) or ""):
            wording[column_name(name)] = with_ends(question, _scale(labels, values))
    rows = [list(columns), *map(list, zip(*labelled, strict=True))]
    return Sheet([Record(n, row) for n, row in enumerate(rows, 1)], is_tidy=True, wording=wording)


def _scale(labels: Mapping[Any, str], values: Collection[Any]) -> list[str]:
    """Where the answers that have no label lie between two that have, those are the ends."""
    bare = [v for v in values if isinstance(v, int | float) and v == v and v not in labels]
    codes = [code for code in labels if isinstance(code, int | float)]
    low = max((code for code in codes if bare and code < min(bare)), default=None)
    high = min((code for code in codes if bare and code > max(bare)), default=None)
    if low is None or high is None:
        return []
    return [f"{low:g}: {labels[low]}", _as_text(bare[0]), f"{high:g}: {labels[high]}"]


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.15g}"
    return "" if value is None else str(value).strip()


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path} cannot be read as a {path.suffix} file ({one_line(str(error))}). Save it again."
    )
