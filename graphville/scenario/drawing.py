"""A map as another tool drew it: walls, and the tiles of each named area."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.scenario.maps import rectangles
from graphville.scenario.schema import MOST_TILES
from graphville.text.words import one_line
from graphville.world.tiles import FLOOR, WALL, Tile
from graphville.world.tree import SEPARATOR, is_object, join, place_of


def address_of(names: Iterable[str]) -> str:
    """Other tools' names may have stray spaces, and the marks that ours may not."""
    return join(*(one_line(re.sub(r"[:\uff1a|]", " ", name)) for name in names))


class Drawing:
    def __init__(self, source: Path, width: int, height: int) -> None:
        if min(width, height) < 1 or width * height > MOST_TILES:
            raise InputError(
                f"{source} is {width} by {height} tiles. A map may have 1 to {MOST_TILES:,}."
            )
        self.width, self.height = width, height
        self.walls: set[Tile] = set()
        self.tiles: dict[str, set[Tile]] = {}
        # A place's or a room's `open`, `capacity` and `private`.
        self.rules: dict[str, dict[str, Any]] = {}
        self._spellings: dict[str, str] = {}

    def mark(self, names: Iterable[str], tiles: Iterable[Tile]) -> str:
        """Gives tiles to an address and to those that hold it. Returns the address."""
        inside = [(x, y) for x, y in tiles if 0 <= x < self.width and 0 <= y < self.height]
        address = ""
        for name in filter(None, (address_of([name]) for name in names)):
            address = join(address, name)
            address = self._spellings.setdefault(address.casefold(), address)
            self.tiles.setdefault(address, set()).update(inside)
        return address

    def find(self, names: Iterable[str]) -> str | None:
        return self._spellings.get(address_of(names).casefold())

    def map(self) -> dict[str, Any]:
        rows = [
            "".join(WALL if (x, y) in self.walls else FLOOR for x in range(self.width))
            for y in range(self.height)
        ]
        return {"rows": rows, "areas": {a: rectangles(self.tiles[a]) for a in self._in_order()}}

    def places(self) -> dict[str, Any]:
        places: dict[str, Any] = {}
        for address in self._in_order():
            place, *inside = address.split(SEPARATOR)
            rules = self.rules.get(address, {})
            if not inside:
                places[place] = {**rules, "rooms": {}}
            elif not is_object(address):
                places[place]["rooms"][inside[0]] = {**rules, "objects": []} if rules else []
            else:
                room = places[place]["rooms"][inside[0]]
                (room if isinstance(room, list) else room["objects"]).append(inside[1])
        return places

    def with_places(self, written: Any) -> Any:
        """The map's places, with whatever a scenario adds to them."""
        written = dict.fromkeys(written) if _is_names(written) else written
        return _merged(self.places(), written)

    def _in_order(self) -> list[str]:
        """Each place with all that is in it. Visitors arrive in the first room: the largest."""
        places = {a: i for i, a in enumerate(self.tiles) if a == place_of(a)}

        def order(address: str) -> tuple[int, int, str, int]:
            room = join(*address.split(SEPARATOR)[:2])
            return places[place_of(address)], -len(self.tiles[room]), room, is_object(address)

        return sorted(self.tiles, key=order)


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def _merged(drawn: Any, written: Any) -> Any:
    if isinstance(drawn, list) and isinstance(written, dict):
        drawn = {"objects": drawn}
    elif isinstance(drawn, dict) and "objects" in drawn and isinstance(written, list):
        written = {"objects": written}
    if isinstance(drawn, list) and _is_names(written):
        known = {name.casefold() for name in drawn}
        return drawn + [name for name in written if name.casefold() not in known]
    if not (isinstance(drawn, dict) and isinstance(written, dict)):
        return drawn if written is None else written
    keys, merged = {key.casefold(): key for key in drawn}, dict(drawn)
    for key, value in written.items():
        key = keys.get(one_line(key).casefold(), key)
        merged[key] = _merged(drawn.get(key), value)
    return merged
