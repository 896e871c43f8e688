"""Turns a Tiled map's layers and named shapes into walls, places, rooms and objects."""

import logging
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from graphville.errors import InputError
from graphville.scenario.drawing import Drawing
from graphville.scenario.maps import MOST_AREA_TILES
from graphville.scenario.schema import Area
from graphville.scenario.tiled_file import (
    Layer,
    Shape,
    Template,
    TiledElement,
    TiledMap,
    read_map,
    read_template,
    read_tileset,
    tiles_of_layer,
)
from graphville.scenario.world_tree import ONLY_ROOM
from graphville.text.words import clip, one_line
from graphville.world.tiles import Tile

PLACE, ROOM, OBJECT = range(3)
LARGEST_OBJECT = 4
_LEVELS = [
    re.compile(rf"(?i)\s*(?:{names})s?\s*")
    for names in ("place|building|sector", "room|arena", "(?:game.?)?object|furniture|item|thing")
]
# The first of these that fits any layer is used. 'Walls' may be only the picture of them, if the
# map also has 'Collisions'. The last is only for a map in which nothing is marked as colliding.
_WALL_LAYERS = (
    re.compile(r"(?i)colli[sd]|碰撞"),
    re.compile(r"(?i)wall(?!paper)|obstacle|solid|blocked|墙"),
    re.compile(
        r"(?i)kollision|colisi[oó]n|colisões|colisão|barrier|impassable|hit.?box|blocking|blocker"
        r"|(?:un|no[nt]?.?)walk|^\W*(?:murs?|muros?|pared(?:es)?|w[aä]nde?)\W*$|衝突|当たり判定|^壁$"
    ),
)


@dataclass
class NamedArea:
    shape: Shape
    tiles: set[Tile]
    level: int | None
    names: list[str]


def read_tiled(path: Path, notes: list[str] | None = None) -> Drawing:
    """What could not be read is added to `notes` or, without them, logged as a warning."""
    found: list[str] = [] if notes is None else notes
    reader = _Reader(path, read_map(path), found)
    reader.draw_walls()
    reader.draw_areas()
    for note in found if notes is None else ():
        logging.getLogger("graphville").warning("%s: %s", path.name, one_line(note))
    return reader.drawing


