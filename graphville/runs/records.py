"""What passes between a living town and its log."""

import hashlib
import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import ClassVar, Literal

from pydantic import BaseModel

from graphville.graphs.plugin_set import PluginSet
from graphville.memory.records import Memory, Utterance
from graphville.nodes.state import Ballot, Visit
from graphville.runs.room_kinds import guessed
from graphville.scenario.items import Items
from graphville.scenario.recurring import occurring
from graphville.scenario.schema import Scenario, ScheduledEvent
from graphville.scenario.world_tree import build_tree
from graphville.settings import Settings
from graphville.world.channels.channel import Delivery
from graphville.world.clock import Clock
from graphville.world.proposals import Event, Frozen, Talk
from graphville.world.senses import Percept
from graphville.world.state import Body
from graphville.world.things import Lot
from graphville.world.tiles import TileMap
from graphville.world.tree import WorldTree

TICKS_AHEAD = 256
StateKind = Literal["body", "resident", "object", "mailbox", "meeting", "stock"]
StateKey = tuple[StateKind, str]


@dataclass(frozen=True)
class Setup:
    """All that a run starts from. The map is kept because layouts may change between versions.
    The plug-ins are not kept: whoever carries the run on brings them."""

    scenario: Scenario
    map: TileMap
    settings: Settings
    plugin_set: PluginSet = field(default_factory=PluginSet)

    def __post_init__(self) -> None:
        object.__setattr__(self, "scenario", guessed(self.scenario))

    @cached_property
    def clock(self) -> Clock:
        return Clock(self.scenario.start, timedelta(minutes=self.settings.stride))

    @cached_property
    def tree(self) -> WorldTree:
        """As it was at the start. A living town builds its own, to which newcomers get keys."""
        return build_tree(self.scenario)

    @cached_property
    def items(self) -> Items:
        return Items(self.scenario)

    @property
    def all_plugins(self) -> PluginSet:
        """With the built-in plug-ins, which a setting, things and feeds switch on."""
        from graphville.graphs import browsing, dealing, learning

        has_things = bool(self.items or self.plugin_set.actions)
        built_in = [learning.plugin] * self.settings.learning + [dealing.plugin] * has_things
        return PluginSet(
            (*browsing.plugins_for(self.scenario), *built_in, *self.plugin_set.plugins)
        )

    def tick_of(self, moment: datetime) -> int:
        """The first tick that is not before a moment."""
        return self.clock.ticks_in(moment - self.clock.start)

    def scheduled(self, tick: int) -> list[ScheduledEvent]:
        """What is due at a tick. It is worked out for many ticks at once."""
        first = tick - tick % TICKS_AHEAD
        if first not in self._due:
            self._due[first] = defaultdict(list)
            for event in occurring(self.scenario.events, *self.stretch(first, TICKS_AHEAD)):
                self._due[first][self.tick_of(event.at)].append(event)
        return list(self._due[first].get(tick, ()))

    def stretch(self, first: int, ticks: int) -> tuple[datetime, datetime]:
        """The earliest and the latest moment that fall to so many ticks."""
        return self.clock.at(first - 1) + timedelta(minutes=1), self.clock.at(first + ticks - 1)

    @cached_property
    def _due(self) -> dict[int, dict[int, list[ScheduledEvent]]]:
        return {}


class Stance(Frozen):
    """Where a resident stands as it begins to think or talk."""

    body: Body
    area: str
    controlled: bool = False
    lots: tuple[Lot, ...] = ()


class Minutes(Frozen):
    """A meeting between ticks: what was said, who is there, who ever came, and who walked out."""

    lines: list[Utterance] = []
    present: list[str] = []
    came: list[str] = []
    left: list[str] = []


class Sitting(Frozen):
    """One tick of a meeting. With `departed`, it only lets those who have gone look back on it."""

    name: str
    matter: str
    private: bool
    minutes: Minutes
    present: list[str] = []
    departed: list[str] = []
    has_a_round: bool = False
    is_last: bool = False
    ballot: Ballot | None = None


class Job(Frozen):
    """All that one resident's thinking, or one conversation, takes from the world."""

    id: str
    tick: int
    prefix: str
    stances: dict[str, Stance]
    # Whether it lands in the tick's talk phase.
    is_talk: ClassVar[bool] = True


class Thinking(Job):
    is_talk = False
    percepts: list[Percept] = []
    deliveries: list[Delivery] = []


class Overhearing(Job):
    is_talk = False
    lines: list[Utterance]


class Chatting(Job):
    """A talk that begins by itself, as each of these goes up to someone."""

    talks: list[Talk]


class Meeting(Job):
    sitting: Sitting
    guests: list[Talk] = []


class Voting(Job):
    """One resident's vote in a poll."""

    poll: str
    ballot: Ballot


class Answering(Job):
    """A player's talk so far, of which the last line awaits its answer."""

    lines: list[Utterance]


@dataclass(frozen=True)
class StepTrace:
    """One run of a resident's graph: the nodes it passed through, the memories it retrieved.
    Under bounded staleness, the tick in which it `began` can be before the one that logs it."""

    resident: str
    visits: list[Visit]
    began: int

    @property
    def path(self) -> list[str]:
        return [visit.node for visit in self.visits]

    @property
    def accessed(self) -> list[str]:
        return list(dict.fromkeys(memory for visit in self.visits for memory in visit.read))


@dataclass
class History:
    """What happened in a tick, or in one resident's or conversation's part of it."""

    events: list[Event] = field(default_factory=list)
    memories: list[Memory] = field(default_factory=list)
    steps: list[StepTrace] = field(default_factory=list)

    def extend(self, later: "History") -> None:
        self.events += later.events
        self.memories += later.memories
        self.steps += later.steps

    def lines(self) -> list[str]:
        """In a canonical form, for hashing and comparing."""
        records: list[BaseModel] = [*self.events, *self.memories]
        dumps = (record.model_dump(mode="json", exclude_defaults=True) for record in records)
        return [json.dumps(dump, sort_keys=True, ensure_ascii=False) for dump in dumps]

    def digest(self, before: str) -> str:
        return hashlib.sha256("\n".join([before, *self.lines()]).encode()).hexdigest()


@dataclass(frozen=True)
class TickRecord:
    """`states` holds only what changed. The `late` jobs are still under way."""

    tick: int
    now: datetime
    history: History
    states: dict[StateKey, BaseModel]
    digest: str
    late: list[Job]
