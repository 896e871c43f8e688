"""Survey answers, votes, holdings and deals, each as one number for a run.

The residents of a town influence each other, so it is runs that an experiment compares.
"""

import statistics
from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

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
        for written, stock in area.stock.items():
            item = items.spelt(written)
            left = figures[f"{item}: left at {address}"] = found["stock"][address].get(item, 0)
            if stock.grows and stock.grows.needs:
                figures[f"{item}: survives at {address}"] = int(left >= stock.grows.needs)
    return figures


def of_gifts(past: Past) -> Figures:
    """All that was given, as a share of what residents had at the start."""
    setup, had, given = past.log.setup, Counter[str](), Counter[str]()
    for resident in setup.scenario.residents:
        had.update(setup.items.counted(resident.has))
    for deal in _deals(past, "give"):
        for move in deal["moves"]:
            given[move["item"]] += move["count"]
    return {f"{item}: share given": given[item] / count for item, count in had.items() if count}


def of_splits(past: Past) -> Figures:
    """An offer counts whether or not it is taken. One that is never answered is not refused."""
    values, proposed = defaultdict(list), Counter[str]()
    accepted, refused = (
        {cause for deal in _deals(past, action) for cause in deal["because"]}
        for action in ("accept", "refuse")
    )
    for _, event in past.log.events("deal", before=past.ticks):
        if event.data["action"] == "split" and (terms := event.data.get("if_accepted")):
            item, offer = terms[0]["item"], event.data["id"]
            offered = sum(move["count"] for move in terms if move["to"] != event.resident)
            values[f"{item}: share offered"].append(offered / sum(m["count"] for m in terms))
            if offer in accepted | refused:
                values[f"{item}: splits refused"].append(offer in refused)
            proposed[f"{item}: splits proposed"] += 1
    return {**proposed, **{measure: statistics.fmean(each) for measure, each in values.items()}}


def _deals(past: Past, action: str) -> list[dict[str, Any]]:
    deals = (event.data for _, event in past.log.events("deal", before=past.ticks))
    return [deal for deal in deals if deal["action"] == action]


def gini(counts: list[int]) -> float:
    """From 0, if all hold the same, towards 1, if one holds it all."""
    size, total = len(counts), sum(counts)
    weighted = sum((2 * rank - size - 1) * n for rank, n in enumerate(sorted(counts), 1))
    return weighted / (size * total) if total else 0.0
