"""Lives a run in this process, and measures it."""

import asyncio
import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.report import report
from graphville.minds.embedders.embedder import local
from graphville.progress import Progress
from graphville.runs.run import Run, RunOptions, Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import parse_time

# The town, the hours and the start: from 06:00 to 12:20.
MORNING = ("smallville", 38 / 6, "2023-02-13 06:00")


@dataclass
class Stopwatch(Watcher):
    """Reads both clocks when start-up is over, and after each tick."""

    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)

    def began(self, run: Run) -> None:
        self.read()

    def ticked(self, run: Run) -> None:
        self.read()

    def read(self) -> None:
        self.wall.append(time.monotonic())
        self.cpu.append(time.process_time())


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="graphville-") as folder:
        yield Path(folder)


def made_up(folder: Path, residents: int) -> Path:
    """What `graphville new` writes with no model: a town that starts at 08:00."""
    town = folder / f"town-{residents}.yaml"
    command = ["new", "--residents", str(residents), "--out", str(town)]
    subprocess.run([sys.executable, "-m", "graphville", *command], check=True, capture_output=True)
    return town


def measured(
    folder: Path,
    town: str | Path,
    hours: float,
    start: str | None = None,
    watch: Stopwatch | None = None,
    options: RunOptions | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """`seconds` and `cpu_seconds` run from the first tick until the run's folder is closed."""
    launched, watch = time.monotonic(), watch or Stopwatch()
    local.cache_clear()
    scenario = load_scenario(town)
    span = {"hours": hours, "start": parse_time(start) if start else scenario.start}
    create_run(folder, set_up(scenario.model_copy(update=span), settings), Progress())
    if settings.get("base_url"):
        import graphville.minds.connect  # noqa: F401  Importing the client is part of start-up.
    asyncio.run(live(folder, watch, options=options))
    watch.read()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with RunLog.open(folder) as log:
        summary = report(Past(log))
        (steps,) = log.db.execute("SELECT count(*) FROM steps").fetchone()
    kept = ("residents", "conversations", "utterances", "reflections", "digest", "model")
    return {key: summary[key] for key in kept} | {
        "memories": sum(summary["memories"].values()),
        "steps": steps,
        "start_up_seconds": round(watch.wall[0] - launched, 1),
        "seconds": round(watch.wall[-1] - watch.wall[0], 1),
        "cpu_seconds": round(watch.cpu[-1] - watch.cpu[0], 1),
        "peak_memory_mb": round(peak / (1e6 if sys.platform == "darwin" else 1e3)),
        "disk_mb": round(sum(f.stat().st_size for f in folder.rglob("*") if f.is_file()) / 1e6, 1),
    }


def show(figures: dict[str, Any], *keys: str) -> None:
    print(json.dumps({key: figures[key] for key in keys or figures}), flush=True)
