"""The comparisons that an experiment makes, each a weighted sum of conditions, seed by seed."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BeforeValidator, model_validator

from graphville.errors import InputError
from graphville.faults import Fault
from graphville.lab.experiments.conditions import CONDITION
from graphville.lab.intervals import NO_ESTIMATE, Estimate, Figure, difference
from graphville.scenario.schema import Name, Part
from graphville.scenario.selection import Values, hint_among

K = TypeVar("K", bound=Hashable)
# Each condition's level of each factor.
Levels = Mapping[str, Mapping[str, str]]
_NOTHING = 1e-9

Side = Annotated[
    dict[Name, Values],
    BeforeValidator(lambda side: side if isinstance(side, dict) else {CONDITION: side}),
]


class Contrast(Part):
    """A side names conditions, levels of factors, or earlier contrasts. It is their mean."""

    of: Side
    against: Side

    @model_validator(mode="before")
    @classmethod
    def _from_a_pair(cls, data: Any) -> Any:
        is_pair = isinstance(data, list) and len(data) == 2
        return {"of": data[0], "against": data[1]} if is_pair else data


@dataclass(frozen=True)
class Comparison:
    """A contrast, with the weight of each condition on each of its sides."""

    of: dict[str, float]
    against: dict[str, float]

    @property
    def weights(self) -> dict[str, float]:
        net = {c: self.of.get(c, 0) - self.against.get(c, 0) for c in self.of | self.against}
        return {condition: weight for condition, weight in net.items() if abs(weight) > _NOTHING}


class Pairs(NamedTuple):
    """For each seed, the mean of the figures that a contrast adds, and of those that it takes
    away. The contrast is `scale` times their difference."""

    seeds: list[int]
    ours: list[Figure]
    theirs: list[Figure]
    scale: float

    def difference(self) -> Estimate:
        if not self.seeds:
            return NO_ESTIMATE
        gap, low, high = (x and x * self.scale for x in difference(self.ours, self.theirs))
        return gap, low, high


def paired(figures: Mapping[K, Mapping[int, Figure]], weights: Mapping[K, float]) -> Pairs:
    """A seed counts only if every condition in the contrast has a figure for it."""
    seeds = sorted(set.intersection(*(set(figures.get(key, ())) for key in weights)))

    def side(sign: int, seed: int) -> Figure:
        own = [(figures[key][seed], abs(w)) for key, w in weights.items() if w * sign > 0]
        low, high = min(f.low for f, _ in own), max(f.high for f, _ in own)
        mean = fmean([f.value for f, _ in own], [weight for _, weight in own])
        # The same people answer in each condition, so more conditions bring no more answers.
        return Figure(min(high, max(low, mean)), low, high, min(f.parts for f, _ in own))

    ours, theirs = ([side(sign, seed) for seed in seeds] for sign in (1, -1))
    return Pairs(seeds, ours, theirs, sum(weight for weight in weights.values() if weight > 0))


def chosen(
    contrasts: Mapping[str, Contrast], levels: Levels
) -> tuple[dict[str, Comparison], list[Fault]]:
    found, faults = dict[str, Comparison](), []
    for name, contrast in contrasts.items():
        try:
            if name in levels:
                raise InputError("is the name of a condition. Rename the contrast.")
            comparison = Comparison(*(_weights(s, levels, found) for _, s in contrast))
            if not comparison.weights:
                raise InputError("has the same conditions on both sides.")
            if abs(sum(comparison.weights.values())) > _NOTHING:
                raise InputError("needs contrasts on both sides, or on neither.")
            found[name] = comparison
        except InputError as error:
            faults.append(Fault(("contrasts", name), str(error)))
    return found, faults


def main_effects(levels: Levels) -> dict[str, Comparison]:
    """Each level of a factor against its first, over all levels of the other factors."""
    found = {}
    for factor, first in next(iter(levels.values())).items():
        prefix = "" if factor == CONDITION else f"{factor}: "
        for level in list(dict.fromkeys(own[factor] for own in levels.values()))[1:]:
            sides = (_weights({factor: [each]}, levels, {}) for each in (level, first))
            found[f"{prefix}{level} against {first}"] = Comparison(*sides)
    return found


def with_baselines(baselines: Mapping[str, str]) -> dict[str, Comparison]:
    return {
        f"{name} against {baseline}": Comparison({name: 1}, {baseline: 1})
        for name, baseline in baselines.items()
        if name != baseline
    }


def _weights(
    side: Mapping[str, list[str]], levels: Levels, earlier: Mapping[str, Comparison]
) -> dict[str, float]:
    names, summed = side.get(CONDITION, []), defaultdict[str, float](float)
    if names and len(side) == 1 and all(name in earlier for name in names):
        for name in names:
            for condition, weight in earlier[name].weights.items():
                summed[condition] += weight / len(names)
        return dict(summed)
    having = [set(_having(factor.lower(), wanted, levels)) for factor, wanted in side.items()]
    if not side or not (conditions := [c for c in levels if all(c in own for own in having)]):
        raise InputError("has a side that matches no condition.")
    return dict.fromkeys(conditions, 1 / len(conditions))


def _having(factor: str, wanted: list[str], levels: Levels) -> Iterator[str]:
    known = [(own[factor], name) for name, own in levels.items() if factor in own]
    known += [(name, name) for name in levels if factor == CONDITION]
    if not known:
        factors = list(next(iter(levels.values())))
        raise InputError(f"there is no factor called '{factor}'.{hint_among(factor, factors)}")
    for level in wanted:
        if not (names := [name for each, name in known if each == level]):
            hint = hint_among(level, list(dict.fromkeys(each for each, _ in known)))
            raise InputError(f"there is no {factor} called '{level}'.{hint}")
        yield from names
