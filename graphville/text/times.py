"""Reads times of day and dates out of prose, and puts them back into words."""

import re
from datetime import date, datetime, time, timedelta

from graphville.text.chinese import times as chinese
from graphville.text.phrases import CHINESE, spoken
from graphville.text.words import is_chinese

MONTHS = """January February March April May June July August September October November
    December""".split()
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
DAY = 24 * 60

NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|Sept"
_ORDINAL = r"(?:st|nd|rd|th)"
_YEAR = r"(?:,? (?P<year>\d{4})\b)?"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)\b",
        rf"\b(?P<month>{_MONTH})\.? (?:the )?(?P<day>\d\d?){_ORDINAL}?\b(?!:| ?[ap]m\b){_YEAR}",
        rf"(?<![:\d])\b(?P<day>\d\d?){_ORDINAL}? (?:of )?(?P<month>{_MONTH})\b{_YEAR}",
        rf"\bon the (?P<day>\d\d?){_ORDINAL}\b(?! floor)",
    )
]
_RELATIVE = re.compile(
    r"\b(?:(?P<two>the day after tomorrow)|(?P<one>tomorrow)(?!')|(?P<back>yesterday|last night)"
    r"|today(?!')|tonight(?!')|this (?:morning|afternoon|evening)"
    rf"|(?:(?:on |this )|(?P<next>next )|(?P<last>last ))?(?P<weekday>{'|'.join(WEEKDAYS)}))\b",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(?:\b(?P<lead>at|from|until|till|to|by|around|about|between|and) |(?P<dash>[-\u2013]) ?)?"
    rf"\b(?:(?P<named>noon|midday|midnight)|(?P<half>half past |(?:a )?quarter (?:past|to) )?"
    rf"(?P<hour>\d\d?|{'|'.join(NUMBER_WORDS)})(?:[:.](?P<minute>\d\d))?"
    r"(?: ?(?P<half_day>[ap])\.?m\b| (?P<oclock>o'clock))?)\b",
    re.IGNORECASE,
)
# A bare number is a time only where a phrase ends or goes on about time.
_AFTER_BARE_HOUR = re.compile(
    r"\s*(?:$|[,.!?;\u2013-]|(?:to|until|till|and|in|on|at|this|tomorrow|tonight|today|sharp"
    r"|every|each|for|if|so)\b)",
    re.IGNORECASE,
)
PARTS_OF_DAY = {"dawn": 6, "morning": 9, "afternoon": 14, "evening": 19, "tonight": 19, "night": 20}
_PART_OF_DAY = re.compile(rf"\b({'|'.join(PARTS_OF_DAY)})s?\b", re.IGNORECASE)
_GREETING = re.compile(r"(?i)\bgood (?:morning|afternoon|evening|night)|^(?:morning|evening),")


def read_span(text: str, morning: bool | None = None) -> tuple[int, int | None] | None:
    """The first time in `text` and the end of its range, if any, in minutes after midnight.

    `morning` settles an hour that has no am or pm; without it, the words around decide.
    """
    part = part_of_day(text) if morning is None else None
    text = chinese.clocks_in_english(text) if is_chinese(text) else text
    for pattern in _DATES:
        text = pattern.sub("then", text)
    clocks = [match for match in _CLOCK.finditer(text) if _is_time(match, text)]
    if not clocks:
        return None
    first = clocks[0]
    last = next((clock for clock in clocks[1:2] if _ends_range(clock)), None)
    if part is not None:
        morning = part < 12 * 60
    start = _minutes(first, morning)
    if last is None:
        return start, None
    end = _minutes(last, None)
    if _is_vague(last):
        end = min(end % 720, end % 720 + 720, key=lambda minute: (minute - start - 1) % DAY)
    elif _is_vague(first):
        start = min(start % 720, start % 720 + 720, key=lambda minute: (end - minute - 1) % DAY)
    return start, end


def read_clock(text: str) -> int | None:
    """A time that stands alone, such as '8', '8:00:00', '8am', '0800', '8h30' or '24:00'."""
    if is_chinese(text) and read_date(text, date(2000, 1, 1)):
        return None
    text = chinese.clocks_in_english(text) if is_chinese(text) else " ".join(text.split())
    text = re.sub(r"^(\d\d?)(?:h|(?<=\d\d))(\d\d)$", r"\1:\2", re.sub(r"(?<=\d)h$", "h00", text))
    match = _CLOCK.fullmatch(re.sub(r"(?<=\d:\d\d):\d\d", "", text).rstrip("."))
    return _minutes(match, None, literal=True) if match and _in_range(match) else None


def part_of_day(text: str) -> int | None:
    """The usual minute of the last part of a day that is named: a 'quiz night' can be at dawn."""
    if is_chinese(text):
        return chinese.part_of_day(text)
    parts = _PART_OF_DAY.findall(_GREETING.sub("", text))
    return PARTS_OF_DAY[parts[-1].lower()] * 60 if parts else None


