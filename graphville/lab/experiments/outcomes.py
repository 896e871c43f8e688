"""Survey answers, votes and holdings, each as one number for a run.

The residents of a town influence each other, so it is runs that an experiment compares.
"""

import statistics
from collections import Counter
from itertools import groupby

from graphville.lab.past import Past
from graphville.lab.reports import holdings, surveys, votes
from graphville.lab.surveys.waves import Wave
from graphville.scenario.items import areas_of
from graphville.world.clock import stamp

Figures = dict[str, float]


def of_surveys(waves: list[Wave]) -> Figures:
    """`change` is from the first wave to the last, among those who answered both."""
    figures: Figures = {}
    for name, group in groupby(waves, key=lambda wave: wave.name):
        own = list(group)
        for wave in filter(lambda wave: wave.responses, own):
            label = f"{name} at {stamp(wave.time)}" if len(own) > 1 else name
            found = surveys.summary(wave.survey, wave.answers.values())
            figures |= {
                f"{label}: share {c}": share for c, share in found.get("shares", {}).items()
            }
            if found.get("mean") is not None:
                figures[f"{label}: mean"] = found["mean"]
            figures[f"{label}: missing"] = 1 - len(wave.answers) / len(wave.responses)
        first, last = own[0].answers, own[-1].answers
        if len(own) > 1 and not own[0].survey.choices and (both := [n for n in first if n in last]):
            figures[f"{name}: change"] = statistics.fmean(last[n] - first[n] for n in both)
    return figures


def of_votes(past: Past) -> Figures:
    """A vote that the rules cast for a failing model is left out of the shares."""
    figures: Figures = {}
    cast = [vote for vote in votes.votes(past) if not vote["fallback"]]
    for name, meeting in votes.meetings(past).items():
        if meeting["held"]:
            figures[f"{name}: came"] = len(meeting["came"])
        counts = Counter(vote["choice"] for vote in cast if vote["meeting"] == name)
        for choice in (meeting["tally"] or ()) if counts else ():
            figures[f"{name}: voted {choice}"] = counts[choice] / counts.total()
    return figures


def of_holdings(past: Past) -> Figures:
    """At the end: what residents hold, how unequally, and what is left in each stock."""
    figures: Figures = {}
    found, items = holdings.figures(past), past.log.setup.items
    for item in items.names if past.residents else ():
        counts = [found["holdings"][name].get(item, 0) for name in past.residents]
        figures[f"{item}: mean held"] = statistics.fmean(counts)
        figures[f"{item}: gini"] = gini(counts)
    for address, area, _ in areas_of(past.log.setup.scenario):
        for item in map(items.spelt, area.stock):
            figures[f"{item}: left at {address}"] = found["stock"][address].get(item, 0)
    return figures


def gini(counts: list[int]) -> float:
    """From 0, if all hold the same, towards 1, if one holds it all."""
    size, total = len(counts), sum(counts)
    weighted = sum((2 * rank - size - 1) * n for rank, n in enumerate(sorted(counts), 1))
    return weighted / (size * total) if total else 0.0
