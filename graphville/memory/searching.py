"""The search of a stream that belongs to no town, where nobody has put the memories in order.

Its texts may be long, in a script that the embedder cannot read, or out of date.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

import numpy as np

from graphville.memory import scoring
from graphville.memory import stream as column
from graphville.memory.answering import Answers, Query
from graphville.memory.periods import Period, period_in
from graphville.memory.records import Embed, Vectors, position_of
from graphville.memory.rivals import MOST_RIVALS, latest_first
from graphville.memory.scoring import Hit
from graphville.memory.stream import Mask, Numbers, Rows, Stream, hours
from graphville.settings import Retrieval
from graphville.text.segmenting import passages

# So many of the latest memories that say 'yesterday' are read to see which day they meant.
MOST_REREAD = 100
# A memory's length counts its day, month and year.
DATE_TERMS = 3


class Search:
    """`passages` has the vectors of the parts of each long memory, by row."""

    def __init__(
        self,
        stream: Stream,
        answers: Answers,
        settings: Retrieval,
        embed_query: Embed,
        reads: Callable[[str], bool],
    ) -> None:
        self.stream, self.reads = stream, reads
        self.passages: dict[int, Vectors] = {}
        self._answers, self._settings, self._embed_query = answers, settings, embed_query

    def best(self, text: str, now: datetime, top: int, allowed: Mask, distinct: bool) -> list[Hit]:
        """A hit's score is its cosine with the query, but no more than that of the hit before."""
        if not allowed.any():
            return []
        query, columns, settings = self._query(text), self.stream.columns(), self._settings
        if is_thrifty := settings.scorer == "thrifty":
            if period := period_in(text, now, self.stream.language):
                self._limit(query, period, now)
            # Recalling an old fact does not make it news.
            columns = columns.copy()
            columns[:, column.ACCESSED] = columns[:, column.CREATED]
        relevance = self._answers.relevance(query, settings, allowed)
        weights = scoring.for_questions(settings)
        found = scoring.candidates(text, now, self.stream.memories, columns, relevance, weights)
        hits = scoring.best(found, max(top, MOST_RIVALS), allowed=allowed, distinct=distinct)
        if is_thrifty and settings.recency:
            rows = _rows(hits[:MOST_RIVALS])
            order = latest_first(rows, query, self._like(rows[0]).cosines(rows))
            hits[:MOST_RIVALS] = [hits[place] for place in order]
        scores = np.minimum.accumulate(query.cosines(_rows(hits[:top])))
        return [replace(hit, score=float(s)) for hit, s in zip(hits, scores, strict=False)]

    def nearest(self, row: int, allowed: Mask) -> list[int]:
        """The rows in their order of closeness to one of the stream's own."""
        rows = np.flatnonzero(allowed)
        return list(rows[np.argsort(-self._like(row).cosines(rows), kind="stable")].tolist())

    def extract(self, row: int, text: str, most: int) -> str:
        """The passages of a long memory that bear most on a query, in their order."""
        parts, query = passages(self.stream.memories[row].text), self._query(text)
        shared = [len(set(query.terms) & set(self.stream.stems(part))) for part in parts]
        fit = np.array(shared) / max(len(query.terms), 1)
        if len(vectors := self.passages.get(row, ())) == len(parts):
            fit += vectors @ query.vector
        return " … ".join(parts[part] for part in sorted(np.argsort(-fit)[:most]))

    def _query(self, text: str) -> "_Query":
        vector = self._embed_query(passages(text)).sum(axis=0)
        return _Query(self, text, vector / max(float(np.linalg.norm(vector)), 1e-9))

    def _like(self, row: int) -> "_Query":
        return _Query(self, self.stream.memories[row].text, self.stream.vectors()[row])

    def _limit(self, query: Query, period: Period, now: datetime) -> None:
        """A memory is of the period if it was made then, or if it names it in the same words."""
        stream, made = self.stream, self.stream.columns()[:, column.CREATED]

        def within(start: datetime, end: datetime) -> Mask:
            return (hours(start) <= made) & (made < hours(end))

        near = within(period.start - period.slack, period.end + period.slack)
        query.period = (near / 2 + within(period.start, period.end) / 2).astype(np.float32)
        for row in sorted({r for t in period.terms for r in stream.holders(t)})[-MOST_REREAD:]:
            memory = stream.memories[row]
            if meant := period_in(memory.text[:1000], memory.created, stream.language):
                query.period[row] = meant.start < period.end and period.start < meant.end
        # 'Friday' is taken for the last one only if no memory speaks of a Friday.
        is_spoken_of = any(map(stream.has, period.names))
        dropped = period.terms if is_spoken_of else period.terms | period.names
        query.terms = [term for term in query.terms if term not in dropped]
        query.looks_back = period.end <= now and (period.is_sure or not is_spoken_of)


class _Query(Query):
    def __init__(self, search: Search, text: str, vector: Vectors) -> None:
        super().__init__(search.stream, text, vector)
        self._passages, self._words = search.passages, self.terms
        # A foreign name does not keep an embedder from reading the rest.
        is_mostly_plain = 2 * sum(map(str.isascii, self.terms)) > len(self.terms)
        self.is_legible = is_mostly_plain or all(map(search.reads, self.terms))

    def cosines(self, rows: Rows) -> Numbers:
        """A long memory is as near as its nearest passage. Where the embedder cannot read the
        query, the cosine is between the two texts' words."""
        if not self.is_legible:
            shared = sum(np.isin(rows, self.stream.holders(term)) for term in self._words)
            lengths = np.maximum(self.stream.columns()[rows, column.LENGTH] - DATE_TERMS, 1)
            return np.asarray(np.minimum(shared / np.sqrt(len(self._words) * lengths), 1))
        cosines = super().cosines(rows)
        for place in np.flatnonzero(np.isin(rows, list(self._passages))) if self._passages else ():
            cosines[place] = max(cosines[place], (self._passages[rows[place]] @ self.vector).max())
        return cosines


def _rows(hits: list[Hit]) -> Rows:
    return np.array([position_of(hit.memory.id) for hit in hits], np.intp)
