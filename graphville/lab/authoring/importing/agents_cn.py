"""Imports the village of GenerativeAgentsCN."""

from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from graphville.errors import InputError
from graphville.lab.authoring.importing.personas import (
    Imported,
    Known,
    Persona,
    add_history,
    scenario_of,
)
from graphville.scenario.drawing import Drawing, address_of
from graphville.scenario.json_file import read_json
from graphville.world.tiles import Tile

# What its start.py takes when --start is left out.
START = datetime(2024, 2, 13, 9, 30)


class MazeTile(BaseModel):
    coord: Tile
    address: list[str] = []
    collision: bool = False


class Maze(BaseModel):
    world: str = "Village"
    size: tuple[int, int]
    tiles: list[MazeTile]


class Scratch(BaseModel):
    age: int | None = None
    innate: str | None = None
    learned: str | None = None
    lifestyle: str | None = None
    daily_plan: str | None = None


class Addresses(BaseModel):
    living_area: list[str]


class Spatial(BaseModel):
    address: Addresses
    tree: Known = {}


class Agent(BaseModel):
    name: str
    coord: Tile | None = None
    currently: str | None = None
    scratch: Scratch
    spatial: Spatial


def is_village(folder: Path) -> bool:
    return (folder / "maze.json").is_file() and (folder / "agents").is_dir()


def import_village(folder: Path, history: Path | None) -> Imported:
    maze, notes = read_json(folder / "maze.json", Maze), list[str]()
    height, width = maze.size
    drawing = Drawing(folder / "maze.json", width, height)
    for tile in maze.tiles:
        drawing.mark(tile.address[:3], [tile.coord])
        drawing.walls.update([tile.coord] if tile.collision else [])
    personas = [_persona(path) for path in sorted(folder.glob("agents/*/agent.json"))]
    if not personas:
        raise InputError(f"{folder / 'agents'} has no NAME/agent.json in it.")
    if history:
        add_history(personas, history, notes)
    scenario = scenario_of(maze.world, START, drawing, personas, notes)
    return Imported("a GenerativeAgentsCN village", scenario, notes)


def _persona(path: Path) -> Persona:
    agent = read_json(path, Agent)
    scratch, spatial = agent.scratch, agent.spatial
    prose = (scratch.learned, agent.currently, scratch.lifestyle, scratch.daily_plan)
    return Persona(
        path,
        address_of([agent.name]),
        scratch.age,
        scratch.innate or "",
        [text for text in prose if text],
        spatial.address.living_area,
        spatial.tree,
        agent.coord,
    )
