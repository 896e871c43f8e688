"""Questions put to the past: what a resident recalls, why, and what it says."""

from collections.abc import Iterable, Sequence

import networkx as nx
import numpy as np

from graphville.errors import InputError
from graphville.lab.past import Past
from graphville.lab.questioning import why as tracing
from graphville.lab.questioning.interview import Answer, interviewing
from graphville.memory.scoring import for_questions, weights
from graphville.progress import Progress
from graphville.runs.starting import check_addresses_trusted
from graphville.text.words import words
from graphville.viewer.schemas import Evidence, Found, MemoryHolder, Recall, Why
from graphville.world.clock import stamp

HITS = 20


def recall(past: Past, name: str, query: str, daily: bool) -> Recall:
    retrieval = past.settings.retrieval
    return {
        "weights": weights(retrieval if daily else for_questions(retrieval)),
        "hits": [
            {
                "id": hit.memory.id,
                "score": hit.score,
                "recency": hit.recency,
                "importance": hit.importance,
                "relevance": hit.relevance,
            }
            for hit in past.recall(name, query, HITS, daily=daily)
        ],
    }


def why_believe(past: Past, name: str, belief: str) -> Why:
    found = tracing.why(past, name, belief)
    return {"links": _origins_last(_evidence(found["tree"])), "nearest": found["nearest"]}


def why_remember(past: Past, memories: list[str]) -> Why:
    if unknown := [memory for memory in memories if memory not in past.memories]:
        raise InputError(f"There is no memory '{unknown[0]}' by then. Give a later step.")
    return {"links": _evidence(tracing.Tracer(past).tree(memories)), "nearest": []}


def search(past: Past, query: str) -> list[Found]:
    """Everyone's memories, by meaning and by words. A text that many hold is given once."""
    check_addresses_trusted(past.log, [past.settings.embedder_url], past.given)
    firsts: dict[str, tuple[str, int]] = {}
    holders: dict[str, dict[str, MemoryHolder]] = {}
    rows = "SELECT text, kind, tick, resident, id FROM memories WHERE tick < ? ORDER BY tick, rowid"
    for text, kind, tick, name, memory in past.log.db.execute(rows, [past.ticks]):
        firsts.setdefault(text, (kind, tick))
        holders.setdefault(text, {}).setdefault(name, {"resident": name, "memory": memory})
    texts, wanted = list(firsts), [word.casefold() for word in words(query)] or [query]
    if not texts:
        return []
    shared = [sum(word in text.casefold() for word in wanted) / len(wanted) for text in texts]
    scores = past.embed(texts) @ past.embed([query])[0] + np.array(shared)
    best = [texts[row] for row in np.argsort(-scores, kind="stable")[:HITS]]
    return [
        {
            "text": text,
            "kind": firsts[text][0],
            "time": stamp(past.log.setup.clock.at(firsts[text][1])),
            "holders": list(holders[text].values()),
        }
        for text in best
    ]


async def interview(
    past: Past, name: str, question: str, role: str, earlier: Sequence[tuple[str, str]]
) -> Answer:
    so_far = [Answer.model_construct(question=asked, answer=said) for asked, said in earlier]  # type: ignore[call-arg]
    async with interviewing(past, Progress(), role) as interviewer:
        return await interviewer.ask(name, question, so_far)


def _origins_last(links: list[Evidence]) -> list[Evidence]:
    """A note on a talk rests on the line heard, which is traced first as the earlier memory."""
    by_id = {link["id"]: link for link in links}
    position = {key: number for number, key in enumerate(by_id)}
    graph = nx.DiGraph({link["id"]: link["evidence"] for link in links})
    return [by_id[key] for key in nx.lexicographical_topological_sort(graph, position.__getitem__)]


def _evidence(links: Iterable[tracing.Link]) -> list[Evidence]:
    return [
        {
            "id": link.id,
            "kind": link.kind,
            "resident": link.resident,
            "time": link.time,
            "label": link.label,
            "text": link.text,
            "evidence": link.evidence,
        }
        for link in links
        if not link.repeat
    ]
