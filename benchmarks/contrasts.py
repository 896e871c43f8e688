"""Whether contrasts' intervals hold the truth, and a pilot's seeds find an effect, in simulation.

python -m benchmarks.contrasts
"""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import stats

from graphville.lab.experiments.contrasts import paired
from graphville.lab.experiments.effects import Runs
from graphville.lab.experiments.pilot import seeds_needed
from graphville.lab.intervals import Figure, share

EXPERIMENTS, PILOTS, MOST_SEEDS = 1000, 400, 1000
# Of a design that crosses two factors. A gap between subgroups has the interaction's form.
CONTRASTS = {
    "main effect": {"a": -0.5, "b": -0.5, "c": 0.5, "d": 0.5},
    "interaction": {"a": 1.0, "b": -1.0, "c": -1.0, "d": 1.0},
}


@dataclass(frozen=True)
class Measure:
    """A share of so many `people`, whose answers correlate by `herding`. With none, a mean."""

    people: int
    herding: float = 0

    def runs(self, dice: np.random.Generator, truth: dict[str, float], seeds: int) -> Runs:
        """In half of the seeds, all conditions have the same luck."""
        luck = dice.random((len(truth), seeds))
        luck = np.where(dice.random(seeds) < 0.5, luck[0], luck)
        means = np.array(list(truth.values()))[:, None]
        if not self.people:
            values = means + 0.15 * stats.norm.ppf(luck) + dice.normal(0, 0.05, luck.shape)
            rows = [[Figure(value, -np.inf) for value in row] for row in values.tolist()]
        else:
            weight = 1 / self.herding - 1 if self.herding else 0
            own = stats.beta.ppf(luck, means * weight, (1 - means) * weight) if weight else means
            hits = dice.binomial(self.people, own, luck.shape).tolist()
            rows = [[share(count, self.people) for count in row] for row in hits]
        return {name: dict(enumerate(row)) for name, row in zip(truth, rows, strict=True)}


MEASURES = {
    "a mean": Measure(0),
    "yes or no": Measure(1),
    "a share of 6": Measure(6),
    "a share of 25, correlation 0.1": Measure(25, 0.1),
    "a share of 25, correlation 0.8": Measure(25, 0.8),
}


def coverage(
    dice: np.random.Generator, measure: Measure, means: tuple[float, ...], seeds: int, times: int
) -> dict[str, float]:
    truth, held = dict(zip("abcd", means, strict=True)), Counter[str]()
    for _ in range(times):
        runs = measure.runs(dice, truth, seeds)
        for name, weights in CONTRASTS.items():
            _, low, high = paired(runs, weights).difference()
            true = sum(weight * truth[condition] for condition, weight in weights.items())
            held[name] += low is not None and high is not None and low <= true <= high
    return {name: count / times for name, count in held.items()}


def power(dice: np.random.Generator, measure: Measure, seeds: int, times: int) -> tuple[float, int]:
    """How often a study of the size that its pilot advised found the effect, and the median size.
    A pilot that cannot advise is left out."""
    truth, weights, found, sizes = {"a": 0.3, "b": 0.45}, {"a": -1.0, "b": 1.0}, 0, []
    for _ in range(times):
        if advised := seeds_needed(paired(measure.runs(dice, truth, seeds), weights), 0.15):
            sizes.append(min(advised, MOST_SEEDS))
            _, low, _ = paired(measure.runs(dice, truth, sizes[-1]), weights).difference()
            found += low is not None and low > 0
    return found / len(sizes), int(np.median(sizes))


def main() -> None:
    dice = np.random.default_rng(0)
    designs = list(product([(0.05, 0.05, 0.15, 0.3), (0.5, 0.6, 0.4, 0.9)], (3, 5, 20)))
    print(
        "measure: lowest coverage of each contrast; power (median seeds) after pilots of 3, 5, 10"
    )
    for name, measure in MEASURES.items():
        found = [coverage(dice, measure, means, seeds, EXPERIMENTS) for means, seeds in designs]
        lowest = (f"{min(each[contrast] for each in found):.1%}" for contrast in CONTRASTS)
        powers = (
            "{:.0%} ({})".format(*power(dice, measure, seeds, PILOTS)) for seeds in (3, 5, 10)
        )
        print(f"{name}: {', '.join(lowest)}; {', '.join(powers)}", flush=True)


if __name__ == "__main__":
    main()
