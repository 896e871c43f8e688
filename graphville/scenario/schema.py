"""What a scenario file may hold."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from graphville.scenario.feeds import FEED_EVENTS, ONLINE, FeedKeys, Feeds, with_all_online
from graphville.scenario.meetings import Meeting, Poll, sitting_named, sittings
from graphville.scenario.networks import Network
from graphville.scenario.part import Part as Part
from graphville.scenario.recurring import Timed
from graphville.scenario.selection import EVERYONE, AttributeNames, Attributes, Groups, Selection
from graphville.scenario.stock import Item, Supply
from graphville.scenario.surveys import Survey
from graphville.scenario.values import MOST_HOURS as MOST_HOURS
from graphville.scenario.values import (
    MOST_ITEMS,
    About,
    Address,
    Count,
    Holdings,
    Language,
    Opening,
    Passage,
    Target,
    Traits,
    each_once,
    listed,
)
from graphville.scenario.values import Name as Name
from graphville.scenario.values import Text as Text
from graphville.scenario.values import Time as Time
from graphville.scenario.values import parse_time as parse_time
from graphville.scenario.values import split_address as split_address
from graphville.scenario.values import statements as statements
from graphville.world.tiles import FLOOR, WALL, Tile

MOST_RESIDENTS, MOST_PLACES = 100_000, 100_000
MOST_TILES, MOST_MEMORIES, MOST_EXCHANGES = 1_000_000, 100_000, 10_000


def _named_only(value: Any) -> Any:
    """`rooms: [hall, kitchen]` names rooms and says no more of them."""
    is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
    names = dict.fromkeys(value) if is_names else value
    if isinstance(names, dict) and len({" ".join(name.split()) for name in names}) < len(names):
        raise ValueError("has two names that differ only in their spaces. Rename one.")
    return names


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


class Area(Part):
    open: Opening | None = Field(None, description="Opening hours. Always open if left out.")
    capacity: int | None = Field(None, ge=1, description="The most people at once.")
    private: bool | None = Field(None, description="Only for those who live or work there.")
    key: Name | None = Field(None, description="The item that its door needs.")
    stock: Annotated[
        dict[Name, Supply], Field(max_length=MOST_ITEMS), BeforeValidator(each_once)
    ] = {}


class Room(Area):
    objects: Annotated[list[Name], Field(max_length=200), listed(",\uff0c、")] = []
    kind: Annotated[Literal["bathroom", "bedroom", "other"], BeforeValidator(_lower)] | None = (
        Field(
            None,
            description="A bathroom is for one, and a bedroom private. The mind says if left out.",
        )
    )
    bed: Name | None = Field(None, description="The object in which its dwellers sleep.")
    # Whether the rules gave those two, so that a model is still to be asked.
    guessed: SkipJsonSchema[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("bed") and not data.get("kind"):
            return data | {"kind": "bedroom"}
        return {"objects": data} if isinstance(data, list | str) else data

    @model_validator(mode="after")
    def _has_its_bed(self) -> "Room":
        if self.bed and self.bed.casefold() not in map(str.casefold, self.objects):
            raise ValueError(f"its `bed`, '{self.bed}', should be one of its `objects`.")
        return self


class Place(Area):
    rooms: Annotated[dict[Name, Room], Field(max_length=500), BeforeValidator(_named_only)] = {}


class Map(Part):
    """The town's own tiles, in place of a layout made from its places."""

    rows: list[str] = Field(min_length=1, description="In quotes: '#' is wall and '.' is floor.")
    areas: dict[Address, list[tuple[int, int, int, int]]] = Field(
        description="Each address's rectangles: x, y, width, height, from the top left."
    )

    @field_validator("rows", mode="before")
    @classmethod
    def _is_a_grid(cls, rows: Any) -> Any:
        rows = rows.split() if isinstance(rows, str) else rows
        if not isinstance(rows, list):
            return rows
        for number, row in enumerate(rows, 1):
            if not isinstance(row, str) or not re.fullmatch(f"[{WALL}{FLOOR}]+", row):
                raise ValueError(f"row {number} should be '{WALL}' and '{FLOOR}', in quotes.")
            if len(row) != len(rows[0]):
                raise ValueError(f"row {number} has {len(row)} tiles, and row 1 {len(rows[0])}.")
        if sum(map(len, rows)) > MOST_TILES:
            raise ValueError(f"has more than the limit of {MOST_TILES:,} tiles.")
        return rows


