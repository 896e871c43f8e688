"""Writes tables, whole or not at all, and reads them back as spreadsheets save them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.files import written_whole
from graphville.scenario.yaml_file import read_text

Row = dict[str, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_jsonl(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    with written_whole(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_csv(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""

    def cell(value: Any) -> Any:
        value = _flat(value)
        return (
            f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
        )

    with written_whole(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(cell, columns))
        writer.writerows([cell(row.get(column)) for column in columns] for row in rows)


def write_parquet(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    import pyarrow.parquet

    rows = list(rows)
    table = pyarrow.table(
        {name: _of_one_type([_flat(row.get(name)) for row in rows]) for name in columns}
    )
    with written_whole(path) as draft:
        pyarrow.parquet.write_table(table, draft)


def read_csv(path: Path, needed: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Rows with their line numbers. Takes commas, semicolons or tabs, and a title above them."""
    text = read_text(path)
    for delimiter in ",;\t":
        reader, header, rows = (
            csv.reader(io.StringIO(text, newline=""), delimiter=delimiter),
            None,
            [],
        )
        try:
            for cells in reader:
                cells = [_unguarded(cell.strip()) for cell in cells]
                if header and any(cells):
                    rows.append(
                        (
                            reader.line_num,
                            dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)),
                        )
                    )
                elif not header and set(needed) <= {cell.lower() for cell in cells}:
                    header = [cell.lower() for cell in cells]
        except csv.Error:
            continue
        if header:
            return rows
    raise InputError(f"{path} should be a CSV file with the columns {', '.join(needed)}.")


def fit_for_xml(text: str) -> str:
    """XML has no way to write some characters, such as U+FFFE. Each becomes U+FFFD."""
    return _NOT_IN_XML.sub("\ufffd", text)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def _of_one_type(column: list[Any]) -> list[Any]:
    """Numbers among text become text."""
    has_text = any(isinstance(value, str) for value in column)
    return [str(value) if has_text and value is not None else value for value in column]


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
