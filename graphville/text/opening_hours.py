"""Reads a week's hours as people write them on a door: 'Mon-Fri 9am-5pm, Sat 10:00-14:00'."""

import re
from collections.abc import Iterator
from typing import Any

from graphville.text.chinese.times import weekdays_in_english
from graphville.text.times import DAY, read_clock
from graphville.text.weekdays import DAYS, EVERY_DAY, Days, days_of

# Minutes after midnight. An end that is not after the start is on the next day.
Span = tuple[int, int]
LONGEST = 1000
_ALL_DAY: Span = (0, 0)
_LIKE = "should be two times, like 07:00-15:00, or days with times, like Mon-Fri 09:00-17:00."
_VAGUE = "could mean morning or evening. Write it like 09:00-17:00 or 9am-5pm."
_HALF_DAY = re.compile(r"[ap]\.?m|(?<![:.\d])0\d|night|noon|midday|[早午晚夜晨]")
_MARKS = re.compile(
    rf"(?P<D>{DAYS.pattern})|(?P<C>\b(?:closed|shut|off|except|not)\b)|(?P<end>[;\uff1b|\n])"
    r"|(?P<comma>[,\uff0c、&+()]|\band\b|(?<=[\dm])(?: +| ?/ ?)(?=\d+[^-]{0,8}-))"
)
_FILLER = re.compile(r"^(?:[ :\uff1a.\u2013-]|(?:open|from|on|at|every)\b)+|(?: | on| at| only)+$")
# Over the kinds of its parts: Days, Hours and Closed. A part that has a partner of its own
# straight after it belongs to the next clause.
_CLAUSE = re.compile(
    r"(?:D,?H(?:,?H(?!D(?![HC])))*|DC|CD|H(?:,?H(?!D(?![HC])))*(?:,?D(?!,?H(?!D)|C(?!D)))?"
    r"|H(?:,H)*D|D)[,;]*"
)


def read_hours(given: Any) -> list[list[Span]]:
    """Each weekday's spans. `given` is a text, a list of texts, or days with their texts.

    A clause for fewer days adds to one for more, unless it overlaps it or says 'closed'.
    """
    text = weekdays_in_english(_as_text(given)).lower()
    if len(text) > LONGEST:
        raise ValueError(f"is too long to be hours: the limit is {LONGEST:,} characters.")
    clauses = sorted(_clauses(text), key=lambda clause: (not clause[1], -len(clause[0])))
    week: list[list[Span]] = [[_ALL_DAY] * (not any(spans for _, spans in clauses))] * 7
    for days, spans in clauses:
        for day in days:
            is_extra = spans and not any(_overlap(a, b) for a in spans for b in week[day])
            week[day] = sorted([*week[day], *spans] if is_extra else spans)
    if not clauses or not any(week):
        raise ValueError(_LIKE)
    return week


def _as_text(given: Any) -> str:
    if isinstance(given, dict):
        return "; ".join(f"{days} {_as_text(hours or 'closed')}" for days, hours in given.items())
    return ", ".join(map(_as_text, given)) if isinstance(given, list | tuple) else str(given)


def _parts(text: str) -> Iterator[tuple[str, str]]:
    done = 0
    for mark in [*_MARKS.finditer(text), None]:
        if hours := _FILLER.sub("", " ".join(text[done : mark and mark.start()].split())):
            yield "H", hours
        if mark:
            yield {"end": ";", "comma": ","}.get(mark.lastgroup or "", str(mark.lastgroup)), mark[0]
            done = mark.end()


def _clauses(text: str) -> Iterator[tuple[Days, list[Span]]]:
    parts = list(_parts(text.replace("24/7", "always").strip()))
    kinds, done = "".join(kind for kind, _ in parts), 0
    while done < len(kinds):
        if not (clause := _CLAUSE.match(kinds, done)):
            raise ValueError(_LIKE)
        own, done = parts[done : clause.end()], clause.end()
        days = next((days_of(words) for kind, words in own if kind == "D"), EVERY_DAY)
        spans: list[Span] = []
        for words in (words for kind, words in own if kind == "H"):
            span = _span(words)
            if (
                spans
                and span[0] < spans[-1][0]
                and span[0] < DAY / 2
                and not _HALF_DAY.search(words)
            ):
                raise ValueError(_VAGUE)
            spans.append(span)
        yield days, [] if "C" in clause[0] else spans or [_ALL_DAY]


def _span(text: str) -> Span:
    if re.fullmatch(r"always|all day|24 ?h(?:ours|rs)?|全天|24小时", text):
        return _ALL_DAY
    ends = re.split(r"[-\u2013\u2014~\uff5e到至]| to | until | till? ", text)
    opens, closes = map(read_clock, ends) if len(ends) == 2 else (None, None)
    if opens is None or closes is None:
        raise ValueError(_LIKE)
    is_vague = [
        0 < minute < 13 * 60 and not _HALF_DAY.search(end)
        for end, minute in zip(ends, (opens, closes), strict=True)
    ]
    if all(is_vague) and closes < opens and not re.fullmatch(r"\d\d:\d\d", ends[1].strip()):
        raise ValueError(_VAGUE)
    # In '2-5pm' and '9am-5', one end says which half of the day the other is in.
    if is_vague[0] and re.search(r"[ap]\.?m", ends[1]):
        return min(_either_half(opens), key=lambda at: (closes - at - 1) % DAY), closes
    if is_vague[1] and re.search(r"[ap]\.?m|noon|[早午晚]", ends[0]):
        return opens, min(_either_half(closes), key=lambda at: (at - opens - 1) % DAY)
    return opens, closes


def _either_half(minute: int) -> tuple[int, int]:
    return minute % 720, minute % 720 + 720


def _overlap(one: Span, other: Span) -> bool:
    (a, b), (c, d) = ((s, s + ((e - s) % DAY or DAY)) for s, e in (one, other))
    return a < d and c < b
