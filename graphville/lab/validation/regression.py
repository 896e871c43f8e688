"""The statistical model that residents are compared with, which is a ridge regression."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from graphville.scenario.tables.numbers import readings

Floats = NDArray[np.float64]
MOST_FEATURES, MOST_LEVELS, FEW_NUMBERS = 1000, 30, 2
_PENALTIES = np.logspace(0, 4, 9)


def features(columns: Iterable[Sequence[str]], rows: int) -> Floats:
    """A number is scaled to vary as much as an even yes or no. Any other answer is a yes or no for
    each of its commonest values. Past the limit, the features that vary most are kept."""

    def of_column(cells: Sequence[str]) -> Iterator[NDArray[np.float32]]:
        counts = Counter(filter(None, cells))
        numbers = {cell: readings(cell).get(".", np.nan) for cell in counts}
        if len(counts) > FEW_NUMBERS and np.isfinite(list(numbers.values())).all():
            values = np.array([numbers.get(cell, np.nan) for cell in cells])
            scaled = (values - np.nanmean(values)) / (2 * np.nanstd(values) or 1)
            yield np.nan_to_num(scaled).astype(np.float32)
        else:
            common = (level for level, count in counts.most_common(MOST_LEVELS) if count > 1)
            yield from (np.array([c == level for c in cells], np.float32) for level in common)

    found = sorted((x for cells in columns for x in of_column(cells)), key=lambda x: -x.var())
    return np.array(found[:MOST_FEATURES], float).reshape(-1, rows).T


def predicted(known: Floats, answers: Mapping[int, Sequence[float]]) -> dict[int, list[float]]:
    """Each row's answer, by the coefficients that all the other rows give. The mean is taken over
    all rows, since the mean of the others falls as one's own answer rises."""
    if len(answers) < 2:
        return {}
    x, y = known[list(answers)], np.array(list(answers.values()), float)
    x, mean = x - x.mean(0), y.mean(0)
    strengths, directions = np.linalg.eigh(x.T @ x)
    turned = x @ directions

    def left_out(penalty: float) -> Floats:
        weighted = turned / (strengths + penalty)
        # A row has a part in the intercept too.
        leverage = (weighted * turned).sum(1, keepdims=True) + 1 / len(y)
        fitted: Floats = y - (y - mean - weighted @ (turned.T @ (y - mean))) / (1 - leverage)
        return fitted

    best = min(map(left_out, _PENALTIES), key=lambda fitted: ((fitted - y) ** 2).sum())
    best += (y - mean) / (len(y) - 1)  # From the mean of the others to the mean of all.
    return dict(zip(answers, best.clip(y.min(0), y.max(0)).round(6).tolist(), strict=True))
