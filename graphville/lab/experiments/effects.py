"""The tables of an experiment's contrasts: among everyone, and in each subgroup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean

from graphville.lab.experiments.cells import Cell, Figures, minds_of
from graphville.lab.experiments.contrasts import Comparison, paired
from graphville.lab.intervals import ENOUGH_SEEDS, NO_ESTIMATE, Figure, effect_size
from graphville.lab.reports.tables import Row

_DIFFERENCE, _EFFECT, _GAP = (
    (name, f"{name}_low", f"{name}_high") for name in ("difference", "effect", "gap")
)
NUMBERS = ("of", "against", *_GAP)
# One measure's figures, by condition and seed.
Runs = dict[str, dict[int, Figure]]


def by_measure(figures: Iterable[tuple[Cell, Figures]]) -> dict[str, Runs]:
    found = defaultdict[str, Runs](dict)
    for cell, own in figures:
        for measure, figure in own.items():
            found[measure].setdefault(cell.condition, {})[cell.seed] = figure
    return dict(found)


def overall(cells: Sequence[Cell], comparisons: Mapping[str, Comparison]) -> list[Row]:
    return [
        {"measure": measure, "contrast": name, "mind": _minds(cells, comparison)} | row
        for measure, runs in by_measure((cell, cell.figures) for cell in cells).items()
        for name, comparison in comparisons.items()
        if (row := _effect(runs, comparison))
    ]


def by_subgroup(cells: Sequence[Cell], comparisons: Mapping[str, Comparison]) -> list[Row]:
    rows = []
    for attribute in dict.fromkeys(key for cell in cells for key in cell.subgroups):
        values = sorted({value for cell in cells for value in cell.subgroups[attribute]})
        groups = {
            value: by_measure((c, c.subgroups[attribute].get(value, {})) for c in cells)
            for value in values
        }
        for measure in dict.fromkeys(measure for own in groups.values() for measure in own):
            runs = {value: own.get(measure, {}) for value, own in groups.items()}
            for name, comparison in comparisons.items():
                named = {"measure": measure, "contrast": name, "attribute": attribute}
                mind = {"mind": _minds(cells, comparison)}
                rows += [named | row | mind for row in _in_each(runs, comparison)]
    return rows


def _in_each(groups: Mapping[str, Runs], comparison: Comparison) -> Iterator[Row]:
    """The `gap` is between a subgroup's effect and that of the first subgroup that has one."""
    every = {(value, c): own for value, runs in groups.items() for c, own in runs.items()}
    found = {value: row for value, runs in groups.items() if (row := _effect(runs, comparison))}
    for value, row in found.items():
        gap, first = NO_ESTIMATE, next(iter(found))
        if value != first:
            weights = {
                (group, condition): sign * weight
                for group, sign in ((value, 1), (first, -1))
                for condition, weight in comparison.weights.items()
            }
            gap = paired(every, weights).difference()
        yield {"subgroup": value} | row | dict(zip(_GAP, gap, strict=True))


def _effect(runs: Runs, comparison: Comparison) -> Row | None:
    sides = {"of": comparison.of, "against": comparison.against}
    # A condition on both sides cancels out of the difference, but not out of their means.
    pairs = paired(
        runs, dict.fromkeys(comparison.of | comparison.against, 0.0) | comparison.weights
    )
    if not (seeds := pairs.seeds):
        return None
    means = {
        side: fmean(sum(w * runs[c][seed].value for c, w in weights.items()) for seed in seeds)
        for side, weights in sides.items()
    }
    estimates = (*pairs.difference(), *effect_size(pairs.ours, pairs.theirs))
    return (
        {"seeds": len(seeds), **means}
        | dict(zip((*_DIFFERENCE, *_EFFECT), estimates, strict=True))
        | {"too_few_seeds": len(seeds) < ENOUGH_SEEDS}
    )


def _minds(cells: Sequence[Cell], comparison: Comparison) -> str:
    return minds_of(cell for cell in cells if cell.condition in comparison.of | comparison.against)
