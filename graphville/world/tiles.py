"""The tile map, and the paths across it."""

import heapq
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from pydantic import BaseModel

from graphville.world.tree import TOWN, is_object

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
        return self._areas_by_tile.get(tile, TOWN)

    def connects(self, start: Tile, goal: Tile) -> bool:
        return self._regions[start] == self._regions[goal]

    def street_near(self, tile: Tile) -> Tile:
        reached = [tile]
        seen = {tile}
        for candidate in reached:
            if self.area_at(candidate) == TOWN:
                return candidate
            fresh = [n for n in self._neighbours(candidate) if n not in seen]
            seen.update(fresh)
            reached += fresh
        return tile

    def path(self, start: Tile, goal: Tile) -> list[Tile]:
        """A shortest walk by A*, both ends included; empty if there is none."""
        came_from, cost = {start: start}, {start: 0}
        frontier = [(0, 0, start)]
        while frontier:
            *_, tile = heapq.heappop(frontier)
            if tile == goal:
                path = [goal]
                while path[-1] != start:
                    path.append(came_from[path[-1]])
                return path[::-1]
            steps = cost[tile] + 1
            for neighbour in self._neighbours(tile):
                if steps < cost.get(neighbour, steps + 1):
                    cost[neighbour], came_from[neighbour] = steps, tile
                    left = distance(neighbour, goal)
                    heapq.heappush(frontier, (steps + left, left, neighbour))
        return []

    def _neighbours(self, tile: Tile) -> Iterator[Tile]:
        x, y = tile
        rows = self.rows
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= ny < len(rows) and 0 <= nx < len(rows[ny]) and rows[ny][nx] != WALL:
                yield nx, ny

    @cached_property
    def _areas_by_tile(self) -> dict[Tile, str]:
        outermost_first = sorted((a for a in self.areas if not is_object(a)), key=len)
        return {tile: address for address in outermost_first for tile in self.tiles(address)}

    @cached_property
    def _regions(self) -> dict[Tile, Tile]:
        """Each tile's connected region, named by the first tile found in it."""
        regions: dict[Tile, Tile] = {}
        for origin in self._areas_by_tile:
            frontier = [] if origin in regions else [origin]
            while frontier:
                tile = frontier.pop()
                if tile not in regions:
                    regions[tile] = origin
                    frontier.extend(self._neighbours(tile))
        return regions


def distance(a: Tile, b: Tile) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def corners(path: list[Tile]) -> list[Tile]:
    """A path's ends and turns, which are enough to draw it."""
    headings = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
    turns = [path[i + 1] for i, (old, new) in enumerate(pairwise(headings)) if old != new]
    return [path[0], *turns, path[-1]]
