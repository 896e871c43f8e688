"""Imports a simulation folder of Stanford's generative_agents, base or already run."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from graphville.errors import InputError
from graphville.lab.authoring.importing.personas import (
    Imported,
    Known,
    Persona,
    add_history,
    most_common,
    scenario_of,
)
from graphville.lab.authoring.importing.stanford_memories import memories_in
from graphville.scenario.drawing import Drawing, address_of
from graphville.scenario.json_file import read_json
from graphville.scenario.text_file import read_text
from graphville.scenario.values import Time
from graphville.world.tiles import Tile

# A compressed simulation keeps it at the top.
META = ("reverie/meta.json", "meta.json")
_LEVELS = ("sector", "arena", "game_object")


class Meta(BaseModel):
    curr_time: Time
    maze_name: str
    persona_names: list[str]
    step: int = 0


class Size(BaseModel):
    maze_width: int
    maze_height: int


class Position(BaseModel):
    x: int
    y: int


class Scratch(BaseModel):
    age: int | None = None
    innate: str | None = None
    learned: str | None = None
    currently: str | None = None
    lifestyle: str | None = None
    daily_plan_req: str | None = None
    living_area: str
    curr_tile: Tile | None = None
    vision_r: int | None = None
    att_bandwidth: int | None = None
    importance_trigger_max: int | None = None


def is_simulation(folder: Path) -> bool:
    has_meta = any((folder / name).is_file() for name in META)
    return has_meta and (folder / "personas").is_dir()


def import_stanford(folder: Path, history: Path | None, maze: Path | None) -> Imported:
    meta = read_json(next(folder / name for name in META if (folder / name).is_file()), Meta)
    if not meta.persona_names:
        raise InputError(f"{folder} has no persona_names in its meta.json.")
    matrix, notes = _find_matrix(folder, meta.maze_name, maze), list[str]()
    drawing, tiles, left_out = _drawing(matrix), _tiles(folder, meta.step), Counter[str]()
    personas, scratches = [], []
    for name in meta.persona_names:
        files = folder / "personas" / Path(name).name / "bootstrap_memory"
        scratch = read_json(files / "scratch.json", Scratch)
        spatial, nodes = files / "spatial_memory.json", files / "associative_memory/nodes.json"
        prose = (scratch.learned, scratch.currently, scratch.lifestyle, scratch.daily_plan_req)
        persona = Persona(
            files / "scratch.json",
            address_of([name]),
            scratch.age,
            scratch.innate or "",
            [text for text in prose if text],
            scratch.living_area.split(":"),
            read_json(spatial, Known) if spatial.is_file() else {},
            tiles.get(name, scratch.curr_tile),
            memories_in(nodes, left_out) if nodes.is_file() else [],
        )
        personas.append(persona)
        scratches.append(scratch)
    notes += [f"Left out {count:,} {what}." for what, count in left_out.items() if count]
    if history:
        # Stanford's own command takes the path from its assets folder.
        beside = (history, matrix.parent / history, matrix.parent.parent / history)
        add_history(personas, next((path for path in beside if path.is_file()), history), notes)
    elif not any(p.memories for p in personas) and (
        histories := sorted(matrix.parent.glob("*history*.csv"))
    ):
        notes.append(
            f"To give them a past, add --history with: {', '.join(f.name for f in histories)}"
        )
    world = personas[0].home[0].strip() or meta.maze_name
    scenario = scenario_of(world, meta.curr_time, drawing, personas, notes)
    drawn = scenario.pop("map")
    scenario |= {"settings": _settings(scratches) or None, "map": drawn}
    return Imported("a Stanford generative_agents simulation", scenario, notes)


def _settings(scratches: list[Scratch]) -> dict[str, Any]:
    """Each persona has its own there, and a town has one of each here."""
    sections = {
        "body": {"sight": "vision_r", "attention": "att_bandwidth"},
        "reflection": {"threshold": "importance_trigger_max"},
    }
    settings: dict[str, Any] = {}
    for section, keys in sections.items():
        for ours, theirs in keys.items():
            if value := most_common([getattr(scratch, theirs) for scratch in scratches]):
                settings.setdefault(section, {})[ours] = value
    return settings


def _find_matrix(folder: Path, maze_name: str, given: Path | None) -> Path:
    name, above = Path(maze_name).name, [folder, *list(folder.resolve().parents)[:4]]
    within = (f"static_dirs/assets/{name}", f"assets/{name}", name)
    bases = (
        [given / part for part in ("", *within)]
        if given
        else [a / w for a in above for w in within]
    )
    for matrix in (base / part for base in bases for part in ("matrix", "")):
        if (matrix / "maze_meta_info.json").is_file():
            return matrix
    raise InputError(
        f"Cannot find the map '{maze_name}' {f'in {given}' if given else f'near {folder}'}. Give "
        f"its folder with --maze: in a checkout it is static_dirs/assets/{name}."
    )


def _drawing(matrix: Path) -> Drawing:
    size = read_json(matrix / "maze_meta_info.json", Size)
    drawing = Drawing(matrix / "maze_meta_info.json", size.maze_width, size.maze_height)
    names = [_block_names(matrix / "special_blocks" / f"{level}_blocks.csv") for level in _LEVELS]
    layers = [_layer(matrix / "maze" / f"{k}_maze.csv", drawing) for k in ("collision", *_LEVELS)]
    for index, (wall, *ids) in enumerate(zip(*layers, strict=True)):
        tile, address = (index % drawing.width, index // drawing.width), []
        for level, block in zip(names, ids, strict=True):
            if block not in level:
                break
            address.append(level[block])
        drawing.mark(address, [tile])
        drawing.walls.update([tile] if wall != "0" else [])
    if not drawing.tiles:
        raise InputError(f"No id in {matrix}/maze/sector_maze.csv is in sector_blocks.csv.")
    return drawing


def _block_names(path: Path) -> dict[str, str]:
    rows = (re.split(r"[,;\t]", line.rstrip(",;\t ")) for line in read_text(path).splitlines())
    return {row[0].strip('" '): row[-1].strip('" ') for row in rows if len(row) > 1}


def _layer(path: Path, drawing: Drawing) -> list[str]:
    """On one line, as Stanford keeps it, or a row to a line with -1 for nothing, as Tiled does."""
    ids = ["0" if id_ == "-1" else id_ for id_ in re.findall(r"-?\d+", read_text(path))]
    if len(ids) != drawing.width * drawing.height:
        raise InputError(
            f"{path} has {len(ids):,} tiles, but maze_meta_info.json says "
            f"{drawing.width} by {drawing.height}."
        )
    return ids


def _tiles(folder: Path, step: int) -> dict[str, Tile]:
    path = folder / "environment" / f"{step}.json"
    positions = read_json(path, dict[str, Position]) if path.is_file() else {}
    return {name: (at.x, at.y) for name, at in positions.items()}
