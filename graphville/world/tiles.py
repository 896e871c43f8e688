"""The tile map, and the paths across it."""

from collections import deque
from functools import cached_property
from itertools import pairwise

import numpy as np
from networkx.utils import UnionFind
from numpy.typing import NDArray
from pydantic import BaseModel

from graphville.world.tree import SEPARATOR, TOWN, is_object

Tile = tuple[int, int]
Rectangle = tuple[int, int, int, int]
WALL, FLOOR = "#", "."


class TileMap(BaseModel):
    """`rows` draws the walls. `areas` gives each address its (x, y, width, height) rectangles."""

    rows: list[str]
    areas: dict[str, list[Rectangle]]

    def tiles(self, address: str) -> list[Tile]:
        """The walkable tiles of an address."""
        return [
            (x, y)
            for left, top, width, height in self.areas.get(address, ())
            for y in range(top, top + height)
            for x in range(left, left + width)
            if self.rows[y][x] != WALL
        ]

    def area_at(self, tile: Tile) -> str:
        """The room that a tile is in, or else its place, or else the town's streets."""
        return self._grid.area_at(self._grid.cell(tile))

    def region(self, tile: Tile) -> int:
        """Tiles with a walk between them share a number. A wall's is 0."""
        return self._grid.regions.item(self._grid.cell(tile))

    def connects(self, start: Tile, goal: Tile) -> bool:
        return self.region(start) == self.region(goal) != 0

    def street_near(self, tile: Tile) -> Tile:
        grid = self._grid
        reached = [grid.cell(tile)]
        seen = set(reached)
        for cell in reached:
            if grid.area_at(cell) == TOWN:
                return grid.tile(cell)
            around = (cell + 1, cell - 1, cell + grid.width, cell - grid.width)
            fresh = [other for other in around if grid.open[other] and other not in seen]
            seen.update(fresh)
            reached += fresh
        return tile

    def path(self, start: Tile, goal: Tile) -> list[Tile]:
        """A shortest walk, both ends included; empty if there is none."""
        grid = self._grid
        if not self.connects(start, goal):
            return []
        return [grid.tile(cell) for cell in grid.path(grid.cell(start), grid.cell(goal))]

    @cached_property
    def _grid(self) -> "_Grid":
        return _Grid(self)


class _Grid:
    """The map as flat arrays, inside a border of wall: a large town has millions of tiles."""

    def __init__(self, tile_map: TileMap) -> None:
        drawn = np.frombuffer("".join(tile_map.rows).encode("ascii", "replace"), np.uint8)
        floor = np.pad(drawn.reshape(len(tile_map.rows), -1) != ord(WALL), 1)
        self.width: int = floor.shape[1]
        self.open = floor.tobytes()
        self.regions = _regions(floor.ravel(), self.width)
        areas = (address for address in tile_map.areas if not is_object(address))
        self._addresses = [TOWN, *sorted(areas, key=lambda address: SEPARATOR in address)]
        owners = np.zeros(floor.shape, np.int32)
        for number, address in enumerate(self._addresses):
            for x, y, width, height in tile_map.areas.get(address, ()):
                owners[y + 1 : y + 1 + height, x + 1 : x + 1 + width] = number
        self._owners = (owners * floor).ravel()

    def cell(self, tile: Tile) -> int:
        return (tile[1] + 1) * self.width + tile[0] + 1

    def tile(self, cell: int) -> Tile:
        return cell % self.width - 1, cell // self.width - 1

    def area_at(self, cell: int) -> str:
        return self._addresses[int(self._owners[cell])]

    def path(self, start: int, goal: int) -> list[int]:
        """Hadlock's form of A*: the shortest walk takes the fewest steps away from the goal, so
        steps towards it go to the front of the queue and the others to the back."""
        width, is_open = self.width, self.open
        goal_y, goal_x = divmod(goal, width)
        came_from: dict[int, int] = {}
        queue = deque([(start, start)])
        while goal not in came_from:
            cell, before = queue.popleft()
            if cell in came_from:
                continue
            came_from[cell] = before
            y, x = divmod(cell, width)
            for other, nearer in (
                (cell + width, y < goal_y),
                (cell - width, y > goal_y),
                (cell + 1, x < goal_x),
                (cell - 1, x > goal_x),
            ):
                if is_open[other] and other not in came_from:
                    (queue.appendleft if nearer else queue.append)((other, cell))
        path = [goal]
        while path[-1] != start:
            path.append(came_from[path[-1]])
        return path[::-1]


def _regions(floor: NDArray[np.bool_], width: int) -> NDArray[np.int32]:
    """Numbers each stretch of floor along a row, and joins those that touch. SciPy would do it in
    one call, but importing it adds 27 MB to every run."""
    stretches = np.cumsum(floor & ~np.roll(floor, 1), dtype=np.int32) * floor
    touches = floor[:-width] & floor[width:]
    upper = np.flatnonzero(touches & ~np.roll(touches, 1))
    joined: UnionFind[int] = UnionFind()
    for pair in zip(stretches[upper].tolist(), stretches[upper + width].tolist(), strict=True):
        joined.union(*pair)
    numbers = np.arange(stretches.max() + 1, dtype=np.int32)
    for region in joined.to_sets():
        numbers[list(region)] = min(region)
    return numbers[stretches]


def distance(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def corners(path: list[Tile]) -> list[Tile]:
    """A path's ends and turns, which are enough to draw it."""
    headings = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
    turns = [path[i + 1] for i, (old, new) in enumerate(pairwise(headings)) if old != new]
    return [path[0], *turns, path[-1]]
