"""Do the day and the time that were agreed in a talk become the resident's intention?

python -m benchmarks.understanding FILE

FILE has a dialogue to a line from the Schema-Guided Dialogue corpus (Rastogi et al., 2020), as
{"turns": [{"speaker", "text"}], "booked": {"date", "time"}}. The resident is the one who books.
It is asked the question that follows every talk, and its last timed intention counts.
"""

import argparse
import asyncio
import json
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks.asking import Asker, asking, flags, together
from benchmarks.harness import show
from graphville.questions.debrief import Debrief
from graphville.questions.header import Header, Persona
from graphville.questions.intend import IntendAfterTalk

# The corpus is set on this day.
NOW = datetime(2019, 3, 1, 8)
NAMES = {"USER": "Robin", "SYSTEM": "Alex"}


async def understood(ask: Asker, turns: list[dict[str, str]]) -> datetime | None:
    question = (IntendAfterTalk if ask.is_small else Debrief)(
        header=Header(who=Persona(name=NAMES["USER"], short=NAMES["USER"]), now=NOW),
        people={NAMES["SYSTEM"]: NAMES["SYSTEM"]},
        others=[NAMES["SYSTEM"]],
        lines=[(NAMES[turn["speaker"]], turn["text"]) for turn in turns],
    )
    resolve = await ask(question)
    starts = [change.when(NOW)[1] for change in resolve.intentions] if resolve else []
    return next(filter(None, reversed(starts)), None)


async def measure(given: argparse.Namespace) -> dict[str, Any]:
    lines = filter(str.strip, given.file.read_text("utf-8").splitlines())
    rows, days, times, both = [json.loads(line) for line in lines][: given.limit], 0, 0, 0
    async with asking(given) as ask:
        starts = together(understood(ask, row["turns"]) for row in rows)
        for row, coming in zip(rows, starts, strict=True):
            start, booked = await coming, row["booked"]
            day = bool(start) and f"{start:%Y-%m-%d}" == booked["date"]
            time = bool(start) and f"{start:%H:%M}" == booked["time"]
            days, times, both = days + day, times + time, both + (day and time)
            verdict = "right" if day and time else "WRONG"
            print(f"{verdict} {booked['date']} {booked['time']}, read as {start}", flush=True)
    shares = {"exact": both, "day": days, "time": times}
    return {k: round(n / len(rows), 3) for k, n in shares.items()} | {"of": len(rows)} | ask.usage


if __name__ == "__main__":
    parser = flags(__doc__)
    parser.add_argument("file", type=Path)
    show(asyncio.run(measure(parser.parse_args())))
