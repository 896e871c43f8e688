"""Events, meetings and surveys that recur: `every`, with an end in `until` or `times`.

A run can be extended, so the occurrences are worked out for a stretch of time and never stored.
"""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import takewhile
from typing import Annotated, Any, Self, TypeVar

from dateutil import rrule
from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from graphville.scenario.part import Part
from graphville.scenario.values import ClockOrTime, Text, joined_by, moment_of, parse_time
from graphville.text.chinese.times import weekdays_in_english
from graphville.text.times import NUMBER_WORDS, minute_of, next_at, read_clock
from graphville.text.weekdays import DAYS, days_of
from graphville.world.clock import stamp

_UNITS = {
    "min": rrule.MINUTELY, "minute": rrule.MINUTELY, "h": rrule.HOURLY, "hr": rrule.HOURLY,
    "hour": rrule.HOURLY, "day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY,
    "year": rrule.YEARLY,
}  # fmt: skip
_SYNONYMS = {
    r"^(?:(?:every|each|on|the) |每个?)+": "",
    r"fortnight(?:ly)?": "2 weeks",
    r"^(?:other|second) (?!.* of )": "2 ",
    r"^half(?: an)? hour$": "30 minutes",
    r"^(?:daily|night(?:ly)?|morning|evening|天)$": "day",
    r"^(hour|week|month|year)ly$": r"\1",
    r"^(?:周|星期)$": "week",
    r"^小时$": "hour",
    r"^月$": "month",
}
_NTH = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}
_NTH["last"] = -1
_EVERY = re.compile(
    rf"(?:(?P<count>[1-9]\d{{0,5}}|{'|'.join(NUMBER_WORDS)}) ?)?"
    rf"(?:(?P<unit>{'|'.join(_UNITS)})s?|(?:weeks? on )?(?P<days>{DAYS.pattern}))"
    rf"|(?P<nth>{'|'.join(_NTH)}) (?P<day>{DAYS.pattern}) (?:of|in) (?:the|each|every|a) month"
)
_LIKE = (
    "should be like day, Friday, Mon-Fri, other Friday, 2 hours, week or first Monday of the "
    "month. The time of day goes in `at`."
)


def _read(every: str) -> re.Match[str]:
    text = " ".join(weekdays_in_english(every).lower().split())
    for pattern, plainly in _SYNONYMS.items():
        text = re.sub(pattern, plainly, text)
    if not (found := _EVERY.fullmatch(text)):
        raise ValueError(_LIKE)
    return found


def _rule(every: str, first: datetime) -> rrule.rrule:
    found = _read(every)
    count = found["count"] or "1"
    interval = NUMBER_WORDS.index(count) + 1 if count in NUMBER_WORDS else int(count)
    keys: dict[str, Any] = {"freq": _UNITS.get(found["unit"], rrule.WEEKLY)}
    if found["nth"]:
        days = [rrule.weekday(day, _NTH[found["nth"]]) for day in days_of(found["day"])]
        keys = {"freq": rrule.MONTHLY, "byweekday": days}
    elif found["days"]:
        keys["byweekday"] = days_of(found["days"]) or None
    elif found["unit"] == "month" and first.day > 28:
        # In a shorter month it is the last day.
        keys |= {"bymonthday": range(28, first.day + 1), "bysetpos": -1}
    # 'Every other Friday' counts from the coming one.
    return rrule.rrule(dtstart=rrule.rrule(dtstart=first, **keys)[0], interval=interval, **keys)


def in_minutes(every: Any) -> Any:
    """A fixed length, such as 'day' or '2 hours'. A number is minutes already."""
    if not isinstance(every, str) or not re.search(r"[^\W\d]", every):
        return every
    if _read(every)["unit"] in (None, "month", "year"):
        raise ValueError("should be minutes, or a fixed length like day or 2 hours.")
    first, second = _rule(every, datetime(2000, 1, 1))[:2]
    return (second - first) // timedelta(minutes=1)


def _through_the_day(until: Any) -> Any:
    """A date alone includes that day."""
    is_timed = isinstance(until, datetime) or re.search(r"\d:\d\d|midnight|12 ?am", str(until))
    if is_timed or read_clock(str(until)[:80]) is not None:
        return until
    moment = parse_time(until)
    return moment if minute_of(moment) else moment.replace(hour=23, minute=59)


@lru_cache(maxsize=4096)
def _moments(
    every: str, first: datetime, last: datetime, times: int | None, since: datetime
) -> tuple[datetime, ...]:
    rule = _rule(every, first).replace(count=times)
    return tuple(takewhile(lambda moment: moment <= last, rule.xafter(since, inc=True)))


def _checked(every: str) -> str:
    _read(every)
    return every


class Recurring(Part):
    every: Annotated[Text, AfterValidator(_checked), joined_by(", ")] | None = Field(
        None, description="How often it recurs, like day, Friday, Mon-Fri or 2 hours."
    )
    until: Annotated[ClockOrTime, BeforeValidator(_through_the_day)] | None = Field(
        None, description="The last day or time at which it may recur."
    )
    times: int | None = Field(None, ge=1, description="How many times it happens in all.")

    @model_validator(mode="after")
    def _ends_only_if_it_recurs(self) -> Self:
        if not self.every and (self.until or self.times):
            raise ValueError("`until` and `times` go with `every`, as in `every: day`.")
        return self

    def recurrences(self, first: datetime, since: datetime, last: datetime) -> list[datetime]:
        """Counted from `first`, those from `since` to `last`, with both ends."""
        if not self.every:
            return [first] * (since <= first <= last)
        last = min(last, moment_of(self.until, first)) if self.until else last
        return list(_moments(self.every, first, last, self.times, since))


class Timed(Recurring):
    """What has a time of its own. In a scenario, `at` is that of its first occurrence."""

    at: Annotated[datetime, BeforeValidator(parse_time, json_schema_input_type=ClockOrTime)]
    # Whether `at` was only a time of day, and so is counted from the start.
    undated: SkipJsonSchema[bool | None] = None

    @model_validator(mode="before")
    @classmethod
    def _from_a_time_of_day(cls, data: Any) -> Any:
        for key, at in data.items() if isinstance(data, dict) else ():
            if key.lower() == "at" and (minute := read_clock(str(at)[:80])) is not None:
                return data | {key: next_at(minute, datetime(2000, 1, 1)), "undated": True}
        return data

    def counted_from(self, start: datetime) -> Self:
        at = next_at(minute_of(self.at), start) if self.undated else self.at
        at = _rule(self.every, at)[0] if self.every else at
        return self if at == self.at else self.model_copy(update={"at": at})

    def occurrences(self, since: datetime, last: datetime) -> list[Self]:
        """Each is as if it had been written out with its own date."""
        moments = self.recurrences(self.at, since, last)
        if not (self.every or self.undated):
            return [self] * len(moments)
        once = dict.fromkeys(("every", "until", "times", "undated"))
        return [self.model_copy(update=once | {"at": moment}) for moment in moments]

    def problems(self, start: datetime) -> dict[str, str]:
        """By key. One that recurs may have begun before the start."""
        if not self.every:
            return {"at": "is before the scenario's start."} if self.at < start else {}
        if self.until and moment_of(self.until, self.at) < max(self.at, start):
            return {"until": f"is before it first happens, at {stamp(max(self.at, start))}."}
        return {}


T = TypeVar("T", bound=Timed)


def occurring(timed: Iterable[T], since: datetime, last: datetime) -> list[T]:
    """In order of time, from `since` to `last`, with both ends."""
    return sorted((each for t in timed for each in t.occurrences(since, last)), key=lambda t: t.at)
