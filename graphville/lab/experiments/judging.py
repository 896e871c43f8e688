"""Ratings and significance tests from rankings of conditions, as in the paper."""

import json
import math
import string
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from openskill.models import ThurstoneMostellerFull
from scipy import stats

from graphville.chance import number
from graphville.errors import InputError
from graphville.lab.experiments.blinding import Comparison, Ranks
from graphville.lab.past import Past
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.progress import Progress
from graphville.questions.judge import Judge
from graphville.runs.storage.log import RunLog
from graphville.settings import Settings

JUDGEMENTS = "judgements.json"
SHOWN_TO_THE_JUDGE = 6


def rate(rankings: list[Ranks]) -> dict[str, Any]:
    """The ratings are Weng and Lin's Thurstone-Mosteller ones, on TrueSkill's scale."""
    if not rankings:
        raise InputError(
            "There are no rankings. Give sheets with the rank column filled in, or --judge."
        )
    model, ranks = ThurstoneMostellerFull(), defaultdict(list)
    ratings = defaultdict(model.rating)  # type: ignore[var-annotated]
    for ranking in rankings:
        updated = model.rate([[ratings[name]] for name in ranking], ranks=list(ranking.values()))
        for name, (rating,), rank in zip(
            ranking, updated, stats.rankdata(list(ranking.values())), strict=True
        ):
            ratings[name] = rating
            ranks[name].append(float(rank))
    best_first = sorted(ratings, key=lambda name: -ratings[name].mu)
    all_tied = len({rank for own in ranks.values() for rank in own}) == 1
    h, p = (0.0, 1.0) if all_tied else stats.kruskal(*ranks.values())
    return {
        "rankings": len(rankings),
        "ratings": [
            {
                "condition": name,
                "mu": ratings[name].mu,
                "sigma": ratings[name].sigma,
                "mean_rank": float(np.mean(ranks[name])),
            }
            for name in best_first
        ],
        "kruskal_wallis": {"h": float(h), "p": float(p)},
        "dunn": [] if all_tied else dunn({name: ranks[name] for name in best_first}),
    }


def dunn(groups: dict[str, list[float]]) -> list[dict[str, Any]]:
    """Dunn's test for each pair, corrected for ties, with Holm's correction of p."""
    pooled = np.concatenate(list(groups.values()))
    total, ties = len(pooled), np.unique(pooled, return_counts=True)[1]
    parts = np.split(
        stats.rankdata(pooled), np.cumsum([len(group) for group in groups.values()])[:-1]
    )
    mean_ranks = {name: float(part.mean()) for name, part in zip(groups, parts, strict=True)}
    variance = total * (total + 1) / 12 - float((ties**3 - ties).sum()) / (12 * (total - 1))
    tests: list[dict[str, Any]] = []
    for a, b in combinations(groups, 2):
        z = (mean_ranks[a] - mean_ranks[b]) / math.sqrt(
            variance * (1 / len(groups[a]) + 1 / len(groups[b]))
        )
        tests.append({"a": a, "b": b, "z": z, "p": 2 * float(stats.norm.sf(abs(z)))})
    highest = 0.0
    for done, test in enumerate(sorted(tests, key=lambda test: test["p"])):
        highest = test["p_holm"] = min(1.0, max(highest, (len(tests) - done) * test["p"]))
    return tests


async def judge(
    folder: Path, items: list[Comparison], settings: Settings, progress: Progress
) -> tuple[list[Ranks], int]:
    """A model's rankings, and how many items it failed to rank. Those are left out, not guessed.

    It sees what the first condition's resident remembers on the point. Rankings are kept in the
    folder, so none is paid for twice.
    """
    if settings.mind == "rules":
        raise InputError("A judge has to be a model. Leave out --mind rules.")
    minds.prepare(settings, progress)
    path, mind = folder / JUDGEMENTS, minds.Mind(settings, Scratch(), Embedder(settings))
    kept = json.loads(path.read_text("utf-8")) if path.exists() else {}
    rankings = []
    try:
        with progress.task("Judging") as advance:
            for done, item in enumerate(items, 1):
                first = next(iter(item.values()))
                # Equal answers are shown once and tie; the order owes nothing to the conditions.
                texts = sorted(
                    {row["answer"] for row in item.values()}, key=lambda text: number(done, text)
                )
                key = json.dumps(
                    [
                        settings.name,
                        first["run"],
                        first["resident"],
                        first["question"],
                        sorted(texts),
                    ]
                )
                if key not in kept:
                    kept[key] = (
                        await _ranked(mind, folder, first, texts, key) if len(texts) > 1 else texts
                    )
                    path.with_suffix(".new").write_text(json.dumps(kept), "utf-8")
                    path.with_suffix(".new").replace(path)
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
