"""Gathers texts into batches for a local encoder, which runs them on the other cores."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from graphville.minds.question import Vectors

MOST_THREADS, MOST_TOKENS_A_BATCH = 8, 512
# The runs of an experiment have most of their texts in common.
SHARED_VECTORS = 20_000


class Encoder(Protocol):
    def tokens(self, text: str) -> list[int]: ...

    def reads(self, text: str) -> bool:
        """Whether its vocabulary has every character."""

    def __call__(self, rows: list[list[int]]) -> Vectors:
        """For rows of tokens of one length. A vector's bits must not depend on the other rows."""


@dataclass(eq=False)
class Batch:
    rows: list[list[int]] = field(default_factory=list)
    vectors: Future[Vectors] = field(default_factory=Future)
    is_taken: bool = False


class Batcher:
    """A batch takes in texts until a thread is free for it, so batches grow with the load."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._threads = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1), "embedder")
        self._lock = threading.Lock()
        self._latest: dict[int, Batch] = {}
        self.place = lru_cache(SHARED_VECTORS)(self._place)

    def __call__(self, texts: Sequence[str]) -> list[Vectors]:
        places = [self.place(text) for text in texts]
        # The caller lends a hand, from the far end of the queue, and so never waits behind others.
        for batch, _ in reversed(places):
            self._run(batch)
        return [batch.vectors.result()[row] for batch, row in places]

    def _place(self, text: str) -> tuple[Batch, int]:
        tokens = self.encoder.tokens(text)
        with self._lock:
            batch = self._latest.get(len(tokens))
            if not batch or batch.is_taken or len(tokens) * len(batch.rows) >= MOST_TOKENS_A_BATCH:
                batch = self._latest[len(tokens)] = Batch()
                # It is shared, so one waiter's cancellation must not reach it.
                batch.vectors.set_running_or_notify_cancel()
                self._threads.submit(self._run, batch)
            batch.rows.append(tokens)
            return batch, len(batch.rows) - 1

    def _run(self, batch: Batch) -> None:
        with self._lock:
            if batch.is_taken:
                return
            batch.is_taken = True
        try:
            batch.vectors.set_result(self.encoder(batch.rows))
        except BaseException as error:
            self.place.cache_clear()
            batch.vectors.set_exception(error)
            raise
