"""Retrieval: recency, importance and relevance, over a resident's whole stream."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

import numpy as np

from graphville.memory import stream as column
from graphville.memory.records import Memory, Vectors, position_of
from graphville.memory.stream import Mask, Numbers, Stream, hours, spoken_by
from graphville.settings import Retrieval
from graphville.text.words import words

BM25_K1, BM25_B = 1.2, 0.75
# The shares that a turn of a conversation takes of the scores of the turns one and two away, of
# the question that it answers, and of the conversation's best turn.
NEIGHBOUR_SHARES, ANSWER_SHARE, STORY_SHARE = (0.3, 0.1), 0.4, 0.5
# For a turn spoken by someone whom the query names.
SPEAKER_BONUS = 0.15
# In the thrifty scorer, relevance counts this many times over.
THRIFTY_RELEVANCE = 3.0
# What is left of the weights of recency and importance when a resident is asked a question.
QUESTION_SHARE = 0.1
# A memory that a plug-in scores this low is not retrieved, however few others there are.
FORGOTTEN = -1e9
# A search seldom looks past so many of the best, so the rest are sorted only on demand.
SORTED_FIRST = 1000


@dataclass(frozen=True)
class Hit:
    """A retrieved memory, and its score's three parts, each from 0 to 1 before weighting."""

    memory: Memory
    score: float
    recency: float
    importance: float
    relevance: float


@dataclass(frozen=True)
class Candidates:
    """A resident's whole stream, as a plug-in's scorer has it: an array holds a number for each
    memory. The three parts run from 0 to 1, and `scores` are what the built-in scorer gives."""

    query: str
    now: datetime
    memories: Sequence[Memory]
    recency: Numbers
    importance: Numbers
    relevance: Numbers
    scores: Numbers


Scorer = Callable[[Candidates], Numbers]


def search(
    streams: Sequence[Stream],
    query: str,
    vector: Vectors,
    now: datetime,
    settings: Retrieval,
    top: int,
    just_accessed: Collection[str] = (),
    where: Callable[[Memory], bool] = lambda memory: True,
    scorer: Scorer | None = None,
) -> list[Hit]:
    """The best memories with distinct texts. `streams` are consecutive parts of one stream."""
    memories = list(chain.from_iterable(part.memories for part in streams))
    if not memories:
        return []
    columns = np.concatenate([part.columns() for part in streams])
    columns[[position_of(memory) for memory in just_accessed], column.ACCESSED] = hours(now)
    relevance = _scaled(np.concatenate([part.cosines(vector) for part in streams]))
    if settings.scorer == "thrifty":
        lexical = _scaled(_bm25(streams, query, columns[:, column.LENGTH]))
        speakers = map(spoken_by, dict.fromkeys(words(query)))
        is_named = np.any([_counts(streams, term) for term in speakers], axis=0)
        in_context = _with_related_memories(_scaled(relevance + lexical), columns)
        relevance = in_context + SPEAKER_BONUS * is_named
    return best(candidates(query, now, memories, columns, relevance, settings), top, where, scorer)


def candidates(
    query: str,
    now: datetime,
    memories: Sequence[Memory],
    columns: Numbers,
    relevance: Numbers,
    settings: Retrieval,
) -> Candidates:
    """The paper's formula: a weighted sum of the three parts."""
    recency = _scaled(settings.decay ** np.maximum(hours(now) - columns[:, column.ACCESSED], 0))
    importance, relevance = _scaled(columns[:, column.IMPORTANCE]), _scaled(relevance)
    weight = weights(settings)
    scores = weight["recency"] * recency + weight["importance"] * importance
    scores = scores + weight["relevance"] * relevance
    return Candidates(query, now, memories, recency, importance, relevance, scores)


def best(
    found: Candidates,
    top: int,
    where: Callable[[Memory], bool] = lambda memory: True,
    scorer: Scorer | None = None,
    allowed: Mask | None = None,
    distinct: bool = True,
) -> list[Hit]:
    """With `distinct`, a text that several memories have is given once."""
    scores = scorer(found) if scorer else found.scores
    hits: dict[str, Hit] = {}
    for row in _best_first(scores, allowed):
        memory = found.memories[row]
        key = memory.text if distinct else memory.id
        if scores[row] > FORGOTTEN and key not in hits and where(memory):
            parts = scores, found.recency, found.importance, found.relevance
            hits[key] = Hit(memory, *(float(part[row]) for part in parts))
            if len(hits) == top:
                break
    return list(hits.values())


def _best_first(scores: Numbers, allowed: Mask | None) -> Iterator[int]:
    """Of two with the same score, the later comes first."""
    rows = np.arange(len(scores)) if allowed is None else np.flatnonzero(allowed)
    groups = [rows]
    if len(rows) > SORTED_FIRST:
        is_high = scores[rows] >= np.partition(scores[rows], -SORTED_FIRST)[-SORTED_FIRST]
        groups = [rows[is_high], rows[~is_high]]
    for group in groups:
        yield from group[np.lexsort((-group, -scores[group]))]


def weights(settings: Retrieval) -> dict[str, float]:
    boost = THRIFTY_RELEVANCE if settings.scorer == "thrifty" else 1
    return {
        "recency": settings.recency,
        "importance": settings.importance,
        "relevance": boost * settings.relevance,
    }


def _scaled(values: Numbers) -> Numbers:
    """Min-max scaling. A factor that is the same for all counts a half for all."""
    low, spread = values.min(), np.ptp(values)
    return (values - low) / spread if spread > 0 else np.full(len(values), 0.5)


def _bm25(streams: Sequence[Stream], query: str, lengths: Numbers) -> Numbers:
    damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths / max(lengths.mean(), 1))
    scores = np.zeros(len(lengths))
    for term in dict.fromkeys(streams[0].stems(query)):
        counts = _counts(streams, term)
        holders = np.count_nonzero(counts)
        rarity = np.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
        scores += rarity * counts * (BM25_K1 + 1) / (counts + damping)
    return scores


def _counts(streams: Sequence[Stream], term: str) -> Numbers:
    return np.concatenate([part.counts(term) for part in streams])


def _with_related_memories(scores: Numbers, columns: Numbers) -> Numbers:
    """Brings the rest of a story along with its part."""
    threads = columns[:, column.THREAD].astype(int)
    best = np.zeros(threads.max() + 1)
    np.maximum.at(best, threads, scores)
    lifted: Numbers = scores + STORY_SHARE * best[threads]
    for gap, share in enumerate(NEIGHBOUR_SHARES, 1):
        # Half its own score stands in for a missing neighbour, or talk would always win.
        before, after, linked = scores / 2, scores / 2, threads[gap:] == threads[:-gap]
        before[gap:][linked], after[:-gap][linked] = scores[:-gap][linked], scores[gap:][linked]
        lifted += share * (before + after)
    answers = (threads[1:] == threads[:-1]) * columns[:-1, column.ASKS]
    lifted[1:] += ANSWER_SHARE * answers * scores[:-1]
    return lifted


def for_questions(settings: Retrieval) -> Retrieval:
    """Daily life is steered by what is recent and important, but a question asks for a fact,
    however old. The paper's scorer makes no such difference."""
    if settings.scorer == "paper":
        return settings
    faded = {name: QUESTION_SHARE * getattr(settings, name) for name in ("recency", "importance")}
    return settings.model_copy(update=faded)
