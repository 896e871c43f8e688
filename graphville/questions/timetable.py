"""A plan is a tree of items: the day's broad strokes, their hours, and the steps of each hour."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Purpose = Literal["routine", "work", "habit", "leisure", "gathering", "reaction", "sleep"]


class Item(BaseModel):
    """`where` is as exact as the plan has yet become. `because` holds memory ids."""

    model_config = ConfigDict(frozen=True)

    start: datetime
    end: datetime
    activity: str
    where: str
    purpose: Purpose
    because: tuple[str, ...] = ()
    parts: tuple["Item", ...] = ()
    located: bool = False
    displaces: bool = False
    # Whether others cannot see what it is.
    is_inward: bool = False
    emoji: str | None = None
    object_state: str | None = None
    # For a reaction to an object: the state in which it was found, and that it will be left in.
    found_object: str | None = None
    leaves_object: str | None = None

    @property
    def minutes(self) -> int:
        return (self.end - self.start) // timedelta(minutes=1)

    def but(self, **changes: Any) -> "Item":
        return self.model_copy(update=changes)

    def within(self, start: datetime, end: datetime) -> list["Item"]:
        """The stretch of this item between two times, if it has one."""
        start, end = max(start, self.start), min(end, self.end)
        parts = tuple(piece for part in self.parts for piece in part.within(start, end))
        return [self.but(start=start, end=end, parts=parts)] if start < end else []

    def split(self, activities: Sequence[str]) -> "Item":
        """Shares the time out evenly, on five-minute marks."""
        count = len(activities)
        marks = [
            self.start + timedelta(minutes=self.minutes * i // count // 5 * 5) for i in range(count)
        ]
        parts = zip(activities, marks, [*marks[1:], self.end], strict=True)
        return self.but(
            parts=tuple(self.but(activity=a, start=s, end=e) for a, s, e in parts if s < e)
        )


def under_way(items: Sequence[Item], now: datetime) -> list[Item]:
    """The item that covers `now`, then its part that does, and so on down."""
    item = next((item for item in items if item.start <= now < item.end), None)
    return [item, *under_way(item.parts, now)] if item else []


def replaced(items: Sequence[Item], old: Item, new: Item) -> list[Item]:
    """Swaps one item for another, at any depth."""

    def swapped(item: Item) -> Item:
        if item is old or not item.start <= old.start < item.end:
            return new if item is old else item
        return item.but(parts=tuple(replaced(item.parts, old, new)))

    return [swapped(item) for item in items]


def painted(items: Sequence[Item], new: Item) -> list[Item]:
    """The plan with `new` laid over whatever was there, no longer than it was."""
    before = [piece for item in items for piece in item.within(datetime.min, new.start)]
    after = [piece for item in items for piece in item.within(new.end, datetime.max)]
    return [*before, *new.within(items[0].start, items[-1].end), *after]
