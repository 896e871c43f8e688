"""What a resident can see from where it stands, and which of that it notices."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from graphville.text.phrases import worded
from graphville.text.words import capitalised, the
from graphville.world.proposals import Frozen
from graphville.world.state import IDLE, Body, World
from graphville.world.things import Lot, described
from graphville.world.tiles import Tile
from graphville.world.tree import is_object, name_of, place_of, room_of


class Percept(Frozen):
    """`subject` is who or what it is about. It is new when its `state` is not the one last seen."""

    kind: Literal[
        "self", "person", "object", "use", "rejection", "seed", "whisper", "deal", "stock",
        "forget",
    ]  # fmt: skip
    subject: str
    state: str
    text: str
    cause: str | None = None
    approachable: bool = False
    alarming: bool = False
    lots: tuple[Lot, ...] = ()


class Senses:
    """A snapshot of the world, indexed by room. Those who are `engaged`, as in a meeting, neither
    approach anyone nor can be approached."""

    def __init__(self, world: World, sight: int, engaged: Collection[str] = ()) -> None:
        self._engaged = engaged
        self._world = world
        self._sight = sight
        self._present: dict[str, list[str]] = defaultdict(list)
        for name in world.bodies:
            self._present[world.area_of(name)].append(name)
        self._changed: dict[str, list[str]] = defaultdict(list)
        for address in sorted(world.objects):
            self._changed[place_of(address)].append(address)

    def of(self, resident: str) -> list[Percept]:
        """Most striking first: rejections, changed objects, then people and things by distance."""
        body, area = self._world.bodies[resident], self._world.area_of(resident)
        percepts = [
            Percept(kind="rejection", subject=r.rule, state=r.reason, text=capitalised(r.reason))
            for r in body.rejections
        ]
        percepts += [
            Percept(kind="deal", subject="", state="", text=result.text, cause=result.deal)
            for result in body.results
        ]
        percepts += self._objects(body, area)
        if body.asleep:
            return percepts
        in_sight = stock_in_sight(self._world, resident).items()
        percepts += [self._stock(resident, address, lots) for address, lots in in_sight]
        others = [(name, self._world.bodies[name]) for name in self._present[area]]
        others = [(n, b) for n, b in others if n != resident and self._sees(body.tile, b.tile)]
        others.sort(key=lambda other: _squared_distance(body.tile, other[1].tile))
        is_free = resident not in self._engaged
        percepts += [_person(n, other, is_free and n not in self._engaged) for n, other in others]
        return percepts + [use for _, other in others if (use := self._use(other))]

    def _objects(self, body: Body, area: str) -> list[Percept]:
        percepts = []
        for address in self._changed.get(place_of(area), ()):
            thing = self._world.objects[address]
            in_room = room_of(address) == area and not body.asleep
            in_sight = in_room and self._sees(body.tile, self._world.map.tiles(address)[0])
            if in_sight or thing.alarming:
                seen = _thing("object", address, thing.state, thing.cause)
                percepts.append(seen.model_copy(update={"alarming": thing.alarming}))
        return percepts

    def _stock(self, resident: str, address: str, lots: tuple[Lot, ...]) -> Percept:
        """It is new on arriving, when something is back in stock, and in a new round of turns."""
        stock, terms = self._world.stocks[address], self._world.goods.terms[address]
        turns = [stock.rounds.get(i, 0) for i, each in terms.items() if each.once or each.split]
        there = worded(", ").join(map(described, lots))
        return Percept(
            kind="stock",
            subject=address,
            state=f"{[lot.item for lot in lots if lot.count]} {turns}",
            text=worded("{} saw {} at {}", resident, there, address),
            lots=lots,
        )

    def _use(self, user: Body) -> Percept | None:
        act, lasting = user.act, self._world.objects.get(user.act.address)
        if not (user.arrived and act.object_state and is_object(act.address)):
            return None
        return None if lasting and lasting.cause else _thing("use", act.address, act.object_state)

    def _sees(self, here: Tile, there: Tile) -> bool:
        return _squared_distance(here, there) <= self._sight**2


def stock_in_sight(world: World, resident: str) -> dict[str, tuple[Lot, ...]]:
    """That of the place and of the room, once the resident has arrived."""
    if not (world.stocks and world.bodies[resident].arrived):
        return {}
    area, goods = world.area_of(resident), world.goods
    return {
        at: tuple(goods.lot(at, world.stocks[at], item, resident) for item in goods.terms[at])
        for at in (place_of(area), area)
        if at in world.stocks
    }


def own_doing(resident: str, body: Body) -> Percept:
    act = body.act
    detail = "" if act.step == act.activity else worded(", ") + act.step
    text = _is_doing(resident, activity_with_place(act.activity, act.address) + detail)
    return Percept(kind="self", subject=resident, state=f"{act.step} until {act.until}", text=text)


def noticed(percepts: Sequence[Percept], seen: Mapping[str, str], attention: int) -> list[Percept]:
    """The new things that attention has room for. What is said to the resident always gets in."""
    told = [p for p in percepts if p.kind in ("rejection", "seed", "whisper", "deal", "forget")]
    visible = [p for p in percepts if p.kind in ("object", "stock", "person", "use")]
    new = {key(p): p for p in visible if seen.get(key(p), IDLE) != p.state}
    return told + list(new.values())[:attention]


def key(percept: Percept) -> str:
    """Under what name a percept is kept in `seen`."""
    return f"{percept.kind} {percept.subject}"


def _person(name: str, body: Body, is_free: bool) -> Percept:
    act = body.act
    seen = worded("passing the time") if act.is_inward else act.activity
    doing = activity_with_place(seen, act.address) if body.arrived else worded("walking by")
    free = is_free and body.arrived and not act.asleep
    return Percept(
        kind="person", subject=name, state=doing, text=_is_doing(name, doing), approachable=free
    )


def _thing(
    kind: Literal["object", "use"], address: str, state: str, cause: str | None = None
) -> Percept:
    text = worded("{thing} is {state}", thing=capitalised(situated(address)), state=state)
    return Percept(kind=kind, subject=address, state=state, text=text, cause=cause)


def activity_with_place(activity: str, address: str) -> str:
    place = place_of(address)
    said = place.lower() in activity.lower() or activity.endswith(("home", "在家", "回家"))
    return activity if said else worded("{doing} at {place}", doing=activity, place=place)


def situated(address: str) -> str:
    """A room or an object, with its place."""
    return worded("{thing} at {place}", thing=the(name_of(address)), place=place_of(address))


def _is_doing(name: str, doing: str) -> str:
    return worded("{name} is {doing}", name=name, doing=doing)


def _squared_distance(a: Tile, b: Tile) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
