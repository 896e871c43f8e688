"""The kinds of value in a scenario, each read in the ways that people write it."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    WithJsonSchema,
)

from graphville.text import times
from graphville.text.phrases import language_named
from graphville.text.segmenting import sentences
from graphville.text.words import joined, one_line, unstopped
from graphville.world.hours import Week
from graphville.world.things import MOST_THINGS
from graphville.world.tree import join

LONGEST_NAME, LONGEST_STATEMENT, LONGEST_ABOUT = 80, 1000, 20_000
LONGEST_PASSAGE, MOST_ITEMS, MOST_HOURS, MONEY = 200_000, 1000, 24 * 3660, "coin"
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?:(?:[Tt ,_-]|at)+(.+))?"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?:(?:[ ,]|at)+(.+))?")
_SECONDS_AND_ZONE = re.compile(r"(\d:\d\d)(?::\d\d(?:\.\d+)?)?(?: ?(?:Z|UTC|[+-]\d\d:?\d\d)$)?")
_REFERS_BACK = re.compile(
    r"(?:It(?! \w+ [\w ]+ who)|This(?! (?:morning|afternoon|evening|week|month|year))|That|They)\b"
    r"|这[是件事]|那是|它"
)
# The last dot of 'p.m.' or 'U.S.' belongs to the word.
_DOTTED_END = re.compile(r"(?<![A-Za-z])[A-Za-z]\. ?[A-Za-z]\.$")
_LIKE = "like 2023-02-13 14:00."


def parse_time(value: Any) -> datetime:
    """A town has no time zone, so one that is given is ignored."""
    if isinstance(value, datetime):
        return value.replace(second=0, microsecond=0, tzinfo=None)
    text = _SECONDS_AND_ZONE.sub(r"\1", _short(value))
    if found := _YEAR_FIRST.fullmatch(text):
        day = _day(int(found[1]), int(found[2] or found[4]), int(found[3] or found[5]))
        minute = times.read_clock(found[6] or "0:00")
    elif (found := _YEAR_LAST.fullmatch(text)) and (
        found[1] == found[2] or max(int(found[1]), int(found[2])) > 12
    ):
        day = _day(int(found[3]), *sorted((int(found[1]), int(found[2]))))
        minute = times.read_clock(found[4] or "0:00")
    elif re.match(r"\d\d?[/.-]\d\d?[/.-]", text):
        raise ValueError(f"could be day first or month first. Write it {_LIKE}")
    else:
        text = re.sub(r"\b(\d\d?)[-/]([A-Za-z]{3,9})[-/](\d{4})", r"\1 \2 \3", text)
        day = times.read_date(text, date.min) if re.search(r"\b\d{4}(?:\b|年)", text) else None
        span = times.read_span(re.sub(r"(?i)\b12:(\d\d)$", r"12:\1pm", text), morning=True)
        minute = (
            span[0] if span else 0 if len(re.findall(r"\d+", text)) <= 2 + ("年" in text) else None
        )
    if day is None or minute is None or not 1000 <= day.year <= 9000:
        raise ValueError(f"should be a date and a time, {_LIKE}")
    return times.at_minute(day, minute)


def _short(value: Any) -> str:
    if len(text := one_line(str(value))) > LONGEST_NAME:
        raise ValueError("is too long to be a time.")
    return text


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"is not a day in the calendar. Write it {_LIKE}") from None


def _clock_or_time(value: Any) -> str:
    """A time of day stays one, to be counted from whenever the run starts."""
    minute = None if isinstance(value, datetime) else times.read_clock(_short(value))
    if minute is not None:
        return f"{minute // 60 % 24:02}:{minute % 60:02}"
    return f"{parse_time(value):%Y-%m-%d %H:%M}"


def moment_of(clock_or_time: str, start: datetime) -> datetime:
    """A time of day is its first from `start` on."""
    minute = times.read_clock(clock_or_time)
    return datetime.fromisoformat(clock_or_time) if minute is None else times.next_at(minute, start)


def _name(text: str) -> str:
    name = one_line(text)
    if not re.search(r"\w", name) or len(name) > LONGEST_NAME or re.search(r"[:\uff1a|]", name):
        raise ValueError(f"a name needs 1 to {LONGEST_NAME} characters, and no ':' or '|'.")
    return name


def _text(text: str) -> str:
    if not one_line(text):
        raise ValueError("should not be blank.")
    return one_line(text)


def split_address(text: str) -> str:
    return join(*(one_line(part) for part in re.split(r"[:\uff1a]", text)))


def statements(about: str, language: str = "English") -> list[str]:
    """The first memories: a description split at its semicolons and the ends of its sentences."""
    pieces: list[str] = []
    for part in re.split("[;\uff1b]", about):
        for number, sentence in enumerate(_short_sentences(one_line(part), language)):
            # 'It starts at six' means nothing without the sentence before it.
            goes_on = number and _REFERS_BACK.match(sentence)
            pieces.append(joined([pieces.pop(), sentence]) if goes_on else sentence)
    pieces = [piece if _DOTTED_END.search(piece) else unstopped(piece) for piece in pieces]
    return list(dict.fromkeys(filter(None, pieces)))


def _short_sentences(text: str, language: str) -> Iterator[str]:
    """A long passage in quotes or brackets is one sentence, but too much for one memory."""
    for sentence in sentences(text, language):
        is_short = len(sentence) <= LONGEST_STATEMENT
        yield from [sentence] if is_short else re.split(r"(?<=[.!?]) |(?<=[。！？])", sentence)


def _about(text: str) -> str:
    if len(text) > LONGEST_ABOUT:
        raise ValueError(
            f"is over the limit of {LONGEST_ABOUT:,} characters. A transcript goes in `interview`."
        )
    if not statements(text):
        raise ValueError("should say something about the resident.")
    if max(map(len, statements(text))) > LONGEST_STATEMENT:
        raise ValueError(
            f"has a statement of over {LONGEST_STATEMENT} characters. Split it with ';'."
        )
    return text


def _address(value: Any) -> Any:
    """`home: {Mill House: attic}` is what an address without its quotes can turn into."""
    if isinstance(value, dict):
        raise ValueError('should be in quotes, like "Mill House: attic".')
    return value


def joined_by(separator: str) -> BeforeValidator:
    def as_text(value: Any) -> Any:
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            raise ValueError("has a line with ': ' in it. Put quotes round that line.")
        return separator.join(map(str, filter(None, value))) if isinstance(value, list) else value

    return BeforeValidator(as_text, json_schema_input_type=str | list[str])


def listed(separators: str) -> BeforeValidator:
    """A list may also be one line of text."""

    def as_list(value: Any) -> Any:
        if isinstance(value, str):
            return [part for part in re.split(f"[{separators}]", value) if part.strip()]
        return [item for item in value if item is not None] if isinstance(value, list) else value

    return BeforeValidator(as_list, json_schema_input_type=list[str] | str)


def each_once(value: Any) -> Any:
    """`[key, rope]` is one of each, and `key` is one of that."""
    names = [value] if isinstance(value, str) else value
    is_names = isinstance(names, list) and all(isinstance(name, str) for name in names)
    counts = dict(Counter(names)) if is_names else value
    if not isinstance(counts, dict):
        return counts
    if isinstance(value, str) and re.search(r"[,;\uff0c]|^\d", value):
        raise ValueError("should be items with their counts, like {coin: 5, key: 1}.")
    if len({one_line(str(name)).casefold() for name in counts}) < len(counts):
        raise ValueError("names an item twice. Remove one.")
    return counts


def _price(value: Any) -> Any:
    """`2` is two of the item `coin`, and `2 shell` is `{shell: 2}`."""
    if isinstance(value, str) and (found := re.fullmatch(r"(-?\d+) +(.+)", value.strip())):
        return {found[2]: found[1]}
    return {MONEY: value} if isinstance(value, str | int | float) else value


def _example(*examples: str) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "examples": list(examples)})


Time = Annotated[datetime, BeforeValidator(parse_time), _example("2023-02-13 14:00")]
ClockOrTime = Annotated[str, BeforeValidator(_clock_or_time), _example("09:00", "2023-02-13 14:00")]
Opening = Annotated[
    Week,
    WithJsonSchema(
        {"type": ["string", "array", "object"], "examples": ["9am-5pm", "Mon-Fri 09:00-17:00"]}
    ),
]
Name = Annotated[str, AfterValidator(_name)]
Address = Annotated[
    str,
    Field(max_length=4 * LONGEST_NAME),
    AfterValidator(split_address),
    BeforeValidator(_address),
]
Text = Annotated[str, Field(max_length=LONGEST_STATEMENT), AfterValidator(_text)]
Passage = Annotated[str, Field(max_length=LONGEST_PASSAGE), AfterValidator(_text)]
Language = Annotated[Text, AfterValidator(lambda name: language_named(name.rstrip(".")))]
_TEXT, _TEXTS = TypeAdapter(Text), TypeAdapter(list[Text])
# As a plain union, each fault would be reported twice.
Target = Annotated[
    str | list[str],
    BeforeValidator(
        lambda to: (_TEXTS if isinstance(to, list | tuple) else _TEXT).validate_python(to)
    ),
]
Count = Annotated[int, Field(ge=0, le=MOST_THINGS)]
_Counts = Annotated[dict[Name, Count], Field(max_length=MOST_ITEMS)]
Holdings = Annotated[
    _Counts, BeforeValidator(each_once, json_schema_input_type=_Counts | list[str] | str)
]
Price = Annotated[_Counts, BeforeValidator(_price, json_schema_input_type=_Counts | int | str)]
Traits = Annotated[Text, joined_by(", ")]
About = Annotated[str, AfterValidator(_about), joined_by("; ")]
