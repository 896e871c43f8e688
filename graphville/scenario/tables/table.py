"""A table with its header found, and without the rows that are nobody."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from graphville.errors import InputError
from graphville.faults import Fault, did_you_mean
from graphville.scenario.tables import qualtrics
from graphville.scenario.tables.delimited import read_delimited
from graphville.scenario.tables.numbers import decimal_marks, is_numeric, plain_numbers, readings
from graphville.scenario.tables.personal import is_personal
from graphville.scenario.tables.programs import DATA_SETS, WORKBOOKS, read_saved
from graphville.scenario.tables.rows import header_of, without_summaries
from graphville.scenario.tables.sheet import MOST_ROWS, Source, column_name
from graphville.scenario.values import LONGEST_NAME
from graphville.scenario.yaml_file import Document, KeyPath
from graphville.text.words import clip, one_line

MOST_KEYWORDS = 100
SUFFIXES = (".csv", ".tsv", *WORKBOOKS, *DATA_SETS)
# 'None' is an answer, as to a question of religion, and 'Nan' is a name.
_MISSING = re.compile(
    r"(?i:#?n/a|n\.a\.|<na>)|NA|na|NULL|null|NaN|nan|NAN|NaT|-+|[\u2013\u2014.]"
    r"|#(?:NULL!|REF!|VALUE!|DIV/0!|NUM!|NAME\?)"
)
_TOO_WIDE = "this row has more cells than the header. Put quotes round text that holds a separator."


@dataclass
class Table:
    """`columns` have a cell for each of `lines`, and a missing one is blank. `line` is the
    header's. The `unasked` columns are not the respondents' own answers."""

    path: Path
    line: int
    lines: list[int]
    columns: dict[str, list[str]]
    separator: str
    wording: dict[str, str]
    unasked: Collection[str] = ()
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)
    orders: dict[str, dict[int, str]] = field(default_factory=dict)

    def rows(self) -> list[dict[str, str]]:
        cells = zip(*self.columns.values(), strict=True)
        return [
            {k: cell for k, cell in zip(self.columns, row, strict=True) if cell} for row in cells
        ]

    def document(self) -> Document:
        """For placing faults, whose paths begin with a row's number."""
        lines: dict[KeyPath, int] = {(number,): line for number, line in enumerate(self.lines)}
        return Document(str(self.path), None, lines, self.faults)

    def named(self, names: Iterable[str]) -> list[str]:
        """A question's tag names all of its columns, as 'Q7' does 'Q7_1' and 'Q7_2'.
        Several names may have commas between them."""
        found: list[str] = []
        lists = (
            [given] if column_name(given) in self.columns else given.split(",") for given in names
        )
        for given in (name.strip() for each in lists for name in each):
            name = _key(column_name(given))
            asked = (key for key in self.parts_of(name) if key in self.wording)
            if not (keys := [key for key in (name, *asked) if key in self.columns]):
                hint = did_you_mean(name, self.columns) or f" It has: {listing(self.columns)}."
                raise InputError(f"{self.path} has no column called '{given}'.{hint}")
            found += keys
        return list(dict.fromkeys(found))

    def parts_of(self, tag: str) -> list[str]:
        """The columns that are named as Qualtrics names those of one question."""
        parts = re.compile(re.escape(tag) + r"(?:[_#]\d+)*(?:_text)?")
        return [key for key in self.columns if key.startswith(tag) and parts.fullmatch(key)]

    def withheld(self, besides: Collection[str]) -> list[str]:
        """The columns that reach no prompt unless the user names them."""
        hidden = {*self.unasked, *self.personal}
        return [key for key in self.columns if key in hidden and key not in besides]

    @cached_property
    def personal(self) -> list[str]:
        """The columns that identify a person, or reach them."""
        closed = {key for key, source in self.sources.items() if source.is_closed}
        columns = ((key, cells) for key, cells in self.columns.items() if key not in closed)
        return [key for key, cells in columns if is_personal(key, self.wording.get(key, ""), cells)]


