"""Reads when a resident sleeps and works out of the statements that describe it."""

import re
from collections.abc import Iterator, Sequence

from graphville.rules.chinese import habits as chinese
from graphville.text import times
from graphville.text.weekdays import DAYS, EVERY_DAY, days_in
from graphville.text.words import is_chinese
from graphville.world.hours import ALWAYS, Hours, Week

USUAL_WAKING, HOURS_AWAKE = 7 * 60, 16

_WAKES = re.compile(r"(?i)\b(?:a?wakes?|waking|gets? up|rises?|is up)\b(?P<when>[^,;]{0,30})")
_RETIRES = re.compile(
    r"(?i)\b(?:(?:to|in) bed|to sleep|sleeps?|asleep|turns in|bedtime)\b(?P<when>[^,;]{0,30})"
)
_WORKS = re.compile(
    r"(?i)\b(?:works?|opens|shifts?|on duty|teaches|classes|keeps (?:the )?watch)\b"
    r"|工作|[上值夜早]班|教书|上课|开放|开门|营业|看店|出摊"
)
_KNOCKS_OFF = re.compile(
    r"(?i)\b(?:closes|shuts|goes home|finishes)\b[^,;]*|[^，]*(?:关门|下班|打烊|收摊|回家)"
)
_NEXT_CLAUSE = re.compile(
    r"(?i),? but |,? (?=except\b)|，|, (?=[a-z]+s (?<!days )(?<!ends ))"
    rf"|(?<!day)(?<!days),? and |,? and (?!(?:on )?{DAYS.pattern})"
)
# It goes on about the work of the clause before.
_GOES_ON = re.compile(rf"(?i)(?:\d|from|on|until|not|never|except|[每周星]|{DAYS.pattern})")
_NOT = re.compile(r"(?i)\b(?:not|never|no|except)\b|n't|不|除")
_DAY_OFF = re.compile(r"(?i)(?:day|end|\bi)s? off\b|\brests\b|休息|放假")
_WORKING_DAYS = re.compile(
    r"(?i)\b(?:works|opens)\b(?! (?:out|late|from home|on (?:a|h|the)))|工作|上班"
)


def sleep_hours(
    statements: Sequence[str], opening: tuple[int, int] | None = None
) -> tuple[int, int]:
    """When a resident wakes and goes to bed, in minutes after midnight.

    If nothing says, the day is fitted round its shift, or else its workplace's `opening` hours.
    """
    wakes = bed = None
    for statement in statements:
        for when, rising in _sleep_clauses(statement):
            if (span := _sleep_span(when, rising)) and rising:
                wakes = span[0]
            elif span:
                bed, wakes = span[0], wakes if span[1] is None else span[1]
    shift = work_hours(statements) or opening
    if wakes is None and bed is None and shift and 0 < (shift[1] - shift[0]) % times.DAY <= 13 * 60:
        if not 10 * 60 < shift[1] <= 22 * 60:
            bed = (shift[1] + 60) % times.DAY
        elif shift[0] < USUAL_WAKING + 60:
            wakes = (shift[0] - 60) % times.DAY
    if wakes is None:
        wakes = USUAL_WAKING if bed is None else (bed - HOURS_AWAKE * 60) % times.DAY
    if bed is None or not 6 * 60 <= (bed - wakes) % times.DAY <= 22 * 60:
        bed = (wakes + HOURS_AWAKE * 60) % times.DAY
    return wakes, bed


def work_hours(statements: Sequence[str]) -> tuple[int, int] | None:
    for opening, following in zip(statements, [*statements[1:], ""], strict=False):
        # The next sentence may say how long the shift goes on.
        statement = f"{opening}, {following}" if re.search("until|直到", following) else opening
        match = _WORKS.search(statement)
        # Chinese gives the time before the verb.
        when = statement[0 if is_chinese(statement) else match.start() :] if match else ""
        span = times.read_span(when)
        if span and span[1] is not None:
            return span[0], span[1]
        closing = _KNOCKS_OFF.search(statement)
        if span and closing and (end := times.read_span(closing[0], False)) and end != span:
            return (times.read_span(when, True) or span)[0], end[0]
    return None


def work_week(statements: Sequence[str], unsaid: Hours = ALWAYS) -> Week:
    """The shift on each weekday. Where no hours are stated, they are the `unsaid` ones."""
    own: dict[int, Hours] = {}
    named, off, undated = set[int](), set[int](), []
    for statement in statements:
        is_work, is_dated = False, False
        for clause in _NEXT_CLAUSE.split(statement):
            is_work = bool(_WORKS.search(clause) or (is_work and _GOES_ON.match(clause)))
            days = days_in(clause)
            if _DAY_OFF.search(clause) or (is_work and _NOT.search(clause)):
                off |= days
            elif (
                is_work
                and days
                and (span := work_hours([f"works {clause}"]) or work_hours([statement]))
            ):
                own, is_dated = own | dict.fromkeys(days, Hours(*span)), True
            elif _WORKING_DAYS.search(clause) and (len(days) > 1 or re.search("only|只", clause)):
                named |= days
        undated += [] if is_dated else [statement]
    usual = work_hours(undated)
    days_of_usual = named or (EVERY_DAY if usual or not own else ())
    own = dict.fromkeys(days_of_usual, Hours(*usual or unsaid)) | own
    return Week(tuple((own[day],) if day in own.keys() - off else () for day in range(7)))


def _sleep_clauses(statement: str) -> Iterator[tuple[str, bool]]:
    if is_chinese(statement):
        yield from chinese.sleep_clauses(statement)
    for cue, rising in ((_WAKES, True), (_RETIRES, False)):
        if match := cue.search(statement):
            yield match["when"].split(" and ")[0], rising


def _sleep_span(when: str, morning: bool) -> tuple[int, int | None] | None:
    if (span := times.read_span(when, morning)) and not morning and 12 * 60 <= span[0] < 17 * 60:
        # 'To bed at 1' is one in the morning, unless it says pm.
        return (
            span
            if re.search(r"(?i)p\.?m|1[3-6]:|noon|[中下]午", when)
            else (span[0] - 720, span[1])
        )
    return span
