"""Wall time for smallville from 06:00 to 12:20 when each reply takes half a second.

python -m benchmarks.latency [--skip-baseline]

The baseline, the paper profile with one call at a time, takes most of an hour.
"""

import argparse

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving

LATENCY = 0.5

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-baseline", action="store_true")
    skip_baseline = parser.parse_args().skip_baseline
    with serving(LATENCY) as url, scratch() as folder:
        run = measured(folder / "run", *MORNING, base_url=url, concurrency=32)
        limit = {"calls": run["model"]["calls"], "limit_seconds": run["longest_chain"] * LATENCY}
        show(run | limit, "seconds", "calls", "longest_chain", "limit_seconds", "conversations")
        if not skip_baseline:
            slow = measured(folder / "slow", *MORNING, base_url=url, concurrency=1, profile="paper")
            ratio = round(slow["seconds"] / run["seconds"], 1)
            figures = {
                "baseline_seconds": slow["seconds"],
                "baseline_calls": slow["model"]["calls"],
            }
            show(figures | {"times_faster": ratio})
