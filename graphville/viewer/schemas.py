"""What the API answers with. `static/schemas.d.ts` says the same to the page.

A step is a tick's number, from 0. Coordinates are tiles, (x, y) from the top left.
"""

from typing import Any, NotRequired

from typing_extensions import TypedDict

Tile = tuple[int, int]


class InitialResident(TypedDict):
    name: str
    short: str
    home: str


class Town(TypedDict):
    name: str
    mind: str
    start: str
    stride: int
    rows: list[str]
    areas: dict[str, list[tuple[int, int, int, int]]]
    private: list[str]
    residents: list[InitialResident]


class Status(TypedDict):
    """`puppets` are the visitors and controlled residents, once what is `waiting` has happened."""

    steps: int
    planned: int
    live: bool
    can_stop: bool
    problem: str | None
    waiting: list[dict[str, Any]]
    puppets: dict[str, str]


class TimelineEntry(TypedDict):
    present: int
    awake: int
    conversations: int
    reflections: int
    interventions: int


class Person(TypedDict):
    """`tile` is where the step leaves them, and `path` holds the corners of the walk there."""

    name: str
    standing: str
    tile: Tile
    path: NotRequired[list[Tile]]
    address: str
    activity: str
    doing: str
    emoji: str
    asleep: bool


class Thing(TypedDict):
    state: str
    alarming: bool
    in_use: bool


class Line(TypedDict):
    speaker: str
    text: str


class Conversation(TypedDict):
    between: tuple[str, ...]
    where: str
    lines: list[Line]


class Happening(TypedDict):
    kind: str
    resident: str | None
    data: dict[str, Any]


class Frame(TypedDict):
    step: int
    time: str
    people: list[Person]
    objects: dict[str, Thing]
    conversations: list[Conversation]
    events: list[Happening]


class Profile(TypedDict):
    name: str
    age: int | None
    traits: str | None
    about: str
    home: str
    work: str | None
    wiring: dict[str, Any]


class Remembered(TypedDict):
    id: str
    step: int
    kind: str
    text: str
    importance: int
    source: str
    evidence: list[str]
    hearsay: bool


class PlanItem(TypedDict):
    start: str
    end: str
    activity: str
    where: str
    parts: list["PlanItem"]


class Thought(TypedDict):
    """`passes` has one list of visits for each time that the graph ran in the step. `state` is
    what plug-ins keep."""

    step: int
    passes: list[list[dict[str, Any]]]
    calls: list[dict[str, Any]]
    state: dict[str, Any]
    plan: list[PlanItem]


class Scored(TypedDict):
    id: str
    score: float
    recency: float
    importance: float
    relevance: float


class Recall(TypedDict):
    weights: dict[str, float]
    hits: list[Scored]


class Evidence(TypedDict):
    id: str
    kind: str
    resident: str | None
    time: str
    label: str
    text: str
    evidence: list[str]


class Why(TypedDict):
    """With no `links`, the resident holds no such belief, and `nearest` is what it does hold."""

    links: list[Evidence]
    nearest: list[str]


class MemoryHolder(TypedDict):
    resident: str
    memory: str


class Found(TypedDict):
    text: str
    kind: str
    time: str
    holders: list[MemoryHolder]


class Knower(TypedDict):
    name: str
    step: int
    source: str | None
    memory: str


class Spread(TypedDict):
    name: str
    statement: str
    knowers: list[Knower]
    guests: list[str] | None


class Society(TypedDict):
    """Of the whole run. A tie or a talk is two names and its step; a tie from seeds has -1."""

    steps: int
    ties: list[tuple[str, str, int]]
    talks: list[tuple[str, str, int]]
    topics: list[Spread]
    usage: dict[str, Any]
    usage_by_question: dict[str, dict[str, Any]]
    fallbacks: list[dict[str, Any]]
