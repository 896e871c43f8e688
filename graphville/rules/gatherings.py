"""Reads an occasion with a place and a time out of the words that announce it."""

import re
from datetime import datetime, timedelta

from pydantic import BaseModel, ConfigDict

from graphville.rules.chinese.gatherings import read_occasion
from graphville.text import times
from graphville.text.names import People, Places
from graphville.text.phrases import CHINESE, reads_as, speaking, spoken, worded
from graphville.text.words import any_of, is_chinese

USUAL_LENGTH = timedelta(hours=2)
HOSTING, PREPARING = "hosting the {what}", "getting ready for the {what}"
ATTENDING, HELPING = "attending the {what}", "helping to set up the {what}"

_OCCASION = (
    "party|class|meeting|concert|recital|reading|dinner|supper|lunch|breakfast|picnic|dance|feast"
    "|festival|fair|rally|debate|workshop|lecture|show|screening|game|match|tournament|quiz|sale"
    "|celebration|ceremony|wedding|funeral|vigil|service|barbecue|potluck|gathering|get-together"
    "|exhibition|rehearsal|tasting|auction|assembly|briefing|drill|appointment|interview|night"
)
_PHRASE_END = (
    r"(?= (?:at|in|on|from|for|with|here|to|tomorrow|today|tonight|this|next|and)\b|[,.!?]|$)"
)
_HOSTING = re.compile(
    r"\b(?:(?P<surely>hold|host|throw|organi[sz]|arrang|stag)|plann?|ha[vs]|giv|runn?|teach|lead"
    r"|putt?|call)(?:e|e?s|ing)?(?: on)?"
    r"(?: (?:having|holding|hosting|throwing|to (?:hold|host|throw|have)))? "
    rf"(?:an?|the|my|his|her|our|their|\w+ \w+'s) (?P<what>[\w' -]{{3,50}}?){_PHRASE_END}"
)
_NAMED = re.compile(
    r"(?:\b(?:[Aa]n?|[Tt]he|[Mm]y|his|her|our|their|your|for)|'s) "
    rf"(?P<what>(?:(?!(?:a|the|at|to|in|on|of|for)\b)[\w'-]+ ){{0,3}}(?:{_OCCASION}))\b"
)
_PRIVATE = any_of(
    """appointment, interview, exam, shift, check-?up, delivery, deadline, 预约, 面试, 考试, 体检,
    复诊"""
)
_RECURRING = any_of(
    f"every, each, daily, usually, (?:{'|'.join(times.WEEKDAYS)})s, 每[天周晚个逢], 通常, 经常"
)
_CALLED_OFF = any_of("cancell?ed, called off, postponed, is off, 取消, 不办了, 办不成, 推迟, 延期")
INVITING = any_of(
    """come(?! back), join, meet, invit\\w+, drop by, stop by, be there, attend, 邀请, 参加, 见面,
    碰头, 一起[去来], 过来, 来[吗吧玩坐], 请.{1,6}[来到去]"""
)
_OWN_HOME = any_of(
    """(?:my|our|his|her|their) (?:place|house|home|flat|apartment), at home,
    [在到来].{0,5}(?<![大这那一])家里?(?![店人])"""
)


class Gathering(BaseModel):
    model_config = ConfigDict(frozen=True)

    what: str
    place: str
    start: datetime
    end: datetime
    host: str | None = None

    @property
    def private(self) -> bool:
        """An appointment: kept, but nobody is invited."""
        return bool(_PRIVATE.search(self.what))

    def same_as(self, other: "Gathering") -> bool:
        return self.place == other.place and abs(self.start - other.start) < timedelta(hours=1)

    def told(self, phrase: str, **fields: object) -> str:
        """Fills in a phrase that has {what}, {place} and {when}."""
        start, end = times.say_clock(self.start), times.say_clock(self.end)
        usual = self.end - self.start == USUAL_LENGTH
        hours = "on {day} at {start}" if usual else "on {day} from {start} to {end}"
        when = worded(hours, day=times.say_date(self.start), start=start, end=end)
        return worded(phrase, what=self.what, place=self.place, when=when, **fields)

    def statement(self) -> str:
        article = "an" if self.what[0].lower() in "aeiou" else "a"
        hosted = "{host} is holding {a} {what} at {place} {when}"
        phrase = hosted if self.host else "There is {a} {what} at {place} {when}"
        # An importer has no town yet, and so no language being spoken.
        with speaking(CHINESE if is_chinese(self.what) else spoken()):
            return self.told(phrase, host=self.host, a=article)


