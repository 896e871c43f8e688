"""Opening hours and shifts: a span of a day, and a week of such spans."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import core_schema

from graphville.text.opening_hours import read_hours
from graphville.text.times import DAY, at_minute, minute_of
from graphville.text.weekdays import EVERY_DAY, say_days

_A_DAY = timedelta(days=1)


class Hours(NamedTuple):
    """Minutes after midnight. Closing before opening runs past midnight."""

    opens: int
    closes: int

    @property
    def minutes(self) -> int:
        return (self.closes - self.opens) % DAY or DAY

    def cover(self, start: datetime, end: datetime) -> bool:
        since_opening = (minute_of(start) - self.opens) % DAY
        needed = since_opening + (end - start) / timedelta(minutes=1)
        return self.minutes == DAY or needed <= self.minutes

    def __str__(self) -> str:
        return "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in self)


ALWAYS = Hours(0, 0)


@dataclass(frozen=True)
class Week:
    """Each weekday's spans, from Monday. One that runs past midnight belongs to the day on which
    it begins. In a model, it is read from its text and stored as that."""

    days: tuple[tuple[Hours, ...], ...]

    @classmethod
    def of(cls, hours: Iterable[int], days: Iterable[int] = EVERY_DAY) -> "Week":
        span, chosen = Hours(*hours), set(days)
        return cls(tuple((span,) * (day in chosen) for day in range(7)))

    @classmethod
    def read(cls, given: Any) -> "Week":
        """Raises a ValueError that gives the remedy. Runs before 0.5.0 hold a pair of minutes."""
        if isinstance(given, Week):
            return given
        if isinstance(given, list | tuple) and [type(each) for each in given] == [int, int]:
            return cls.of(given)
        return cls(tuple(tuple(Hours(*span) for span in day) for day in read_hours(given)))

    @cached_property
    def is_always(self) -> bool:
        return len(set(self.days)) == 1 and any(span.minutes == DAY for span in self.days[0])

    @property
    def usual(self) -> Hours:
        """From the first opening to the last closing of its most common day."""
        spans = max(filter(None, self.days), key=self.days.count, default=(ALWAYS,))
        return Hours(spans[0].opens, spans[-1].closes)

    def on(self, day: date) -> tuple[Hours, ...]:
        return self.days[day.weekday()]

    def within(self, start: datetime, end: datetime) -> list[tuple[datetime, datetime]]:
        """The open stretches between two moments, each as long as it is unbroken."""
        found: list[tuple[datetime, datetime]] = []
        for ahead in range(-1, (end.date() - start.date()).days + 1):
            day = start.date() + ahead * _A_DAY
            for span in self.on(day):
                opens = max(start, at_minute(day, span.opens))
                closes = min(end, at_minute(day, span.opens + span.minutes))
                if opens < closes and found and opens <= found[-1][1]:
                    found[-1] = found[-1][0], max(closes, found[-1][1])
                elif opens < closes:
                    found.append((opens, closes))
        return found

    def cover(self, start: datetime, end: datetime | None = None) -> bool:
        """Whether it is open all the while or, with no end, at that moment."""
        if self.is_always:
            return True
        end = max(end or start, start + timedelta(minutes=1))
        return self.within(start, end) == [(start, end)]

    def next_opening(self, now: datetime) -> datetime:
        """`now` itself, if it is open or never will be."""
        return next((opens for opens, _ in self.within(now, now + 8 * _A_DAY)), now)

    def during(self, start: datetime, end: datetime) -> str:
        """For a prompt about one day, like '09:00-12:00, 13:00-17:00'. Empty if never open then."""
        return ", ".join(f"{a:%H:%M}-{b:%H:%M}" for a, b in self.within(start, end))

    def said(self, in_own_language: bool = True) -> str:
        """Like 'Mon-Fri 09:00-17:00; Sat 10:00-14:00'. Days go unsaid if all are alike."""
        alike: dict[str, list[int]] = defaultdict(list)
        for day, spans in enumerate(self.days):
            alike[", ".join(map(str, spans))].append(day)
        return "; ".join(
            spans if len(days) == 7 else f"{say_days(days, in_own_language)} {spans}"
            for spans, days in alike.items()
            if spans
        )

    def __str__(self) -> str:
        return self.said(in_own_language=False)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls.read,
            json_schema_input_schema=core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(str),
        )


ALL_WEEK = Week.of(ALWAYS)
