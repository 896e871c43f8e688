"""What a resident has forgotten: memories that were removed, and minor ones long unused.

A forgotten memory keeps its place in the stream, so that what rests on it can still be traced.
"""

from collections.abc import Collection
from datetime import datetime

from graphville.memory import stream as column
from graphville.memory.records import Memory, position_of
from graphville.memory.stream import Mask, Numbers, Stream, hours
from graphville.settings import Forgetting


def faded(columns: Numbers, now: datetime, rule: Forgetting) -> Mask:
    """Only recall makes a memory recent again, so one that has faded stays so."""
    is_old = hours(now) - columns[:, column.ACCESSED] > rule.after_hours
    return is_old & (columns[:, column.IMPORTANCE] < rule.below_importance)


class Forgotten:
    """Seeds never fade: they are who the resident is."""

    def __init__(
        self, stream: Stream, now: datetime, rule: Forgetting | None, removed: Collection[str]
    ) -> None:
        self._faded = faded(stream.columns(), now, rule) if rule else ()
        self._removed = frozenset(removed)

    def __contains__(self, memory: Memory) -> bool:
        if memory.id in self._removed:
            return True
        position = position_of(memory.id)
        has_faded = position < len(self._faded) and self._faded[position]
        return bool(has_faded) and memory.kind != "seed"
