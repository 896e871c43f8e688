"""LLMA-Mem's measures of learning over a stream of scores. A task that has none is left out."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from statistics import fmean

Scores = Sequence[float | None]


def mean(scores: Iterable[float | None]) -> float | None:
    marked = [score for score in scores if score is not None]
    return fmean(marked) if marked else None


def running_means(scores: Scores) -> list[float | None]:
    """AS(t): the mean score of the first t tasks."""
    totals = accumulate(score or 0 for score in scores)
    counts = accumulate(int(score is not None) for score in scores)
    return [total / count if count else None for total, count in zip(totals, counts, strict=True)]


def aas(scores: Scores) -> float | None:
    """The mean of AS(t), which rewards learning early."""
    return mean(running_means([score for score in scores if score is not None]))


def cumulative_gain(scores: Scores, without_memory: Scores) -> list[float]:
    """CMA(t): the gain over no memory on the same tasks, summed over the first t."""
    pairs = zip(scores, without_memory, strict=True)
    return list(accumulate(0.0 if a is None or b is None else a - b for a, b in pairs))


def shown(score: float | None) -> str:
    return "-" if score is None else f"{score:.1f}"
