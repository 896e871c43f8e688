"""Reads Tiled's files. XML is converted to the layout of Tiled's JSON, so one model fits both."""

import base64
import binascii
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from defusedxml import DefusedXmlException, ElementTree
from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, field_validator

from graphville.errors import InputError
from graphville.scenario.json_file import read_json, validated_as
from graphville.scenario.schema import MOST_TILES
from graphville.scenario.text_file import read_text

# The top four bits of a tile's id say how it is flipped.
_ID_BITS = 0x0FFFFFFF
MOST_DEPTH, FARTHEST = 20, 10**8
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}


class TiledElement(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    name: str = ""
    x: float = Field(0, ge=-FARTHEST, le=FARTHEST)
    y: float = Field(0, ge=-FARTHEST, le=FARTHEST)
    width: float = Field(0, ge=0, le=FARTHEST)
    height: float = Field(0, ge=0, le=FARTHEST)
    properties: dict[str, Any] = {}

    @field_validator("properties", mode="before")
    @classmethod
    def _by_name(cls, given: Any) -> Any:
        if isinstance(given, list) and all(isinstance(item, dict) for item in given):
            given = {str(item.get("name")): item.get("value") for item in given}
        return (
            {k.strip().lower(): v for k, v in given.items()} if isinstance(given, dict) else given
        )


class Shape(TiledElement):
    kind: str = Field("", validation_alias=AliasChoices("class", "type"))
    template: str = ""
    rotation: float = 0
    gid: int = 0
    ellipse: bool = False
    polygon: list[TiledElement] = []
    polyline: Any = None
    text: Any = None


class Template(BaseModel):
    """A shape that is saved in a file of its own, and that a map places any number of times."""

    shape: Shape = Field(validation_alias=AliasChoices("object", AliasPath("objects", 0)))

    def placed(self, instance: Shape) -> Shape:
        """An instance holds only what it changes."""
        changed = {
            key: value
            for key, value in instance
            if key in instance.model_fields_set and value != ""
        }
        properties = self.shape.properties | instance.properties
        return self.shape.model_copy(update=changed | {"properties": properties})


class Chunk(TiledElement):
    data: str | list[int] = []


class Layer(Chunk):
    type: str
    kind: str = Field("", validation_alias="class")
    offsetx: float = Field(0, ge=-FARTHEST, le=FARTHEST)
    offsety: float = Field(0, ge=-FARTHEST, le=FARTHEST)
    compression: str = ""
    chunks: list[Chunk] = []
    objects: list[Shape] = []
    layers: list["Layer"] = []


class TileKind(TiledElement):
    id: int


class Tileset(BaseModel):
    firstgid: int = 1
    source: str | None = None
    tiles: list[TileKind] | dict[str, Any] = []


class TiledMap(BaseModel):
    width: int
    height: int
    tilewidth: int = Field(gt=0)
    tileheight: int = Field(gt=0)
    orientation: str = "orthogonal"
    infinite: bool = False
    layers: list[Layer]
    tilesets: list[Tileset] = []


def read_map(path: Path) -> TiledMap:
    start = read_text(path).lstrip()
    if not (start.startswith(("<", "{")) and "tilewidth" in start):
        raise InputError(f"{path} is not a Tiled map. In Tiled, save it as TMX or JSON.")
    return validated_as(path, _read(path), TiledMap)


def read_tileset(path: Path) -> Tileset:
    return validated_as(path, _read(path), Tileset)


def read_template(path: Path) -> Template:
    return validated_as(path, _read(path), Template)


def tiles_of_layer(path: Path, layer: Layer) -> Iterator[tuple[int, int, int]]:
    """The x, y and id of each tile that a layer has."""
    for chunk in layer.chunks or [layer]:
        width, count = int(chunk.width), int(chunk.width * chunk.height)
        ids = (
            chunk.data
            if isinstance(chunk.data, list)
            else _unpacked(path, layer, chunk.data, count)
        )
        if len(ids) != count and (ids or layer.chunks):
            raise InputError(f"{path}: the layer '{layer.name}' has the wrong number of tiles.")
        for index, gid in enumerate(ids):
            if gid:
                yield int(chunk.x) + index % width, int(chunk.y) + index // width, gid & _ID_BITS


def _unpacked(path: Path, layer: Layer, data: str, count: int) -> list[int]:
    if layer.compression not in ("", "zlib", "gzip"):
        raise InputError(
            f"{path} is compressed with {layer.compression}. In Map Properties, set the Tile Layer "
            "Format to CSV or zlib, and save it again."
        )
    try:
        raw = base64.b64decode(data)
        if layer.compression:
            raw = zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(
                raw, 4 * min(count, MOST_TILES) + 4
            )
        return list(np.frombuffer(raw, "<u4").tolist())
    except (binascii.Error, zlib.error, ValueError):
        raise InputError(f"{path}: the tiles of the layer '{layer.name}' are damaged.") from None


def _read(path: Path) -> Any:
    text = read_text(path).lstrip()
    if not text.startswith("<"):
        return read_json(path, dict[str, Any])
    try:
        root = ElementTree.fromstring(re.sub(r"^<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise InputError(f"{path} is not well-formed XML: {error}.") from None
    except DefusedXmlException:
        raise InputError(f"{path} declares XML entities, which Tiled never does.") from None
    return _as_json(path, root, 0)


def _as_json(path: Path, element: Element, depth: int) -> dict[str, Any]:
    if depth > MOST_DEPTH:
        raise InputError(f"{path} is nested more than {MOST_DEPTH} deep.")
    found: dict[str, Any] = {"layers": [], **element.attrib}
    for child in element:
        if child.tag in _LAYERS:
            found["layers"].append(_as_json(path, child, depth + 1) | {"type": _LAYERS[child.tag]})
        elif child.tag in ("object", "tileset", "tile"):
            found.setdefault(f"{child.tag}s", []).append(_as_json(path, child, depth + 1))
        elif child.tag == "properties":
            found["properties"] = {p.get("name", ""): p.get("value", p.text) for p in child}
        elif child.tag == "polygon":
            points = (point.partition(",") for point in child.get("points", "").split())
            found["polygon"] = [{"x": x, "y": y} for x, _, y in points]
        elif child.tag == "data":
            encoding = child.get("encoding")
            chunks = [c.attrib | {"data": _ids(c, encoding)} for c in child.findall("chunk")]
            found |= {"compression": child.get("compression", ""), "chunks": chunks}
            found["data"] = _ids(child, encoding)
        elif child.tag in ("ellipse", "polyline", "text"):
            found[child.tag] = True
    return found


def _ids(data: Element, encoding: str | None) -> str | list[str]:
    if encoding == "base64" and (data.text or "").strip():
        return data.text or ""
    return re.findall(r"\d+", data.text or "") or [t.get("gid", "0") for t in data.findall("tile")]
