"""What a scenario file may hold."""

import re
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    model_validator,
)

from graphville.language import times
from graphville.language.words import joined, one_line, sentences, unstopped
from graphville.world.tree import ALWAYS, Hours, join

MOST_RESIDENTS, MOST_PLACES, MOST_HOURS = 100_000, 100_000, 24 * 3660
LONGEST_NAME, LONGEST_STATEMENT, LONGEST_ABOUT = 80, 1000, 20_000


def parse_time(value: Any) -> datetime:
    if isinstance(value, datetime):
        return value.replace(second=0, microsecond=0, tzinfo=None)
    text = one_line(str(value))
    if numeric := re.fullmatch(r"(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?:[T ,-]+(.+))?", text):
        clock = re.sub(r"(\d:\d\d):\d\d", r"\1", numeric[4] or "0:00")
        day: date | None = date(*map(int, numeric.groups()[:3]))
        minute = times.read_clock(clock)
    elif re.match(r"\d\d?[/.-]\d\d?[/.-]", text):
        raise ValueError("could be day first or month first. Write it like 2023-02-13 14:00.")
    else:
        day = times.read_date(text, date.min) if re.search(r"\b\d{4}(?:\b|年)", text) else None
        span = times.read_span(text, morning=True)
        minute = span[0] if span else None
    if day is None or minute is None or not 1000 <= day.year <= 9000:
        raise ValueError("should be a date and a time, like 2023-02-13 14:00.")
    return times.at_minute(day, minute)


def _hours(value: Any) -> Hours:
    if isinstance(value, Hours) or str(value).lower() == "always":
        return value if isinstance(value, Hours) else ALWAYS
    clocks = [times.read_clock(part) for part in re.split(r"[-\u2013~～到至]| to ", str(value))]
    if len(clocks) != 2 or clocks[0] is None or clocks[1] is None:
        raise ValueError("should be two times, like 07:00-15:00.")
    if clocks[1] < clocks[0] <= 12 * 60 and not re.search(r"(?i)[ap]\.?m|\b0\d|24|night", value):
        raise ValueError("could mean morning or evening. Write it like 09:00-17:00 or 9am-5pm.")
    return Hours(clocks[0], clocks[1])


def _name(text: str) -> str:
    name = one_line(text)
    if not re.search(r"\w", name) or len(name) > LONGEST_NAME or re.search("[:：|]", name):
        raise ValueError(f"a name needs 1 to {LONGEST_NAME} characters, and no ':' or '|'.")
    return name


def _text(text: str) -> str:
    if not one_line(text):
        raise ValueError("should not be blank.")
    return one_line(text)


def split_address(text: str) -> str:
    return join(*(one_line(part) for part in re.split("[:：]", text)))


def statements(about: str) -> list[str]:
    """The first memories: a description split at its semicolons and full stops."""
    pieces: list[str] = []
    for part in re.split("[;\uff1b]", about):
        for number, sentence in enumerate(sentences(one_line(part))):
            # 'It starts at six' means nothing without the sentence before it.
            goes_on = number and re.match(r"(?:It|This|That|They)\b|这[是件事]|那是|它", sentence)
            pieces.append(joined([pieces.pop(), sentence]) if goes_on else sentence)
    pieces = [unstopped(piece) for piece in pieces]
    return list(dict.fromkeys(filter(None, pieces)))


def _about(text: str) -> str:
    if not statements(text):
        raise ValueError("should say something about the resident.")
    if max(map(len, statements(text))) > LONGEST_STATEMENT:
        raise ValueError(
            f"has a statement of over {LONGEST_STATEMENT} characters. Split it with ';'."
        )
    return text


def _joined(separator: str) -> BeforeValidator:
    return BeforeValidator(lambda v: separator.join(map(str, v)) if isinstance(v, list) else v)


Time = Annotated[datetime, BeforeValidator(parse_time)]
Opening = Annotated[Hours, BeforeValidator(_hours), PlainSerializer(str)]
Name = Annotated[str, AfterValidator(_name)]
Address = Annotated[str, AfterValidator(split_address)]
Text = Annotated[str, Field(max_length=LONGEST_STATEMENT), AfterValidator(_text)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value not in (None, "")}
        return data or {}


class Area(Part):
    open: Opening | None = None
    capacity: int | None = Field(None, ge=1)
    private: bool | None = None


class Room(Area):
    objects: list[Name] = Field([], max_length=200)

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        return {"objects": data} if isinstance(data, list) else data


class Place(Area):
    rooms: dict[Name, Room] = Field({}, max_length=500)


class Resident(Part):
    name: Name
    age: int | None = Field(None, ge=0, le=10_000)
    traits: Annotated[Text, _joined(", ")] | None = None
    home: Address
    work: Address | None = None
    knows: list[Address] | None = None
    about: Annotated[str, Field(max_length=LONGEST_ABOUT), _joined("; "), AfterValidator(_about)]


# Each kind of intervention, with the keys that it needs and those that it may have.
_INTERVENTIONS: dict[str, tuple[set[str], set[str]]] = {
    "set": ({"to"}, set()),
    "whisper": ({"text"}, set()),
    "add": (set(), set()),
    "remove": (set(), set()),
    "visit": ({"to"}, set()),
    "control": (set(), set()),
    "release": (set(), set()),
    "move": ({"to"}, {"doing"}),
    "speak": ({"to", "text"}, set()),
}


class Intervention(Part):
    """Something done to the town from outside. `to` is a state, an address or a listener."""

    set: Address | None = None
    whisper: Name | None = None
    add: Resident | None = None
    remove: Name | None = None
    visit: Name | None = None
    control: Name | None = None
    release: Name | None = None
    move: Name | None = None
    speak: Name | None = None
    to: Text | None = None
    text: Text | None = None
    doing: Text | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> "Intervention":
        given = {key for key in Intervention.model_fields if getattr(self, key) is not None}
        if len(given & _INTERVENTIONS.keys()) != 1:
            raise ValueError(f"an event needs just one of: {', '.join(_INTERVENTIONS)}.")
        needed, optional = _INTERVENTIONS[self.kind]
        if not needed <= given - {self.kind} <= needed | optional:
            keys = " and ".join(f"`{key}`" for key in sorted(needed)) or "no other key"
            raise ValueError(f"`{self.kind}` goes with {keys}.")
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in _INTERVENTIONS if getattr(self, kind) is not None)

    @property
    def subject(self) -> str:
        """The name or the address that it is done to."""
        return self.add.name if self.add else str(getattr(self, self.kind))


class ScheduledEvent(Intervention):
    at: Time


class Topic(Part):
    """Only ever measured: no resident sees it."""

    statement: Text
    question: Text | None = None
    place: Address | None = None
    at: Time | None = None


class Scenario(Part):
    name: Text = "Town"
    start: Time
    hours: float = Field(24, gt=0, le=MOST_HOURS)
    language: Text = "English"
    places: dict[Name, Place] = Field(min_length=1, max_length=MOST_PLACES)
    residents: list[Resident] = Field(min_length=1, max_length=MOST_RESIDENTS)
    events: list[ScheduledEvent] = []
    topics: dict[Name, Topic] = {}
    settings: dict[str, Any] = {}
