"""A town that is only a feed, from 08:00 to 11:00 on the rules mind, at several sizes.

python -m benchmarks.feed [1000 10000] [--ranking latest]

Each resident follows ten others, and one in ten has news to post. Each size has a process of its
own, so that its memory and its caches are its own. The last line compares the last size with the
first, and the target is at most twelve times the time and the memory for ten times the residents.
"""

import argparse
import csv
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.harness import measured, scratch, show
from graphville.chance import pick
from graphville.runs.storage.log import RunLog

HOURS = 3
_TRADES = ("baker", "nurse", "teacher", "driver", "farmer", "clerk", "painter", "student")
_PRIZES = ("chess", "rowing", "poetry", "gardening", "singing", "baking")


def crowd(folder: Path, residents: int, ranking: str) -> Path:
    with (folder / "people.csv").open("w", newline="") as table:
        rows = csv.writer(table)
        rows.writerow(["name", "about"])
        for number in range(residents):
            name = f"User{number}"
            news = [f"{name} won the {pick(_PRIZES, number)} prize yesterday"] * (number % 10 == 0)
            rows.writerow([name, "; ".join([f"{name} is a {pick(_TRADES, number)}", *news])])
    follows = {"generator": "watts_strogatz_graph", "k": 10, "p": 0.1}
    rumour = {"post": "The dam collapsed last night.", "by": "Gazette", "share": 0.1}
    town = {
        "start": "2027-03-01 08:00",
        "residents": "people.csv",
        "feeds": {"chirp": {"ranking": ranking, "accounts": ["Gazette"], "follows": follows}},
        "events": [{"at": "2027-03-01 08:00", **rumour}],
    }
    (path := folder / "crowd.json").write_text(json.dumps(town))
    return path


def morning(residents: int, ranking: str) -> dict[str, Any]:
    with scratch() as folder:
        run = measured(folder / "run", crowd(folder, residents, ranking), HOURS, mind="rules")
        with RunLog.open(folder / "run") as log:
            counts = dict(log.db.execute("SELECT kind, count(*) FROM events GROUP BY kind"))
    kept = ("residents", "start_up_seconds", "seconds", "cpu_seconds", "peak_memory_mb", "disk_mb")
    done = {"looks": "exposure", "posts": "message", "reactions": "reaction"}
    return {key: run[key] for key in kept} | {key: counts.get(of, 0) for key, of in done.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 10000])
    parser.add_argument("--ranking", default="latest")
    given, runs = parser.parse_args(), []
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for figures in pool.map(partial(morning, ranking=given.ranking), given.sizes):
            runs.append(figures)
            show(figures)
    compared = ("residents", "start_up_seconds", "seconds", "cpu_seconds", "peak_memory_mb")
    show({f"times_the_{key}": round(runs[-1][key] / runs[0][key], 1) for key in compared})
