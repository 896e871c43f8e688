"""Reads 'yesterday' or 'il y a trois jours' as a stretch of the calendar."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from graphville.text.languages import code_of
from graphville.text.words import is_chinese, stems, words

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNIT = "hour|day|week|month|year"
# The forms into which dateparser translates the wordings of every language.
_FORMS = re.compile(
    rf"\b(?:(?P<back>\d{{1,3}}) +(?P<unit>{_UNIT}) +ago"
    rf"|in (?P<ahead>\d{{1,3}}) (?P<unit_ahead>{_UNIT})"
    rf"|(?:last|past) +(?P<count>\d{{1,3}} +)?(?P<span>{_UNIT})"
    r"|(?P<date>\d{4}-\d\d?-\d\d?)"
    rf"|(?:(?P<which>last|next) +)?(?P<weekday>{'|'.join(_WEEKDAYS)}|weekend))\b"
)


@dataclass(frozen=True)
class Period:
    """`terms` are the stems that say it, if they mean another time on another day. People use
    'last week' loosely, so what is within `slack` of it may be meant too."""

    start: datetime
    end: datetime
    unit: str
    terms: frozenset[str] = frozenset()
    slack: timedelta = timedelta()
    # The stems of a weekday. By itself, it is as often said of the coming one.
    names: frozenset[str] = frozenset()
    is_sure: bool = True


def period_in(text: str, now: datetime, language: str) -> Period | None:
    """The first that the text names, as it would be understood at `now`."""
    # Slow to import, and a town never needs it.
    from dateparser.conf import settings
    from dateparser.languages.loader import default_loader

    if not (code := "zh" if is_chinese(text) else code_of(language)):
        return None
    locale: Any = default_loader.get_locale(code)
    translated = locale.translate(text, settings=settings)
    for form in _FORMS.finditer(translated):
        try:
            if not form["weekday"]:
                rest = translated[: form.start()] + translated[form.end() :]
                terms = frozenset(stems(text, language)) - set(stems(rest, language))
                return _counted(form, now, terms)
            # The library also takes 'we' and 'sun' for days of the week.
            names = [n for n in locale.info.get(form["weekday"], ["weekend"]) if _is_whole(n)]
            if any(" ".join(words(name)) in " ".join(words(text)) for name in names):
                return _weekday(form, now, frozenset(stems(" ".join(names), language)))
        except (ValueError, OverflowError):  # No calendar has that date.
            continue
    return None


def _is_whole(name: str) -> bool:
    return len(name) > 4 or is_chinese(name)


def _counted(form: re.Match[str], now: datetime, terms: frozenset[str]) -> Period:
    if form["date"]:
        day = datetime.strptime(form["date"], "%Y-%m-%d")
        return Period(day, day + timedelta(days=1), "day", terms)
    if form["span"]:
        return Period(now - _times(int(form["count"] or 1), form["span"]), now, "span", terms)
    unit = form["unit"] or form["unit_ahead"]
    offset = int(form["ahead"]) if form["ahead"] else -int(form["back"])
    start = _start_of(unit, now + _times(offset, unit))
    end = start + _times(1, unit)
    slack = (end - start) / 2 if offset and unit != "day" else timedelta()
    return Period(start, end, unit, terms, slack)


def _weekday(form: re.Match[str], now: datetime, names: frozenset[str]) -> Period:
    """The latest such day, unless it is called the next."""
    name, today = form["weekday"], _start_of("day", now)
    first, days = (5, 2) if name == "weekend" else (_WEEKDAYS.index(name), 1)
    start = today - timedelta(days=(today.weekday() - first) % 7)
    if form["which"] == "next":
        start += timedelta(weeks=1)
    elif form["which"] and start + timedelta(days=days) > now:
        start -= timedelta(weeks=1)
    end, unit = start + timedelta(days=days), name if days > 1 else "day"
    return Period(start, end, unit, names=names, is_sure=bool(form["which"]))


def _times(count: int, unit: str) -> relativedelta:
    amount: dict[str, Any] = {f"{unit}s": count}
    return relativedelta(**amount)


def _start_of(unit: str, moment: datetime) -> datetime:
    day = datetime.combine(moment.date(), time())
    return {
        "hour": day.replace(hour=moment.hour),
        "day": day,
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "year": day.replace(month=1, day=1),
    }[unit]
