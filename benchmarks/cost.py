"""Calls and tokens for a day of smallville, from 06:00 to 20:30, on the scripted server.

python -m benchmarks.cost [--profile paper]
"""

import argparse

from benchmarks.harness import measured, scratch, show
from benchmarks.server import serving
from graphville.questions import QUESTIONS

HOURS = 14.5

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="thrifty")
    with serving() as url, scratch() as folder:
        run = measured(
            folder,
            "smallville",
            HOURS,
            "2023-02-13 06:00",
            base_url=url,
            **vars(parser.parse_args()),
        )
    model, resident_hours = run["model"], run["residents"] * HOURS
    kinds, limits = model["by_question"], {q.kind: q.max_tokens for q in QUESTIONS}
    longest = sum(limits.get(kind, 0) * usage["calls"] for kind, usage in kinds.items())
    figures = {key: run[key] for key in ("conversations", "utterances", "reflections")} | {
        "calls": model["calls"],
        "fallbacks": model["fallbacks"],
        "tokens_a_resident_hour": round(
            (model["prompt_tokens"] + model["completion_tokens"]) / resident_hours
        ),
        "with_every_reply_at_its_limit": round((model["prompt_tokens"] + longest) / resident_hours),
        "by_question": {
            kind: f"{usage['calls']} calls, {usage['prompt_tokens']} prompt tokens"
            for kind, usage in kinds.items()
        },
    }
    show(figures)
