"""Reads a resident's routine out of the statements that describe it."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from graphville.language import times
from graphville.language.chinese import habits as chinese
from graphville.language.chinese.times import weekdays
from graphville.language.everyday import meal_in
from graphville.language.names import Places
from graphville.language.person import base_form, gerund
from graphville.language.words import STOP_WORDS, is_chinese

USUAL_WAKING, HOURS_AWAKE = 7 * 60, 16
WORKING_HOURS = (9 * 60, 17 * 60)

_WAKES = re.compile(r"(?i)\b(?:a?wakes?|waking|gets? up|rises?|is up)\b(?P<when>[^,;]{0,30})")
_RETIRES = re.compile(
    r"(?i)\b(?:(?:to|in) bed|to sleep|sleeps?|asleep|turns in|bedtime)\b(?P<when>[^,;]{0,30})"
)
_WORKS = re.compile(
    r"(?i)\b(?:works?|shifts?|on duty|teaches|classes|keeps (?:the )?watch)\b"
    r"|工作|[上值夜早]班|教书|上课|开放|开门|营业|看店|出摊"
)
_KNOCKS_OFF = re.compile(
    r"(?i)\b(?:closes|shuts|goes home|finishes)\b[^,;]*|[^，]*(?:关门|下班|打烊|收摊|回家)"
)
_DOES = re.compile(
    r"^(?:[A-Z][\w.'-]* )+(?:(?:usually|often|always|also) )?"
    r"(?:(?:likes|loves|tends) to (?P<base>[a-z]+)|(?P<third>[a-z]+s))\b(?P<rest>.*)"
)
_NOT_DOING = {"is", "was", "wakes", "gets", "lives", "knows", "thinks", "works", "sleeps", "wants"}
_NOT_DOING |= {"likes", "loves", "hates", "owns", "opens", "closes", "rises", "believes", "hopes"}
_ONLY_GOING = {"go", "visit", "frequent", "spend", "stop", "drop", "come", "head"}
_CIRCUMSTANCE = re.compile(
    r"\b(?:at|in|on|from|every|each|most|around|after|before|and|to|for)\b|,"
)
_ALL_DAY = re.compile(r"(?:'s|his|her|their|the) days\b|\ball day\b|整[天日]|白天")
_PASTIME = re.compile(r"\b(?:loves|likes|enjoys) (?:to ([a-z]+)|([a-z]{2,}ing))\b([a-z ]*)")


class Habit(BaseModel):
    """Something done at a usual time. No activity means whatever the place is for."""

    activity: str | None
    place: str | None
    start: int
    minutes: int
    weekdays: list[int]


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
    for statement in statements:
        match = _WORKS.search(statement)
        # Chinese gives the time before the verb.
        span = match and times.read_span(statement[0 if is_chinese(statement) else match.start() :])
        if span and span[1] is not None:
            return span[0], span[1]
        closing = _KNOCKS_OFF.search(statement)
        if span and closing and (end := times.read_span(closing[0], False)) and end != span:
            return span[0], end[0]
    return None


def read_habits(statement: str, places: Places) -> list[Habit]:
    if is_chinese(statement):
        found = [_in_chinese(clause, places) for clause in chinese.habit_clauses(statement)]
    else:
        found = [_in_english(statement, places)]
    return [habit for habit in found if habit]


def _in_chinese(clause: str, places: Places) -> Habit | None:
    place = next(iter(places.find(clause)), None)
    span = times.read_span(clause) or (WORKING_HOURS if _ALL_DAY.search(clause) else None)
    start = span[0] if span else times.part_of_day(clause)
    doing = chinese.doing_in(clause, place or "")
    if doing == "吃饭":
        doing = "吃晚饭" if (start or 0) >= 16 * 60 else "吃午饭"
    if not (doing or place) or (start is None and not meal_in(doing or "")):
        return None
    return Habit(
        activity=doing,
        place=place,
        start=start or 0,
        minutes=_length(span),
        weekdays=weekdays(clause),
    )


def _length(span: tuple[int, int | None] | None) -> int:
    return (span[1] - span[0]) % times.DAY if span and span[1] is not None else 120


def _in_english(statement: str, places: Places) -> Habit | None:
    match = _DOES.match(statement)
    if not match or match["third"] in _NOT_DOING or _RETIRES.search(statement):
        return None
    verb, rest = match["base"] or base_form(match["third"]), match["rest"]
    span = times.read_span(rest) or (WORKING_HOURS if _ALL_DAY.search(rest) else None)
    meal = re.search(r"\b(breakfast|lunch|dinner|supper)\b", rest)
    start = span[0] if span else times.part_of_day(rest)
    is_meal = meal and verb in ("have", "eat", "take")
    if (start is None and not is_meal) or re.search(r"\bon [A-Z]\w+ \d|tomorrow|today", rest):
        return None
    doing = f"{gerund(verb)} {_CIRCUMSTANCE.split(rest)[0].strip()}".strip()
    return Habit(
        activity=f"having {meal[1]}"
        if meal and is_meal
        else None
        if verb in _ONLY_GOING
        else doing,
        place=next(iter(places.find(rest)), None),
        start=start or 0,
        minutes=_length(span),
        weekdays=[number for number, day in enumerate(times.WEEKDAYS) if day in rest],
    )


def pastimes(statements: Sequence[str]) -> list[str]:
    found = (_PASTIME.search(statement) for statement in statements)
    return [hobby for text in statements for hobby in chinese.pastimes(text)] + [
        f"{match[2] or gerund(match[1])} {_CIRCUMSTANCE.split(match[3])[0].strip()}".strip()
        for match in found
        if match
    ]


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


def interests(statements: Sequence[str]) -> list[str]:
    """The subjects of a resident's pastimes and projects, a word each."""
    projects = [match[1] for s in statements if (match := re.search(r" is \w+ing (.*)", s))]
    phrases = [
        *(pastime.partition(" ")[2] or pastime for pastime in pastimes(statements)),
        *projects,
    ]
    subjects = (
        re.findall(r"\b[a-z]{4,}\b", re.split(" (?:and|at) ", phrase)[0]) for phrase in phrases
    )
    english = [found[-1] for found in subjects if found and found[-1] not in STOP_WORDS]
    doings = [d for text in statements for d in chinese.pastimes(text) + chinese.projects(text)]
    return list(dict.fromkeys([*english, *filter(None, map(chinese.subject, doings))]))
