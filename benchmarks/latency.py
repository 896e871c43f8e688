"""Wall time for smallville from 06:00 to 12:20 when each reply takes half a second.

python -m benchmarks.latency [--baseline]

The baseline is the paper profile with one call at a time, and takes most of an hour.
"""

import argparse
from collections import Counter, defaultdict
from itertools import groupby, takewhile

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog

LATENCY = 0.5
A_TURN = ("confide", "speak")


def longest_chain(log: RunLog) -> int:
    """The calls that no concurrency could overlap. In each tick, they are the most that one
    resident makes in thinking, and then one talk's lines and its slowest member's debrief."""
    talks: dict[int, list[list[str]]] = defaultdict(list)
    for tick, event in log.events("conversation"):
        talks[tick].append(event.data.get("members") or [event.resident, event.data["partner"]])
    chain = 0
    for tick, of_the_tick in groupby(LogJournal(log).all_calls(), lambda call: call.tick):
        calls = list(of_the_tick)
        thinking = list(takewhile(lambda call: call.node not in A_TURN, calls))
        speaking = Counter(call.resident for call in calls if call.node in A_TURN)
        after = Counter(c.resident for c in calls[len(thinking) :] if c.node not in A_TURN)
        chain += max(Counter(call.resident for call in thinking).values(), default=0)
        chain += max(
            (sum(speaking[m] for m in talk) + max(after[m] for m in talk) for talk in talks[tick]),
            default=0,
        )
    return chain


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
