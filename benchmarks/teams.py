"""What memory is worth to a helpdesk team on the rules mind, and how fast a database is built.

python -m benchmarks.teams [SEEDS]
python -m benchmarks.teams DATABASE_TASKS.jsonl...
"""

import asyncio
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean
from typing import Any

from tokenizers import Tokenizer

from graphville.minds.local import hub
from graphville.settings import EMBEDDED_MODEL
from graphville.teams.database.environment import Environment
from graphville.teams.log import open_log
from graphville.teams.loop import TeamWatcher, run_team
from graphville.teams.report import team_report
from graphville.teams.setup import set_up_team

# Seeds whose prompts are also measured with episodes alone, and with the whole history.
SEEDS_FOR_TOKENS = 5
MOST_SET_UP_SECONDS = 15


def run(folder: Path, seed: int, experience: Path | None = None, **options: Any) -> dict[str, Any]:
    setup = set_up_team("helpdesk", options, {"mind": "rules", "seed": seed})
    asyncio.run(run_team(folder, setup, TeamWatcher(), experience))
    with open_log(folder) as log:
        turns = [turn for done in log.records("team") for turn in done.turns_with_notes]
        notes = ["".join(f"- {note}\n" for note in turn.notes) for turn in turns]
        return team_report(log, setup) | {"notes": notes}


def main(seeds: int) -> None:
    tokenizer = Tokenizer.from_file(
        str(hub.download(EMBEDDED_MODEL, ["tokenizer.json"]) / "tokenizer.json")
    )
    with tempfile.TemporaryDirectory() as scratch:
        home, every = Path(scratch), range(seeds)
        plain = [run(home / f"none{seed}", seed, memory="none")["aas"] for seed in every]
        local = [run(home / f"local{seed}", seed) for seed in every]
        controls = [
            run(home / f"control{seed}", seed, home / f"local{(seed + 1) % seeds}", freeze=True)
            for seed in every
        ]
        print(f"No memory: AAS {fmean(plain):.1f} over {seeds} seeds. Gains in AAS:")
        for name, reports in {"memory": local, "another seed's memory": controls}.items():
            gains = [report["aas"] - base for report, base in zip(reports, plain, strict=True)]
            print(f"  {name}: mean {fmean(gains):.1f}, from {min(gains):.1f} to {max(gains):.1f}")
        print("Tokens of memory in a prompt, by the embedded model's tokenizer:")
        for recall in ("procedures", "episodes", "history"):
            reports = [
                run(home / f"{recall}{seed}", seed, recall=recall)
                for seed in every[:SEEDS_FOR_TOKENS]
            ]
            sizes = [[len(tokenizer.encode(text).ids) for text in r["notes"]] for r in reports]
            print(
                f"  {recall}: {fmean(map(fmean, sizes)):.1f} over the stream, "
                f"{fmean(fmean(own[-10:]) for own in sizes):.1f} in the last ten prompts; "
                f"AAS {fmean(report['aas'] for report in reports):.1f}"
            )


async def time_set_up(files: list[str]) -> None:
    """The first task's time includes starting the server."""
    environment, seconds = Environment(), []
    try:
        for task in set_up_team(files, {}).tasks:
            assert task.database, "Give files of database tasks."
            started = time.monotonic()
            await environment.build(task.database)
            seconds.append(time.monotonic() - started)
    finally:
        await environment.close()
    print(f"Set-up of {len(seconds)} tasks: mean {fmean(seconds):.1f} s, most {max(seconds):.1f} s")
    if max(seconds) > MOST_SET_UP_SECONDS:
        sys.exit(f"That is over the target of {MOST_SET_UP_SECONDS} s.")


if __name__ == "__main__":
    if sys.argv[1:] and not sys.argv[1].isdigit():
        asyncio.run(time_set_up(sys.argv[1:]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 50)
