"""CPU time for smallville from 06:00 to 12:20 on an instant server, beside LangGraph's floor.

python -m benchmarks.overhead
"""

import asyncio
import time
from typing import Any

from langgraph.graph import END

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving
from graphville.graphs.blueprint import Blueprint, Exit, View
from graphville.graphs.cognition import cognition
from graphville.nodes.state import Step
from graphville.runs.storage.log import RunLog


async def floor(paths: list[list[str]]) -> float:
    """The same steps along the same paths, through a resident's graph with empty nodes."""
    ahead: list[str] = []

    async def nothing(state: Step, runtime: View) -> Step:
        ahead.pop(0)
        return {}

    async def onward(state: Step, runtime: View) -> str:
        return ahead[0]

    real = cognition()
    exits = {
        source: Exit({end: end for end in way.targets.values()}, way.router and onward)
        for source, way in real.exits.items()
    }
    graph: Any = Blueprint("step", dict.fromkeys(real.nodes, nothing), exits).compile()
    started = time.process_time()
    for path in paths:
        ahead[:] = [*path, END]
        await graph.ainvoke({"percepts": []})
        assert ahead == [END]
    return round(time.process_time() - started, 1)


if __name__ == "__main__":
    with serving() as url, scratch() as folder:
        run = measured(folder, *MORNING, base_url=url)
        with RunLog.open(folder) as log:
            # One who only listens does not go through the graph.
            paths = [step.path for _, step in log.steps() if "retrieve" in step.path]
    run |= {"calls": run["model"]["calls"], "floor_cpu_seconds": asyncio.run(floor(paths))}
    run["times_the_floor"] = round(run["cpu_seconds"] / run["floor_cpu_seconds"], 1)
    keys = "cpu_seconds floor_cpu_seconds times_the_floor peak_memory_mb steps calls conversations"
    show(run, *keys.split(), "memories")
