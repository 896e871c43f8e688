"""A model ranks residents' answers in place of human raters."""

import string
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from graphville.chance import number
from graphville.errors import InputError
from graphville.lab.experiments.blinding import Comparison, Ranks
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import Inquiry, measuring
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin
from graphville.progress import Progress
from graphville.questions.judge import Judge
from graphville.runs.storage.log import RunLog
from graphville.settings import Settings
from graphville.text.phrases import ENGLISH

SHOWN_TO_THE_JUDGE = 6


async def judge(
    folder: Path, items: list[Comparison], settings: Settings, progress: Progress
) -> tuple[list[Ranks], int]:
    """A model's rankings, and how many items it failed to rank. Those are left out, not guessed.

    It sees what the first condition's resident remembers on the point. Its replies are kept in the
    folder, so the same judge is never paid twice for one.
    """
    if settings.mind == "rules":
        raise InputError("A judge has to be a model. Leave out --mind rules.")
    ranked: dict[int, Ranks] = {}

    async def rank(place: int) -> None:
        item = items[place]
        # Equal answers are shown once and tie.
        order = sorted({row["answer"] for row in item.values()})
        if len(order) > 1:
            question = _question(folder, next(iter(item.values())), order)
            if not (ranking := await inquiry.measure(question, Origin(0, node="rate"))):
                return
            order = [question.answers[label] for label in ranking.best_first]
        ranked[place] = {name: order.index(row["answer"]) + 1 for name, row in item.items()}

    async with measuring(folder, settings, Embedder(settings), progress) as mind:
        inquiry = Inquiry(mind, ENGLISH, partial(minds.prepare, settings, progress))
        await inquiry.each(range(len(items)), rank, progress, "Judging")
    if not ranked:
        raise InputError(f"{settings.name} gave no usable ranking. Choose another --model.")
    return [ranked[place] for place in sorted(ranked)], len(items) - len(ranked)


def _question(folder: Path, asked: dict[str, Any], texts: list[str]) -> Judge:
    with RunLog.open(folder / asked["run"]) as log:
        past = Past(log, datetime.fromisoformat(asked["time"]) if "time" in asked else None)
        hits = past.recall(asked["resident"], asked["question"], SHOWN_TO_THE_JUDGE)
        known = [past.identity(asked["resident"]).persona.role, *(hit.memory.text for hit in hits)]
    # The order in which they are shown owes nothing to the conditions.
    item = [asked["run"], asked["resident"], asked["question"], texts]
    shown = sorted(texts, key=lambda text: number(*item, text))
    answers = dict(zip(string.ascii_uppercase, shown, strict=False))
    return Judge(memories=known, question=asked["question"], answers=answers)
