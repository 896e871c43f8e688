"""The paper's measures, from memories alone: who knows what, who knows whom, and who came."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import (
    Judge,
    is_for_the_rules,
    is_settled,
    judgement_by_words,
    learnt_in,
)
from graphville.lab.questioning.inquiry import RULES, Inquiry, inquiring, mind_for, settings_for
from graphville.lab.questioning.judgements import Judgement, judgements_in
from graphville.lab.reports import attendance
from graphville.memory.records import Memory
from graphville.progress import Progress
from graphville.questions.verify import Verify
from graphville.scenario.networks import acquaintances
from graphville.scenario.schema import Topic

Learnt = dict[str, Memory]


@dataclass(frozen=True)
class Knowledge:
    """Who knows each topic. One that no judge has read as the run now stands has None."""

    judgements: Mapping[str, Judgement | None]
    past: Past

    @property
    def judged_by(self) -> str | None:
        judges = (each.judged_by for each in self.judgements.values() if each)
        return " and ".join(dict.fromkeys(judges)) or None

    @cached_property
    def learnt(self) -> dict[str, Learnt]:
        """Each knower's earliest memory, for the topics on which no verdict is missing."""
        return {
            name: learnt_in(self.past, judgement, self.past.residents)
            for name, judgement in self.judgements.items()
            if judgement and self.figures(name)["knowers"] is not None
        }

    def figures(self, topic: str) -> dict[str, Any]:
        """A count is None unless it is whole. The lists have those who were found."""
        past, judgement = self.past, self.judgements[topic]
        readings = judgement.readings if judgement else {}
        who = list(learnt_in(past, judgement, past.residents)) if judgement else []
        believing = [name for name in who if readings[name].believes]
        unread = [n for n in past.residents if n not in readings or readings[n].knows is None]
        unsure = [name for name in who if readings[name].believes is None]
        return {
            "judged_by": judgement and judgement.judged_by,
            "knowers": None if unread else len(who),
            "believers": None if unread or unsure else len(believing),
            "who": who,
            "believing": believing,
            "missing": unread + unsure if judgement else [],
        }

    def counts(self) -> dict[str, int]:
        return {
            f"{topic}: {key}": count
            for topic in self.judgements
            for key, count in self.figures(topic).items()
            if key in ("knowers", "believers") and count is not None
        }


def latest_judgement(past: Past, claim: str) -> Judgement | None:
    """It calls no model. The judgement may be of another moment, if there is none of this one."""
    stored = judgements_in(past.log.folder, claim)
    if current := [each for each in stored if each.is_of(past)]:
        return current[-1]
    if is_for_the_rules(past):
        return judgement_by_words(past, claim)
    return max(reversed(stored), key=lambda each: (each.ticks, each.memories), default=None)


def knowledge_as_stored(past: Past, topics: Mapping[str, Topic]) -> Knowledge:
    found = {name: latest_judgement(past, topic.statement) for name, topic in topics.items()}
    return Knowledge({n: j if j and j.is_of(past) else None for n, j in found.items()}, past)


def unjudged(past: Past, topics: Mapping[str, Topic]) -> bool:
    """Whether a model should judge some topic, and has not."""
    if not topics or mind_for(settings_for(past), Verify) == RULES:
        return False
    return not all(
        each and (each.judged_by == RULES or is_settled(each, attendance.grounds(past, topics[n])))
        for n, each in knowledge_as_stored(past, topics).judgements.items()
    )


async def knowledge_as_judged(
    past: Past, topics: Mapping[str, Topic], inquiry: Inquiry, progress: Progress
) -> Knowledge:
    judge = Judge(past, inquiry)
    found = {
        name: await judge.judgement(topic.statement, progress, attendance.grounds(past, topic))
        for name, topic in topics.items()
    }
    return Knowledge(found, past)


async def judge_topics(past: Past, progress: Progress) -> None:
    """The scenario's own, if a model should judge them and has not."""
    if unjudged(past, topics := past.log.setup.scenario.topics):
        async with inquiring(past, progress) as inquiry:
            await knowledge_as_judged(past, topics, inquiry, progress)


def attendees(past: Past, topic: Topic) -> list[str] | None:
    """By the stored verdicts."""
    return attendance.attendees(past, topic, knowledge_as_stored(past, {"": topic}).judgements[""])


def topic_figures(knowledge: Knowledge, name: str, topic: Topic) -> dict[str, Any]:
    """Nobody is asked, so nobody is `unsupported`."""
    guests = attendance.attendees(knowledge.past, topic, knowledge.judgements[name])
    return knowledge.figures(name) | {
        "unsupported": 0,
        "attended": None if guests is None else len(guests),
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
    """Who knew of each other from their seeds or the scenario's network, and who does now."""
    founders = [resident.name for resident in past.log.setup.scenario.residents]
    seeds = (memory for memory in past.memories.values() if memory.source == "seed")
    given = given_pairs(past)
    return acquaintance(knows_of(seeds) | given, founders), acquaintance(
        knows_of(past.memories.values()) | given, past.residents
    )


def given_pairs(past: Past) -> set[tuple[str, str]]:
    """Those of the scenario's `network`."""
    known = acquaintances(past.log.setup.scenario)
    return {(name, other) for name in known for other in known[name]}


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
