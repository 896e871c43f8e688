"""How large a bundle of Smallville's two days is, with the scripted server as its model.

python -m benchmarks.bundle_size [--out FOLDER]

A real model's words vary more than the script's, and so pack less well.
"""

import argparse
import asyncio
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import show
from benchmarks.scripted import ScriptedServer
from graphville.lab.bundles.packing import bundle
from graphville.progress import Progress
from graphville.runs.run import Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.reader import load_scenario


def measure(folder: Path) -> dict[str, Any]:
    run = folder / "smallville"
    with ScriptedServer() as server:
        town = load_scenario("smallville").model_copy(update={"hours": 48})
        create_run(run, set_up(town, {"base_url": server.url, "embedder": "lexical"}), Progress())
        asyncio.run(live(run, Watcher()))
    with RunLog.open(run) as log:
        calls = LogJournal(log).spent().calls
    started = time.process_time()
    packed = bundle(run, folder / "smallville.zip", [], Progress())
    return {
        "calls": calls,
        "log_mb": round((run / LOG_NAME).stat().st_size / 1e6, 1),
        "bundle_mb": round(packed.bytes / 1e6, 1),
        "seconds_to_pack_and_check": round(time.process_time() - started),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, help="Keep the run and its bundle in this folder.")
    with TemporaryDirectory() as scratch:
        show(measure(parser.parse_args().out or Path(scratch)))
