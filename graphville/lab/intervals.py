"""95% confidence intervals for a measure's mean over runs, and for a paired difference."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

# It loads `special` only when that is used, which spares a run the memory.
import scipy

TAIL, ENOUGH_SEEDS = 0.025, 5
# A figure, and the ends of its interval if it has one.
Estimate = tuple[float | None, float | None, float | None]
NO_ESTIMATE: Estimate = (None, None, None)
_NO_SPREAD = 1e-9


class Figure(NamedTuple):
    """One run's value, and the range that it must lie in. A share, or a count of people, is made
    of `parts` that are each yes or no."""

    value: int | float
    low: float = 0
    high: float = math.inf
    parts: int = 0


def share(hits: float, parts: int) -> Figure:
    return Figure(hits / parts, 0, 1, parts)


def count_among(hits: int, parts: int) -> Figure:
    return Figure(hits, 0, max(hits, parts), parts)


def interval(runs: Sequence[Figure]) -> Estimate:
    """One run gives no interval. Nor do equal values, unless they are shares."""
    values = [run.value for run in runs]
    mean, low, high = statistics.fmean(values), *_range(runs)
    if len(runs) < 2 or not _are_shares(runs):
        return _by_t(values, low, high)
    parts = statistics.harmonic_mean([run.parts for run in runs])
    below, above = _of_shares([(value - low) / (high - low) for value in values], parts)
    return mean, low + below * (high - low), low + above * (high - low)


def difference(runs: Sequence[Figure], baseline: Sequence[Figure]) -> Estimate:
    """The two are paired in order. For shares, this is Newcombe's way to combine two intervals."""
    ours, theirs = ([run.value for run in each] for each in (runs, baseline))
    gaps, (low, high) = (
        [a - b for a, b in zip(ours, theirs, strict=True)],
        _range([*runs, *baseline]),
    )
    (mean, below, above), (base, base_below, base_above) = interval(runs), interval(baseline)
    if len(runs) < 2 or not _are_shares([*runs, *baseline]):
        return _by_t(gaps, low - high, high - low)
    assert not (mean is None or below is None or above is None)
    assert not (base is None or base_below is None or base_above is None)
    alike = _correlation(ours, theirs)

    def reach(one: float, other: float) -> float:
        return math.sqrt(one**2 + other**2 - 2 * alike * one * other)

    gap = statistics.fmean(gaps)
    down, up = reach(mean - below, base_above - base), reach(above - mean, base - base_below)
    return gap, max(low - high, gap - down), min(high - low, gap + up)


def effect_size(runs: Sequence[Figure], baseline: Sequence[Figure]) -> Estimate:
    """Hedges' g for pairs, which needs three of them and differences that vary. Its interval, by
    the noncentral t, is too often wrong for shares, which get none."""
    gaps = [ours.value - theirs.value for ours, theirs in zip(runs, baseline, strict=True)]
    if len(gaps) < 3 or (spread := statistics.stdev(gaps)) < _NO_SPREAD:
        return NO_ESTIMATE
    size, root = statistics.fmean(gaps) / spread, math.sqrt(len(gaps))
    ends = (scipy.special.nctdtrinc(len(gaps) - 1, p, size * root) / root for p in (1 - TAIL, TAIL))
    low, high = map(float, ends)
    fits = math.isfinite(low + high) and not _are_shares([*runs, *baseline])
    half = (len(gaps) - 1) / 2
    # The interval is exact as it is: only the estimate is biased.
    size *= math.exp(math.lgamma(half) - math.lgamma(half - 0.5)) / math.sqrt(half)
    return (size, low, high) if fits else (size, None, None)


def _by_t(values: Sequence[float], low: float, high: float) -> Estimate:
    mean = statistics.fmean(values)
    if len(values) < 2 or (spread := statistics.stdev(values)) < _NO_SPREAD:
        return mean, None, None
    half = _t(len(values)) * spread / math.sqrt(len(values))
    return mean, max(low, mean - half), min(high, mean + half)


def _of_shares(shares: Sequence[float], parts: float) -> tuple[float, float]:
    """Korn and Graubard's interval: Clopper and Pearson's, for as many independent answers as the
    runs are worth. A run is worth one if all in it answer alike, and never more than its parts."""
    runs, mean = len(shares), statistics.fmean(shares)
    # A few runs can look steadier than they are, which those at 0 or 1 give away.
    herding = max(1 / parts, statistics.fmean(each in (0, 1) for each in shares))
    if 0 < mean < 1:
        doubt = (_t(runs) / scipy.special.ndtri(1 - TAIL)) ** 2
        spread = sum((each - mean) ** 2 for each in shares) / (runs - 1)
        herding = max(herding, doubt * spread / (mean * (1 - mean)))
    worth = runs / min(1, herding)
    yes, no = mean * worth, (1 - mean) * worth
    return (
        float(scipy.special.betaincinv(yes, no + 1, TAIL)) if yes else 0.0,
        float(scipy.special.betaincinv(yes + 1, no, 1 - TAIL)) if no else 1.0,
    )


def _correlation(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Few pairs can agree by luck, so a positive one is lessened."""
    if len(set(ours)) < 2 or len(set(theirs)) < 2:
        return 0.0
    found = statistics.correlation(ours, theirs)
    return min(found, found * (1 - 2 / len(ours)))


def _t(runs: int) -> float:
    return float(scipy.special.stdtrit(runs - 1, 1 - TAIL))


def _range(runs: Sequence[Figure]) -> tuple[float, float]:
    return min(run.low for run in runs), max(run.high for run in runs)


def _are_shares(runs: Sequence[Figure]) -> bool:
    return all(run.parts for run in runs)
