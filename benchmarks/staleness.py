"""Strict ticks beside bounded staleness, with log-normal latency (median 0.5 s, sigma 1).

python -m benchmarks.staleness [--staleness 3]
"""

import argparse
import asyncio
from collections import Counter

from benchmarks.harness import MORNING, measured, scratch, show
from benchmarks.server import serving
from graphville.progress import Progress
from graphville.runs.replay import replay
from graphville.runs.storage.log import RunLog

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--staleness", type=int, default=3)
    seconds = []
    for staleness in (0, parser.parse_args().staleness):
        with serving(0.5, sigma=1) as url, scratch() as folder:
            run = measured(folder, *MORNING, base_url=url, concurrency=32, staleness=staleness)
            with RunLog.open(folder) as log:
                lateness = Counter(tick - step.began for tick, step in log.steps())
            run |= {
                "staleness": staleness,
                "calls": run["model"]["calls"],
                "steps_by_ticks_late": dict(sorted(lateness.items())),
                "replays": not asyncio.run(replay(folder, Progress())).divergence,
            }
        seconds.append(run["seconds"])
        keys = "staleness seconds calls conversations utterances steps_by_ticks_late replays"
        show(run, *keys.split())
    show({"times_faster": round(seconds[0] / seconds[1], 2)})
