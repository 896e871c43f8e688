"""The containment tree: town, place, room, object."""

from collections.abc import Iterable
from typing import NamedTuple

import networkx as nx

from graphville.world.hours import ALL_WEEK, Week

TOWN = ""
SEPARATOR = ": "


def join(*names: str) -> str:
    return SEPARATOR.join(filter(None, names))


def place_of(address: str) -> str:
    return address.partition(SEPARATOR)[0]


def room_of(address: str) -> str:
    return join(*address.split(SEPARATOR)[:2])


def name_of(address: str) -> str:
    return address.rpartition(SEPARATOR)[2]


def is_object(address: str) -> bool:
    return address.count(SEPARATOR) == 2


class Rules(NamedTuple):
    """Who may be in a place or a room, and when."""

    open: Week = ALL_WEEK
    capacity: int | None = None
    private: bool = False
    keyholders: frozenset[str] = frozenset()
    # The item that opens its door.
    key: str | None = None
    # The address at which those who live in a room sleep.
    bed: str | None = None


class WorldTree:
    """Nodes are addresses, such as 'Bakery: kitchen: oven'. It never changes during a run."""

    def __init__(self) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_node(TOWN, rules=Rules())

    def add(self, address: str, rules: Rules | None = None) -> None:
        self.graph.add_node(address, rules=rules or Rules())
        self.graph.add_edge(address.rpartition(SEPARATOR)[0], address)

    def __contains__(self, address: str) -> bool:
        return address in self.graph

    def children(self, address: str = TOWN) -> list[str]:
        return list(self.graph.successors(address))

    def rules(self, address: str) -> Rules:
        rules: Rules = self.graph.nodes[address]["rules"]
        return rules

    def is_open_to(self, resident: str, address: str) -> bool:
        """Whether a place or a room is public, or the resident's own."""
        rules = self.rules(address)
        return not rules.private or resident in rules.keyholders

    def give_key(self, resident: str, address: str) -> None:
        """To a place with the rooms that all its keyholders share, and to the room named."""
        place = place_of(address)
        shared = [
            a
            for a in self.children(place)
            if self.rules(a).keyholders == self.rules(place).keyholders
        ]
        for area in {place, room_of(address), *shared}:
            rules = self.rules(area)
            self.graph.nodes[area]["rules"] = rules._replace(
                keyholders=rules.keyholders | {resident}
            )

    def subtree(self, known: Iterable[str]) -> "KnownTree":
        return KnownTree(self, known)


class KnownTree:
    """The part of the tree that one resident knows. Knowing a room is knowing its objects."""

    def __init__(self, tree: WorldTree, known: Iterable[str]) -> None:
        self._tree = tree
        self._rooms: dict[str, list[str]] = {}
        for address in known:
            rooms = self._rooms.setdefault(place_of(address), [])
            if SEPARATOR in address:
                rooms.append(address)

    def places(self) -> list[str]:
        return list(self._rooms)

    def rooms(self, place: str) -> list[str]:
        return self._rooms.get(place, [])

    def objects(self, room: str) -> list[str]:
        return self._tree.children(room) if room in self.rooms(place_of(room)) else []

    def rules(self, address: str) -> Rules:
        return self._tree.rules(address)

    def is_open_to(self, resident: str, address: str) -> bool:
        return self._tree.is_open_to(resident, address)