def read_gathering(
    text: str, now: datetime, people: People, places: Places, here: str = "", home: str = ""
) -> Gathering | None:
    """`text` is in the third person. `here` and `home` are where its speaker is and lives."""
    if not mentions_gathering(text, people):
        return None
    what, opening, host = _occasion(text, people)
    # What came before the announcement, a greeting say, may name another day or place.
    announcement = text[opening:]
    place = _place(announcement, places, here, home) or _place(text, places, here, home)
    # Nor does the 'night' of a quiz night make a time of a greeting's 'today'.
    span = _span(announcement, now) or _span(text.replace(what or "", ""), now)
    if not place or not span:
        return None
    what = what or worded("get-together")
    return Gathering(what=what, place=place, start=span[0], end=span[1], host=host)


def mentions_gathering(text: str, people: People) -> bool:
    return bool(_occasion(text, people)[0] or INVITING.search(text)) and not is_called_off(text)


def _occasion(text: str, people: People) -> tuple[str | None, int, str | None]:
    return (_in_chinese if is_chinese(text) else _in_english)(text, people)


def _in_english(text: str, people: People) -> tuple[str | None, int, str | None]:
    """What the occasion is, where its sentence starts, and who holds it."""
    hosting = next(filter(_is_hosting, _HOSTING.finditer(text)), None)
    occasion = hosting or _NAMED.search(text)
    if not occasion:
        return None, 0, None
    lead = re.split(r"[.!?] ", text[: occasion.start("what")])[-1]
    hosts = people.find(lead) if hosting or lead.endswith("'s ") else []
    return occasion["what"], occasion.start("what") - len(lead), hosts[-1] if hosts else None


def _in_chinese(text: str, people: People) -> tuple[str | None, int, str | None]:
    what, opening, leads = read_occasion(text) or (None, 0, [])
    return what, opening, next((name for lead in leads for name in people.find(lead)), None)


def _is_hosting(match: re.Match[str]) -> bool:
    """Holding anything is hosting it, but having a cold is not."""
    return bool(match["surely"] or re.search(rf"\b(?:{_OCCASION})\b", match["what"]))


def is_taking_part(activity: str, as_guest: bool = False) -> bool:
    """Whether an activity is what a plan calls being at a gathering, or setting one up."""
    parts = (ATTENDING, HELPING) if as_guest else (ATTENDING, HELPING, HOSTING, PREPARING)
    return any(reads_as(part, activity) for part in parts)


def is_called_off(text: str) -> bool:
    return bool(_CALLED_OFF.search(text))


def _place(text: str, places: Places, here: str, home: str) -> str:
    if named := places.find(text):
        return named[0]
    if _OWN_HOME.search(text) or re.search(r"'s (?:place|house|home|flat|apartment)\b", text):
        return home
    return here if re.search(r"\bhere\b|这里|这儿", text) else ""


def _span(text: str, now: datetime) -> tuple[datetime, datetime] | None:
    day, clock = times.read_date(text, now.date()), times.read_span(text)
    if clock is None and day and (part := times.part_of_day(text)):
        clock = (part, None)
    if clock is None or (day is None and _RECURRING.search(text)):
        return None
    start = times.at_minute(day, clock[0]) if day else times.next_at(clock[0], now)
    if clock[1] is None or clock[1] == clock[0]:
        return start, start + USUAL_LENGTH
    return start, times.next_at(clock[1], start)
