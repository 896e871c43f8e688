"""Finds the records that fit a filter, in the form that LangGraph's stores take.

A filter that cannot be understood is refused, as it would otherwise pass for one that nothing fits.
"""

import json
import operator
from array import array
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np

from graphville.errors import InputError
from graphville.memory.archive import Record
from graphville.memory.records import local_time
from graphville.memory.stream import CREATED, Mask, Stream, hours

Test = Callable[[Any], bool]
_COMPARISONS = {
    "$eq": operator.eq, "$ne": operator.ne, "$gt": operator.gt, "$gte": operator.ge,
    "$lt": operator.lt, "$lte": operator.le,
}  # fmt: skip
_LISTS, _JOINS = ("$in", "$nin"), ("$and", "$or")
# A filter can name these, unless the memories that it looks at have metadata of the same name.
_OWN_FIELDS = ("id", "importance", "kind", "speaker", "conversation")
# A store's items have the second name for it.
_CREATED = ("created", "created_at")


class Filters:
    def __init__(self, records: Sequence[Record], stream: Stream) -> None:
        self._records, self._stream = records, stream
        self._fields: dict[tuple[str, bool], _Field] = {}
        self._namespaces = _Field(lambda row: records[row].namespace)

    def within(self, prefix: tuple[str, ...], exactly: bool = False) -> Mask:
        rows, depth = np.ones(len(self._records), bool), None if exactly else len(prefix)
        return self._namespaces.where(lambda held: held[:depth] == prefix, rows) if prefix else rows

    def fitting(self, where: Any, rows: Mask) -> Mask:
        if not isinstance(where, Mapping):
            raise InputError(f"A filter is a dictionary, such as {{'user': 'ann'}}, not {where!r}.")
        mask = rows.copy()
        for name, wanted in where.items():
            if name in _JOINS:
                parts = [self.fitting(part, rows) for part in _listed(name, wanted)]
                mask &= np.all(parts, axis=0) if name == "$and" else np.any(parts, axis=0)
            elif not isinstance(name, str) or name.startswith("$"):
                raise InputError(f"A filter cannot begin with {name!r}. Use a key, $and or $or.")
            else:
                mask &= self._where(name, wanted, rows)
        return mask

    def not_other_than(self, key: str, value: Any, rows: Mask) -> Mask:
        return self._field(key).where(lambda held: held is None or held == value, rows)

    def refresh(self, row: int) -> None:
        for field in (self._namespaces, *self._fields.values()):
            field.refresh(row)

    def _where(self, name: str, wanted: Any, rows: Mask) -> Mask:
        is_own = name in (*_OWN_FIELDS, *_CREATED)
        if not is_own or self._field(name).where(_is_given, rows).any():
            return self._field(name).where(_test(wanted), rows)
        if name in _CREATED:
            return self._made(wanted)
        return self._field(name, is_own=True).where(_test(wanted), rows)

    def _made(self, wanted: Any) -> Mask:
        """A date with no time stands for the whole day."""
        made = self._stream.columns()[:, CREATED]
        mask = np.ones(len(made), bool)
        for name, given in wanted.items() if isinstance(wanted, Mapping) else [("$eq", wanted)]:
            if name not in _COMPARISONS or (moment := _moment(given)) is None:
                raise InputError(
                    f"A filter on `created` takes {', '.join(_COMPARISONS)} and a date or a time, "
                    f"such as {{'$gte': '2024-05-06'}}. It cannot read {wanted!r}."
                )
            mask &= _COMPARISONS[name](made // 24 * 24 if _is_day(given) else made, hours(moment))
        return mask

    def _field(self, name: str, is_own: bool = False) -> "_Field":
        def value_of(row: int) -> Any:
            record = self._records[row]
            return getattr(record.memory, name) if is_own else _found(record.value, name)

        return self._fields.setdefault((name, is_own), _Field(value_of))


class _Field:
    """The rows of each value that one field takes, so that a value is tested only once."""

    def __init__(self, value_of: Callable[[int], Any]) -> None:
        self._value_of = value_of
        self._numbers: dict[str, int] = {}
        self._values: list[Any] = []
        self._rows = array("i")

    def where(self, test: Test, rows: Mask) -> Mask:
        self._rows.extend(map(self._number, range(len(self._rows), len(rows))))
        numbers, fits = np.array(self._rows, np.intp), np.zeros(len(self._values), bool)
        held = {n: self._values[n] for n in np.flatnonzero(np.bincount(numbers[rows])).tolist()}
        faults = []
        for number, value in held.items():
            try:
                fits[number] = test(value)
            except InputError as fault:
                faults.append(fault)
        # A stray value of another type only fails to fit. If all are so, the filter is at fault.
        if faults and len(faults) == sum(map(_is_given, held.values())):
            raise faults[0]
        mask: Mask = fits[numbers] & rows
        return mask

    def refresh(self, row: int) -> None:
        if row < len(self._rows):
            self._rows[row] = self._number(row)

    def _number(self, row: int) -> int:
        value = self._value_of(row)
        number = self._numbers.setdefault(json.dumps(value), len(self._values))
        if number == len(self._values):
            self._values.append(value)
        return number


def _found(value: Any, path: str) -> Any:
    """Dots lead into a dictionary or a list, unless a key has them itself."""
    if isinstance(value, list):
        value = {str(number): item for number, item in enumerate(value)}
    if not isinstance(value, dict):
        return None
    first, dot, rest = path.partition(".")
    return _found(value.get(first), rest) if dot and path not in value else value.get(path)


def _is_given(value: Any) -> bool:
    return value is not None


def _test(wanted: Any) -> Test:
    if isinstance(wanted, list | tuple):
        items = list(map(_test, wanted))
        return lambda value: (
            isinstance(value, list)
            and len(value) == len(items)
            and all(map(operator.call, items, value))
        )
    if not isinstance(wanted, Mapping):
        return _operation("$eq", wanted)
    if any(str(key).startswith("$") for key in wanted):
        tests = [_operation(name, other) for name, other in wanted.items()]
        return lambda value: all(test(value) for test in tests)
    parts = {str(key): _test(part) for key, part in wanted.items()}
    bare = [key for key in parts if f"${key}" in (*_COMPARISONS, *_LISTS)]

    def fits(value: Any) -> bool:
        if isinstance(value, dict):
            return all(test(_found(value, key)) for key, test in parts.items())
        if bare and value is not None:
            raise InputError(f"A filter's operators begin with $. Write '${bare[0]}'.")
        return False

    return fits


def _operation(name: str, other: Any) -> Test:
    if name in _LISTS:
        tests = [_operation("$eq", each) for each in _listed(name, other)]
        return lambda value: any(test(value) for test in tests) == (name == "$in")
    if name not in _COMPARISONS:
        known = ", ".join([*_COMPARISONS, *_LISTS])
        raise InputError(f"A filter has no operator '{name}' for a value. Use {known}.")
    compare = _COMPARISONS[name]
    if name in ("$eq", "$ne") and not isinstance(other, date):
        try:
            stored = json.loads(json.dumps(other))
        except (TypeError, ValueError):
            raise InputError(f"A filter cannot hold {other!r}, as no memory can.") from None
        return lambda value: bool(compare(value, stored))
    if not isinstance(other, str | date) and _number(other) is None:
        raise InputError(f"{name} compares with a number, a text or a time, not with {other!r}.")
    return lambda value: compare(*pair) if (pair := _alike(value, other)) else name == "$ne"


def _alike(value: Any, other: Any) -> tuple[Any, Any] | None:
    """Both as numbers, as times or as texts. A missing value is neither more nor less."""
    if None not in (numbers := (_number(value), _number(other))):
        return numbers
    if (moment := _moment(value)) and (limit := _moment(other)):
        return (moment.date(), limit.date()) if _is_day(other) else (moment, limit)
    # A time's text sorts rightly against '2024-05', but not against '6 May'.
    if isinstance(value, str) and isinstance(other, str) and (not moment or other[:4].isdigit()):
        return value, other
    if value is None:
        return None
    raise InputError(f"A filter cannot compare {other!r} with {value!r}, which a memory has.")


def _number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        return float(value)
    return None


def _moment(value: Any) -> datetime | None:
    if isinstance(value, str | date):
        with suppress(ValueError, OverflowError):
            return local_time(datetime.fromisoformat(str(value)))
    return None


def _is_day(value: Any) -> bool:
    return len(str(value)) <= len("2024-05-06")


def _listed(name: str, given: Any) -> Sequence[Any]:
    if not isinstance(given, list | tuple | set) or (name in _JOINS and not given):
        raise InputError(f"{name} takes a list with something in it, not {given!r}.")
    return list(given)
