"""How divided a town is: the spread of answers, the gap between groups, and assortativity."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.network.links import Links
from graphville.lab.reports.surveys import MOST_GROUPS
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.waves import Wave
from graphville.scenario.questionnaire import BETWEEN
from graphville.world.clock import stamp

# By attribute, each resident's group.
Divisions = dict[str, dict[str, str]]


def divisions(past: Past) -> Divisions:
    """An attribute divides people unless all share it, or hardly any two do."""
    found: Divisions = defaultdict(dict)
    for name, described in past.roster.described.items():
        for attribute, value in described.attributes.items():
            found[attribute][name] = value.casefold()
    return {
        attribute: groups
        for attribute, groups in found.items()
        if 1 < len(set(groups.values())) <= min(MOST_GROUPS, len(groups) - 1)
    }


def opinion(wave: Wave, divided: Divisions, networks: Mapping[str, Links]) -> dict[str, Any]:
    """What cannot be worked out, such as a correlation where all agree, is None."""
    answers, is_numeric = _positions(wave)
    return {
        "time": stamp(wave.time),
        "spread": _rounded(spread(answers.values(), is_numeric)) if answers else None,
        "gap": {
            attribute: _rounded(gap(answers, groups, is_numeric))
            for attribute, groups in divided.items()
        },
        "assortativity": {
            name: assortativity(links, answers, is_numeric) for name, links in networks.items()
        },
    }


def _positions(wave: Wave) -> tuple[dict[str, Any], bool]:
    """Each resident's number or else its one choice, which in a ranking is the first, and whether
    they are numbers. Free text and several choices at once give no position."""
    survey, number = wave.survey, kind_of(wave.survey).number
    numbers = {name: n for name, given in wave.answers.items() if (n := number(given)) is not None}
    if numbers or not (survey.choices or survey.rank):
        return numbers, True
    return {name: answer.partition(BETWEEN)[0] for name, answer in wave.answers.items()}, False


def spread(answers: Collection[Any], is_numeric: bool) -> float:
    """The standard deviation or, of choices, the chance that two drawn at random differ."""
    if is_numeric:
        return float(statistics.pstdev(answers))
    return 1 - sum(count**2 for count in Counter(answers).values()) / len(answers) ** 2


def gap(answers: Mapping[str, Any], groups: Mapping[str, str], is_numeric: bool) -> float | None:
    """Between the two groups that are furthest apart: in their mean, or in any choice's share."""
    by_group = defaultdict(list)
    for name in (name for name in answers if name in groups):
        by_group[groups[name]].append(answers[name])
    if len(by_group) < 2:
        return None
    if is_numeric:
        levels = [[statistics.fmean(own) for own in by_group.values()]]
    else:
        choices = set(answers.values())
        levels = [[own.count(c) / len(own) for own in by_group.values()] for c in choices]
    return max(max(each) - min(each) for each in levels)


def assortativity(links: Links, values: Mapping[str, Any], is_numeric: bool) -> float | None:
    """Newman's coefficient, over the links whose two ends have a value."""
    pairs = [(values[a], values[b]) for a, b in links if a in values and b in values]
    firsts, seconds = [first for first, _ in pairs], [second for _, second in pairs]
    with suppress(statistics.StatisticsError, ZeroDivisionError):
        if is_numeric:
            return _rounded(statistics.correlation(firsts, seconds))
        ends = Counter(seconds)
        by_chance = sum(count * ends[value] for value, count in Counter(firsts).items())
        alike = len(pairs) * sum(first == second for first, second in pairs)
        return _rounded((alike - by_chance) / (len(pairs) ** 2 - by_chance))
    return None


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4) + 0.0
