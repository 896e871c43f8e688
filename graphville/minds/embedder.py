"""Sentence embeddings: from a local ONNX model, from an endpoint, or from words alone."""

import json
from collections.abc import Sequence
from functools import cache, cached_property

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
CACHED_VECTORS = 50_000
ONNX_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]


class Embedder:
    """Gives unit vectors. A text is embedded once in a run; after that the journal has it."""

    def __init__(
        self, settings: Settings, journal: VectorJournal | None = None, offline: bool = False
    ) -> None:
        self._offline = offline
        self._settings = settings
        self._journal = journal
        self._cache: dict[str, Vectors] = {}

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if len(self._cache) > CACHED_VECTORS:
            self._cache.clear()
        missing = []
        for text in dict.fromkeys(texts):
            if text not in self._cache:
                if self._journal and (stored := self._journal.vector(text)) is not None:
                    self._cache[text] = stored
                else:
                    missing.append(text)
        if missing:
            fresh = dict(zip(missing, self.compute(missing), strict=True))
            if self._journal:
                self._journal.record_vectors(fresh, paid=bool(self._settings.embedder_url))
            self._cache |= fresh
        return np.array([self._cache[text] for text in texts], np.float32)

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
        return _lexical if self._settings.embedder == LEXICAL else _local(self._settings.embedder)


def _lexical(texts: Sequence[str]) -> Vectors:
    vectors = np.zeros((len(texts), LEXICAL_SIZE), np.float32)
    for row, text in enumerate(texts):
        for stem in stems(text) or ("",):
            vectors[row, number(stem) % LEXICAL_SIZE] += 1
    return vectors


@cache
def _local(repository: str) -> Embed:
    hub.stay_quiet()
    if repository == MULTILINGUAL:
        from graphville.minds import bert

        with hub.fetching(repository, f"use --embedder {LEXICAL}, which matches words only"):
            return bert.Bert(hub.download(repository, bert.FILES))

    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    with hub.fetching(repository, f"use --embedder {LEXICAL}, which matches words only"):
        # Full precision: a quantised model's vectors shift with the batch that they are in.
        folder = hub.download(repository, [*ONNX_FILES, "onnx/model.onnx"])
    size = json.loads((folder / "config.json").read_text("utf-8"))["hidden_size"]
    name = f"graphville/{repository}"
    TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=repository), size)
    # One thread and no padding give the same bits whatever else is being embedded.
    model = TextEmbedding(name, str(hub.cache_folder()), threads=1, specific_model_path=str(folder))
    return lambda texts: np.array(list(model.embed(list(texts), batch_size=1)), np.float32)
