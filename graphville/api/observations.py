"""What a program is shown of a town."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graphville.nodes.state import Tie
from graphville.questions.header import Intention
from graphville.runs.simulation import Simulation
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
    """`address` is the room that they are in, and empty in the street.

    `intentions` are those that are still open, and `ties` are by the other's name.
    """

    name: str
    address: str
    tile: Tile
    activity: str
    step: str
    emoji: str
    asleep: bool
    intentions: tuple[Intention, ...] = ()
    has: Mapping[str, int] = field(default_factory=dict, hash=False)
    ties: Mapping[str, Tie] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Observation:
    """`people` has visitors too. `objects` has the states that are not idle, by address."""

    now: datetime
    finished: bool
    people: Mapping[str, Person]
    objects: Mapping[str, str]
    stock: Mapping[str, Mapping[str, int]] = field(default_factory=dict)


def observation(town: Simulation, finished: bool) -> Observation:
    world, people = town.world, {}
    for name, body in world.bodies.items():
        act, resident = body.act, town.residents.get(name)
        intentions = tuple(resident.state.intentions) if resident else ()
        people[name] = Person(
            name,
            world.area_of(name),
            body.tile,
            act.activity,
            act.step,
            act.emoji,
            body.asleep,
            intentions,
            dict(body.has),
            dict(resident.state.ties) if resident else {},
        )
    objects = {address: thing.state for address, thing in world.objects.items()}
    stock = {address: dict(held.has) for address, held in world.stocks.items()}
    return Observation(town.now, finished, people, objects, stock)
