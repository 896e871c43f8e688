"""What the API answers with. `static/schemas.d.ts` says the same to the page.

A step is a tick's number, from 0. Coordinates are tiles, (x, y) from the top left.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

Tile = tuple[int, int]
State = Literal["waiting", "done", "refused"]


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
    feeds: NotRequired[list[str]]
    is_a_feed_alone: NotRequired[bool]


class Status(TypedDict):
    """`puppets` are the visitors and controlled residents, once what is `waiting` has happened.
    `revision` changes when verdicts are stored, or a fork's parent goes on."""

    steps: int
    planned: int
    live: bool
    can_stop: bool
    problem: str | None
    waiting: list[dict[str, Any]]
    puppets: dict[str, str]
    revision: str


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
    has: NotRequired[dict[str, int]]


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
    meeting: NotRequired[str]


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
    """`wiring` is the graph of its step, and `talk` that of its conversations."""

    name: str
    age: int | None
    traits: str | None
    about: str
    home: str
    work: str | None
    wiring: dict[str, Any]
    talk: dict[str, Any]


class Remembered(TypedDict):
    id: str
    step: int
    time: str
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
    """Retrieval returns its best memories whether or not one `matches` the query."""

    id: str
    score: float
    recency: float
    importance: float
    relevance: float
    matches: bool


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
    """With no `links`, `nearest` is what the resident does hold. `held` is null if that could not
    be judged."""

    links: list[Evidence]
    nearest: list[str]
    held: bool | None
    believes: bool | None
    judged_by: str | None


class MemoryHolder(TypedDict):
    resident: str
    memory: str
    time: str
    source: str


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


class Departed(Knower):
    """A knower who `left` town in that step."""

    left: int


class Spread(TypedDict):
    """The knowers are counted only in the first `judged_steps`, and the verdicts on those who are
    `missing` were unusable. `believing` is of the last step, and null if that is not judged."""

    name: str
    statement: str
    judged_by: str | None
    judged_steps: int
    knowers: list[Knower]
    departed: list[Departed]
    believing: list[str] | None
    missing: list[str]
    guests: list[str] | None


class Society(TypedDict):
    """Of the whole run. A tie is two names and its step, which is -1 for a tie from seeds. A talk
    is the names of all who were in it, and its first step."""

    steps: int
    ties: list[tuple[str, str, int]]
    talks: list[list[str | int]]
    topics: list[Spread]
    usage: dict[str, Any]
    usage_by_question: dict[str, dict[str, Any]]
    fallbacks: list[dict[str, Any]]


class Outcome(TypedDict):
    """What became of an intervention. `replies` are what was said in answer to a line. One that
    can still be cancelled has an `id`."""

    given: dict[str, Any]
    state: State
    reason: str | None
    replies: list[Line]
    id: NotRequired[str]


class Moment(TypedDict):
    """Its kind is news, intention, kept, broken, meeting, vote, trade, review or intervention.
    Its `text` is in the town's language. Moments with one of their `threads` in common are about
    the same intention or meeting. An intervention also has an `outcome`, and an intention that
    has ended has the mind's words on how, as its `detail`."""

    step: int
    kind: str
    text: str
    weight: int
    who: list[str]
    where: str | None
    threads: list[str]
    outcome: NotRequired[Outcome]
    detail: NotRequired[str]


class Life(TypedDict):
    """A resident's open intentions and its ties from a step on, with that step's last `decision`
    and the intentions that were `closed` in it. At bedtime it has its `review` of the day."""

    step: int
    intentions: list[dict[str, Any]]
    closed: list[dict[str, Any]]
    ties: dict[str, dict[str, Any]]
    decision: dict[str, Any] | None
    review: NotRequired[str]


class Origin(TypedDict):
    """The run that a fork came from, and the first step that was the fork's own."""

    parent: str | None
    step: int


class Fork(TypedDict):
    """A run beside this one, and the first step that was its own."""

    name: str
    step: int


class Comparison(TypedDict):
    """Of the steps from the fork's first until `steps`, which both runs have lived. A figure is
    its name, the parent's value and the fork's, which is null if it has not been judged."""

    steps: int
    figures: list[tuple[str, int | None, int | None]]
    only_parent: list[Moment]
    only_fork: list[Moment]
    shared: int


class SurveyAnswer(TypedDict):
    """`missing` says why there is no `answer`. `because` has each cited memory's id and text."""

    resident: str
    answer: int | float | str | None
    reason: str | None
    missing: str | None
    because: list[tuple[str, str]]


class Wave(TypedDict):
    """One survey at one time. It has the `bounds` of a scale or a number, or `choices`, or for
    free text neither. An answer of several choices has " | " between them."""

    survey: str
    ask: str
    bounds: tuple[float, float] | None
    choices: list[str] | None
    is_ranking: NotRequired[bool]
    time: str
    mind: str
    answers: list[SurveyAnswer]
