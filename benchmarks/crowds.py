"""Made-up towns from 08:00 to 09:00 on the rules mind, beside smallville in the same hour.

python -m benchmarks.crowds [100 1000 10000]

Each size has a process of its own, so that its memory and its caches are its own.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from benchmarks.harness import made_up, measured, scratch, show


def hour(residents: int) -> dict[str, Any]:
    with scratch() as folder:
        town = made_up(folder, residents) if residents else "smallville"
        start = None if residents else "2023-02-13 08:00"
        run = measured(folder / "run", town, 1, start, mind="rules")
    each = {f"{key}_a_resident": run[key] / run["residents"] for key in ("steps", "conversations")}
    each["ms_a_resident"] = 1000 * run["seconds"] / run["residents"]
    each["cpu_ms_a_resident"] = 1000 * run["cpu_seconds"] / run["residents"]
    kept = ("residents", "start_up_seconds", "seconds", "peak_memory_mb", "disk_mb")
    return {key: run[key] for key in kept} | {key: round(value, 2) for key, value in each.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes", nargs="*", type=int, default=[0, 100, 1000, 10000], help="0 is smallville."
    )
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for figures in pool.map(hour, parser.parse_args().sizes):
            show(figures)
