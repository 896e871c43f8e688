"""Retrieval for a question: which memories hold its answer?

In daily life, `scoring.search` finds what a sight or a remark calls to mind. A question's answer
often lacks the question's words, which are then in the turns around it or in other words.
"""

from collections.abc import Callable
from datetime import datetime

import numpy as np

from graphville.memory import scoring
from graphville.memory import stream as column
from graphville.memory.records import Embed, Vectors
from graphville.memory.scoring import Hit, Scorer
from graphville.memory.stream import Mask, Numbers, Rows, Stream, made_in, spoken_by
from graphville.memory.vocabulary import Vocabulary
from graphville.settings import Retrieval
from graphville.text.words import words

# `benchmarks/recall.py --held-out` fits these, and tries them on conversations left out.
WEIGHTS = {
    "coverage": 0.97,  # How much of the question's words it and the turns around it have.
    "date": 1.05,  # The question names its day, month or year.
    "meaning": 0.19,
    "prompt": 0.36,  # The meaning of the question that it answers.
    "story": 0.64,  # The meaning of the best turn in its conversation.
    "speaker": 1.11,  # Its speaker is the first whom the question names.
    "asks": -0.63,
    "lateness": -0.29,  # News comes early in a conversation.
    "length": 0.39,
}
# The signals are on like scales, where this is a memory with every word of the question.
FULL_COVERAGE = 8
# How much a word counts when it is in a turn so far before (positive) or after (negative).
NEARBY_SHARES, ANSWERED_SHARE = {1: 0.6, 2: 0.6, -1: 0.5, -2: 0.4}, 0.9
# A word counts by its rarity, times this plus its cosine with the whole question.
LEAST_CENTRALITY = 0.3
# Length stands for substance in a turn of talk. A document gains no more by it than a long turn.
LONGEST = 60
# With an index, so many are shortlisted by meaning and by words. A sample gives the rest's mean.
SHORTLIST, SAMPLE = 200, 1000

# The rows worth an exact cosine with a vector, or None for all that are allowed.
Shortlist = Callable[[Vectors, Mask], Rows | None]


class Query:
    """A question as one stream hears it."""

    def __init__(self, stream: Stream, text: str, vector: Vectors) -> None:
        self.stream, self.text, self.vector = stream, text, vector
        self.terms = list(dict.fromkeys(stream.stems(text)))
        # Whether the embedder can read it.
        self.is_legible = True
        # How surely each memory is of a time that it names, such as 'yesterday', and whether that
        # time is over.
        self.period: Vectors | None = None
        self.looks_back = False

    def cosines(self, rows: Rows) -> Numbers:
        vectors = self.stream.vectors()
        is_few = 4 * len(rows) < len(vectors)
        found = vectors[rows] @ self.vector if is_few else (vectors @ self.vector)[rows]
        return np.asarray(found)


