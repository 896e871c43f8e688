"""What a program is shown of a town."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphville.world.state import World
from graphville.world.tiles import Tile


@dataclass(frozen=True)
class Happening:
    """One event of the run's history. `text` tells it in words, if it is worth telling."""

    time: datetime
    kind: str
    resident: str | None
    data: dict[str, Any]
    text: str


@dataclass(frozen=True)
class Person:
    """`address` is the room that they are in, and empty in the street."""

    name: str
    address: str
    tile: Tile
    activity: str
    step: str
    emoji: str
    asleep: bool


@dataclass(frozen=True)
class Observation:
    """`people` has visitors too. `objects` has the states that are not idle, by address."""

    now: datetime
    finished: bool
    people: Mapping[str, Person]
    objects: Mapping[str, str]


def observation(world: World, now: datetime, finished: bool) -> Observation:
    people = {
        name: Person(
            name, world.area_of(name), b.tile, b.act.activity, b.act.step, b.act.emoji, b.asleep
        )
        for name, b in world.bodies.items()
    }
    objects = {address: thing.state for address, thing in world.objects.items()}
    return Observation(now, finished, people, objects)
