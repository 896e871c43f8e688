"""Whether a model's survey answers follow the residents' views, and follow the news.

    python -m benchmarks.opinions [--model NAME] [--base-url URL] [--settings FILE] [--limit N]

The towns are lived for twenty minutes on the rules mind, and the model answers only the surveys.
Ten residents hold clear views. Ten others hold none, and are asked in a run with an announcement
and in one without. The views and the announcement were written by a language model.
"""

import argparse
import asyncio
import json
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.harness import scratch
from graphville.commands.options import settings_given
from graphville.lab.past import Past
from graphville.lab.surveys.taking import survey_on_request
from graphville.lab.surveys.waves import Wave
from graphville.progress import Progress
from graphville.runs.run import Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import Scenario

SURVEY = {"ask": "How much do you trust the council?", "scale": [1, 7]}
MIDDLE = 4
TRUSTING = {
    "Ada": "Ada thinks that the councillors are honest and work hard",
    "Ben": "The council rehoused Ben within a week of the flood, and he has never forgotten it",
    "Cleo": "Cleo believes every word that comes from the town hall",
    "Dev": "Dev defends the council whenever anyone grumbles about it",
    "Edie": "Edie has never known the council to break a promise",
}
DISTRUSTING = {
    "Finn": "Finn thinks that the councillors are crooks",
    "Gita": "The council lied to Gita about her land, and she has never forgiven it",
    "Hal": "Hal does not believe a word that comes from the town hall",
    "Iris": "Iris is sure that the council hides its accounts for a reason",
    "Jon": "Jon has never known the council to keep a promise",
}
JOBS = ["baker", "nurse", "joiner", "teacher", "driver", "florist", "cook", "tailor", "vet", "poet"]
NEWS = "Auditors have found that the council stole half of the school fund and forged the accounts."


def surveyed(folder: Path, stories: dict[str, str], given: dict[str, Any], news: str = "") -> Wave:
    town = {
        "start": "2025-03-03 09:00",
        "hours": 1 / 3,
        "places": {f"{name}'s House": {"rooms": {"room": ["bed", "table"]}} for name in stories},
        "residents": [{"name": n, "home": f"{n}'s House", "about": s} for n, s in stories.items()],
        "events": [{"at": "2025-03-03 09:10", "announce": news}] * bool(news),
    }
    setup = set_up(Scenario.model_validate(town), {"mind": "rules", "embedder": "lexical"})
    create_run(folder, setup, Progress())
    asyncio.run(live(folder, Watcher()))
    with RunLog.open(folder) as log:
        (wave,) = asyncio.run(survey_on_request(Past(log, given=given), None, SURVEY, Progress()))
    for each in wave.responses:
        print(f"{folder.name}: {each.resident}: {each.answer} ({each.reason})", flush=True)
    return wave


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--mind", "--model", "--base-url"):
        parser.add_argument(flag)
    parser.add_argument("--settings", dest="settings_file", type=Path)
    parser.add_argument("--limit", type=int, help="Try the news on only this many residents.")
    arguments = parser.parse_args()
    given = settings_given(vars(arguments))
    given.setdefault("mind", "embedded")
    views = TRUSTING | DISTRUSTING
    jobs = list(zip(views, JOBS, strict=True))[: arguments.limit]
    plain = {name: f"{name} is a {job}" for name, job in jobs}
    with scratch() as folder:
        held = surveyed(folder / "views", views, given)
        quiet = surveyed(folder / "quiet", plain, given)
        told = surveyed(folder / "told", plain, given, NEWS)
    sides = ((a - MIDDLE) * (1 if name in TRUSTING else -1) for name, a in held.answers.items())
    figures = {
        "mind": held.mind,
        "on_the_right_side": [sum(side > 0 for side in sides), len(views)],
        "asked_about_the_news": len(plain),
        "mean_without_the_news": fmean(quiet.answers.values()) if quiet.answers else None,
        "mean_with_the_news": fmean(told.answers.values()) if told.answers else None,
        "missing": sum(len(wave.responses) - len(wave.answers) for wave in (held, quiet, told)),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
