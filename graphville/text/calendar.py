"""Turns the day and the time that a mind reports into a moment. It is arithmetic, not reading.

A mind gives them in a few fixed forms, in English whatever the town's language.
"""

import re
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from graphville.text.times import WEEKDAYS

# Each with how far ahead it is.
NEAR_DAYS = {"today": 0, "tomorrow": 1, "next day": 1, "day after tomorrow": 2}
NOW = "now"
_CLOCK = r"(?i)\d\d?(?::\d\d){0,2} ?[ap]\.?m\.?|\d\d?(?::\d\d){1,2}"


def day_meant(said: str, today: date) -> date:
    """Takes a near day, 'Friday', 'next Friday', 'March 13', '13th' or an ISO date. A date with
    no year or no month is the coming one. Raises ValueError for anything else."""
    said = said.lower().removeprefix("the ").removeprefix("this ")
    if said in NEAR_DAYS:
        return today + timedelta(days=NEAR_DAYS[said])
    if said.startswith("next ") and (weekday := said[5:].capitalize()) in WEEKDAYS:
        return today + timedelta(days=7 - today.weekday() + WEEKDAYS.index(weekday))
    if ordinal := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", said):
        # Not every month has a 31st, but one of any two does.
        coming = [today + timedelta(days=ahead) for ahead in range(62)]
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
    if not re.fullmatch(_CLOCK, said):
        raise ValueError(said)
    return _parsed(re.sub(r"^24:", "00:", said), date.min).time().replace(second=0)


def clocks_in(said: str) -> list[str]:
    return re.findall(_CLOCK, said)


def span_meant(day: str | None, hours: str, now: datetime) -> tuple[datetime, datetime | None]:
    """`hours` is a time, 'now' or 'in 20 minutes', perhaps with an end after a dash. With no day,
    it is the coming one, or the one that began within the hour."""
    first, _, last = (part.strip() for part in hours.replace("\u2013", "-").partition("-"))
    if first.lower() == NOW:
        start = now
    elif soon := re.fullmatch(r"(?i)in (\d{1,3}) (minute|hour)s?", first):
        start = now + timedelta(**{f"{soon[2].lower()}s": int(soon[1])})
    elif day:
        start = datetime.combine(day_meant(day, now.date()), clock_meant(first))
    else:
        start = _coming(clock_meant(first), now - timedelta(hours=1))
    end = _coming(clock_meant(last), start) if last else None
    return start, end if end != start else None


def _coming(clock: time, earliest: datetime) -> datetime:
    moment = datetime.combine(earliest.date(), clock)
    return moment if moment >= earliest else moment + timedelta(days=1)


def _parsed(said: str, today: date) -> datetime:
    try:
        return parser.parse(said, default=datetime.combine(today, time()), ignoretz=True)
    except OverflowError:
        raise ValueError(said) from None


def part_of_the_day(moment: datetime) -> str:
    return ("night", "morning", "afternoon", "evening")[moment.hour // 6]
