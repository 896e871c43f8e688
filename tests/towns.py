"""Small towns, and ways to live them."""

import asyncio
from dataclasses import replace
from pathlib import Path

from graphville.graphs.plugin_set import PluginSet
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Scratch
from graphville.minds.mind import Mind
from graphville.progress import Progress
from graphville.runs.records import History
from graphville.runs.run import Watcher, live
from graphville.runs.simulation import Simulation
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import Scenario

ROOT = Path(__file__).parent.parent
PLACES = {
    "Bakery": {"open": "07:00-15:00", "rooms": {"shop": ["counter", "table"], "kitchen": ["oven"]}},
    "Green": {"rooms": {"lawn": ["bench"]}},
    "Mill House": {
        "rooms": {"parlour": ["table", "sofa"], "bedroom": ["bed"], "bathroom": ["shower"]}
    },
    "Barn": {"rooms": {"loft": ["bed", "table"]}},
}
NORA = {
    "name": "Nora Quist",
    "home": "Mill House",
    "work": "Bakery",
    "about": "Nora runs the Bakery",
}
PIET = {"name": "Piet Vos", "home": "Barn", "work": "Bakery", "about": "Piet is a baker"}


def lane(*residents, **keys):
    roster = list(residents or (NORA, PIET))
    return Scenario.model_validate(
        {"start": "2024-05-06 08:00", "places": PLACES, "residents": roster, **keys}
    )


def lived(folder, scenario, hours=None, **settings):
    if isinstance(scenario, str):
        scenario = load_scenario(ROOT / scenario if "/" in scenario else scenario)
    scenario = scenario.model_copy(update={"hours": hours or scenario.hours})
    create_run(folder, set_up(scenario, {"mind": "rules"}, settings), Progress())
    asyncio.run(live(folder, Watcher()))
    return folder


def town_of(scenario, mind_type=Mind, plugin_set=None, **settings):
    setup = replace(
        set_up(scenario, {"mind": "rules"}, settings), plugin_set=plugin_set or PluginSet()
    )
    return Simulation(setup, mind_type(setup.settings, Scratch(), Embedder(setup.settings)))


def advance(town, hours):
    """Lives in memory only, and returns what happened."""

    async def ticks():
        history = History()
        for _ in range(round(hours * 60 / town.setup.settings.stride)):
            history.extend((await town.tick()).history)
        return history

    return asyncio.run(ticks())


def digest(folder):
    with RunLog.open(Path(folder)) as log:
        return log.digest()


def events(history, kind, resident=None):
    return [e.data for e in history.events if e.kind == kind and resident in (None, e.resident)]