class Recollection(Part):
    """A memory from before the start."""

    id: Text | None = Field(None, description="What later memories cite it as.")
    at: Time
    kind: Literal["observation", "dialogue", "reflection", "plan"] = "observation"
    importance: int = Field(3, ge=1, le=10)
    text: Text
    speaker: Name | None = Field(None, description="Whose words a line of dialogue quotes.")
    evidence: list[Text] = Field([], description="The ids of the earlier memories it rests on.")


class Exchange(Part):
    question: Passage
    answer: Passage


class Resident(Part):
    name: Name
    age: int | None = Field(None, ge=0, le=10_000)
    traits: Traits | None = None
    home: Address = Field(description='A place, or a room in one: "Mill House: attic".')
    work: Address | None = Field(None, description="A place, or a room in one.")
    knows: Annotated[list[Address], listed(";\uff1b|\n")] | None = Field(
        None, description="The places known at first. The nearest public ones if left out."
    )
    about: About = Field(description="First memories, split at semicolons and full stops.")
    attributes: Attributes = Field({}, description="Like {income: low}. The resident knows them.")
    has: Holdings = Field({}, description="What it holds at first, like {coin: 5, key: 1}.")
    tile: Tile | None = Field(None, description="Where on the scenario's `map` to start: x, y.")
    memories: list[Recollection] = Field([], max_length=MOST_MEMORIES)
    interview: list[Exchange] = Field(
        [], max_length=MOST_EXCHANGES, description="Questions with the resident's own answers."
    )

    @field_validator("memories")
    @classmethod
    def _cite_only_earlier_ones(cls, memories: list[Recollection]) -> list[Recollection]:
        seen: set[str | None] = set()
        for memory in memories:
            if memory.id and memory.id in seen:
                raise ValueError(f"two have the id '{memory.id}'.")
            for cited in (cited for cited in memory.evidence if cited not in seen):
                raise ValueError(f"'{cited}' is cited before any memory has that id.")
            seen.add(memory.id)
        return memories


# Each kind of intervention, with the keys that it needs and those that it may have.
_INTERVENTIONS: dict[str, tuple[set[str], set[str]]] = {
    "set": ({"to"}, set()),
    "whisper": ({"text"}, set()),
    "forget": ({"text"}, set()),
    "answer": ({"text"}, set()),
    "add": (set(), set()),
    "remove": (set(), set()),
    "visit": ({"to"}, {"has"}),
    "give": ({"to", "item"}, {"count"}),
    "control": (set(), set()),
    "release": (set(), set()),
    "move": ({"to"}, {"doing"}),
    "speak": ({"to", "text"}, {"private"}),
    "talk": ({"to", "text"}, {"private"}),
    "announce": (set(), {"in", "to"}),
    "notice": ({"in"}, set()),
    **FEED_EVENTS,
}
# The kinds whose `to` may list several people.
FOR_AN_AUDIENCE = ("announce", *FEED_EVENTS)


class Intervention(FeedKeys):
    """Something done to the town from outside. `to` is a state, an address, a listener, or
    those whom an announcement or an event on a feed reaches."""

    # `in` is a keyword, so Python may also spell it `in_`.
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    set: Address | None = None
    whisper: Name | None = None
    add: Resident | None = None
    remove: Name | None = None
    visit: Name | None = None
    give: Name | None = None
    control: Name | None = None
    release: Name | None = None
    move: Name | None = None
    speak: Name | None = None
    talk: Name | None = None
    private: bool | None = None
    announce: Text | None = None
    notice: Text | None = None
    forget: Name | None = None
    answer: Name | None = None
    in_: Address | None = Field(None, validation_alias="in", serialization_alias="in")
    to: Target | None = None
    text: Text | None = None
    doing: Text | None = None
    item: Name | None = None
    count: Count | None = Field(None, ge=1)
    has: Holdings | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> "Intervention":
        given = {
            key.rstrip("_") for key in Intervention.model_fields if getattr(self, key) is not None
        }
        if len(given & _INTERVENTIONS.keys()) != 1:
            raise ValueError(f"an event needs just one of: {', '.join(_INTERVENTIONS)}.")
        needed, optional = _INTERVENTIONS[self.kind]
        if not needed <= given - {self.kind} <= needed | optional:
            keys = " and ".join(f"`{key}`" for key in sorted(needed)) or "no other key"
            if extras := " and ".join(f"`{key}`" for key in sorted(optional)):
                keys = f"{keys}, and may have {extras}" if needed else f"no other key than {extras}"
            raise ValueError(f"`{self.kind}` goes with {keys}.")
        if isinstance(self.to, list) and not (self.kind in FOR_AN_AUDIENCE and self.to):
            raise ValueError(
                "`to` takes one value or, for `announce` and a feed, a list of one name or more."
            )
        if self.add and (self.add.tile or self.add.memories or self.add.interview):
            raise ValueError(
                "a newcomer has no `tile`, `memories` or `interview`. Put its past in `about`."
            )
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in _INTERVENTIONS if getattr(self, kind) is not None)

    @property
    def target(self) -> str:
        """`to`, for the kinds that take one value."""
        return self.to if isinstance(self.to, str) else ""

    @property
    def subject(self) -> str:
        """The name or the address that it is done to."""
        return self.add.name if self.add else str(getattr(self, self.kind))


