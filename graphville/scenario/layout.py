"""Lays a town out from its tree: rooms along a corridor, buildings along streets."""

import math
from dataclasses import dataclass

from graphville.world.tiles import FLOOR, WALL, Rectangle, Tile, TileMap
from graphville.world.tree import WorldTree

STREET, CORRIDOR = 3, 2
BUILDINGS_A_BLOCK = 24
Size = tuple[int, int]


@dataclass
class Building:
    """In its own coordinates. Rooms flank a corridor that opens to the street on the left."""

    width: int
    height: int
    areas: dict[str, Rectangle]
    floors: list[Rectangle]


def lay_out(tree: WorldTree) -> TileMap:
    buildings = [_building(tree, place) for place in tree.children()]
    corners, width, height = _in_blocks([(b.width, b.height) for b in buildings])
    grid = [[FLOOR] * width for _ in range(height)]
    areas: dict[str, list[Rectangle]] = {}
    for building, (left, top) in zip(buildings, corners, strict=True):
        outline = (0, 0, building.width, building.height)
        for fill, (x, y, w, h) in [(WALL, outline), *((FLOOR, floor) for floor in building.floors)]:
            for row in grid[top + y : top + y + h]:
                row[left + x : left + x + w] = fill * w
        for address, (x, y, w, h) in building.areas.items():
            areas[address] = [(left + x, top + y, w, h)]
    return TileMap(rows=["".join(row) for row in grid], areas=areas)


def _building(tree: WorldTree, place: str) -> Building:
    rooms = tree.children(place)
    public = not tree.rules(place).private
    sizes = {room: _size(tree, room, public) for room in rooms}
    half = len(rooms) if len(rooms) <= 2 else math.ceil(len(rooms) / 2)
    wings = [wing for wing in (rooms[:half], rooms[half:]) if wing]
    width = max(sum(sizes[room][0] + 1 for room in wing) for wing in wings) + 1
    depths = [max(sizes[room][1] for room in wing) for wing in wings]
    corridor_top = depths[0] + 2
    height = corridor_top + CORRIDOR + 1 + sum(depth + 1 for depth in depths[1:])

    areas = {place: (0, 0, width, height)}
    floors = [(0, corridor_top, width - 1, CORRIDOR)]
    sides = [(1, corridor_top - 1), (corridor_top + CORRIDOR + 1, corridor_top + CORRIDOR)]
    for wing, depth, (top, door) in zip(wings, depths, sides, strict=False):
        left = 1
        for room in wing:
            # The last room of a wing takes up what is left of it.
            span = width - 1 - left if room == wing[-1] else sizes[room][0]
            areas[room] = (left, top, span, depth)
            floors += [areas[room], (left + span // 2, door, 1, 1)]
            things = tree.children(room)
            for thing, spot in zip(
                things, _spaced_positions(areas[room], len(things)), strict=False
            ):
                areas[thing] = (*spot, 1, 1)
            left += span + 1
    return Building(width, height, areas, floors)


def _size(tree: WorldTree, room: str, in_public_place: bool) -> tuple[int, int]:
    """Every other tile may hold an object; a public room has space for a crowd besides."""
    rules, objects = tree.rules(room), len(tree.children(room))
    roomy = in_public_place and not rules.private and rules.capacity != 1
    columns = max(math.ceil(math.sqrt(objects)), 4 if roomy else 2)
    rows = max(math.ceil(objects / columns), 3 if roomy else 2)
    return 2 * columns, 2 * rows


def _spaced_positions(room: Rectangle, count: int) -> list[Tile]:
    """Spread evenly, in rows that leave the last one free."""
    left, top, width, height = room
    wanted = max(1, round(math.sqrt(count * height / width)), math.ceil(count / (width // 2)))
    rows = min(max(1, height // 2), wanted)
    columns = max(1, math.ceil(count / rows))
    return [
        (left + (2 * column + 1) * (width - 1) // (2 * columns), top + row * height // rows)
        for row in range(rows)
        for column in range(columns)
    ]


def _in_blocks(sizes: list[Size]) -> tuple[list[Tile], int, int]:
    """Places that are listed together stand together, so walks stay short in a large town."""
    starts = range(0, len(sizes), BUILDINGS_A_BLOCK)
    blocks = [_pack(sizes[start : start + BUILDINGS_A_BLOCK], STREET) for start in starts]
    origins, width, height = _pack([block[1:] for block in blocks], 0)
    rows = {top: number for number, top in enumerate(dict.fromkeys(top for _, top in origins))}
    corners = []
    for (inside, block_width, _), (left, top) in zip(blocks, origins, strict=True):
        # Every other row runs backwards, to begin where the last one ended.
        left = width - left - block_width if rows[top] % 2 else left
        corners += [(left + x, top + y) for x, y in inside]
    return corners, width, height


def _pack(sizes: list[Size], gap: int) -> tuple[list[Tile], int, int]:
    """Fills rows from left to right, to a shape about half as wide again as it is deep."""
    limit = math.sqrt(1.7 * sum((w + gap) * (h + gap) for w, h in sizes))
    corners, x, y, row_height, width = [], gap, gap, 0, 0
    for w, h in sizes:
        if x > gap and x + w > limit + gap:
            x, y, row_height = gap, y + row_height + gap, 0
        corners.append((x, y))
        x += w + gap
        row_height, width = max(row_height, h), max(width, x)
    return corners, width, y + row_height + gap
