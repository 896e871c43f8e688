"""Kills a run with SIGKILL at seeded moments, resuming it each time, and checks what it ends as.

    python -m benchmarks.stress [--kills 100] [--seed 0]

Each life is killed just after one of these begins: a request, a turn of speech, a Chroma write,
a commit, or the process itself. Exits with 1 unless the digest is an undisturbed run's and no
request was sent again after its reply had been journaled.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.scripted import Json, ScriptedServer, kind_of
from graphville.chance import number
from graphville.memory.store import Store
from graphville.minds.endpoints.chat import Endpoint
from graphville.progress import Progress
from graphville.runs.run import Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario

# Where a kill is aimed, the call that starts its fuse, and the longest fuse in seconds.
MOMENTS: dict[str, tuple[Any, str, float]] = {
    "request": (Endpoint, "send", 0.06),
    "conversation": (Endpoint, "send", 0.04),
    "Chroma write": (Store, "add", 0.02),
    "commit": (RunLog, "commit", 0.003),
    "start-up": (RunLog, "get", 0.5),
}


def _doomed(folder: Path, moment: str, fuse: float, skips: int) -> None:
    owner, name, _ = MOMENTS[moment]
    original, seen = getattr(owner, name), Counter[str]()

    def armed(*arguments: Any) -> Any:
        if moment != "conversation" or arguments[1].question.kind == "speak":
            if seen[moment] == skips:
                threading.Timer(fuse, os.kill, [os.getpid(), signal.SIGKILL]).start()
            seen[moment] += 1
        return original(*arguments)

    setattr(owner, name, armed)
    asyncio.run(live(folder, Watcher()))


def _journaled(folder: Path) -> set[int]:
    """Each attempt at each question goes out with a seed of its own, which thus names it."""
    with RunLog.open(folder) as log:
        seed = log.setup.settings.seed
        return {number(seed, call.key, call.attempt) for call in LogJournal(log).all_calls()}


def _digest(folder: Path) -> str:
    with RunLog.open(folder) as log:
        return log.digest()


def stress(work: Path, scenario: str, hours: float, kills: int, seed: int) -> Json:
    town, dice = load_scenario(scenario).model_copy(update={"hours": hours}), random.Random(seed)
    # Lives are forked from a server that has the slow imports done.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["graphville.runs.run", "graphville.minds.connect"])
    calm, troubled = work / "calm", work / "troubled"
    with ScriptedServer(latency=0.01) as server:
        for folder in (calm, troubled):
            create_run(
                folder, set_up(town, {"base_url": server.url, "embedder": "lexical"}), Progress()
            )
        asyncio.run(live(calm, Watcher()))
        needed, killed, resent = len(server.requests), Counter[str](), 0
        for life in range(kills + 1):
            journaled, sent = _journaled(troubled), len(server.requests)
            moment = list(MOMENTS)[life % len(MOMENTS)]
            skips = dice.randrange(3) if moment in ("request", "conversation") else 0
            doom = (moment, dice.uniform(0, MOMENTS[moment][2]), skips if life < kills else -1)
            process = processes.Process(target=_doomed, args=(troubled, *doom))
            process.start()
            process.join()
            resent += sum(request["seed"] in journaled for request in server.requests[sent:])
            if process.exitcode == -signal.SIGKILL:
                killed[moment] += 1
            elif process.exitcode:
                raise RuntimeError(f"life {life} exited with {process.exitcode}")
        return {
            "kills": killed.total(),
            "aimed_at": dict(killed),
            "same_digest": _digest(calm) == _digest(troubled),
            "journaled_requests_sent_again": resent,
            "requests_undisturbed": needed,
            "requests_with_kills": len(server.requests) - needed,
            "kinds": sorted(set(map(kind_of, server.requests))),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="smallville")
    parser.add_argument("--hours", type=float, default=14)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as work:
        found = stress(Path(work), **vars(parser.parse_args()))
    print(json.dumps(found, indent=2))
    sys.exit(not found["same_digest"] or found["journaled_requests_sent_again"] > 0)


if __name__ == "__main__":
    main()
