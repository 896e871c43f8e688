"""A scenario's map: laid out from its places, or its own, fitted to them."""

from collections import Counter
from collections.abc import Iterable

from graphville.faults import Fault
from graphville.scenario.layout import lay_out
from graphville.scenario.schema import MOST_TILES, Map, Scenario
from graphville.scenario.world_tree import addresses, build_tree
from graphville.world.tiles import Rectangle, Tile, TileMap, distance
from graphville.world.tree import SEPARATOR, is_object, place_of, room_of

MOST_AREA_TILES = 4 * MOST_TILES


def map_of(scenario: Scenario) -> TileMap:
    return MapFitter(scenario, scenario.map).map if scenario.map else lay_out(build_tree(scenario))


def rectangles(tiles: Iterable[Tile]) -> list[Rectangle]:
    """Few rectangles that cover just these tiles."""
    left, found = set(tiles), []
    for x, y in sorted(left, key=lambda tile: tile[::-1]):
        width = height = 0
        while (x + width, y) in left:
            width += 1
        while width and left.issuperset(row := [(x + i, y + height) for i in range(width)]):
            left.difference_update(row)
            height += 1
        found += [(x, y, width, height)] if width else []
    return found


def misplaced(drawn: Map) -> list[Fault]:
    """What must be put right before a map can be fitted."""
    width, height = len(drawn.rows[0]), len(drawn.rows)
    faults = [
        Fault(("map", "areas", address), f"should lie within the {width} by {height} tiles.")
        for address, shapes in drawn.areas.items()
        if not all(0 <= x < x + w <= width and 0 <= y < y + h <= height for x, y, w, h in shapes)
    ]
    covered = sum(w * h for shapes in drawn.areas.values() for *_, w, h in shapes)
    if covered > MOST_AREA_TILES and not faults:
        return [Fault(("map", "areas"), f"cover over the limit of {MOST_AREA_TILES:,} tiles.")]
    return faults


class MapFitter:
    """Drawn maps have sealed pockets, rooms inside rooms, and furniture that cannot be stood on.
    In the fitted `map`, every address has tiles of its own, and all can be walked to."""

    def __init__(self, scenario: Scenario, drawn: Map) -> None:
        self._walls = TileMap(rows=drawn.rows, areas={})
        self._tiles = {a: _tiles(drawn.areas.get(a, ())) for a in addresses(scenario)}
        self.faults: list[Fault] = []
        rooms = [a for a in self._tiles if SEPARATOR in a and not is_object(a)]
        siblings = Counter(map(place_of, rooms))
        for room in rooms:
            if not self._tiles[room] and siblings[place_of(room)] == 1:
                self._tiles[room] = set(self._tiles[place_of(room)])
            self._tiles[place_of(room)] |= self._tiles[room]
        self._town = self._busiest_region(rooms)
        self._fit_rooms(rooms)
        for address, tiles in self._tiles.items():
            if is_object(address):
                self._tiles[address] = self._standing_tiles(tiles, self._tiles[room_of(address)])
            elif address == place_of(address):
                tiles -= self._sealed(tiles)
        areas = {address: rectangles(tiles) for address, tiles in self._tiles.items()}
        self.map = TileMap(rows=drawn.rows, areas=areas)
        for i, resident in enumerate(scenario.residents):
            if resident.tile and not self.is_in_town(resident.tile):
                problem = "is in a wall, off the map, or cut off from the town."
                self.faults.append(Fault(("residents", i, "tile"), problem))

    def is_in_town(self, tile: Tile) -> bool:
        rows = self._walls.rows
        on_map = 0 <= tile[0] < len(rows[0]) and 0 <= tile[1] < len(rows)
        return on_map and self._walls.region(tile) == self._town

    def _busiest_region(self, rooms: list[str]) -> int:
        """The town is where the most rooms are, which need not be the largest stretch of floor."""
        regions = [[self._walls.region(tile) for tile in self._tiles[room]] for room in rooms]
        reached = Counter(region for room in regions for region in set(room) if region)
        floor = Counter(region for room in regions for region in room)
        return max(sorted(reached), key=lambda r: (reached[r], floor[r]), default=-1)

    def _fit_rooms(self, rooms: list[str]) -> None:
        taken: set[Tile] = set()
        for room in sorted(rooms, key=lambda room: len(self._tiles[room])):
            drawn = self._tiles[room]
            own = self._tiles[room] = drawn - taken - self._sealed(drawn)
            taken |= own
            if any(map(self.is_in_town, own)):
                continue
            if not drawn:
                problem = f"'{room}' is not on the map. Give it an area, or remove it."
            elif any(map(self.is_in_town, drawn)):
                problem = (
                    f"'{room}' is covered by other rooms on the map. Give it floor of its own."
                )
            else:
                problem = f"there is no way into '{room}' on the map. Make a door in its wall."
            place, name = room.split(SEPARATOR)
            self.faults.append(Fault(("places", place, "rooms", name), problem))

    def _sealed(self, tiles: set[Tile]) -> set[Tile]:
        return {tile for tile in tiles if self._walls.region(tile) not in (0, self._town)}

    def _standing_tiles(self, thing: set[Tile], room: set[Tile]) -> set[Tile]:
        """On an object if it can be, or else beside it. One that is not drawn is mid-room."""
        if on_it := set(filter(self.is_in_town, thing & room)):
            return on_it
        floor = sorted(filter(self.is_in_town, room))
        around = sorted(thing) or floor
        return set(sorted(floor, key=lambda tile: distance(tile, around[len(around) // 2]))[:1])


def _tiles(shapes: Iterable[Rectangle]) -> set[Tile]:
    return {(x + i, y + j) for x, y, w, h in shapes for i in range(w) for j in range(h)}
