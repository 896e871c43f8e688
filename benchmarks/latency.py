"""Wall time for smallville from 06:00 to 12:20 when each reply takes half a second.

python -m benchmarks.latency [--baseline]

The baseline is the paper profile with one call at a time, and takes most of an hour.
"""

import argparse

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving

LATENCY = 0.5

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", action="store_true")
    is_baseline = parser.parse_args().baseline
    settings = {"profile": "paper", "concurrency": 1} if is_baseline else {"concurrency": 32}
    with serving(LATENCY) as url, scratch() as folder:
        run = measured(folder, *MORNING, base_url=url, **settings)
    calls = run["model"]["calls"]
    chain = calls if is_baseline else run["longest_chain"]
    run |= {"calls": calls, "longest_chain": chain, "limit_seconds": chain * LATENCY}
    show(run, "seconds", "calls", "longest_chain", "limit_seconds", "conversations")
