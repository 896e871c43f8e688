"""The paper's measures, from memories alone: who knows what, who knows whom, and who came."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import BY_WORDS, Judge, knowers_by_words
from graphville.lab.questioning.inquiry import RULES, Inquiry
from graphville.lab.reports.attendance import attendees as attendees
from graphville.memory.records import Memory
from graphville.progress import Progress
from graphville.scenario.schema import Topic

Learnt = dict[str, Memory]


@dataclass(frozen=True)
class Knowledge:
    """For each topic, each knower's earliest memory of it; and who decided that, and how."""

    learnt: dict[str, Learnt]
    judged_by: str = RULES
    matched_by: str = BY_WORDS


def knowledge_by_words(past: Past, topics: Mapping[str, Topic]) -> Knowledge:
    return Knowledge({name: first_learnt(past, topic) for name, topic in topics.items()})


async def knowledge_as_judged(
    past: Past, topics: Mapping[str, Topic], inquiry: Inquiry, progress: Progress
) -> Knowledge:
    judge = Judge(past, inquiry)
    learnt = {name: await judge.knowers(t.statement, progress) for name, t in topics.items()}
    return Knowledge(learnt, **judge.method)


def first_learnt(past: Past, topic: Topic) -> Learnt:
    return knowers_by_words(past, topic.statement)


def topic_figures(past: Past, topic: Topic, knowers: Learnt) -> dict[str, Any]:
    """Nobody is asked, so nobody is `unsupported`."""
    guests = attendees(past, topic)
    return {
        "knowers": len(knowers),
        "unsupported": 0,
        "attended": None if guests is None else len(guests),
        "who": list(knowers),
        "guests": guests,
    }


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
