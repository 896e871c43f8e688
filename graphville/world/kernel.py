"""The kernel: the only code that changes the world."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Any, TypeVar

from graphville.chance import number
from graphville.text.phrases import worded
from graphville.world import rules
from graphville.world.proposals import Act, Event, Proposal, Rejection, Talk
from graphville.world.rules import Situation
from graphville.world.state import Body, ObjectState, World
from graphville.world.tiles import Tile, corners, distance
from graphville.world.tree import is_object, place_of, room_of

P = TypeVar("P", Act, Talk)


class Kernel:
    def __init__(self, world: World, seed: int, tiles_a_tick: int) -> None:
        self._world = world
        self._seed = seed
        self.tiles_a_tick = tiles_a_tick
        self.more_rules: Callable[[Proposal], Sequence[Any]] = lambda proposal: ()
        self._events: list[Event] = []
        self.take_stock()

    def take_stock(self) -> None:
        """Call when the world's bodies have been loaded from elsewhere."""
        self._claimed = Counter(body.goal for body in self._world.bodies.values())

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def record(self, event: Event) -> None:
        self._events.append(event)

    def admit(
        self, resident: str, home: str, now: datetime, near: str = "", at: Tile | None = None
    ) -> None:
        """Puts a newcomer `at` a tile, in its room or, with no home, in the street by `near`."""
        tile = at or self._free_tile(home, self._world.map.tiles(near)[0] if near else None)
        self._claimed[tile] += 1
        area = self._world.map.area_at(tile) if at else home
        act = _waiting(
            resident, "at home" if home and area == home else "waiting outside", area, now
        )
        self._world.bodies[resident] = Body(home=home, tile=tile, goal=tile, act=act)

    def dismiss(self, resident: str) -> None:
        self._claimed[self._world.bodies.pop(resident).goal] -= 1

    def rouse(self, resident: str, now: datetime) -> None:
        """Ends whatever a resident was doing, sleep included."""
        act = self._world.bodies[resident].act
        self._update(resident, act=act.model_copy(update={"until": now, "asleep": False}))

    def set_state(
        self,
        address: str,
        state: str,
        cause: str | None,
        by: str | None = None,
        alarming: bool = False,
    ) -> None:
        self._world.objects[address] = ObjectState(state=state, alarming=alarming, cause=cause)
        self._events.append(
            Event(kind="object", resident=by, data={"address": address, "state": state})
        )

    def finish_work(self, now: datetime) -> None:
        """Work on an object takes effect when it is done, and leaves none for others to finish."""
        for name, body in self._world.bodies.items():
            act = body.act
            if act.leaves_object and body.arrived and act.until <= now:
                self.set_state(act.address, act.leaves_object, cause=None, by=name)
                for other, theirs in self._world.bodies.items():
                    if theirs.act.address == act.address:
                        self._update(
                            other, act=theirs.act.model_copy(update={"leaves_object": None})
                        )

    def decide(
        self,
        proposals: Sequence[Proposal],
        start: datetime,
        end: datetime,
        away: Collection[str] = (),
        unaware: Collection[str] = (),
    ) -> list[Talk]:
        """Accepts or rejects each proposal, moves everyone, and returns the talks that begin.
        One whose partner is in an earlier talk joins it.

        Under bounded staleness, those `away` are still thinking or talking, and those `unaware`
        have had no chance to notice their last rejections.
        """
        now = Situation(self._world, start, end)
        for name, body in self._world.bodies.items():
            now.tally(body.act, +1)
            if body.rejections and name not in unaware:
                self._update(name, rejections=())
        ordered = sorted(proposals, key=lambda proposal: self._precedence(proposal, start))
        # A second look lets someone into the room that another has just given up.
        waiting = [p for p in ordered if isinstance(p, Act) and self._try(now, p)]
        for act in waiting:
            if rejection := self._try(now, act):
                self._reject(act.resident, rejection)
        self._send_home(now)
        self._walk()
        return [p for p in ordered if isinstance(p, Talk) and self._pair(now, p, away)]

    def _precedence(self, proposal: Proposal, now: datetime) -> tuple[bool, int, str]:
        """Keyholders and insistent talkers first, then in an order shuffled anew each tick."""
        name, tree = proposal.resident, self._world.tree
        place = place_of(proposal.address) if isinstance(proposal, Act) else ""
        first = (
            proposal.insistent
            if isinstance(proposal, Talk)
            else (place in tree and name in tree.rules(place).keyholders)
        )
        return not first, number(self._seed, now, name), name

    def _try(self, now: Situation, act: Act) -> Rejection | None:
        tree = self._world.tree
        if not act.address or act.address not in tree:
            reason = worded("there is no '{address}'", address=act.address)
            return Rejection(rule="unknown", reason=reason, address=act.address)
        if act.address == place_of(act.address):
            rooms = tree.children(act.address)
            common = (room for room in rooms if _is_common(self._world, room))
            # In a house of flats, it is the resident's own, or that of whom it calls on.
            people = (self._world.bodies.get(name or "") for name in (act.calls_on, act.resident))
            homes = (body.home for body in people if body and body.home in rooms)
            act = act.model_copy(update={"address": next(chain(common, homes), rooms[0])})
        rejection = _check([*rules.ACT_RULES, *self.more_rules(act)], now, act)
        if rejection is None:
            self._begin(now, act)
        return rejection

    def _begin(self, now: Situation, act: Act) -> None:
        body = self._world.bodies[act.resident]
        now.tally(body.act, -1)
        now.tally(act, +1)
        goal = body.goal
        if act.address != body.act.address:
            self._claimed[goal] -= 1
            goal = self._free_tile(act.address, body.tile)
            self._claimed[goal] += 1
        self._update(act.resident, act=act, goal=goal)
        data = act.model_dump(mode="json", exclude={"resident"}, exclude_defaults=True)
        self._events.append(Event(kind="act", resident=act.resident, data=data))

    def _send_home(self, now: Situation) -> None:
        """Sends home whoever is somewhere that has closed, or whose host has gone."""
        for name, body in self._world.bodies.items():
            if rejection := _check(rules.STAYING_RULES, now, body.act):
                if not body.rejections:
                    self._reject(name, rejection)
                doing = "going home" if body.home else "waiting outside"
                self._begin(now, _waiting(name, doing, body.home, now.end))

    def _walk(self) -> None:
        for name, body in self._world.bodies.items():
            if not body.arrived:
                path = self._world.map.path(body.tile, body.goal)[: self.tiles_a_tick + 1]
                self._update(name, tile=path[-1] if path else body.goal)
                data = {"path": corners(path or [body.goal]), "to": self._world.area_of(name)}
                self._events.append(Event(kind="walk", resident=name, data=data))

    def _pair(self, now: Situation, talk: Talk, away: Collection[str]) -> bool:
        if talk.resident in now.talking:
            return False
        rejection = _check([*rules.TALK_RULES, *self.more_rules(talk)], now, talk)
        if not rejection and talk.partner in away:
            rejection = Rejection(rule="busy", reason=worded("{name} is busy", name=talk.partner))
        if rejection:
            self._reject(talk.resident, rejection)
            return False
        now.talking[talk.resident] = now.talking.setdefault(talk.partner, [])
        now.talking[talk.resident].append(talk)
        return True

    def _reject(self, name: str, rejection: Rejection) -> None:
        self._update(name, rejections=(*self._world.bodies[name].rejections, rejection))
        self._events.append(Event(kind="rejection", resident=name, data=rejection.model_dump()))

    def _update(self, name: str, **changes: Any) -> None:
        self._world.bodies[name] = self._world.bodies[name].model_copy(update=changes)

    def _free_tile(self, address: str, origin: Tile | None = None) -> Tile:
        """The least crowded tile of the room, nearest to the object or to the room's middle."""
        tile_map = self._world.map
        if origin and not address:
            return tile_map.street_near(origin)
        room = tile_map.tiles(room_of(address))
        middle = sum(x for x, _ in room) // len(room), sum(y for _, y in room) // len(room)
        aim = tile_map.tiles(address)[0] if is_object(address) else middle
        within_reach = [tile for tile in room if tile_map.connects(origin or tile, tile)] or room
        return min(within_reach, key=lambda tile: (self._claimed[tile], distance(tile, aim)))


def _check(
    checks: Iterable[Callable[[Situation, P], str | None]], now: Situation, proposal: P
) -> Rejection | None:
    for check in checks:
        if reason := check(now, proposal):
            address = proposal.address if isinstance(proposal, Act) else None
            return Rejection(rule=check.__name__, reason=reason, address=address)
    return None


def _is_common(world: World, room: str) -> bool:
    room_rules = world.tree.rules(room)
    return not (room_rules.private or room_rules.key) and room_rules.capacity != 1


def _waiting(resident: str, doing: str, address: str, until: datetime) -> Act:
    doing = worded(doing)
    return Act(
        resident=resident, activity=doing, step=doing, emoji="🏠", address=address, until=until
    )
