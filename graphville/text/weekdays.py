"""Reads days of the week, as in 'Mon-Fri' or 'daily except Sunday', and writes them back."""

import re
from collections.abc import Iterable
from itertools import groupby

from graphville.text.chinese.times import weekdays_in_english
from graphville.text.phrases import worded

# Monday is 0.
Days = frozenset[int]
EVERY_DAY: Days = frozenset(range(7))

_SHORT = "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"
_SETS = {
    r"week ?days?|work(?:ing)? ?days?|m-f": frozenset(range(5)),
    r"week-?ends?": frozenset({5, 6}),
    r"daily|(?:every|each) ?day|all week|(?:7|seven) days(?: a week)?": EVERY_DAY,
}
_DAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?|mo|tu|we|th|fr|sa|su"
_ONE = rf"\b(?:{'|'.join(_SETS)}|{_DAY})(?![a-z'])\.?"
_THROUGH = r"[-\u2013\u2014~\uff5e到至]|to|through|thru|till|until"
_EXCEPT = r"except(?: on| for)?|but(?: not)?"
_AND = r"[,/&+]|(?:, )?(?:and|or)(?: on)?"
# Days with the words that join them.
DAYS = re.compile(rf"{_ONE}(?: *(?:{_THROUGH}|,? ?(?:{_EXCEPT})|{_AND})? *{_ONE})*", re.IGNORECASE)


def days_of(phrase: str) -> Days:
    """`phrase` is a match of `DAYS`."""
    kept, *dropped = re.split(_EXCEPT, phrase.lower())
    parts = re.split(f"({_ONE})", kept)
    days: list[int] = []
    for link, word in zip(parts[::2], parts[1::2], strict=False):
        named = _named(word.rstrip("."))
        if days and re.fullmatch(_THROUGH, link.strip()):
            days += [(days[-1] + step) % 7 for step in range((named[0] - days[-1]) % 7)]
        days += named
    return frozenset(days).difference(*map(days_of, dropped))


def days_in(prose: str) -> Days:
    """In prose, a short form that stands alone is another word, such as 'sat' or 'sun'."""
    phrases = DAYS.findall(weekdays_in_english(prose))
    meant = (p for p in phrases if re.search(r"(?i)day|week|daily|\w{3}\W+\w{3}|m-f", p))
    return frozenset().union(*map(days_of, meant))


def say_days(days: Iterable[int], in_own_language: bool = False) -> str:
    """Like 'Mon-Wed, Fri'."""
    names = [worded(day) if in_own_language else day for day in _SHORT]
    runs = groupby(enumerate(sorted(days)), lambda pair: pair[1] - pair[0])
    spans = ([names[day] for _, day in run] for _, run in runs)
    return ", ".join("-".join([first, *rest[-1:]]) for first, *rest in spans)


def _named(word: str) -> list[int]:
    for pattern, days in _SETS.items():
        if re.fullmatch(pattern, word):
            return sorted(days)
    return [[day[:2].lower() for day in _SHORT].index(word[:2])]
