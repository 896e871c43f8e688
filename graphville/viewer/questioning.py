"""Questions put to the past: what a resident recalls, why, and what it says."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import datetime

from graphville.errors import InputError
from graphville.lab.past import Past
from graphville.lab.questioning import why as tracing
from graphville.lab.questioning.inquiry import RULES, mind_for, settings_for
from graphville.lab.questioning.interview import Answer, interviewing
from graphville.lab.reports.measures import judge_topics
from graphville.memory.scoring import for_questions, weights
from graphville.progress import Progress
from graphville.questions.verify import Verify
from graphville.runs.starting import check_addresses_trusted
from graphville.viewer import matching
from graphville.viewer.schemas import Evidence, Found, MemoryHolder, Recall, Why
from graphville.world.clock import stamp

HITS = 20


def recall(past: Past, name: str, query: str, daily: bool) -> Recall:
    retrieval, hits = past.settings.retrieval, past.recall(name, query, HITS, daily=daily)
    texts = [memory.text for memory in past.stream(name).memories]
    found = matching.by_words(query, texts, past.log.setup.scenario.language)
    return {
        "weights": weights(retrieval if daily else for_questions(retrieval)),
        "hits": [
            {
                "id": hit.memory.id,
                "score": hit.score,
                "recency": hit.recency,
                "importance": hit.importance,
                "relevance": hit.relevance,
                "matches": hit.memory.text in found,
            }
            for hit in hits
        ],
    }


def why_believe(past: Past, name: str, belief: str) -> Why:
    found = tracing.why_as_best_judged(past, name, belief, Progress())
    return {
        "links": _notes_first(_evidence(found["tree"])),
        "nearest": found["nearest"],
        "held": found["held"],
        "believes": found["believes"],
        "judged_by": found["judged_by"],
    }


def judge(past: Past) -> None:
    if mind_for(settings_for(past), Verify) == RULES:
        raise InputError("This run has no model now. Name one with `graphville view --mind`.")
    asyncio.run(judge_topics(past, Progress()))


def why_remember(past: Past, memories: list[str]) -> Why:
    if unknown := [memory for memory in memories if memory not in past.memories]:
        raise InputError(f"There is no memory '{unknown[0]}' by then. Give a later step.")
    links = _evidence(tracing.Tracer(past).tree(memories))
    return {"links": links, "nearest": [], "held": True, "believes": None, "judged_by": None}


def search(past: Past, query: str, by_meaning: bool = False) -> list[Found]:
    """Everyone's memories. A text that many hold is given once."""
    kinds: dict[str, str] = {}
    holders: dict[str, dict[str, MemoryHolder]] = {}
    rows = """SELECT text, kind, source, created, resident, id FROM memories WHERE tick < ?
        ORDER BY created, resident, rowid"""
    every = past.log.db.execute(rows, [past.ticks]).fetchall()
    texts = list(dict.fromkeys(text for text, *_ in every))
    if by_meaning:
        check_addresses_trusted(past.log, [past.settings.embedder_url], past.given)
        scores = matching.by_meaning(past, query, texts)
    else:
        scores = matching.by_words(query, texts, past.log.setup.scenario.language)
    best = sorted(scores, key=lambda text: -scores[text])[:HITS]
    for text, kind, source, created, name, memory in every:
        if text in best:
            kinds.setdefault(text, kind)
            time = stamp(datetime.fromisoformat(created))
            holders.setdefault(text, {}).setdefault(
                name, {"resident": name, "memory": memory, "time": time, "source": source}
            )
    return [
        {
            "text": text,
            "kind": kinds[text],
            "time": min(holder["time"] for holder in holders[text].values()),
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


def _notes_first(links: list[Evidence]) -> list[Evidence]:
    """A note on a talk is traced after the line that it rests on, which is the earlier memory.
    Put before it, the two make one chain that ends in its origin."""
    cited = {key for link in links for key in link["evidence"]}
    is_loose_note = links[1:] and links[-1]["kind"] == "note" and links[-1]["id"] not in cited
    return [links[-1], *links[:-1]] if is_loose_note else links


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
