"""The network's part of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import timedelta
from itertools import groupby
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.measures import Knowledge
from graphville.lab.reports.network.cascades import Cascades, growth_of
from graphville.lab.reports.network.feeds import Reception, exposures, reactions
from graphville.lab.reports.network.links import Networks
from graphville.lab.reports.network.opinions import Divisions, assortativity, divisions, opinion
from graphville.lab.surveys.waves import Wave
from graphville.memory.records import Memory
from graphville.world.clock import stamp

# Besides those that have a name. The export's `posts` has them all.
MOST_CASCADES = 20
DAY = timedelta(days=1)


def network_figures(
    past: Past, knowledge: Knowledge, waves: Iterable[Wave]
) -> dict[str, Any] | None:
    """None for a town with neither a network nor a feed."""
    scenario = past.log.setup.scenario
    if not (scenario.network or scenario.feeds):
        return None
    reception, networks, divided = Reception(past), Networks(past), divisions(past)
    opinions = defaultdict(list)
    for wave in (wave for wave in waves if wave.time <= past.now):
        opinions[wave.name].append(opinion(wave, divided, networks.at(wave.time)))
    learnt = knowledge.learnt.items()
    return {
        "feeds": _feeds(past, reception.cascades),
        "cascades": _cascades(past, reception),
        "heard": {topic: _heard(own, reception.cascades) for topic, own in learnt},
        "opinions": dict(opinions),
        "links": _links(past, networks, divided),
    }


def _feeds(past: Past, cascades: Cascades) -> dict[str, dict[str, int]]:
    counts = Counter((post.feed, post.form) for post in cascades.posts.values())
    counts.update((row["feed"], "exposure") for row in exposures(past))
    counts.update((row["feed"], row["reaction"]) for row in reactions(past))
    plurals = {"post": "posts", "reply": "replies", "repost": "reposts"}
    plurals |= {"like": "likes", "dislike": "dislikes", "exposure": "exposures"}
    sizes = Counter(post.original for post in cascades.posts.values())
    return {
        feed: {plural: counts[feed, one] for one, plural in plurals.items()}
        | {"largest_cascade": max((n for p, n in sizes.items() if p.feed == feed), default=0)}
        for feed in past.log.setup.scenario.feeds
    }


def _cascades(past: Past, reception: Reception) -> list[dict[str, Any]]:
    """The largest first, and of equal ones that which reached most."""
    growths = {post: growth_of(post) for post in reception.cascades.originals()}
    last = {post: growth[-1] for post, growth in growths.items()}
    ranked = sorted(last, key=lambda post: (-last[post].size, -sum(last[post][-2:])))
    shown = [post for rank, post in enumerate(ranked) if rank < MOST_CASCADES or post.called]
    at = past.log.setup.clock.at
    return [
        reception.row(post)
        | {"over_time": [{"time": stamp(at(g.step))} | g._asdict() for g in growths[post]]}
        for post in shown
    ]


def _heard(learnt: Mapping[str, Memory], cascades: Cascades) -> dict[str, Any]:
    """Each knower counts once, by how its earliest memory of the topic reached it."""
    who: dict[str, list[str]] = {"by_feed": [], "by_mouth": [], "otherwise": []}
    over_time = []
    in_order = sorted(learnt.values(), key=lambda memory: memory.created)
    for moment, memories in groupby(in_order, key=lambda memory: memory.created):
        for memory in memories:
            route = cascades.route_of(memory)
            who[f"by_{route}" if route else "otherwise"].append(memory.resident)
        over_time.append({"time": stamp(moment)} | {key: len(own) for key, own in who.items()})
    return {**who, "over_time": over_time}


def _links(past: Past, networks: Networks, divided: Divisions) -> dict[str, list[dict[str, Any]]]:
    """At the start, every 24 hours, and now."""
    start, found = past.log.setup.clock.start, defaultdict(list)
    days = (start + DAY * day for day in range((past.now - start) // DAY + 1))
    for moment in dict.fromkeys([*days, past.now]):
        for name, links in networks.at(moment).items():
            mixing = {key: assortativity(links, groups, False) for key, groups in divided.items()}
            found[name].append(
                {"time": stamp(moment), "links": len(links), "assortativity": mixing}
            )
    return dict(found)
