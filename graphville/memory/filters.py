"""Finds the rows whose metadata fit a filter, in the form that LangGraph's stores take."""

import json
import operator
from array import array
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from graphville.errors import InputError
from graphville.memory.stream import Mask

_OPERATORS = {
    "$eq": operator.eq, "$ne": operator.ne, "$gt": operator.gt, "$gte": operator.ge,
    "$lt": operator.lt, "$lte": operator.le,
}  # fmt: skip


class Field:
    """The rows of each value that one field takes, so that a value is tested only once."""

    def __init__(self, value_of: Callable[[int], Any]) -> None:
        self._value_of = value_of
        self._numbers: dict[str, int] = {}
        self._values: list[Any] = []
        self._rows = array("i")

    def where(self, test: Callable[[Any], bool], rows: int) -> Mask:
        for value in map(self._value_of, range(len(self._rows), rows)):
            number = self._numbers.setdefault(json.dumps(value), len(self._values))
            if number == len(self._values):
                self._values.append(value)
            self._rows.append(number)
        return np.fromiter(map(test, self._values), bool)[np.array(self._rows, np.intp)]


def fits(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))
    if any(str(key).startswith("$") for key in wanted):
        return all(_compares(value, name, other) for name, other in wanted.items())
    return isinstance(value, dict) and all(fits(value.get(k), v) for k, v in wanted.items())


def _compares(value: Any, name: str, other: Any) -> bool:
    if name not in _OPERATORS:
        raise InputError(f"A filter has no operator '{name}'. Use {', '.join(_OPERATORS)}.")
    try:
        return bool(_OPERATORS[name](value, other))
    except TypeError:  # A missing value, or one of another type, is neither more nor less.
        return False
