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
from graphville.graphs.plugin_loader import load
from graphville.progress import Progress
from graphville.runs.executors.ray_cluster import Cluster
from graphville.runs.replay import replay
from graphville.runs.run import RunOptions, Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.log import RunLog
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
    return sound(request)


def uneven(request):
    response = script(request)
    response.delay = 1.5 * (kind_of(request) in ("insights", "debrief"))
    return response


def main(folder, server):
    cluster, cafe, found = Cluster(workers=2), load_scenario("cafe"), {"requests": {}}
    create_run(folder / "own", set_up(cafe, {"mind": "rules"}), Progress())
    asyncio.run(live(folder / "own", watch := Saboteur(), options=RunOptions(cluster=cluster)))
    with RunLog.open(folder / "own") as log:
        turns = Counter((tick, e.data["conversation"]) for tick, e in log.events("utterance"))
        found |= {
            "calls": watch.executor.calls,
            "phases_and_rounds": log.ticks + turns.total() + len(turns),
        }

    plugin_set = load([ROOT / "examples/plugins/mood.py"])
    arrival = ScheduledEvent(at="2023-02-13 08:10", add=NEWCOMER)
    town = cafe.model_copy(update={"events": [arrival, *cafe.events]})

    def run(name, watch, cluster, **settings):
        setup = replace(
            set_up(town, {"base_url": server.url, "embedder": "lexical"}, settings),
            plugin_set=plugin_set,
        )
        create_run(folder / name, setup, Progress())
        server.requests.clear()
        with suppress(RunStopped):
            asyncio.run(live(folder / name, watch, options=RunOptions(plugin_set, cluster)))
        found["requests"][name] = len(server.requests)

    with cluster.joined(Settings(), Progress()):
        run("local", Watcher(), None)
        run("killed", watch := Saboteur(at=3), cluster)
        run("capped", Watcher(), cluster, max_calls=12)
        asyncio.run(
            live(
                folder / "capped",
                Watcher(),
                {"max_calls": 999},
                options=RunOptions(plugin_set, cluster),
            )
        )
        server.script = uneven
        run("stale", Watcher(), cluster, staleness=2)
    with RunLog.open(folder / "stale") as log:
        assert log.ticks == log.planned_ticks
        late = any(log.late(tick) for tick in range(log.ticks))
    diverges = bool(asyncio.run(replay(folder / "stale", Progress(), plugin_set)).divergence)
    found |= {"losses": watch.losses, "stale": {"late": late, "diverges": diverges}}
    (folder / "found.json").write_text(json.dumps(found))


if __name__ == "__main__":
    assert isolation.is_isolated()
    with ScriptedServer(script) as scripted:
        main(Path(sys.argv[1]), scripted)
