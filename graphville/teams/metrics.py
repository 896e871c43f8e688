"""LLMA-Mem's measures of learning over a stream of scores."""

from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean


def running_means(scores: Sequence[float]) -> list[float]:
    """AS(t): the mean score of the first t tasks."""
    return [total / count for count, total in enumerate(accumulate(scores), 1)]


def aas(scores: Sequence[float]) -> float:
    """The mean of AS(t), which rewards learning early."""
    return fmean(running_means(scores))


def cumulative_gain(scores: Sequence[float], without_memory: Sequence[float]) -> list[float]:
    """CMA(t): the gain over no memory on the same tasks, summed over the first t."""
    return list(accumulate(a - b for a, b in zip(scores, without_memory, strict=True)))
