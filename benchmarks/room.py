"""Half an hour with everyone in one room, on the rules mind: does time grow faster than the work?

python -m benchmarks.room [30 100 300]
"""

import argparse
import json
from typing import Any

from benchmarks.harness import measured, scratch, show


def half_hour(residents: int) -> dict[str, Any]:
    people = [
        {"name": f"Guest{n}", "home": "Hall", "about": f"Guest{n} has come from village {n}"}
        for n in range(residents)
    ]
    town = {"name": "One room", "start": "2025-04-04 10:00", "places": {"Hall": {}}}
    with scratch() as folder:
        (file := folder / "town.json").write_text(json.dumps(town | {"residents": people}))
        run = measured(folder / "run", file, 0.5, mind="rules")
    return run | {"cpu_ms_a_step": round(1000 * run["cpu_seconds"] / run["steps"], 1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[30, 100, 300])
    for size in parser.parse_args().sizes:
        show(half_hour(size), "residents", "steps", "memories", "cpu_seconds", "cpu_ms_a_step")
