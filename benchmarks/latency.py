"""Wall time for smallville from 06:00 to 12:20 when each reply takes half a second.

python -m benchmarks.latency [--baseline]

The baseline is the paper profile with one call at a time, and takes most of an hour.
"""

import argparse
from collections import Counter, defaultdict

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog

LATENCY = 0.5


def longest_chain(log: RunLog) -> int:
    """The calls that no concurrency could overlap: in each tick, the most that one resident makes
    in thinking, and then the most that one conversation makes. Exact under the thrifty profile."""
    pairs = {
        (tick, name): event.data["id"]
        for tick, event in log.events("conversation")
        for name in (event.resident, event.data["partner"])
    }
    phases: dict[tuple[int, bool], Counter[str]] = defaultdict(Counter)
    for call in LogJournal(log).all_calls():
        is_talk = call.node == "converse"
        phases[call.tick, is_talk][
            pairs[call.tick, call.resident] if is_talk else call.resident
        ] += 1
    return sum(max(chains.values()) for chains in phases.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", action="store_true")
    is_baseline = parser.parse_args().baseline
    settings = {"profile": "paper", "concurrency": 1} if is_baseline else {"concurrency": 32}
    with serving(LATENCY) as url, scratch() as folder:
        run = measured(folder, *MORNING, base_url=url, **settings)
        calls = run["model"]["calls"]
        with RunLog.open(folder) as log:
            chain = calls if is_baseline else longest_chain(log)
    run |= {"calls": calls, "longest_chain": chain, "limit_seconds": chain * LATENCY}
    run["times_the_limit"] = round(run["seconds"] / run["limit_seconds"], 2)
    keys = "seconds calls longest_chain limit_seconds times_the_limit conversations"
    show(run, *keys.split())
