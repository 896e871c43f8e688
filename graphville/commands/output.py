"""Printing. Text from files and models is shown as it is, never read as markup or control codes."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress as Bars
from rich.table import Table
from rich.text import Text

from graphville.progress import Progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 120
    return Console(file=stream, markup=False, highlight=False, emoji=False, width=width)


def plain(text: object, style: str = "") -> Text:
    return Text(_CONTROL.sub(" ", str(text)), style)


def say(text: object = "", style: str = "", stderr: bool = False) -> None:
    console(stderr).print(plain(text, style), soft_wrap=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=str))


def say_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, heading in enumerate(headings):
        is_number = all(isinstance(row[column], int | float) for row in rows)
        table.add_column(plain(heading), justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(f"{cell:,}" if isinstance(cell, int) else cell) for cell in row))
    console().print(table)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class ShownProgress(Progress):
    """On standard error, so that standard output holds only results."""

    def note(self, message: str) -> None:
        say(message, "yellow", stderr=True)

    @contextmanager
    def task(self, title: str) -> Iterator[Callable[[int, int], None]]:
        errors = console(stderr=True)
        if not errors.is_terminal:
            say(f"{title}...", stderr=True)
        with Bars(console=errors, transient=True, disable=not errors.is_terminal) as bars:
            bar = bars.add_task(title, total=None)
            yield lambda done, total: bars.update(bar, completed=done, total=total)
