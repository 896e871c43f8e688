"""The checks that a proposal must pass. Each returns its reason to refuse, or None."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from graphville.text.phrases import worded
from graphville.world.proposals import Act, Rejection, Talk
from graphville.world.senses import situated
from graphville.world.state import World
from graphville.world.tree import place_of, room_of

# Beyond this many, those who would join a talk wait for the next tick.
MOST_JOINING = 30


@dataclass
class Situation:
    """The world during one tick, with tallies that follow each accepted proposal."""

    world: World
    start: datetime
    end: datetime
    headcount: Counter[str] = field(default_factory=Counter)
    hosts: Counter[str] = field(default_factory=Counter)
    # By place, how many of those who live there are in and awake.
    up_at_home: Counter[str] = field(default_factory=Counter)
    # For each who is talking, the approaches that make up their conversation.
    talking: dict[str, list[Talk]] = field(default_factory=dict)

    def tally(self, act: Act, change: int) -> None:
        for area in areas(act.address):
            self.headcount[area] += change
        self.hosts[place_of(act.address)] += change * act.welcomes_guests
        is_home = place_of(self.world.bodies[act.resident].home) == place_of(act.address)
        self.up_at_home[place_of(act.address)] += change * (is_home and not act.asleep)


def areas(address: str) -> Iterator[str]:
    """The place that an address is in and, if it goes so deep, the room."""
    yield from dict.fromkeys((place_of(address), room_of(address)))


def described(area: str) -> str:
    return area if area == place_of(area) else situated(area)


def is_about_the_place(rejection: Rejection) -> bool:
    """Whether the whole place is refused, and not just one of its rooms. A plug-in's rule is taken
    to refuse the place."""
    if rejection.rule not in ("unknown", *(rule.__name__ for rule in ACT_RULES)):
        return True
    address, reason = rejection.address or "", rejection.reason
    return reason.startswith(place_of(address)) and not reason.startswith(
        situated(room_of(address))
    )


def closed(now: Situation, act: Act) -> str | None:
    for area in areas(act.address):
        rules = now.world.tree.rules(area)
        if act.resident not in rules.keyholders and not rules.open.cover(now.start, now.end):
            return worded("{} is closed (open {})", described(area), rules.open.said())
    return None


def private(now: Situation, act: Act) -> str | None:
    place, host = place_of(act.address), now.world.bodies.get(act.calls_on or "")
    is_in = host and place_of(host.act.address) == place and not host.act.asleep
    opened = list(areas(host.home)) if host and is_in else []
    # A guest is not put out while anyone of the house is up.
    is_inside = place_of(now.world.bodies[act.resident].act.address) == place
    is_welcome = now.hosts[place] > 0 or (is_inside and now.up_at_home[place] > 0)
    for area in areas(act.address):
        invited = area in opened or (area == place and is_welcome)
        if not (now.world.tree.is_open_to(act.resident, area) or invited):
            is_unanswered = host and not is_in and area in areas(host.home)
            phrase = "Nobody answers the door of {}" if is_unanswered else "{} is private"
            return worded(phrase, described(area))
    return None


def locked(now: Situation, act: Act) -> str | None:
    """Nobody is locked out of where they are, or of their own room."""
    body = now.world.bodies[act.resident]
    for area in areas(act.address):
        key = now.world.tree.rules(area).key
        if (
            key
            and key not in body.has
            and area not in (*areas(body.act.address), *areas(body.home))
        ):
            return worded("{} is locked, and needs the {}", described(area), key)
    return None


def full(now: Situation, act: Act) -> str | None:
    already_in = set(areas(now.world.bodies[act.resident].act.address))
    for area in areas(act.address):
        capacity = now.world.tree.rules(area).capacity
        if capacity is not None and area not in already_in and now.headcount[area] >= capacity:
            return worded("{} is occupied" if capacity == 1 else "{} is full", described(area))
    return None


def unreachable(now: Situation, act: Act) -> str | None:
    tiles, here = now.world.map.tiles(act.address), now.world.bodies[act.resident].tile
    if any(now.world.map.connects(here, tile) for tile in tiles):
        return None
    return worded("there is no way to {}", described(room_of(act.address)))


def absent(now: Situation, talk: Talk) -> str | None:
    world = now.world
    if talk.partner == talk.resident or talk.partner not in world.bodies:
        return worded("{} is not here", talk.partner)
    together = world.area_of(talk.resident) == world.area_of(talk.partner)
    staying = all(world.bodies[name].arrived for name in (talk.resident, talk.partner))
    return None if together and staying else worded("{} has just left", talk.partner)


def busy(now: Situation, talk: Talk) -> str | None:
    if now.world.bodies[talk.partner].act.asleep:
        return worded("{} is asleep", talk.partner)
    under_way = now.talking.get(talk.partner, [])
    if under_way and (talk.private or under_way[0].private or len(under_way) >= MOST_JOINING):
        first = under_way[0]
        other = first.partner if first.resident == talk.partner else first.resident
        return worded("{} is busy talking to {}", talk.partner, other)
    return None


ActRule = Callable[[Situation, Act], str | None]
TalkRule = Callable[[Situation, Talk], str | None]

# These two go on applying to those who are inside.
STAYING_RULES: tuple[ActRule, ...] = (closed, private)
ACT_RULES: tuple[ActRule, ...] = (*STAYING_RULES, locked, full, unreachable)
TALK_RULES: tuple[TalkRule, ...] = (absent, busy)
