"""Sentence embeddings: from a local ONNX model, from an endpoint, or from words alone."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from graphville.chance import number
from graphville.errors import InputError
from graphville.minds.embedders.batcher import Batcher
from graphville.minds.journal import VectorJournal
from graphville.minds.local import hub
from graphville.minds.question import Embed, Vectors
from graphville.settings import Settings
from graphville.text.words import stems

LEXICAL = "lexical"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEXICAL_SIZE = 256
CACHED_VECTORS = 50_000


class Embedder:
    """Gives unit vectors. A text is embedded once in a run; after that the journal has it."""

    def __init__(
        self,
        settings: Settings,
        journal: VectorJournal | None = None,
        offline: bool = False,
        model: Callable[[list[str]], Any] | None = None,
    ) -> None:
        """`model` is the user's own function, in place of the one that the settings name."""
        self._own = model
        self._offline = offline
        self._settings = settings
        self._journal = journal
        self._cache: dict[str, Vectors] = {}
        self.is_local = not (model or settings.embedder_url) and settings.embedder != LEXICAL

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if len(self._cache) > CACHED_VECTORS:
            self._cache.clear()
        if missing := self._missing(texts):
            self._keep(missing, self.compute(missing))
        return np.array([self._cache[text] for text in texts], np.float32)

    async def ready(self, texts: Sequence[str]) -> None:
        """Embeds on other cores while other residents think, so that asking then costs nothing."""
        if self.is_local and (missing := self._missing(texts)):
            places = list(map(local(self._settings.embedder).place, missing))
            for batch, _ in places:
                if not batch.vectors.done():
                    await asyncio.wrap_future(batch.vectors)
            self._keep(missing, _unit(np.array([b.vectors.result()[row] for b, row in places])))

    def reads(self, text: str) -> bool:
        """An English model lacks most Chinese characters. A server's model is trusted."""
        is_doubtful = self.is_local and not text.isascii()
        return not is_doubtful or local(self._settings.embedder).encoder.reads(text)

    def _missing(self, texts: Sequence[str]) -> list[str]:
        for text in texts:
            is_new = text not in self._cache
            if is_new and self._journal and (stored := self._journal.vector(text)) is not None:
                self._cache[text] = stored
        return [text for text in dict.fromkeys(texts) if text not in self._cache]

    def _keep(self, texts: list[str], vectors: Vectors) -> None:
        fresh = dict(zip(texts, vectors, strict=True))
        if self._journal:
            self._journal.record_vectors(fresh, paid=bool(self._settings.embedder_url))
        self._cache |= fresh

    def compute(self, texts: Sequence[str]) -> Vectors:
        """Always asks the model itself."""
        return _unit(self._model(texts))

    @cached_property
    def _model(self) -> Embed:
        if self._own:
            return partial(_checked, self._own)
        if self._settings.embedder_url and self._offline:
            raise InputError(
                "The replay has strayed from the run: it needs a vector that the log lacks. "
                "Exact replay needs the version of Graphville that made the run."
            )
        if self._settings.embedder_url:
            from graphville.minds.embedders.remote import RemoteEmbedder

            return RemoteEmbedder(self._settings)
        if (name := self._settings.embedder) == LEXICAL:
            return _lexical
        batcher = local(name)
        return lambda texts: np.array(batcher(texts))


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit: Vectors = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
    return unit


def _checked(model: Callable[[list[str]], Any], texts: Sequence[str]) -> Vectors:
    given = model(list(texts))
    with suppress(TypeError, ValueError):
        vectors = np.array(given, np.float32)
        is_table = vectors.ndim == 2 and vectors.size and len(vectors) == len(texts)
        if is_table and np.isfinite(vectors).all():
            return vectors
    raise InputError("The embedder must return one vector of numbers for each text of a list.")


def _lexical(texts: Sequence[str]) -> Vectors:
    """The same in every language, as stored vectors must compare. A stream stems its own words."""
    vectors = np.zeros((len(texts), LEXICAL_SIZE), np.float32)
    for row, text in enumerate(texts):
        for stem in stems(text) or ("",):
            vectors[row, number(stem) % LEXICAL_SIZE] += 1
    return vectors


@cache
def local(name: str) -> Batcher:
    repository, _, variant = name.partition(":")
    hub.disable_telemetry()
    with hub.fetching(repository, f"use --embedder {LEXICAL}, which matches words only"):
        if repository == MULTILINGUAL:
            from graphville.minds.embedders import bert

            return Batcher(bert.Bert(hub.download(repository, bert.FILES)))
        from graphville.minds.embedders import onnx

        folder = hub.download(repository, onnx.files(variant))
    return Batcher(onnx.Encoder(folder, variant))
