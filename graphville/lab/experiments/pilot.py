"""How many seeds an effect needs, going by how much a small experiment's runs varied."""

import math
import statistics
from bisect import bisect_left
from collections.abc import Mapping

from scipy import stats

from graphville.errors import InputError
from graphville.lab.experiments.contrasts import Pairs, paired
from graphville.lab.experiments.effects import by_measure
from graphville.lab.experiments.study import Study
from graphville.lab.intervals import ENOUGH_SEEDS, TAIL, difference
from graphville.lab.reports.tables import Row
from graphville.scenario.selection import hint_among

POWER, FEWEST_IN_A_PILOT, MOST_COUNTED = 0.8, 3, 1_000_000
# A pilot can look steadier than its town is. The spread is taken at this upper confidence limit.
CAUTION = 0.8
_NO_SPREAD = 1e-9


def advice(study: Study, effects: Mapping[str, float], power: float = POWER) -> list[Row]:
    """`effects` are the differences to be found, by measure. With none, it is for every measure,
    and for the difference that the pilot itself showed."""
    measures = by_measure((cell, cell.figures) for cell in study.cells)
    names = {measure.casefold(): measure for measure in measures}
    for name in (name for name in effects if name.casefold() not in names):
        raise InputError(f"There is no measure called '{name}'.{hint_among(name, list(measures))}")
    if (seeds := len({cell.seed for cell in study.cells})) < FEWEST_IN_A_PILOT:
        raise InputError(
            f"A pilot needs {FEWEST_IN_A_PILOT} seeds or more, and this has {seeds}. Run it again "
            "with --seeds 5: what is finished is reused."
        )
    if not study.compared:
        raise InputError("This experiment has one condition, and so no effect to look for.")
    wanted = {names[name.casefold()]: size for name, size in effects.items()}
    rows = []
    for measure in wanted or measures:
        for name, comparison in study.compared.items():
            pairs = paired(measures[measure], comparison.weights)
            if (seen := pairs.difference()[0]) is None:
                continue
            effect, ends = wanted.get(measure, seen), [*pairs.ours, *pairs.theirs]
            if abs(effect) > (most := pairs.scale * max(f.high - f.low for f in ends)):
                raise InputError(f"'{measure}' cannot differ by more than {most:g}.")
            rows.append(
                {"measure": measure, "contrast": name, "pilot_seeds": len(pairs.seeds)}
                | {"pilot_difference": seen, "effect": effect, "power": power}
                | {"seeds": seeds_needed(pairs, effect, power)}
            )
    return rows


def seeds_needed(pairs: Pairs, effect: float, power: float = POWER) -> int | None:
    """For the 95% interval to leave out zero with that `power`, by the noncentral t. None if the
    pilot's differences never varied, or if the effect is next to nothing."""
    gaps = [
        ours.value - theirs.value for ours, theirs in zip(pairs.ours, pairs.theirs, strict=True)
    ]
    if len(gaps) < FEWEST_IN_A_PILOT or (spread := statistics.stdev(gaps)) < _NO_SPREAD:
        return None
    spread *= math.sqrt((len(gaps) - 1) / stats.chi2.ppf(1 - CAUTION, len(gaps) - 1))
    size = abs(effect) / pairs.scale / max(spread, _spread_of_shares(pairs))

    def is_enough(seeds: int) -> bool:
        critical = stats.t.ppf(1 - TAIL, seeds - 1)
        return bool(stats.nct.sf(critical, seeds - 1, min(size * math.sqrt(seeds), 100)) >= power)

    seeds = bisect_left(range(MOST_COUNTED), True, ENOUGH_SEEDS, key=is_enough)
    return seeds if seeds < MOST_COUNTED else None


def _spread_of_shares(pairs: Pairs) -> float:
    """The interval for shares is wider than Student's, as if the runs had this spread."""
    if not all(figure.parts for figure in (*pairs.ours, *pairs.theirs)):
        return 0.0
    _, low, high = difference(pairs.ours, pairs.theirs)
    seeds = len(pairs.seeds)
    assert low is not None and high is not None
    return float((high - low) / 2 * math.sqrt(seeds) / stats.norm.ppf(1 - TAIL))
