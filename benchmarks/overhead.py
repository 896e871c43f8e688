"""CPU time for smallville from 06:00 to 12:20 on an instant server, beside LangGraph's floor.

python -m benchmarks.overhead
"""

import asyncio
import time
from typing import Any

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving
from graphville.graphs.blueprint import Blueprint, View, to
from graphville.nodes.state import Step


async def floor(steps: int) -> float:
    """As many steps through a compiled graph of three empty nodes, the shortest usual path."""

    async def nothing(state: Step, runtime: View) -> Step:
        return {}

    exits = {"__start__": to("a"), "a": to("b"), "b": to("c"), "c": to("__end__")}
    graph: Any = Blueprint(dict.fromkeys("abc", nothing), exits).compile()
    started = time.process_time()
    for _ in range(steps):
        await graph.ainvoke({"percepts": []})
    return round(time.process_time() - started, 1)


if __name__ == "__main__":
    with serving() as url, scratch() as folder:
        run = measured(folder, *MORNING, base_url=url)
    run |= {"calls": run["model"]["calls"], "floor_cpu_seconds": asyncio.run(floor(run["steps"]))}
    run["times_the_floor"] = round(run["cpu_seconds"] / run["floor_cpu_seconds"], 1)
    keys = "cpu_seconds floor_cpu_seconds times_the_floor peak_memory_mb steps calls conversations"
    show(run, *keys.split(), "memories")
