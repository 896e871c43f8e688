"""Correlation, spread and accuracy between two sets of answers, with bootstrap intervals.

An answer is a point: one number on a scale, or one for each option. Variances and covariances are
summed over those numbers, which on a scale gives Pearson's correlation.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from graphville.lab.intervals import TAIL
from graphville.lab.validation.regression import Floats

MEASURES = ("correlation", "spread", "accuracy")
RESAMPLES, FEWEST_PAIRS = 1000, 3
# Of the people who gave a point. Fewer would give a chance score the full weight of a question.
LEAST_SHARE = 0.25
Point = Sequence[float] | None
_NO_VARIANCE, _AT_ONCE = 1e-10, 50


class Resampler:
    """Every question is resampled over the same people, so that their mean has an interval too."""

    def __init__(self, people: int) -> None:
        luck = np.random.RandomState(0)  # Its stream is the same in every version of NumPy.
        self._counts = np.ones((1 + RESAMPLES, people), np.uint8)
        for counts in self._counts[1:]:
            counts[:] = np.bincount(luck.randint(people, size=people), minlength=people)

    def compare(
        self, real: Sequence[Point], given: Sequence[Point], farthest: float | None
    ) -> Floats:
        """A row for the people as they are, and one for each resample, with a column a measure.
        A scale with no ends is as long as the people's own answers span."""
        both = [n for n, (a, b) in enumerate(zip(real, given, strict=True)) if a and b]
        if len(both) < max(FEWEST_PAIRS, LEAST_SHARE * sum(map(bool, real))):
            return np.full((1 + RESAMPLES, len(MEASURES)), np.nan)
        x, y = (np.array([points[n] for n in both], float) for points in (real, given))
        near = 1 - (np.abs(x - y).sum(1) / (farthest or np.ptp(x) or 1)).clip(0, 1)
        x, y = x - x.mean(0), y - y.mean(0)
        terms = np.column_stack([near, (x * y).sum(1), (x * x).sum(1), (y * y).sum(1), x, y])
        counts = self._counts[:, both]
        sums = [counts[n : n + _AT_ONCE] @ terms for n in range(0, len(counts), _AT_ONCE)]
        with np.errstate(all="ignore"):
            means = np.concatenate(sums) / counts.sum(1, keepdims=True)
            of_x, of_y = np.hsplit(means[:, 4:], 2)
            shared = means[:, 1] - (of_x * of_y).sum(1)
            theirs, ours = means[:, 2] - (of_x**2).sum(1), means[:, 3] - (of_y**2).sum(1)
            theirs = np.where(theirs > _NO_VARIANCE, theirs, np.nan)
            ours = np.where(ours > _NO_VARIANCE, ours, 0)
            # Residents who all answer alike tell nobody apart, which counts as 0.
            correlation = np.where(ours > 0, shared / np.sqrt(theirs * ours), 0 * theirs)
            return np.column_stack([correlation, np.sqrt(ours / theirs), means[:, 0]])


def overall(questions: Sequence[Floats]) -> Floats:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        mean: Floats = np.nanmean(questions, 0)
    return mean


def described(compared: Floats) -> dict[str, Any]:
    found: dict[str, Any] = {}
    intervals: dict[str, list[float | None] | None] = {}
    for name, (value, *resampled) in zip(MEASURES, compared.T, strict=True):
        found[name], usable = rounded(value), [each for each in resampled if np.isfinite(each)]
        has_one = found[name] is not None and usable
        intervals[name] = (
            list(map(rounded, np.quantile(usable, [TAIL, 1 - TAIL]))) if has_one else None
        )
    return found | {"intervals": intervals}


def rounded(value: float) -> float | None:
    return round(float(value), 4) + 0.0 if np.isfinite(value) else None