class _Reader:
    def __init__(self, path: Path, tiled: TiledMap, notes: list[str]) -> None:
        if tiled.orientation != "orthogonal":
            raise InputError(f"{path} is {tiled.orientation}. Only orthogonal maps can be read.")
        self._path, self._tiled, self._notes = path, tiled, notes
        self._layers = list(_flattened(tiled.layers, Layer(type="group")))
        self._templates: dict[str, Template | None] = {}
        for layer in self._layers:
            layer.objects = list(map(self._with_its_template, layer.objects))
        self._covered = 0
        chunks = [chunk for layer in self._layers for chunk in layer.chunks]
        # An infinite map is as large as what has been painted on it.
        self._left, self._top = (int(min((getattr(c, k) for c in chunks), default=0)) for k in "xy")
        right = max((c.x + c.width for c in chunks), default=tiled.width)
        bottom = max((c.y + c.height for c in chunks), default=tiled.height)
        self.drawing = Drawing(path, int(right) - self._left, int(bottom) - self._top)

    def draw_walls(self) -> None:
        solid, shapes = self._solid_tiles(), (s for layer in self._layers for s in layer.objects)
        is_marked = solid or any(map(_collides, [*self._layers, *shapes]))
        by_name = (
            [layer for layer in self._layers if any(map(names.search, (layer.name, layer.kind)))]
            for names in (_WALL_LAYERS[:2] if is_marked else _WALL_LAYERS)
        )
        walls = next(filter(None, by_name), [])
        self._walls = [la for la in self._layers if la in walls or _collides(la)]
        for layer in self._layers:
            is_wall = layer in self._walls
            if layer.type == "tilelayer" and (is_wall or solid):
                self._cover(sum(c.width * c.height for c in layer.chunks or [layer]) / 8)
                tiles = tiles_of_layer(self._path, layer)
                self.drawing.walls.update(
                    (x - self._left, y - self._top)
                    for x, y, gid in tiles
                    if is_wall or gid in solid
                )
            for shape in layer.objects:
                self.drawing.walls |= (
                    self._tiles(layer, shape) if is_wall or _collides(shape) else set()
                )
        if not self.drawing.walls:
            names = clip(", ".join(f"'{layer.name}'" for layer in self._layers), 300)
            self._notes.append(
                f"The map has no walls, so residents can walk anywhere. Its layers are {names}. "
                "If one of them holds the walls, rename it to Collisions, or give it the custom "
                "property `collides`, set to true."
            )

    def draw_areas(self) -> None:
        layers = [
            la for la in self._layers if la not in self._walls and any(s.name for s in la.objects)
        ]
        named = [
            NamedArea(shape, tiles, _level(shape, layer.name if len(layers) > 1 else ""), [])
            for layer in layers
            for shape in layer.objects
            if shape.name.strip() and not (shape.polyline or shape.text)
            if (tiles := self._tiles(layer, shape))
        ]
        # Whatever holds a shape comes before it.
        named.sort(key=lambda area: (-len(area.tiles), ROOM if area.level is None else area.level))
        holders: dict[Tile, NamedArea] = {}
        for area in named:
            holder = holders.get(sorted(area.tiles)[len(area.tiles) // 2])
            area.names = _names(area, holder.names if holder else [])
            if not area.names:
                self._notes.append(f"Left out '{area.shape.name}', which is in no place.")
            elif len(area.names) <= OBJECT:
                holders |= dict.fromkeys(area.tiles, area)
        for area in filter(lambda area: area.names, named):
            address = self.drawing.mark(area.names, area.tiles)
            given = area.shape.properties
            rules = {key: given[key] for key in Area.model_fields if key in given}
            self.drawing.rules |= {address: rules} if rules and len(area.names) <= OBJECT else {}
            if area.names[1:2] == [ONLY_ROOM]:
                self.drawing.mark(
                    area.names[:2], self.drawing.tiles[self.drawing.mark(area.names[:1], [])]
                )
        if not self.drawing.tiles:
            lost = [
                _missing_template_message(source)
                for source, found in self._templates.items()
                if not found
            ]
            remedy = (
                "In Tiled, add an object layer, draw a rectangle round each place and room, and "
                "give each a name."
            )
            raise InputError(f"{self._path} has no named areas. {lost[0] if lost else remedy}")

    def _with_its_template(self, shape: Shape) -> Shape:
        if (source := shape.template) and source not in self._templates:
            path = self._path.parent / source.replace("\\", "/")
            self._templates[source] = read_template(path) if path.is_file() else None
            if not path.is_file():
                self._notes.append(_missing_template_message(source))
        template = self._templates.get(source)
        return template.placed(shape) if template else shape

    def _solid_tiles(self) -> set[int]:
        solid = set()
        for tileset in self._tiled.tilesets:
            source = self._path.parent / (tileset.source or "")
            if tileset.source and not source.is_file():
                self._notes.append(
                    f"Cannot find the tileset {source}, so none of its tiles collide."
                )
            kinds = (read_tileset(source) if source.is_file() else tileset).tiles
            if isinstance(kinds, list):
                solid |= {tileset.firstgid + kind.id for kind in kinds if _collides(kind)}
        return solid

    def _tiles(self, layer: Layer, shape: Shape) -> set[Tile]:
        """Those whose middles a shape covers; or, for a point, the one that it is on."""
        from matplotlib.path import Path as Outline

        turn = math.radians(shape.rotation)
        rotation = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
        corners = np.array(_outline(shape)) @ rotation + (
            shape.x + layer.offsetx,
            shape.y + layer.offsety,
        )
        corners = corners / (self._tiled.tilewidth, self._tiled.tileheight) - (
            self._left,
            self._top,
        )
        size = self.drawing.width, self.drawing.height
        (left, top), (right, bottom) = np.clip(
            [corners.min(0), corners.max(0) + 1], 0, size
        ).astype(int)
        self._cover((right - left) * (bottom - top))
        grid = np.mgrid[left:right, top:bottom].reshape(2, -1).T
        inside = grid[Outline(corners).contains_points(grid + 0.5)] if len(grid) else grid
        tiles = inside.tolist() or [np.floor(corners.mean(0)).astype(int).tolist()]
        return {(x, y) for x, y in tiles if 0 <= x < size[0] and 0 <= y < size[1]}

    def _cover(self, tiles: float) -> None:
        self._covered += int(tiles)
        if self._covered > MOST_AREA_TILES:
            raise InputError(f"{self._path}: its shapes cover over {MOST_AREA_TILES:,} tiles.")


def _flattened(layers: list[Layer], group: Layer) -> Iterator[Layer]:
    """A layer takes on its group's offset, and is a wall if the group is marked as one."""
    is_wall = _collides(group) or _WALL_LAYERS[0].search(f"{group.name} {group.kind}")
    for layer in layers:
        inherited = {
            "offsetx": group.offsetx + layer.offsetx,
            "offsety": group.offsety + layer.offsety,
            "properties": layer.properties | ({"collides": True} if is_wall else {}),
        }
        moved = layer.model_copy(update=inherited)
        yield from _flattened(layer.layers, moved) if layer.layers else [moved]


def _missing_template_message(template: str) -> str:
    return (
        f"Cannot find the object template {template}, so its objects lack its name, size and "
        "properties. Put the file at that path from the map's folder, or detach the templates in "
        "Tiled."
    )


def _collides(thing: TiledElement) -> bool:
    keys = ("collides", "collide", "collision", "solid")
    return any(str(thing.properties.get(key)).lower() in ("true", "1") for key in keys)


def _outline(shape: Shape) -> list[tuple[float, float]]:
    width, height = shape.width, shape.height
    if shape.polygon:
        return [(point.x, point.y) for point in shape.polygon]
    if shape.ellipse:
        turns = (step * math.tau / 48 for step in range(48))
        return [(width * (1 + math.cos(t)) / 2, height * (1 + math.sin(t)) / 2) for t in turns]
    # A tile placed as an object stands on its bottom left corner.
    top = -height if shape.gid else 0
    return [(0, top), (width, top), (width, top + height), (0, top + height)]


def _level(shape: Shape, layer: str) -> int | None:
    said = (
        n
        for text in (shape.kind, layer)
        for n, names in enumerate(_LEVELS)
        if names.fullmatch(text)
    )
    is_spot = shape.gid or not (shape.width or shape.polygon)
    return next(said, OBJECT if is_spot else None)


def _names(area: NamedArea, around: list[str]) -> list[str]:
    """A shape's address: as its name spells it, or else from the shapes that it lies in."""
    names = [name for name in re.split(r"[:\uff1a]", area.shape.name) if name.strip()][:3]
    is_small = around and len(area.tiles) <= LARGEST_OBJECT
    level = (OBJECT if is_small else len(around)) if area.level is None else area.level
    if len(names) != 1 or level == PLACE:
        return names
    return [*[*around, ONLY_ROOM][:level], *names] if around else []
