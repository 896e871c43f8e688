"""Survey answers, votes, holdings and deals, each as one number for a run.

The residents of a town influence each other, so it is runs that an experiment compares.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from graphville.lab.experiments.cells import Figures
from graphville.lab.intervals import Figure, count_among, share
from graphville.lab.past import Past
from graphville.lab.reports import holdings, measures, votes
from graphville.lab.reports.attendance import attendees
from graphville.lab.reports.report import report
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.waves import Wave
from graphville.runs.storage.journal import LogJournal
from graphville.scenario.items import areas_of
from graphville.scenario.schema import Topic
from graphville.world.clock import stamp


def of_the_town(past: Past) -> Figures:
    summary, size = report(past), len(past.residents)
    figures = {
        "density": Figure(summary["density"]["end"], 0, 1, max(1, math.comb(size, 2))),
        "conversations": Figure(summary["conversations"]),
        "rejections": Figure(summary["rejected_proposals"]),
    }
    if past.minds != "rules":
        calls = Counter(call.outcome for call in LogJournal(past.log).all_calls())
        figures |= {"calls": Figure(calls.total()), "fallbacks": Figure(calls["fallback"])}
    return figures


def of_topics(knowledge: measures.Knowledge, topics: Mapping[str, Topic]) -> Figures:
    past, counts = knowledge.past, knowledge.counts()
    for name, topic in topics.items():
        if (guests := attendees(past, topic, knowledge.judgements[name])) is not None:
            counts[f"{name}: attended"] = len(guests)
    return {measure: count_among(count, len(past.residents)) for measure, count in counts.items()}


def of_surveys(waves: list[Wave]) -> Figures:
    """`change` is from the first wave to the last, among those who answered both."""
    figures: Figures = {}
    for name, group in groupby(waves, key=lambda wave: wave.name):
        own = list(group)
        kind = kind_of(own[0].survey)
        for wave in filter(lambda wave: wave.responses, own):
            label = f"{name} at {stamp(wave.time)}" if len(own) > 1 else name
            given, asked = wave.answers.values(), len(wave.responses)
            found = kind.figures(given) if given else {}
            found["missing"] = share(asked - len(given), asked)
            figures |= {f"{label}: {measure}": figure for measure, figure in found.items()}
        first, last = own[0].answers, own[-1].answers
        both = [(first[who], last[who]) for who in first if who in last]
        if len(own) > 1 and both and (change := kind.change(both)):
            figures[f"{name}: change"] = change
    return figures


def of_votes(past: Past) -> Figures:
    """A vote that is missing is left out of the shares."""
    figures: Figures = {}
    cast = [vote for vote in votes.votes(past) if not vote["fallback"]]
    for name, meeting in votes.meetings(past).items():
        if meeting["held"] and meeting["place"]:
            figures[f"{name}: came"] = count_among(len(meeting["came"]), len(meeting["asked"]))
        counts = Counter(vote["choice"] for vote in cast if vote["meeting"] == name)
        for choice in (meeting["tally"] or ()) if counts else ():
            figures[f"{name}: voted {choice}"] = share(counts[choice], counts.total())
    return figures


def of_things(past: Past) -> Figures:
    return of_holdings(past) | of_gifts(past) | of_splits(past)


def of_holdings(past: Past) -> Figures:
    """At the end: what residents hold, how unequally, and what is left in each stock."""
    figures: Figures = {}
    found, items = holdings.figures(past), past.log.setup.items
    for item in items.names if past.residents else ():
        counts = [found["holdings"][name].get(item, 0) for name in past.residents]
        figures[f"{item}: mean held"] = Figure(statistics.fmean(counts))
        figures[f"{item}: gini"] = Figure(gini(counts), 0, 1)
    for address, area, _ in areas_of(past.log.setup.scenario):
        for written, stock in area.stock.items():
            item = items.spelt(written)
            left = found["stock"][address].get(item, 0)
            figures[f"{item}: left at {address}"] = Figure(left)
            if stock.grows and stock.grows.needs:
                figures[f"{item}: survives at {address}"] = count_among(
                    int(left >= stock.grows.needs), 1
                )
    return figures


def of_gifts(past: Past) -> Figures:
    """All that was given, as a share of what residents had at the start. It passes 1 if gifts
    are passed on, and is then no share. Those whose deal got no usable reply are left out."""
    setup, had, given = past.log.setup, Counter[str](), Counter[str]()
    failed = "SELECT resident FROM calls WHERE kind = 'deal' AND outcome = 'fallback'"
    missing = {name for (name,) in past.log.db.execute(failed)}
    counted = [resident for resident in setup.scenario.residents if resident.name not in missing]
    for resident in counted:
        had.update(setup.items.counted(resident.has))
    for deal in _deals(past, "give"):
        for move in deal["moves"]:
            given[move["item"]] += move["count"] * (move["source"] not in missing)
    ratios = {item: given[item] / count for item, count in had.items() if count}
    holders = sum(bool(resident.has) for resident in counted)
    return {
        f"{item}: share given": Figure(ratio) if ratio > 1 else Figure(ratio, 0, 1, holders)
        for item, ratio in ratios.items()
    }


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
    shares = {measure: share(sum(each), len(each)) for measure, each in values.items()}
    return {measure: Figure(count) for measure, count in proposed.items()} | shares


def _deals(past: Past, action: str) -> list[dict[str, Any]]:
    deals = (event.data for _, event in past.log.events("deal", before=past.ticks))
    return [deal for deal in deals if deal["action"] == action]


def gini(counts: list[int]) -> float:
    """From 0, if all hold the same, towards 1, if one holds it all."""
    size, total = len(counts), sum(counts)
    weighted = sum((2 * rank - size - 1) * n for rank, n in enumerate(sorted(counts), 1))
    return weighted / (size * total) if total else 0.0
