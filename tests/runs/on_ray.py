"""The runs that test_ray.py checks."""

import asyncio
import json
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from benchmarks import isolation
from benchmarks.cluster import Saboteur
from benchmarks.scripted import ScriptedServer, completion, kind_of, sound
from graphville.errors import RunStopped
from graphville.graphs.fitting import load
from graphville.progress import Progress
from graphville.runs.cluster import Cluster
from graphville.runs.log import RunLog
from graphville.runs.replay import replay
from graphville.runs.run import Rig, Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import ScheduledEvent
from graphville.settings import Settings
from tests.towns import ROOT

NEWCOMER = {
    "name": "Wren Ash",
    "home": "Student House",
    "work": "Hobbs Cafe",
    "about": "Wren is new",
}


def script(request):
    if kind_of(request) == "probe" and "feel" in request["messages"][-1]["content"]:
        return completion('{"feeling": "cross"}')
    response = sound(request)
    response.delay = 0.3 * (kind_of(request) == "insights")
    return response


def main(folder, server):
    cluster, cafe, found = Cluster(workers=2), load_scenario("cafe"), {"requests": {}}
    create_run(folder / "own", set_up(cafe, {"mind": "rules"}), Progress())
    asyncio.run(live(folder / "own", watch := Saboteur(), rig=Rig(cluster=cluster)))
    with RunLog.open(folder / "own") as log:
        turns = Counter((tick, e.data["conversation"]) for tick, e in log.events("utterance"))
        found |= {
            "calls": watch.crew.calls,
            "phases_and_rounds": log.ticks + turns.total() + len(turns),
        }

    kit = load([ROOT / "examples/plugins/mood.py"])
    arrival = ScheduledEvent(at="2023-02-13 08:10", add=NEWCOMER)
    town = cafe.model_copy(update={"events": [arrival, *cafe.events]})

    def run(name, watch, cluster, **settings):
        setup = replace(set_up(town, {"base_url": server.url}, settings), kit=kit)
        create_run(folder / name, setup, Progress())
        server.requests.clear()
        with suppress(RunStopped):
            asyncio.run(live(folder / name, watch, rig=Rig(kit, cluster)))
        found["requests"][name] = len(server.requests)

    with cluster.joined(Settings(), Progress()):
        run("local", Watcher(), None)
        run("killed", watch := Saboteur(at=3), cluster)
        run("capped", Watcher(), cluster, max_calls=12)
        asyncio.run(live(folder / "capped", Watcher(), {"max_calls": 999}, rig=Rig(kit, cluster)))
        run("stale", Watcher(), cluster, staleness=2)
    with RunLog.open(folder / "stale") as log:
        assert log.ticks == log.planned_ticks
        late = any(log.late(tick) for tick in range(log.ticks))
    diverges = bool(asyncio.run(replay(folder / "stale", Progress(), kit)).divergence)
    found |= {"losses": watch.losses, "stale": {"late": late, "diverges": diverges}}
    (folder / "found.json").write_text(json.dumps(found))


if __name__ == "__main__":
    assert isolation.is_isolated()
    with ScriptedServer(script) as scripted:
        main(Path(sys.argv[1]), scripted)
