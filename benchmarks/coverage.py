"""How often an experiment's 95% intervals for shares hold the truth, in simulated experiments.

python -m benchmarks.coverage
"""

from collections import Counter
from itertools import product

import numpy as np
from scipy import stats

from graphville.lab.intervals import Figure, difference, interval, share

EXPERIMENTS = 1000
SEEDS = (3, 5, 10, 30)
# The true shares of a condition and of its baseline.
SHARES = ((0.05, 0.05), (0.15, 0.3), (0.5, 0.6), (0.9, 0.3))
# How many answer in a run, and the correlation between any two of their answers.
TOWNS = ((1, 0.0), (6, 0.0), (6, 0.5), (25, 0.1), (25, 0.8), (200, 0.02))


def coverage(
    dice: np.random.Generator,
    experiments: int,
    seeds: int,
    people: int,
    herding: float,
    shares: tuple[float, float],
    is_paired: bool,
) -> dict[str, float]:
    """Each run draws its own share from a beta distribution, and its people answer by that. If it
    `is_paired`, a seed brings both conditions the same luck. `t` is for Student's interval."""
    counts, held = [], Counter[str]()
    for number, truth in enumerate(shares):
        if not (number and is_paired):
            towns = dice.random((experiments, seeds, 1))
            answers = dice.random((experiments, seeds, people))
        weight = 1 / herding - 1 if herding else 0
        own = stats.beta.ppf(towns, truth * weight, (1 - truth) * weight) if herding else truth
        counts.append((answers < own).sum(axis=2).tolist())
    for pair in zip(*counts, strict=True):
        ours, theirs = ([share(hits, people) for hits in each] for each in pair)
        for name, (_, low, high), truth in (
            ("share", interval(ours), shares[0]),
            ("difference", difference(ours, theirs), shares[0] - shares[1]),
            ("t", interval([Figure(run.value) for run in ours]), shares[0]),
        ):
            held[name] += low is not None and high is not None and low <= truth <= high
    return {name: count / experiments for name, count in held.items()}


def main() -> None:
    dice = np.random.default_rng(0)
    print("people, herding: the lowest coverage of a share, of a difference, and of Student's t")
    for people, herding in TOWNS:
        found = [
            coverage(dice, EXPERIMENTS, seeds, people, herding, shares, is_paired)
            for seeds, shares, is_paired in product(SEEDS, SHARES, (False, True))
        ]
        lowest = (f"{min(each[name] for each in found):.1%}" for name in found[0])
        print(f"{people}, {herding}: {', '.join(lowest)}", flush=True)


if __name__ == "__main__":
    main()