# For each kind of event that can be aimed, the key that says whom it is done to.
AIMED_BY = {"announce": "to", "whisper": "whisper", "give": "to", "remove": "remove"}
AIMED_BY |= dict.fromkeys(FEED_EVENTS, "to")


class ScheduledEvent(Timed, Selection, Intervention):
    @model_validator(mode="after")
    def _can_recur(self) -> "ScheduledEvent":
        if self.every and (self.add or (self.remove and self.selects)):
            raise ValueError(f"`{self.kind}` can be done to a resident only once. Remove `every`.")
        return self

    @model_validator(mode="after")
    def _can_be_aimed(self) -> "ScheduledEvent":
        if not self.selects:
            return self
        if not (key := AIMED_BY.get(self.kind)):
            raise ValueError(f"`among` and `share` go only with: {', '.join(AIMED_BY)}.")
        if str(getattr(self, key) or EVERYONE).casefold() != EVERYONE:
            raise ValueError(f"with `among` or `share`, write `{key}: {EVERYONE}`.")
        return self


class Topic(Part):
    """Only ever measured: no resident sees it."""

    statement: Text
    question: Text | None = None
    place: Address | None = None
    at: Time | None = None


def _counted_from(timed: list[Timed] | dict[str, Timed], start: datetime) -> Any:
    if isinstance(timed, dict):
        return {name: each.counted_from(start) for name, each in timed.items()}
    return [each.counted_from(start) for each in timed]


class Scenario(Part):
    """A Graphville scenario: a town, its residents, and what is to happen to them."""

    name: Text = "Town"
    start: Time
    hours: float = Field(24, gt=0, le=MOST_HOURS, description="How long to live.")
    language: Language = Field("English", description="What residents think and talk in.")
    places: Annotated[
        dict[Name, Place], Field(min_length=1, max_length=MOST_PLACES), BeforeValidator(_named_only)
    ]
    residents: list[Resident] = Field(min_length=1, max_length=MOST_RESIDENTS)
    items: Annotated[
        dict[Name, Item], Field(max_length=MOST_ITEMS), BeforeValidator(_named_only)
    ] = {}
    hold_out: AttributeNames = Field([], description="Attributes that reach no prompt.")
    include: AttributeNames = Field(
        [], description="Attributes that residents know, though they look like contact details."
    )
    wording: Attributes = Field({}, description="The question that an attribute answers.")
    groups: Groups = Field({}, description="Each is drawn once, and is an attribute: yes or no.")
    map: Map | None = None
    network: Network | None = Field(None, description="Who knows whom at the start.")
    feeds: Feeds = {}
    events: list[ScheduledEvent] = []
    meetings: dict[Name, Meeting] = {}
    polls: dict[Name, Poll] = {}
    topics: dict[Name, Topic] = {}
    surveys: dict[Name, Survey] = {}
    settings: dict[str, Any] = {}

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_feed_alone(cls, data: Any) -> Any:
        return with_all_online(data)

    @field_validator("events", "meetings")
    @classmethod
    def _dated(cls, timed: Any, info: ValidationInfo) -> Any:
        return _counted_from(timed, info.data["start"]) if "start" in info.data else timed

    def starting_at(self, start: datetime) -> "Scenario":
        """What has only a time of day moves with the start."""
        timed = {key: _counted_from(getattr(self, key), start) for key in ("events", "meetings")}
        return self.model_copy(update={"start": start, **timed})

    @property
    def end(self) -> datetime:
        return self.start + timedelta(hours=self.hours)

    def meetings_before(self, end: datetime) -> dict[str, Meeting]:
        """By their names in the log: all that happen once, and each sitting of those that recur."""
        once = {name: meeting for name, meeting in self.meetings.items() if not meeting.every}
        return once | dict(sittings(self.meetings, self.start, end - timedelta(minutes=1)))

    def meeting(self, name: str) -> Meeting:
        """By the name that it has in the log."""
        return sitting_named(self.meetings, name)

    @property
    def is_a_feed_alone(self) -> bool:
        return bool(self.feeds) and len(self.places) == 1 and ONLINE in self.places
