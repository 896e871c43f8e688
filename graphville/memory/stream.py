"""One resident's memories, held as arrays so that a query can score every one of them."""

from array import array
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, KeysView, Sequence
from datetime import datetime, timedelta
from functools import partial

import numpy as np
from numpy.typing import NDArray

from graphville.memory.records import Memory, Vectors, position_of
from graphville.text.phrases import ENGLISH
from graphville.text.times import date_terms
from graphville.text.words import is_question, stems, words

Numbers = NDArray[np.float64]
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
# A turn ASKS if it ends in a question, and PROMPTS if it has one anywhere.
ACCESSED, IMPORTANCE, LENGTH, THREAD, ASKS, PROMPTS, CREATED = range(COLUMNS := 7)


def hours(moment: datetime) -> float:
    return (moment - datetime(2000, 1, 1)) / timedelta(hours=1)


def spoken_by(first_name: str) -> str:
    """The term under which a speaker's turns are indexed."""
    return f"speaker:{first_name}"


def made_in(day_month_or_year: str) -> str:
    return f"date:{day_month_or_year}"


class Stream:
    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language
        self.memories: list[Memory] = []
        self._vectors: Vectors = np.zeros((0, 0), np.float32)
        self._columns: Numbers = np.zeros((0, COLUMNS))
        # A row is listed under a term as often as it has the term.
        self._postings: dict[str, array[int]] = defaultdict(partial(array, "i"))

    def __len__(self) -> int:
        return len(self.memories)

    def extend(self, memories: Sequence[Memory], vectors: Vectors) -> None:
        if not memories:
            return
        start, end = len(self), len(self) + len(memories)
        # Memories with no text may come first, and have no vector to show the width.
        if end > len(self._vectors) or vectors.shape[1] > self._vectors.shape[1]:
            self._vectors = _enlarged(self._vectors[:start], (2 * end, vectors.shape[1]))
            self._columns = _enlarged(self._columns[:start], (2 * end, COLUMNS))
        self._vectors[start:end] = vectors
        for row, memory in enumerate(memories, start):
            created, thread = hours(memory.created), self._conversation_number(row, memory)
            asks = bool(memory.speaker) and is_question(memory.text)
            prompts = bool(memory.speaker) and ("?" in memory.text or "？" in memory.text)
            terms = self._terms(memory)
            length = len(terms) - bool(memory.speaker)
            self._columns[row] = created, memory.importance, length, thread, asks, prompts, created
            for term in terms:
                self._postings[term].append(row)
            self.memories.append(memory)

    def rewrite(self, memory: Memory, vector: Vectors) -> None:
        """Gives the memory with this id other words, or none."""
        row, terms = position_of(memory.id), self._terms(memory)
        for term in self._terms(self.memories[row]):
            del self._postings[term][bisect_left(self._postings[term], row)]
        for term in terms:
            insort(self._postings[term], row)
        if len(vector) > self._vectors.shape[1]:
            self._vectors = _enlarged(self._vectors, (len(self._vectors), len(vector)))
        self.memories[row], self._vectors[row] = memory, vector
        self._columns[row, LENGTH] = len(terms) - bool(memory.speaker)

    def restore(self, memory: Memory, vector: Vectors, accessed: datetime) -> None:
        self.extend([memory], vector[None])
        self.touch([memory.id], accessed)

    def touch(self, ids: Iterable[str], now: datetime) -> None:
        """Retrieving a memory makes it recent again."""
        self._columns[[position_of(memory) for memory in ids], ACCESSED] = hours(now)

    def stems(self, text: str) -> tuple[str, ...]:
        """A query must be cut into terms just as the memories were."""
        return stems(text, self.language)

    def columns(self) -> Numbers:
        return self._columns[: len(self)]

    def cosines(self, query: Vectors) -> Numbers:
        if not self.memories:
            return np.zeros(0)
        # Unlike a BLAS product, einsum gives a row the same result wherever the row stands.
        return np.asarray(np.einsum("ij,j->i", self._vectors[: len(self)], query), np.float64)

    def vectors(self) -> Vectors:
        return self._vectors[: len(self)]

    def terms(self) -> KeysView[str]:
        """In the order of their first use."""
        return self._postings.keys()

    def has(self, term: str) -> bool:
        return bool(self._postings.get(term))

    def holders(self, term: str) -> Rows:
        return np.array(self._postings.get(term, ()), np.intp)

    def counts(self, term: str) -> Numbers:
        """A memory's date counts among its words."""
        rows = np.concatenate([self.holders(term), self.holders(made_in(term))])
        return np.bincount(rows, minlength=len(self)).astype(np.float64)

    def _terms(self, memory: Memory) -> tuple[str, ...]:
        speaker = [spoken_by(words(memory.speaker)[0])] if memory.speaker else []
        day = date_terms(memory.created, memory.text)
        return (*speaker, *self.stems(memory.text), *map(made_in, self.stems(day)))

    def _conversation_number(self, row: int, memory: Memory) -> float:
        """Neighbouring memories of one conversation share a number."""
        follows = (
            row
            and memory.conversation
            and (self.memories[row - 1].conversation == memory.conversation)
        )
        return float(self._columns[row - 1, THREAD]) if follows else position_of(memory.id)


def _enlarged(rows: NDArray[np.floating], shape: tuple[int, int]) -> NDArray:  # type: ignore[type-arg]
    grown = np.zeros(shape, rows.dtype)
    if rows.size:
        grown[: len(rows)] = rows
    return grown
