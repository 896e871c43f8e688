"""Ratings and significance tests from rankings of conditions."""

import math
import random
from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
from openskill.models import ThurstoneMostellerFull
from scipy import stats

from graphville.errors import InputError
from graphville.lab.experiments.blinding import Ranks

PERMUTATIONS = 4999
# With more rankings than this, the chi-squared approximation is close enough.
MOST_PERMUTED = 300
# The ratings are averaged over this many orders of the rankings, or fewer if there are many.
MOST_ORDERS, MOST_UPDATES = 50, 10_000
UNPAIRED_NOTE = (
    "The paper's tests, Kruskal-Wallis and Dunn, treat ranks as independent. They are not, so "
    "these tests find differences too often. Use them only to compare with the paper."
)
Test = dict[str, Any]


def rate(rankings: list[Ranks]) -> dict[str, Any]:
    """The result is the same whatever order the rankings, or the conditions in one, come in."""
    if not rankings:
        raise InputError(
            "There are no rankings. Give sheets with the rank column filled in, or --judge."
        )
    rankings = _in_a_fixed_order(rankings)
    ratings = _ratings(rankings)
    best_first = sorted(ratings, key=lambda name: (-ratings[name][0], name))
    ranks = {name: [r[name] for r in rankings if name in r] for name in best_first}
    all_tied = len({rank for own in ranks.values() for rank in own}) == 1
    h, p = (0.0, 1.0) if all_tied else stats.kruskal(*ranks.values())
    return {
        "rankings": len(rankings),
        "friedman": friedman(rankings),
        "paired": sign_tests(rankings, best_first),
        "ratings": [
            {
                "condition": name,
                "mu": ratings[name][0],
                "sigma": ratings[name][1],
                "mean_rank": float(np.mean(ranks[name])),
            }
            for name in best_first
        ],
        "kruskal_wallis": {"h": float(h), "p": float(p), "note": UNPAIRED_NOTE},
        "dunn": [] if all_tied else dunn(ranks),
    }


def friedman(rankings: list[Ranks]) -> Test:
    """Friedman's test that no condition tends to rank above another, corrected for ties.

    The statistic is written as a quadratic form, which also allows a ranking to lack a condition.
    The chi-squared approximation is too bold for few rankings, so their p comes from shuffling
    the ranks within each ranking.
    """
    names = sorted({name for ranking in rankings for name in ranking})
    shuffles = PERMUTATIONS if len(rankings) <= MOST_PERMUTED else 0
    dice = np.random.default_rng(0)
    # Each condition's ranks above or below the middle: as given in row 0, and then shuffled.
    sums, covariance = np.zeros((1 + shuffles, len(names))), np.zeros((len(names), len(names)))
    for ranking in rankings:
        columns, size = [names.index(name) for name in ranking], len(ranking)
        centred = stats.rankdata(list(ranking.values())) - (size + 1) / 2
        sums[0, columns] += centred
        sums[1:, columns] += dice.permuted(np.tile(centred, (shuffles, 1)), axis=1)
        variance = float(centred @ centred) / (size - 1)
        covariance[np.ix_(columns, columns)] += variance * (np.eye(size) - 1 / size)
    statistics = ((sums @ np.linalg.pinv(covariance, 1e-10)) * sums).sum(axis=1)
    freedom = int(np.linalg.matrix_rank(covariance, rtol=1e-10))
    if shuffles or not freedom:
        p = np.mean(statistics >= statistics[0] - 1e-9)
    else:
        p = stats.chi2.sf(statistics[0], freedom)
    method = "permutation" if shuffles else "chi-squared"
    return {"chi2": float(statistics[0]), "df": freedom, "p": float(p), "method": method}


def sign_tests(rankings: list[Ranks], names: list[str]) -> list[Test]:
    """For each pair, the exact test of how often one ranked above the other, with Holm's p."""
    tests: list[Test] = []
    for a, b in combinations(names, 2):
        gaps = [ranking[b] - ranking[a] for ranking in rankings if a in ranking and b in ranking]
        wins, losses = sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
        p = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
        tests.append(
            {"a": a, "b": b, "wins": wins, "losses": losses, "ties": gaps.count(0), "p": float(p)}
        )
    return _with_holm(tests)


def dunn(groups: dict[str, list[float]]) -> list[Test]:
    """Dunn's test for each pair, corrected for ties, with Holm's correction of p."""
    pooled = np.concatenate(list(groups.values()))
    total, ties = len(pooled), np.unique(pooled, return_counts=True)[1]
    parts = np.split(
        stats.rankdata(pooled), np.cumsum([len(group) for group in groups.values()])[:-1]
    )
    mean_ranks = {name: float(part.mean()) for name, part in zip(groups, parts, strict=True)}
    variance = total * (total + 1) / 12 - float((ties**3 - ties).sum()) / (12 * (total - 1))
    tests: list[Test] = []
    for a, b in combinations(groups, 2):
        z = (mean_ranks[a] - mean_ranks[b]) / math.sqrt(
            variance * (1 / len(groups[a]) + 1 / len(groups[b]))
        )
        tests.append({"a": a, "b": b, "z": z, "p": 2 * float(stats.norm.sf(abs(z)))})
    return _with_holm(tests)


def _with_holm(tests: list[Test]) -> list[Test]:
    highest = 0.0
    for done, test in enumerate(sorted(tests, key=lambda test: test["p"])):
        highest = test["p_holm"] = min(1.0, max(highest, (len(tests) - done) * test["p"]))
    return tests


def _in_a_fixed_order(rankings: list[Ranks]) -> list[Ranks]:
    """Tied conditions get the mean of the places that they share."""
    rows = (
        sorted(zip(ranking, stats.rankdata(list(ranking.values())).tolist(), strict=True))
        for ranking in rankings
    )
    return [dict(row) for row in sorted(rows)]


def _ratings(rankings: list[Ranks]) -> dict[str, tuple[float, float]]:
    """Weng and Lin's Thurstone-Mosteller mu and sigma, on TrueSkill's scale. Each update builds on
    the one before, so the ratings are averaged over shuffled orders."""
    model, dice, found = ThurstoneMostellerFull(), random.Random(0), defaultdict(list)
    for _ in range(max(1, min(MOST_ORDERS, MOST_UPDATES // len(rankings)))):
        ratings: dict[str, Any] = defaultdict(model.rating)
        for ranking in dice.sample(rankings, len(rankings)):
            updated = model.rate([[ratings[n]] for n in ranking], ranks=list(ranking.values()))
            ratings.update((name, team[0]) for name, team in zip(ranking, updated, strict=True))
        for name, rating in ratings.items():
            found[name].append((rating.mu, rating.sigma))
    return {name: tuple(np.mean(own, axis=0).tolist()) for name, own in found.items()}
