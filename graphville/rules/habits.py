"""Reads what a resident usually does, and likes doing, out of the statements that describe it."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from graphville.rules.chinese import habits as chinese
from graphville.rules.everyday import BEDTIME, meal_in
from graphville.rules.hours import work_hours
from graphville.rules.person import base_form, gerund
from graphville.text import times
from graphville.text.names import Places
from graphville.text.weekdays import EVERY_DAY, days_in
from graphville.text.words import STOP_WORDS, any_of, is_chinese

WORKING_HOURS = (9 * 60, 17 * 60)
USUAL_MINUTES = 120

_LEAD_IN = re.compile(r"^((?:For|In|On|At|Every|Most|After) [^,]+), (.*)")
_DOES = re.compile(
    r"^(?P<who>(?:[A-Z][\w.'-]* )+)(?:(?:usually|often|always|also|sometimes) )?"
    r"(?:(?:likes|loves|tends|tries) to (?P<base>[a-z]+)|(?P<third>[a-z]+s))\b(?P<rest>.*)"
)
_NEXT_CLAUSE = re.compile(r",(?: and| then)* (?=[a-z]+s )")
_NOT_DOING = """is was wakes awakes gets lives knows thinks works sleeps wants likes loves hates
    owns opens closes rises believes hopes turns""".split()
_ONLY_GOING = {"go", "visit", "frequent", "spend", "stop", "drop", "come", "head", "hang"}
_IN_ORDER_TO = re.compile(r"\b(?:for|days|time) ((?!morning|evening)[a-z]{2,}ing)\b")
_CIRCUMSTANCE = re.compile(
    r"\b(?:at|in|on|from|every|each|most|around|after|before|and|to|for)\b|,"
)
_ALL_DAY = re.compile(r"(?:'s|his|her|their|the) days\b|\ball day\b|整[天日]|白天")
_VISITING = any_of("喜欢, 经常, 常[去在常], 每天, 爱[去在], 或者")
_PASTIME = re.compile(r"\b(?:loves|likes|enjoys) (?:to ([a-z]+)|([a-z]{2,}ing))\b([a-z ]*)")
# Liking people is no way to spend an hour alone.
_NEEDS_COMPANY = any_of(
    """people, others, customers, talking, chatting, connecting, hanging, helping, sharing,
    expressing"""
)
_PROJECT = re.compile(
    r"^(?:[A-Z][\w.'-]* )+is (?:\w+ly |also )?((?:writing|painting|composing|building|developing"
    r"|creating|making|researching|revising|editing|designing|knitting|working on) [^,]+)"
)
_PROJECT_END = re.compile(r" (?:about|on(?<!working on)|and|that|which|in|to|for)\b")


class Habit(BaseModel):
    """No activity means whatever the place is for, and no start whenever there is time."""

    activity: str | None
    place: str | None
    start: int | None
    minutes: int
    weekdays: list[int]


def read_habits(statement: str, places: Places) -> list[Habit]:
    read = _in_chinese if is_chinese(statement) else _in_english
    found: list[Habit] = []
    shift = work_hours([statement])
    for habit in read(statement, places):
        if shift and shift[0] == habit.start:
            habit.minutes = _length(shift)
        # 'She goes to the library, and writes all day.'
        if found and not found[-1].activity and not meal_in(habit.activity or ""):
            habit.place = habit.place or found[-1].place
        found.append(habit)
    return found


def pastimes(statements: Sequence[str]) -> list[str]:
    english = [
        f"{match[2] or gerund(match[1])} {_CIRCUMSTANCE.split(match[3])[0].strip()}".strip()
        for match in map(_PASTIME.search, statements)
        if match and not match.string[match.end() :].startswith('"')
    ]
    alone = [pastime for pastime in english if not _NEEDS_COMPANY.search(pastime)]
    return alone + [pastime for text in statements for pastime in chinese.pastimes(text)]


def projects(statements: Sequence[str]) -> list[str]:
    """What a resident is making or studying, as activities."""
    english = [
        _PROJECT_END.split(match[1])[0] for match in map(_PROJECT.match, statements) if match
    ]
    return english + [project for text in statements for project in chinese.projects(text)]


def interests(statements: Sequence[str]) -> list[str]:
    """The subjects of a resident's pastimes and projects, a word each."""
    liked = pastimes(statements)
    under_way = [match[1] for s in statements if (match := re.search(r" is \w+ing (.*)", s))]
    phrases = [*(pastime.partition(" ")[2] or pastime for pastime in liked), *under_way]
    subjects = (
        re.findall(r"\b[a-z]{4,}\b", re.split(" (?:and|at) ", phrase)[0]) for phrase in phrases
    )
    english = [found[-1] for found in subjects if found and found[-1] not in STOP_WORDS]
    doings = filter(is_chinese, liked + projects(statements))
    return list(dict.fromkeys([*english, *filter(None, map(chinese.subject, doings))]))


