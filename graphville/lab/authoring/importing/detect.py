"""Finds out what a path holds, and imports it."""

from pathlib import Path

from graphville.errors import InputError
from graphville.lab.authoring.generator import populate_town
from graphville.lab.authoring.importing.agents_cn import import_village, is_village
from graphville.lab.authoring.importing.personas import Imported
from graphville.lab.authoring.importing.stanford import import_stanford, is_simulation
from graphville.scenario.tiled import read_tiled

# From a checkout's root to where it keeps its towns. The user may name any folder on the way.
_ROUTES = (
    "environment/frontend_server/storage/*",
    "generative_agents/frontend/static/assets/*",
)
MOST_LISTED = 12


def import_town(path: Path, history: Path | None = None, maze: Path | None = None) -> Imported:
    if not path.exists():
        raise InputError(f"There is nothing at {path}.")
    town = path if path.is_file() else _town_in(path)
    if town.name == "maze.json" and is_village(town.parent):
        town = town.parent
    if is_simulation(town):
        return import_stanford(town, history, maze)
    if maze or (history and town.is_file()):
        raise InputError(
            f"--{'maze' if maze else 'history'} is for Stanford's simulations. Leave it out."
        )
    return import_tiled(town) if town.is_file() else import_village(town, history)


def _town_in(folder: Path) -> Path:
    endings = [route.split("/")[skip:] for route in _ROUTES for skip in range(route.count("/") + 1)]
    found = [folder, *(sub for ending in endings for sub in folder.glob("/".join(ending)))]
    towns = sorted({path for path in found if is_simulation(path) or is_village(path)})
    if folder in towns or len(towns) == 1:
        return folder if folder in towns else towns[0]
    if towns:
        bases_first = sorted(towns, key=lambda town: not town.name.startswith("base"))
        listed = "".join(f"\n  {town}" for town in bases_first[:MOST_LISTED])
        raise InputError(f"{folder} holds {len(towns)} towns. Name one, such as:{listed}")
    raise InputError(
        f"{folder} holds nothing to import. Name a Stanford simulation (a folder with "
        "reverie/meta.json and personas), a GenerativeAgentsCN checkout or village (maze.json and "
        "agents), or a Tiled map (a .tmx, .tmj or .json file)."
    )


def import_tiled(path: Path) -> Imported:
    notes: list[str] = []
    drawing = read_tiled(path, notes)
    town = populate_town(path.stem, drawing.places()) | {"map": drawing.map()}
    notes.append("A map has no people, so the residents are made up. Put your own in their place.")
    return Imported("a Tiled map", town, notes)
