"""Builds the world tree from a scenario, and says what each resident starts out with."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from graphville.scenario.items import Items
from graphville.scenario.schema import Area, Place, Resident, Room, Scenario
from graphville.text.names import Places
from graphville.world.hours import ALL_WEEK
from graphville.world.tiles import TileMap
from graphville.world.tree import Rules, WorldTree, join, name_of, place_of, room_of

ONLY_ROOM = "main area"
PLACES_KNOWN_AT_FIRST = 12


def rooms_of(place: Place) -> dict[str, Room]:
    return place.rooms or {ONLY_ROOM: Room()}


def addresses(scenario: Scenario) -> Iterator[str]:
    for place_name, place in scenario.places.items():
        yield place_name
        for room_name, room in rooms_of(place).items():
            yield join(place_name, room_name)
            yield from (join(place_name, room_name, thing) for thing in room.objects)


def build_tree(scenario: Scenario) -> WorldTree:
    """A home is private unless it keeps hours or employs someone from outside."""
    dwellers: dict[str, set[str]] = defaultdict(set)
    staff: dict[str, set[str]] = defaultdict(set)
    for resident in scenario.residents:
        for area in (place_of(resident.home), room_of(resident.home)):
            dwellers[area].add(resident.name)
        staff[place_of(resident.work or "")].add(resident.name)

    tree, items = WorldTree(), Items(scenario)
    for name, place in scenario.places.items():
        keyholders = dwellers[name] | staff[name]
        is_home = bool(dwellers[name]) and not place.open and not staff[name] - dwellers[name]
        tree.add(name, _rules(place, is_home, keyholders, items))
        for room_name, room in rooms_of(place).items():
            address = join(name, room_name)
            is_bedroom = bool(dwellers[name]) and room.kind == "bedroom"
            private = len(place.rooms) > 1 and bool(dwellers[address] or is_bedroom)
            for_one = room.kind == "bathroom" and len(place.rooms) > 1 and not dwellers[address]
            rules = _rules(room, private, dwellers[address] or keyholders, items)
            capacity = room.capacity or (1 if for_one else None)
            tree.add(address, rules._replace(capacity=capacity, bed=_bed(address, room)))
            for thing in room.objects:
                tree.add(join(address, thing))
    return tree


def own_room(resident: Resident, tree: WorldTree) -> str:
    """Where a resident starts, and where it is sent when it can be nowhere else."""
    if resident.home != place_of(resident.home):
        return room_of(resident.home)

    def suitability(room: str) -> tuple[bool, bool, bool, bool, int]:
        rules, named = tree.rules(room), [part in name_of(room) for part in resident.name.split()]
        is_open = tree.is_open_to(resident.name, room)
        # The first word of a name may be a title, so the others settle a tie.
        return is_open, named[0], bool(rules.bed), rules.capacity != 1, sum(named)

    return max(tree.children(resident.home), key=suitability)


def own_bed(room: str, tree: WorldTree) -> str:
    """Where a resident sleeps: the room itself, if it has no bed."""
    return tree.rules(room).bed or room


class Knowledge:
    """At first a resident knows its home, its work, the places in its story, and either those
    that the scenario lists under `knows` or the nearest public ones."""

    def __init__(self, tree: WorldTree, tile_map: TileMap, places: Places) -> None:
        self._tree, self._map, self._places = tree, tile_map, places
        self._public = [place for place in tree.children() if not tree.rules(place).private]
        self._corners = np.array([tile_map.areas[p][0][:2] for p in self._public]).reshape(-1, 2).T

    def of(self, resident: Resident) -> list[str]:
        home = place_of(resident.home)
        listed = self._nearest(home) if resident.knows is None else resident.knows
        own = [home, place_of(resident.work or home), *self._places.mentioned(resident.about)]
        known = []
        for address in [*own, *listed]:
            place = place_of(address)
            rooms = self._tree.children(place) if address == place else [room_of(address)]
            inside = self._tree.is_open_to(resident.name, place)
            known += [
                place,
                *(r for r in rooms if inside and self._tree.is_open_to(resident.name, r)),
            ]
        return list(dict.fromkeys(known))

    def _nearest(self, home: str) -> list[str]:
        (xs, ys), (x, y, *_) = self._corners, self._map.areas[home][0]
        order = np.argsort(abs(xs - x) + abs(ys - y), kind="stable")
        return [self._public[i] for i in order[:PLACES_KNOWN_AT_FIRST]]


def _bed(address: str, room: Room) -> str | None:
    """A bedroom that lists no bed is slept in all the same, unless the rules only guessed at it."""
    beds = (thing for thing in room.objects if thing.casefold() == (room.bed or "").casefold())
    is_slept_in = room.bed or (room.kind == "bedroom" and not room.guessed)
    return join(address, next(beds, "")) if is_slept_in else None


def _rules(area: Area, private: bool, keyholders: set[str], items: Items) -> Rules:
    """A key takes the place of a home's privacy."""
    key = area.key and items.spelt(area.key)
    private = private and not key if area.private is None else area.private
    return Rules(area.open or ALL_WEEK, area.capacity, private, frozenset(keyholders), key)
