"""A table's cells as a file has them, before its header is known."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphville.text.words import one_line

MOST_TITLE_ROWS, MOST_ROWS = 50, 100_000


class Record(NamedTuple):
    line: int
    cells: list[str]


class Source(NamedTuple):
    """The question that a column answers. With an `option`, the column says who ticked that, or
    where they ranked it. One that `is_aside` has what they typed beside a choice. One that
    `is_closed` holds only the survey's own choices. One that `is_derived` takes its choices, or
    its rounds, from elsewhere."""

    question: str
    option: str = ""
    is_aside: bool = False
    is_closed: bool = False
    is_derived: bool = False


@dataclass
class Sheet:
    """`wording` is by the column's name. `separator` is blank unless the file is text.
    A tidy sheet has its header first, and only people after it."""

    records: list[Record]
    separator: str = ""
    is_tidy: bool = False
    # The lines on which a space follows a separator, as it does in prose.
    spaced: set[int] = field(default_factory=set)
    wording: dict[str, str] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    # By randomiser and then by line, what was shown, with bars between the names.
    orders: dict[str, dict[int, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def column_name(cell: str) -> str:
    """What pandas calls a column with no name has none."""
    name = one_line(re.sub("[:\uff1a|]", " ", cell)).lower().strip("* ")
    return name if re.search(r"\w", name) and not re.fullmatch(r"unnamed \d+", name) else ""


def squashed(text: str) -> str:
    """Only its letters and digits, since an export spells a name in several ways."""
    return re.sub(r"[\W_]", "", text.lower())


def count_named(cells: Sequence[str], known: Collection[str]) -> int:
    return len({column_name(cell) for cell in cells} & {*known})


def most_named(records: Sequence[Record], known: Collection[str]) -> int:
    return max((count_named(cells, known) for _, cells in records[:MOST_TITLE_ROWS]), default=0)


def with_ends(question: str, labels: Sequence[str]) -> str:
    """An answer such as '6' means nothing without the ends of its scale."""
    is_needed = any(label.lstrip("+-").isdecimal() for label in labels)
    return f"{question} (from {labels[0]} to {labels[-1]})" if is_needed else question
