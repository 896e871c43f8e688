"""Embeddings from an OpenAI-compatible endpoint."""

import time
from collections.abc import Sequence

import numpy as np
import openai
from langchain_openai import OpenAIEmbeddings
from pydantic import SecretStr

from graphville import keys
from graphville.errors import RunStopped
from graphville.minds.endpoints.access import access_to, embedder_key_name
from graphville.minds.endpoints.failures import Failure, classify
from graphville.minds.endpoints.pacing import Pacing
from graphville.minds.question import Vectors
from graphville.settings import Settings

TIMEOUT = 15.0
LARGEST_BATCH = 256


class RemoteEmbedder:
    """Halves its batches until the server takes them: limits run from 10 texts to 2,048."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._batch = LARGEST_BATCH
        keys.reveal(settings.embedder_url, "embedder_url")
        self._access = access = access_to(settings.embedder_url, embedder_key_name(settings))
        self._client = OpenAIEmbeddings(
            model=settings.embedder,
            openai_api_base=access.base_url,
            openai_api_key=SecretStr(access.key),
            default_query=access.query,
            default_headers=access.headers,
            max_retries=0,
            request_timeout=settings.timeout or TIMEOUT,
            http_client=openai.DefaultHttpxClient(**access.http_options()),
            # Otherwise it downloads a tokenizer and sends token ids, which local servers refuse.
            check_embedding_ctx_length=False,
        )

    def __call__(self, texts: Sequence[str]) -> Vectors:
        pacing, rows = Pacing(1, self._settings.patience, None), list[Vectors]()
        try:
            while batch := list(texts[len(rows) : len(rows) + self._batch]):
                time.sleep(pacing.pause())
                rows += self._try(batch, pacing)
        except Failure as fatal:
            raise RunStopped(f"The embedder at {self._access.url}: {fatal.problem}.") from None
        if len(set(map(len, rows))) > 1:
            raise RunStopped(f"The embedder at {self._access.url} gives vectors of unlike widths.")
        return np.array(rows, np.float32)

    def _try(self, batch: list[str], pacing: Pacing) -> list[Vectors]:
        """Nothing, if the batch is worth sending again."""
        started = time.monotonic()
        try:
            vectors = np.array(self._client.embed_documents(batch), np.float32)
            if vectors.ndim != 2 or len(vectors) != len(batch) or not np.isfinite(vectors).all():
                raise ValueError("not one vector for each text")
        except Exception as error:  # A body that isn't a list of vectors raises anything.
            failure = classify(error, self._settings.embedder, self._access)
        else:
            pacing.recovered()
            return list(vectors)
        # A slow server times out on a large batch, and some report their limit as their own fault.
        if failure.nature == "rejected" or failure.billed or "batch" in failure.problem.lower():
            self._batch = max(1, len(batch) // 2)
        if failure.nature in ("passing", "limited"):
            pacing.failed(failure, time.monotonic() - started)
        elif failure.nature != "rejected" or len(batch) == 1:
            raise failure
        return []