def read_date(text: str, today: date) -> date | None:
    for pattern in [*_DATES, chinese.CALENDAR_DATE]:
        if (match := pattern.search(text)) and (day := _calendar_date(match, today)):
            return day
    if is_chinese(text):
        return chinese.relative_date(text, today)
    match = _RELATIVE.search(text)
    return _relative_date(match, today) if match else None


def anchor_dates(text: str, today: date) -> str:
    """Rewrites 'tomorrow' as its date, so that the text is still true on another day."""
    if is_chinese(text):
        return chinese.anchor_dates(text, today)
    if any(pattern.search(text) for pattern in _DATES):
        return text
    return _RELATIVE.sub(lambda match: f"on {english_date(_relative_date(match, today))}", text)


def relate_dates(text: str, today: date) -> str:
    """The reverse of `anchor_dates`, for speech."""
    if is_chinese(text):
        return chinese.relate_dates(text, today)
    for offset, word in ((-1, "yesterday"), (0, "today"), (1, "tomorrow")):
        day = english_date(today + timedelta(days=offset))
        text = re.sub(rf"\bon {day}{_ORDINAL}?\b(?:,? \d{{4}})?", word, text)
    return text


def at_minute(day: date, minute: int) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minute)


def minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def next_at(minute: int, earliest: datetime) -> datetime:
    """The first moment from `earliest` on at which the clock shows `minute`."""
    return earliest + timedelta(minutes=(minute - minute_of(earliest)) % DAY)


def say_date(day: date) -> str:
    return chinese.say_date(day) if spoken() == CHINESE else english_date(day)


def date_terms(day: date, text: str) -> str:
    """The date as a search for `text` would give it, whatever language is being spoken."""
    if is_chinese(text):
        return f"{day.year}年{chinese.say_date(day)}"
    return f"{english_date(day)} {day.year}"


def say_clock(moment: datetime) -> str:
    return chinese.say_clock(moment) if spoken() == CHINESE else english_clock(moment)


def english_clock(moment: datetime) -> str:
    minutes = f":{moment.minute:02}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes}{'am' if moment.hour < 12 else 'pm'}"


def english_date(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.day}"


def _in_range(match: re.Match[str]) -> bool:
    if match["named"]:
        return True
    return _hour(match) <= (12 if match["half_day"] else 24) and int(match["minute"] or 0) < 60


def _is_time(match: re.Match[str], text: str) -> bool:
    if not _in_range(match):
        return False
    if match["named"] or match["half_day"] or match["oclock"] or ":" in match[0]:
        return True
    rest = text[match.end() :]
    opens_range = re.match(r"(?i) ?(?:[-\u2013]|to) ?\d\d?(?::\d\d)? ?[ap]\.?m", rest)
    return bool(opens_range or (match["lead"] and _AFTER_BARE_HOUR.match(rest)))


def _ends_range(match: re.Match[str]) -> bool:
    return bool(match["dash"]) or (match["lead"] or "").lower() in ("to", "until", "till", "and")


def _hour(match: re.Match[str]) -> int:
    hour = match["hour"].lower()
    return NUMBER_WORDS.index(hour) + 1 if hour in NUMBER_WORDS else int(hour)


def _is_vague(match: re.Match[str]) -> bool:
    if match["named"] or match["half_day"]:
        return False
    return not match["hour"].startswith("0") and _hour(match) <= 12


def _minutes(match: re.Match[str], morning: bool | None, literal: bool = False) -> int:
    if match["named"]:
        return 0 if match["named"].lower() == "midnight" else 720
    hour, minute = _hour(match), int(match["minute"] or 0)
    if fraction := (match["half"] or "").lower():
        minute = 30 if "half" in fraction else 15 if "past" in fraction else -15
    if match["half_day"]:
        hour = hour % 12 + (12 if match["half_day"].lower() == "p" else 0)
    elif _is_vague(match) and not literal:
        hour = hour % 12 + (0 if (8 <= hour < 12 if morning is None else morning) else 12)
    return (hour * 60 + minute) % DAY


def _calendar_date(match: re.Match[str], today: date) -> date | None:
    parts = match.groupdict()
    day, name = chinese.number(parts["day"]), parts.get("month")
    if name is None:
        coming = (today + timedelta(days=ahead) for ahead in range(62))
        return next((candidate for candidate in coming if candidate.day == day), None)
    abbreviations = [month[:3].lower() for month in MONTHS]
    is_named = name[:3].lower() in abbreviations
    month = abbreviations.index(name[:3].lower()) + 1 if is_named else chinese.number(name)
    years = [int(parts["year"])] if parts["year"] else range(today.year - 1, today.year + 2)
    candidates = []
    for year in years:
        try:
            candidates.append(date(year, month, day))
        except ValueError:
            continue
    return min(candidates, key=lambda candidate: abs(candidate - today), default=None)


def _relative_date(match: re.Match[str], today: date) -> date:
    if match["weekday"]:
        ahead = (WEEKDAYS.index(match["weekday"].capitalize()) - today.weekday()) % 7
        ahead = ahead - 7 if match["last"] else ahead or (7 if match["next"] else 0)
    else:
        ahead = 2 if match["two"] else 1 if match["one"] else -1 if match["back"] else 0
    return today + timedelta(days=ahead)
