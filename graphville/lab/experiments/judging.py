"""A model ranks an experiment's answers in place of human raters."""

import json
import string
from pathlib import Path
from typing import Any

from graphville.chance import number
from graphville.errors import InputError
from graphville.files import write_whole
from graphville.lab.experiments.blinding import Comparison, Ranks
from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.past import Past
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.progress import Progress
from graphville.questions.judge import Judge
from graphville.runs.storage.log import RunLog
from graphville.scenario.json_file import read_json
from graphville.settings import Settings

JUDGEMENTS = "judgements.json"
SHOWN_TO_THE_JUDGE = 6


async def judge(
    folder: Path, items: list[Comparison], settings: Settings, progress: Progress
) -> tuple[list[Ranks], int]:
    """A model's rankings, and how many items it failed to rank. Those are left out, not guessed.

    It sees what the first condition's resident remembers on the point. Rankings are kept in the
    folder, so the same judge is never paid twice for one.
    """
    if settings.mind == "rules":
        raise InputError("A judge has to be a model. Leave out --mind rules.")
    minds.prepare(settings, progress)
    path, mind = folder / JUDGEMENTS, minds.Mind(settings, Scratch(), Embedder(settings))
    kept = read_json(path, dict[str, list[str] | None]) if path.exists() else {}
    who, rankings = of_settings(settings), list[Ranks]()
    try:
        with progress.task("Judging") as advance:
            for done, item in enumerate(items, 1):
                first = next(iter(item.values()))
                # Equal answers are shown once and tie.
                texts = sorted({row["answer"] for row in item.values()})
                asked = [first["run"], first["resident"], first["question"], texts]
                if (key := fingerprint(who, asked)) not in kept:
                    # The order in which they are shown owes nothing to the conditions.
                    shown = sorted(texts, key=lambda text: number(*asked, text))
                    kept[key] = (
                        await _ranked(mind, folder, first, shown, key) if len(texts) > 1 else texts
                    )
                    write_whole(path, json.dumps(kept))
                if order := kept[key]:
                    rankings.append(
                        {name: order.index(row["answer"]) + 1 for name, row in item.items()}
                    )
                advance(done, len(items))
    finally:
        await mind.close()
    return rankings, len(items) - len(rankings)


async def _ranked(
    mind: minds.Mind, folder: Path, asked: dict[str, Any], texts: list[str], key: str
) -> list[str] | None:
    with RunLog.open(folder / asked["run"]) as log:
        past = Past(log)
        hits = past.recall(asked["resident"], asked["question"], SHOWN_TO_THE_JUDGE)
        known = [past.identity(asked["resident"]).persona.role, *(hit.memory.text for hit in hits)]
    answers = dict(zip(string.ascii_uppercase, texts, strict=False))
    caller = await mind.caller(minds.MAIN, Origin(0))
    ranking = await caller.ask(
        Judge(memories=known, question=asked["question"], answers=answers), key, Origin(0)
    )
    return [answers[label] for label in ranking.best_first] if ranking else None
