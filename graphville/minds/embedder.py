"""Sentence embeddings: from a local ONNX model, from an endpoint, or from words alone."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property, lru_cache

import numpy as np

from graphville.chance import number
from graphville.errors import InputError
from graphville.language.words import stems
from graphville.minds import hub
from graphville.minds.journal import VectorJournal
from graphville.minds.question import Embed, Vectors
from graphville.settings import Settings

LEXICAL = "lexical"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEXICAL_SIZE = 256
CACHED_VECTORS, SHARED_VECTORS = 50_000, 20_000
MOST_THREADS = 8


class Embedder:
    """Gives unit vectors. A text is embedded once in a run; after that the journal has it."""

    def __init__(
        self, settings: Settings, journal: VectorJournal | None = None, offline: bool = False
    ) -> None:
        self._offline = offline
        self._settings = settings
        self._journal = journal
        self._cache: dict[str, Vectors] = {}
        self._coming: dict[str, Future[Vectors]] = {}
        self._is_local = not settings.embedder_url and settings.embedder != LEXICAL

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if len(self._cache) > CACHED_VECTORS:
            self._cache.clear()
        if missing := self._missing(texts):
            # A single text would only wait in the threads' queue.
            if self._is_local and (len(missing) > 1 or missing[0] in self._coming):
                vectors = [future.result()[0] for future in self._begun(missing)]
            else:
                vectors = list(self.compute(missing))
            fresh = dict(zip(missing, vectors, strict=True))
            if self._journal:
                self._journal.record_vectors(fresh, paid=bool(self._settings.embedder_url))
            self._cache |= fresh
            for text in missing:
                self._coming.pop(text, None)
        return np.array([self._cache[text] for text in texts], np.float32)

    async def ready(self, texts: Sequence[str]) -> None:
        """Embeds on other cores while other residents think, so that asking then costs nothing."""
        if self._is_local and (missing := self._missing(texts)):
            await asyncio.gather(*map(asyncio.wrap_future, self._begun(missing)))
            self(missing)

    def _missing(self, texts: Sequence[str]) -> list[str]:
        for text in texts:
            is_new = text not in self._cache and text not in self._coming
            if is_new and self._journal and (stored := self._journal.vector(text)) is not None:
                self._cache[text] = stored
        return [text for text in dict.fromkeys(texts) if text not in self._cache]

    def _begun(self, texts: Sequence[str]) -> list[Future[Vectors]]:
        self._model  # noqa: B018  Loaded once, here, and not by each thread.
        for text in texts:
            if text not in self._coming:
                self._coming[text] = _threads().submit(self.compute, [text])
        return [self._coming[text] for text in texts]

    def compute(self, texts: Sequence[str]) -> Vectors:
        """Always asks the model itself."""
        vectors = self._model(texts)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        unit: Vectors = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
        return unit

    @cached_property
    def _model(self) -> Embed:
        if self._settings.embedder_url and self._offline:
            raise InputError(
                "The replay has strayed from the run: it needs a vector that the log lacks. "
                "Exact replay needs the version of Graphville that made the run."
            )
        if self._settings.embedder_url:
            from graphville.minds.remote_embedder import RemoteEmbedder

            return RemoteEmbedder(self._settings)
        if (name := self._settings.embedder) == LEXICAL:
            return _lexical
        _local(name)
        return lambda texts: np.array([encoded(name, text) for text in texts])


@lru_cache(SHARED_VECTORS)
def encoded(repository: str, text: str) -> Vectors:
    """The runs of an experiment have most of their texts in common."""
    vector: Vectors = _local(repository)([text])[0]
    return vector


def _lexical(texts: Sequence[str]) -> Vectors:
    vectors = np.zeros((len(texts), LEXICAL_SIZE), np.float32)
    for row, text in enumerate(texts):
        for stem in stems(text) or ("",):
            vectors[row, number(stem) % LEXICAL_SIZE] += 1
    return vectors


@cache
def _threads() -> ThreadPoolExecutor:
    """One more than there are cores, as each must now and then wait for Python's lock."""
    return ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1) + 1, "embedder")


@cache
def _local(repository: str) -> Embed:
    hub.stay_quiet()
    with hub.fetching(repository, f"use --embedder {LEXICAL}, which matches words only"):
        if repository == MULTILINGUAL:
            from graphville.minds import bert

            return bert.Bert(hub.download(repository, bert.FILES))
        from graphville.minds import onnx

        folder = hub.download(repository, onnx.FILES)
    return onnx.Encoder(folder)
