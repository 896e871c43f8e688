"""The checks that a proposal must pass. Each returns its reason to refuse, or None."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from graphville.language.words import the
from graphville.world.proposals import Act, Talk
from graphville.world.state import World
from graphville.world.tree import name_of, place_of, room_of


@dataclass
class Situation:
    """The world during one tick, with tallies that follow each accepted proposal."""

    world: World
    start: datetime
    end: datetime
    headcount: Counter[str] = field(default_factory=Counter)
    hosts: Counter[str] = field(default_factory=Counter)
    menders: dict[str, str] = field(default_factory=dict)
    talking: dict[str, str] = field(default_factory=dict)

    def tally(self, act: Act, change: int) -> None:
        for area in areas(act.address):
            self.headcount[area] += change
        self.hosts[place_of(act.address)] += change * act.welcomes_guests
        if act.leaves_object and change > 0:
            self.menders[act.address] = act.resident
        elif act.leaves_object:
            self.menders.pop(act.address, None)


def areas(address: str) -> Iterator[str]:
    """The place that an address is in and, if it goes so deep, the room."""
    yield from dict.fromkeys((place_of(address), room_of(address)))


def described(area: str) -> str:
    return area if area == place_of(area) else f"{the(name_of(area))} at {place_of(area)}"


def closed(now: Situation, act: Act) -> str | None:
    for area in areas(act.address):
        rules = now.world.tree.rules(area)
        if act.resident not in rules.keyholders and not rules.hours.cover(now.start, now.end):
            return f"{described(area)} is closed (open {rules.hours})"
    return None


def private(now: Situation, act: Act) -> str | None:
    place = place_of(act.address)
    for area in areas(act.address):
        invited = area == place and now.hosts[place] > 0
        if not (now.world.tree.is_open_to(act.resident, area) or invited):
            return f"{described(area)} is private"
    return None


def full(now: Situation, act: Act) -> str | None:
    already_in = set(areas(now.world.bodies[act.resident].act.address))
    for area in areas(act.address):
        capacity = now.world.tree.rules(area).capacity
        if capacity is not None and area not in already_in and now.headcount[area] >= capacity:
            return f"{described(area)} is {'occupied' if capacity == 1 else 'full'}"
    return None


def unreachable(now: Situation, act: Act) -> str | None:
    tiles, here = now.world.map.tiles(act.address), now.world.bodies[act.resident].tile
    if any(now.world.map.connects(here, tile) for tile in tiles):
        return None
    return f"there is no way to {described(room_of(act.address))}"


def taken(now: Situation, act: Act) -> str | None:
    mender = now.menders.get(act.address, act.resident)
    if act.leaves_object and mender != act.resident:
        return f"{mender} is already seeing to {the(name_of(act.address))}"
    return None


def absent(now: Situation, talk: Talk) -> str | None:
    world = now.world
    if talk.partner == talk.resident or talk.partner not in world.bodies:
        return f"{talk.partner} is not here"
    together = world.area_of(talk.resident) == world.area_of(talk.partner)
    staying = all(world.bodies[name].arrived for name in (talk.resident, talk.partner))
    return None if together and staying else f"{talk.partner} has just left"


def busy(now: Situation, talk: Talk) -> str | None:
    act = now.world.bodies[talk.partner].act
    if act.asleep or act.leaves_object:
        return f"{talk.partner} is {'asleep' if act.asleep else 'busy ' + act.step}"
    if other := now.talking.get(talk.partner):
        return f"{talk.partner} is busy talking to {other}"
    return None


ActRule = Callable[[Situation, Act], str | None]
TalkRule = Callable[[Situation, Talk], str | None]

# These two go on applying to those who are inside.
STAYING_RULES: tuple[ActRule, ...] = (closed, private)
ACT_RULES: tuple[ActRule, ...] = (*STAYING_RULES, full, unreachable, taken)
TALK_RULES: tuple[TalkRule, ...] = (absent, busy)