class Answers:
    """`embed_words` is for an embedder that knows what lone words mean, and charges nothing."""

    def __init__(
        self,
        stream: Stream,
        embed: Embed,
        embed_words: Embed | None = None,
        shortlist: Shortlist = lambda vector, allowed: None,
        reads: Callable[[str], bool] = lambda word: True,
    ) -> None:
        self._stream, self._embed, self._shortlist = stream, embed, shortlist
        self.vocabulary = embed_words and Vocabulary(stream, embed_words, reads)

    def search(
        self,
        query: str,
        now: datetime,
        settings: Retrieval,
        top: int,
        allowed: Mask | None = None,
        scorer: Scorer | None = None,
    ) -> list[Hit]:
        stream = self._stream
        allowed = np.ones(len(stream), bool) if allowed is None else allowed
        if not allowed.any():
            return []
        relevance = self.relevance(self.query(query), settings, allowed)
        faded = scoring.for_questions(settings)
        found = scoring.candidates(query, now, stream.memories, stream.columns(), relevance, faded)
        return scoring.best(found, top, scorer=scorer, allowed=allowed)

    def query(self, text: str) -> Query:
        return Query(self._stream, text, self._embed([text])[0])

    def relevance(self, query: Query, settings: Retrieval, allowed: Mask) -> Numbers:
        if settings.scorer == "paper":
            return query.cosines(np.arange(len(self._stream)))
        relevance = np.zeros(len(self._stream))
        for name, signal in self.signals(query, allowed).items():
            relevance += WEIGHTS[name] * signal
        return relevance

    def signals(self, query: Query, allowed: Mask) -> dict[str, Numbers]:
        """What is not allowed lends nothing to the turns around it."""
        stream = self._stream
        talk = _Talk(stream.columns())
        coverage, date = self._words(query, talk, allowed)
        meaning = self._meaning(query, coverage, allowed)
        speaker = np.zeros(len(stream))
        turns = (stream.holders(spoken_by(word)) for word in words(query.text))
        speaker[next((rows for rows in turns if len(rows)), [])] = 1
        return {
            "coverage": coverage,
            "date": date,
            "meaning": meaning,
            "prompt": np.roll(meaning, 1) * talk.is_answer,
            "story": talk.best(meaning),
            "speaker": speaker,
            "asks": talk.asks,
            "lateness": np.log1p(talk.turns),
            "length": np.log1p(np.minimum(stream.columns()[:, column.LENGTH], LONGEST)),
        }

    def _words(self, query: Query, talk: "_Talk", allowed: Mask) -> tuple[Numbers, Numbers]:
        stream, terms, total = self._stream, query.terms, int(allowed.sum())
        coverage, date, whole = np.zeros(len(stream)), np.zeros(len(stream)), 1e-9
        centralities: Vectors = np.ones(len(terms), np.float32)
        related: list[list[tuple[str, float]]] = [[] for _ in terms]
        if self.vocabulary and terms:
            vectors = self._embed(terms)
            related = self.vocabulary.related(terms, vectors)
            if query.is_legible:
                centralities = LEAST_CENTRALITY + np.maximum(vectors @ query.vector, 0)
        for term, centrality, others in zip(terms, centralities, related, strict=True):
            held = np.zeros(len(stream), np.float32)
            for word, likeness in others:
                held[stream.holders(word)] = min(likeness, 0.99)
            dated = stream.holders(made_in(term))
            held[stream.holders(term)] = held[dated] = 1
            held *= allowed
            rarity = _rarity(held, total)
            coverage += float(rarity * centrality) * talk.spread(held)
            whole += float(rarity * centrality)
            date[dated] += rarity
        if query.period is not None:
            rarity = _rarity(query.period * allowed, total)
            weight = rarity * float(centralities.mean() if terms else 1)
            coverage, whole = coverage + weight * query.period, whole + weight
            date += query.looks_back * rarity * query.period
        return FULL_COVERAGE * coverage / whole, date

    def _meaning(self, query: Query, coverage: Numbers, allowed: Mask) -> Numbers:
        """Cosines in standard deviations from their mean, which suits any embedder."""
        rows, meaning = np.flatnonzero(allowed), np.zeros(len(allowed))
        if (nearest := self._shortlist(query.vector, allowed)) is None:
            sample = cosines = query.cosines(rows)
        else:
            sample = query.cosines(rows[:: 1 + len(rows) // SAMPLE])
            covered = rows[
                np.argpartition(-coverage[rows], min(SHORTLIST, len(rows) - 1))[:SHORTLIST]
            ]
            rows = np.concatenate([covered, nearest[allowed[nearest]]])
            cosines = query.cosines(rows)
        meaning[rows] = (cosines - sample.mean()) / max(float(sample.std()), 0.01)
        return meaning


def _rarity(held: Vectors, total: int) -> float:
    holders = np.count_nonzero(held == 1)
    return float(np.log(1 + (total - holders + 0.5) / (holders + 0.5)))


class _Talk:
    """Where each memory stands in its conversation. One that is in none stands alone."""

    def __init__(self, columns: Numbers) -> None:
        threads = columns[:, column.THREAD].astype(np.intp)
        self.turns = np.arange(len(threads)) - threads
        self.asks = columns[:, column.ASKS]
        self.is_answer = (self.turns > 0) & (np.roll(columns[:, column.PROMPTS], 1) > 0)
        self._shares = {}
        for gap, share in NEARBY_SHARES.items() if self.turns.any() else ():
            is_linked = self.turns >= gap if gap > 0 else np.roll(self.turns >= -gap, gap)
            self._shares[gap] = np.float32(share) * is_linked
        if self._shares:
            self._shares[1][self.is_answer] = ANSWERED_SHARE

    def spread(self, held: Vectors) -> Vectors:
        spread = held
        for gap, shares in self._shares.items():
            spread = np.maximum(spread, shares * np.roll(held, gap))
        return spread

    def best(self, values: Numbers) -> Numbers:
        starts = np.flatnonzero(self.turns == 0)
        lengths = np.diff(starts, append=len(values))
        return np.repeat(np.maximum.reduceat(values, starts), lengths)
