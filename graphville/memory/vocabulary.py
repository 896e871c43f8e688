"""The words of a stream with their vectors, so that a question about a dog finds a puppy."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from graphville.memory.records import Embed, Vectors
from graphville.memory.stream import Stream

# Beyond so many, a new word is found only by itself.
MOST_WORDS = 20_000
MOST_RELATED, LEAST_LIKENESS = 20, 0.25


class Vocabulary:
    def __init__(self, stream: Stream, embed: Embed, reads: Callable[[str], bool]) -> None:
        self._stream, self._embed, self._reads = stream, embed, reads
        self._words: list[str] = []
        self._vectors: Vectors = np.zeros((0, 0), np.float32)
        self._terms_seen = 0

    def catch_up(self) -> None:
        terms = self._stream.terms()
        if len(terms) == self._terms_seen or len(self._words) == MOST_WORDS:
            return
        held = filter(self._stream.has, islice(terms, self._terms_seen, None))
        unseen = filter(self._is_word, held)
        if fresh := list(islice(unseen, MOST_WORDS - len(self._words))):
            vectors = self._embed(fresh)
            self._vectors = np.concatenate([self._vectors, vectors]) if self._words else vectors
            self._words += fresh
        self._terms_seen = len(terms)

    def related(self, terms: Sequence[str], vectors: Vectors) -> list[list[tuple[str, float]]]:
        """For each term, the words most like it with a likeness from 0 to 1, the likest last."""
        self.catch_up()
        if not self._words:
            return [[] for _ in terms]
        # Lone words are all somewhat alike, so cosines are taken about their centre.
        centre = self._vectors.mean(axis=0)
        centred = vectors - centre
        products = np.vstack([centre, centred]) @ self._vectors.T
        lengths = np.sqrt(np.maximum(1 - 2 * products[0] + centre @ centre, 0))
        scales = np.maximum(np.outer(np.linalg.norm(centred, axis=1), lengths), 1e-3)
        cosines = (products[1:] - (centred @ centre)[:, None]) / scales
        likenesses = np.minimum((cosines - LEAST_LIKENESS) / (1 - LEAST_LIKENESS), 1)
        return [
            self._likest(likeness) if self._is_word(term) else []
            for term, likeness in zip(terms, likenesses, strict=True)
        ]

    def _is_word(self, term: str) -> bool:
        """To an embedder, all words in a script that it lacks are the same."""
        return term.isalpha() and self._reads(term)

    def _likest(self, likeness: Vectors) -> list[tuple[str, float]]:
        alike = np.flatnonzero(likeness > 0)
        likest = alike[np.argsort(likeness[alike], kind="stable")[-MOST_RELATED:]]
        return [(self._words[word], float(likeness[word])) for word in likest]
