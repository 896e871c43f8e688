"""Retrieval: recency, importance and relevance, over a resident's whole stream."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from graphville.language.words import stems
from graphville.memory import stream as column
from graphville.memory.records import Memory, Vectors, position_of
from graphville.memory.stream import Numbers, Stream, hours
from graphville.settings import Retrieval

BM25_K1, BM25_B = 1.2, 0.75
# What a turn of a conversation gains from the turns one and two away from it.
NEIGHBOUR_SHARES = (0.35, 0.15)
# In the thrifty scorer, relevance counts this many times over.
THRIFTY_RELEVANCE = 3.0


@dataclass(frozen=True)
class Hit:
    """A retrieved memory, and its score's three parts, each from 0 to 1 before weighting."""

    memory: Memory
    score: float
    recency: float
    importance: float
    relevance: float


def search(
    streams: Sequence[Stream],
    query: str,
    vector: Vectors,
    now: datetime,
    settings: Retrieval,
    top: int,
    just_accessed: Collection[str] = (),
    where: Callable[[Memory], bool] = lambda memory: True,
) -> list[Hit]:
    """The best memories with distinct texts. `streams` are consecutive parts of one stream."""
    memories = [memory for part in streams for memory in part.memories]
    if not memories:
        return []
    columns = np.concatenate([part.columns() for part in streams])
    idle_hours = hours(now) - columns[:, column.ACCESSED]
    idle_hours[[position_of(memory) for memory in just_accessed]] = 0
    recency = _scaled(settings.decay**idle_hours)
    importance = _scaled(columns[:, column.IMPORTANCE])
    relevance = _scaled(np.concatenate([part.cosines(vector) for part in streams]))
    weight = settings.relevance
    if settings.scorer == "thrifty":
        lexical = _scaled(_bm25(streams, query, columns[:, column.LENGTH]))
        relevance = _scaled(_with_neighbours(relevance + lexical, columns[:, column.THREAD]))
        weight *= THRIFTY_RELEVANCE
    scores = settings.recency * recency + settings.importance * importance + weight * relevance

    hits: dict[str, Hit] = {}
    for row in np.lexsort((-np.arange(len(scores)), -scores)):
        memory = memories[row]
        if memory.text not in hits and where(memory):
            parts = (float(part[row]) for part in (scores, recency, importance, relevance))
            hits[memory.text] = Hit(memory, *parts)
            if len(hits) == top:
                break
    return list(hits.values())


def _scaled(values: Numbers) -> Numbers:
    """Min-max scaling. A factor that is the same for all counts a half for all."""
    low, spread = values.min(), np.ptp(values)
    return (values - low) / spread if spread > 0 else np.full(len(values), 0.5)


def _bm25(streams: Sequence[Stream], query: str, lengths: Numbers) -> Numbers:
    damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths / max(lengths.mean(), 1))
    scores = np.zeros(len(lengths))
    for term in dict.fromkeys(stems(query)):
        counts = np.concatenate([part.counts(term) for part in streams])
        holders = np.count_nonzero(counts)
        rarity = np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
        scores += rarity * counts * (BM25_K1 + 1) / (counts + damping)
    return scores


def _with_neighbours(scores: Numbers, threads: Numbers) -> Numbers:
    """Brings the rest of a story along: a turn is lifted towards better turns beside it."""
    lifted = scores.copy()
    for gap, share in enumerate(NEIGHBOUR_SHARES, 1):
        lead = (scores[gap:] - scores[:-gap]) * (threads[gap:] == threads[:-gap])
        lifted[:-gap] += share * np.maximum(lead, 0)
        lifted[gap:] += share * np.maximum(-lead, 0)
    return lifted
