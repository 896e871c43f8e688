"""Embeddings from an OpenAI-compatible endpoint."""

import time
from collections.abc import Sequence

import numpy as np
import openai
from langchain_openai import OpenAIEmbeddings
from pydantic import SecretStr

from graphville.errors import RunStopped
from graphville.minds.endpoints.access import access_to
from graphville.minds.endpoints.failures import classify
from graphville.minds.endpoints.pacing import Pacing
from graphville.minds.question import Vectors
from graphville.settings import Settings

TIMEOUT = 15.0


class RemoteEmbedder:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._access = access_to(settings.embedder_url, settings.api_key_env)
        self._client = OpenAIEmbeddings(
            model=settings.embedder,
            openai_api_base=self._access.url,
            openai_api_key=SecretStr(self._access.key),
            max_retries=0,
            request_timeout=settings.timeout or TIMEOUT,
            http_client=openai.DefaultHttpxClient(trust_env=self._access.uses_proxy),
            # Otherwise it downloads a tokenizer and sends token ids, which local servers refuse.
            check_embedding_ctx_length=False,
        )

    def __call__(self, texts: Sequence[str]) -> Vectors:
        access, pacing = self._access, Pacing(1, self._settings.patience, None)
        while True:
            started = time.monotonic()
            try:
                vectors = np.array(self._client.embed_documents(list(texts)), np.float32)
                if vectors.ndim != 2 or len(vectors) != len(texts) or np.isnan(vectors).any():
                    raise ValueError("not one vector for each text")
                return vectors
            except Exception as error:  # A body that isn't a list of vectors raises anything.
                failure = classify(error, self._settings.embedder, access.key, access.key_name)
            seconds = time.monotonic() - started
            if failure.nature != "passing" or pacing.failed(seconds, False, failure.retry_after):
                raise RunStopped(f"The embedder at {access.url}: {failure.problem}.")
            time.sleep(pacing.pause())