def _in_english(statement: str, places: Places) -> Iterator[Habit]:
    first, *others = _NEXT_CLAUSE.split(_LEAD_IN.sub(r"\2, \1", statement))
    opening = _DOES.match(first)
    for clause in [first, *(opening["who"] + other for other in others)] if opening else []:
        match = _DOES.match(clause)
        if not match or match["third"] in _NOT_DOING or BEDTIME.search(clause):
            continue
        verb, rest = match["base"] or base_form(match["third"]), match["rest"].split(" if ")[0]
        if re.search(r"\bon [A-Z]\w+ \d|tomorrow|today|\bin bed\b", rest):
            continue
        habit = _habit(_doing(verb, rest), rest, places)
        is_visit = habit.place and (verb in _ONLY_GOING or match["base"])
        if habit.start is not None or is_visit or meal_in(habit.activity or ""):
            yield habit


def _doing(verb: str, rest: str) -> str | None:
    meal = re.search(r"\b(breakfast|lunch|dinner|supper)\b", rest)
    if meal and (verb in ("have", "eat", "take") or re.search(r"\b(?:eat|have) ", rest)):
        return f"having {meal[1]}"
    if verb in _ONLY_GOING:
        return purpose[1] if (purpose := _IN_ORDER_TO.search(rest)) else None
    doing = f"{gerund(verb)} {_CIRCUMSTANCE.split(rest)[0].strip()}".strip()
    return _unnamed_meal(rest, "having lunch", "having dinner") if doing == "eating" else doing


def _in_chinese(statement: str, places: Places) -> Iterator[Habit]:
    for clause in chinese.habit_clauses(statement):
        doing = chinese.doing_in(clause, next(iter(places.find(clause)), ""))
        doing = _unnamed_meal(clause, "吃午饭", "吃晚饭") if doing == "吃饭" else doing
        habit = _habit(doing, clause, places)
        is_visit = habit.place and _VISITING.search(clause)
        if (habit.start is not None and (doing or habit.place)) or is_visit or meal_in(doing or ""):
            yield habit


def _habit(doing: str | None, clause: str, places: Places) -> Habit:
    span = _span(clause)
    return Habit(
        activity=doing,
        place=next(iter(places.find(clause)), None),
        start=span[0] if span else None,
        minutes=_length(span),
        weekdays=sorted(days) if (days := days_in(clause)) != EVERY_DAY else [],
    )


def _span(clause: str) -> tuple[int, int | None] | None:
    span = times.read_span(clause) or (WORKING_HOURS if _ALL_DAY.search(clause) else None)
    part = times.part_of_day(clause)
    return span or (None if part is None else (part, None))


def _length(span: tuple[int, int | None] | None) -> int:
    return (span[1] - span[0]) % times.DAY if span and span[1] is not None else USUAL_MINUTES


def _unnamed_meal(clause: str, lunch: str, dinner: str) -> str:
    return dinner if (span := _span(clause)) and span[0] >= 16 * 60 else lunch
