"""A town over many days: time, memory and disk, and what each day costs.

python -m benchmarks.days [--days 2] [--town smallville] [--scripted]

On the rules mind, or with --scripted on an instant server, which also gives the prompts' sizes.
"""

import argparse
from contextlib import nullcontext

from benchmarks.harness import Stopwatch, measured, scratch, show
from benchmarks.server import serving
from graphville.runs.storage.log import RunLog

TICKS_A_DAY = 144
BY_DAY = f"""SELECT count(*), round(avg(prompt_tokens)), max(prompt_tokens) FROM calls
    GROUP BY tick / {TICKS_A_DAY} ORDER BY min(tick)"""

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=2)
    parser.add_argument("--town", default="smallville")
    parser.add_argument("--scripted", action="store_true")
    given, watch = parser.parse_args(), Stopwatch()
    with serving() if given.scripted else nullcontext() as url, scratch() as folder:
        mind = {"base_url": url} if url else {"mind": "rules"}
        run = measured(folder, given.town, 24 * given.days, watch=watch, **mind)
        with RunLog.open(folder) as log:
            calls = log.db.execute(BY_DAY).fetchall()
    keys = "start_up_seconds seconds cpu_seconds peak_memory_mb disk_mb conversations memories"
    show(run, *keys.split())
    midnights = watch.cpu[::TICKS_A_DAY]
    for day in range(given.days):
        usage = (
            "; {} calls, prompts of {:.0f} tokens, at most {}".format(*calls[day]) if calls else ""
        )
        print(f"Day {day + 1}: {midnights[day + 1] - midnights[day]:.1f} CPU seconds{usage}")