def read_table(
    path: Path, known: Collection[str], questions: Path | None = None, prose: Sequence[str] = ()
) -> Table:
    """The `known` names help to find the header. `questions` is a Qualtrics survey's file.
    The last of the `prose` columns may hold separators, if the table has those alone."""
    is_saved = path.suffix.lower() in (*WORKBOOKS, *DATA_SETS)
    sheet = read_saved(path, known) if is_saved else read_delimited(path, known)
    unasked = qualtrics.translate(path, sheet, questions)
    at = 0 if sheet.is_tidy else header_of(path, sheet.records, known)
    (line, titles), *records = sheet.records[at:]
    header, width = list(map(column_name, titles)), len(titles)
    while header and not header[-1]:
        header.pop()
    if not header:
        raise InputError(
            f"{path}, line {line}: this should be the header, with the columns' names."
        )
    keys = list(map(_key, header))
    if twice := [key for key, count in Counter(filter(None, keys)).items() if count > 1]:
        raise InputError(f"{path}, line {line}: the column '{twice[0]}' appears twice.")
    table = Table(path, line, [], {}, sheet.separator, sheet.wording, unasked, sheet.notes)
    table.sources, table.orders = sheet.sources, sheet.orders
    if not sheet.is_tidy:
        records = without_summaries([r for r in records if r.cells != titles], table.notes)
    if not 0 < len(records) <= MOST_ROWS:
        raise InputError(
            f"{path} should have a header, and a row for each person: from 1 to {MOST_ROWS:,}."
        )
    ends = {cells[len(header) - 1] for _, cells in records if len(cells) >= len(header)}
    for number, cells in records:
        if any(extra := cells[len(header) :]) and sheet.separator and _ends_in(header, prose):
            cells[len(header) - 1 :] = [
                f"{sheet.separator} ".join(filter(None, cells[len(header) - 1 :]))
            ]
        elif extra := list(filter(None, extra)):
            # It is a remark, unless a separator that was left unquoted has shifted the row.
            is_spill = readings(extra[0]) or extra[-1] in ends or number in sheet.spaced
            if sheet.separator and len(cells) > width and (prose or is_spill):
                table.faults.append(Fault((), _TOO_WIDE, number))
            else:
                table.notes.append(
                    f"Line {number}: '{clip(extra[0], 60)}' has no column, and is left out."
                )
        cells += [""] * (len(header) - len(cells))
    table.lines = [record.line for record in records]
    for index, (key, title) in enumerate(zip(keys, titles, strict=False)):
        cells = ["" if _MISSING.fullmatch(c := r.cells[index]) else c for r in records]
        if key:
            table.columns[key] = cells
            if key != header[index] or title.endswith(("?", "？")):
                table.wording.setdefault(key, one_line(title))
        elif index and any(cells):
            table.notes.append(f"Column {index + 1} has no name, and is left out.")
    _tidy(table, prose)
    return table


def _tidy(table: Table, prose: Sequence[str]) -> None:
    """Numbers are written plainly, and a keyword that was typed in several ways, in one."""
    numeric = {key: cells for key, cells in table.columns.items() if is_numeric(cells)}
    marks = decimal_marks([cell for cells in numeric.values() for cell in set(cells)])
    has_commas = table.separator == ";" and marks == {","}
    for key, cells in table.columns.items():
        if key in numeric:
            table.columns[key] = plain_numbers(cells, "," if has_commas else ".")
        elif len(uses := Counter(cells)) <= MOST_KEYWORDS and key not in prose:
            usual: dict[str, str] = {}
            for cell in sorted(uses, key=lambda c: (-uses[c], c.endswith("."), c.isupper())):
                usual.setdefault(cell.casefold().rstrip("."), cell)
            table.columns[key] = [usual[cell.casefold().rstrip(".")] for cell in cells]


def listing(names: Collection[str], most: int = 12) -> str:
    more = f" and {len(names) - most} more" * (len(names) > most)
    return ", ".join(list(names)[:most]) + more


def _key(name: str) -> str:
    """A form's header is a whole question, whose end may be all that sets it apart."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{clip(name, half)}{name[-half:]}"


def _ends_in(header: Sequence[str], prose: Sequence[str]) -> bool:
    return len(header) == len(prose) and header[-1] == prose[-1]
