"""Turns the day and the time that a mind reports into a moment. It is arithmetic, not reading.

A mind gives them in English whatever the town's language, and turns a loose time into a clock
time itself. The plainest loose ones, such as 'midday' and 'this afternoon', are taken as they are.
"""

import re
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from graphville.text.times import PARTS_OF_DAY, WEEKDAYS, at_minute, next_at, read_clock, read_span

# Each with how far ahead it is.
NEAR_DAYS = {"today": 0, "tomorrow": 1, "next day": 1, "day after tomorrow": 2}
NOW = "now"
_CLOCK = r"(?i)\d\d?(?::\d\d){0,2} ?[ap]\.?m\.?|\d\d?(?::\d\d){1,2}"
_PART = re.compile(
    rf"(?:\b(?:in the|at|this|the) )?(?:(?:early|late|mid)[ -]?)?\b({'|'.join(PARTS_OF_DAY)})\b"
)
_DAY = re.compile(
    rf"(?i)\b(?:(?:on|the|this) )?(?:{'|'.join(NEAR_DAYS)}|(?:next )?(?:{'|'.join(WEEKDAYS)}))\b"
)
_AHEAD = re.compile(r"in (?:(\d{1,3}(?:\.\d)?)|(half )?an?) (minute|hour|day|week)s?")
_FIXED = re.compile(r"[ap]\.?m|\d\d:\d\d|noon|mid(?:day|night)")
# How long after its usual hour a part of the day is still under way.
_PART_LASTS = timedelta(hours=4)
_JUST_BEGUN = timedelta(hours=1)


def when_meant(
    day: str | None, hours: str | None, now: datetime
) -> tuple[date | None, datetime | None, datetime | None]:
    """The day, the start and the end, as far as they are given. Either text may hold what belongs
    in the other, as 'tomorrow evening' does. Raises ValueError for what it cannot read."""
    day, hours = (day or "").lower(), (hours or "").lower()
    part = _PART.search(hours) or _PART.search(day)
    is_today = part and re.match("this|tonight", part[0])
    day, hours = (_PART.sub("", text).strip(" ,") for text in (day, hours))
    day = day or next(iter(_DAY.findall(hours)), "today" if is_today else "")
    hours = _DAY.sub("", hours).strip(" ,")
    meant = day_meant(day, now.date()) if day else None
    if hours:
        start, end = _span(meant, hours, part and part[1], now)
    elif part:
        usual = PARTS_OF_DAY[part[1]] * 60
        start, end = at_minute(meant, usual) if meant else next_at(usual, now - _PART_LASTS), None
        start = max(start, now) if now < start + _PART_LASTS + _JUST_BEGUN else start
    else:
        return meant, None, None
    return start.date(), start, end


def day_meant(said: str, today: date) -> date:
    """Takes a near day, 'Friday', 'next Friday', 'March 13', '13th', 'in 2 days' or an ISO date.
    A date with no year or no month is the coming one."""
    said = re.sub(r"^(?:(?:on|at|by|the|this|later) )+", "", said.lower())
    said = said.replace("weekend", "saturday" if today.weekday() < 6 else "sunday")
    if ahead := _ahead(said.replace("next week", "in a week")):
        return today + ahead
    if said in NEAR_DAYS:
        return today + timedelta(days=NEAR_DAYS[said])
    if said.startswith("next ") and (weekday := said[5:].capitalize()) in WEEKDAYS:
        return today + timedelta(days=7 - today.weekday() + WEEKDAYS.index(weekday))
    if ordinal := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", said):
        # Not every month has a 31st, but one of any two does.
        coming = [today + timedelta(days=days) for days in range(62)]
        return coming[[day.day for day in coming].index(int(ordinal[1]))]
    day, has_year = _parsed(said, today).date(), re.search(r"\d{4}", said)
    if not has_year and abs(day - today).days > 366:
        # The parser takes the 39 of 'March 39' for a year.
        raise ValueError(said)
    if day >= today or has_year:
        return day
    # Far behind is next year's. Just behind is over.
    return day + relativedelta(years=1) if (today - day).days > 180 else day


def clock_meant(said: str) -> time:
    """Takes '4:45pm' or '16:45'. Raises ValueError for anything else."""
    minute = read_clock(said) if re.fullmatch(_CLOCK, said) else None
    if minute is None:
        raise ValueError(said)
    return time(*divmod(minute, 60))


def clocks_in(said: str) -> list[str]:
    return re.findall(_CLOCK, said)


def _span(
    day: date | None, hours: str, part: str | None, now: datetime
) -> tuple[datetime, datetime | None]:
    """`hours` is a time, 'now' or 'in 20 minutes', perhaps with an end. With no day, it is the
    coming one, or the one that began within the hour."""
    first, *last = re.split(r" ?[-\u2013] ?|(?<!quarter) (?:to|until|till) ", hours, maxsplit=1)
    ahead = _ahead(first)
    if ahead is not None or first.removeprefix("right ").removeprefix("from ") == NOW:
        start = now + (ahead or timedelta())
        end = _minutes(f"{start:%I:%M%p}-{last[0]}", None)[1] if last else None
    else:
        opens, end = _minutes(hours, part)
        start = at_minute(day, opens) if day else next_at(opens, now - _JUST_BEGUN)
        if not (part or _FIXED.search(hours)) and day in (None, now.date()):
            start = min(next_at(opens + half, now - _JUST_BEGUN) for half in (0, 720))
            end = end and end + (start.hour - opens // 60) * 60
        elif day and opens < 5 * 60 and "night" in f"{part} {first}":
            # Friday night goes on into Saturday.
            start += timedelta(days=start < now or day > now.date())
    finish = None if end is None else next_at(end, start)
    return start, finish if finish != start else None


def _minutes(hours: str, part: str | None) -> tuple[int, int | None]:
    hours = re.sub(r"(?<=\d:\d\d):\d\d|ish\b", "", hours)
    is_morning = PARTS_OF_DAY[part] < 12 if part else None
    if not (span := read_span(f"at {hours}", is_morning)):
        raise ValueError(hours)
    return span


def _ahead(said: str) -> timedelta | None:
    found = _AHEAD.fullmatch(said)
    return found and timedelta(**{f"{found[3]}s": float(found[1] or (0.5 if found[2] else 1))})


def _parsed(said: str, today: date) -> datetime:
    try:
        return parser.parse(said, default=datetime.combine(today, time()), ignoretz=True)
    except OverflowError:
        raise ValueError(said) from None
