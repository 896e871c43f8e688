"""The paper's measures, from memories alone: who knows what, who knows whom, and who came."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import networkx as nx

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import Belief
from graphville.memory.records import Memory
from graphville.rules.gatherings import is_taking_part
from graphville.scenario.schema import Topic
from graphville.world.tree import place_of

ON_TIME = timedelta(hours=1)


def first_learnt(past: Past, topic: Topic) -> dict[str, Memory]:
    """Each knower's earliest memory of a topic, in the order in which they learnt of it."""
    belief, found = Belief(topic.statement, past.roster, topic.place), {}
    for memory in past.memories.values():
        is_new = memory.resident in past.roster.residents and memory.resident not in found
        if is_new and belief.is_backed_by(memory):
            found[memory.resident] = memory
    return found


def topic_figures(past: Past, topic: Topic) -> dict[str, Any]:
    """Nobody is asked, so nobody is `unsupported`."""
    knowers, guests = first_learnt(past, topic), attendees(past, topic)
    return {
        "knowers": len(knowers),
        "unsupported": 0,
        "attended": None if guests is None else len(guests),
        "who": list(knowers),
        "guests": guests,
    }


def attendees(past: Past, topic: Topic) -> list[str] | None:
    """Those who were at the place, near the time, to attend it. The host is hosting instead."""
    if not (topic.place and topic.at):
        return None
    setup, place = past.log.setup, place_of(topic.place)
    first, last = setup.tick_of(topic.at - ON_TIME), setup.tick_of(topic.at + ON_TIME)
    where = dict(past.roster.homes)
    meant: dict[str, str | None] = {}
    guests: dict[str, None] = {}

    def record_guests() -> None:
        guests.update(
            {name: None for name, goal in meant.items() if goal == place == where.get(name)}
        )

    previous = 0
    for tick, event in past.log.events("act", "walk", before=min(past.ticks, last + 1)):
        if tick != previous and tick > first:
            record_guests()
        previous, name = tick, event.resident or ""
        if event.kind == "walk":
            where[name] = place_of(event.data["to"])
        else:
            planned = event.data.get("because") and is_taking_part(
                event.data["activity"], as_guest=True
            )
            meant[name] = place_of(event.data["address"]) if planned else None
    if past.ticks > first:
        record_guests()
    return list(guests)


def knows_of(memories: Iterable[Memory]) -> set[tuple[str, str]]:
    """Pairs in which the first has a memory that names the second."""
    return {(m.resident, other) for m in memories for other in m.people}


def acquaintance(pairs: set[tuple[str, str]], residents: list[str]) -> "nx.Graph[str]":
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(residents)
    graph.add_edges_from(
        sorted((a, b) for a, b in pairs if (b, a) in pairs and a in graph and b in graph)
    )
    return graph


def networks(past: Past) -> "tuple[nx.Graph[str], nx.Graph[str]]":
    """Who knew of each other from their seeds, and who does now."""
    founders = [resident.name for resident in past.log.setup.scenario.residents]
    seeds = (memory for memory in past.memories.values() if memory.source == "seed")
    return acquaintance(knows_of(seeds), founders), acquaintance(
        knows_of(past.memories.values()), past.residents
    )


def density(past: Past) -> dict[str, float]:
    start, end = networks(past)
    return {"start": round(nx.density(start), 4), "end": round(nx.density(end), 4)}


def diffusion(past: Past, topic: Topic) -> "nx.DiGraph[str]":
    return diffusion_of(first_learnt(past, topic))


def diffusion_of(learnt: dict[str, Memory]) -> "nx.DiGraph[str]":
    """An edge leads to each knower from whoever first told them, or whom they saw at it."""
    tree: nx.DiGraph[str] = nx.DiGraph()
    for name, memory in learnt.items():
        seen = memory.people[:1] if memory.source == "observation" else ()
        sources = (
            [memory.speaker]
            if memory.hearsay and memory.speaker
            else [n for n in seen if n in tree]
        )
        tree.add_node(name, time=memory.created, source=memory.source)
        for source in sources:
            if source not in tree:
                tree.add_node(source, time=memory.created, source="outside")
            tree.add_edge(source, name, told=memory.hearsay)
    return tree
