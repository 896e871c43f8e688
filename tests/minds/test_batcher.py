"""Batches save time, and must change nothing else."""

import asyncio
import random

import numpy as np
import pytest

from graphville.minds.embedders.batcher import Batcher
from graphville.minds.embedders.embedder import Embedder, local
from graphville.settings import Settings

WORDS = ["Ann", "bakes", "bread", "at", "the", "mill", "while", "Tom", "sleeps", "late"]


@pytest.mark.slow
def test_a_vector_has_the_same_bits_alone_and_in_a_crowd():
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=chance.randint(3, 6))) for _ in range(120)]
    alone = np.concatenate([Embedder(Settings())([text]) for text in texts])

    local(Settings().embedder).place.cache_clear()
    at_once = Embedder(Settings())(texts)
    local(Settings().embedder).place.cache_clear()
    ahead = Embedder(Settings())
    asyncio.run(ahead.ready(texts))

    assert np.array_equal(alone, at_once)
    assert np.array_equal(alone, ahead(texts))


def test_an_encoders_failure_is_raised_and_not_remembered():
    class FailsOnce:
        has_failed = False

        def tokens(self, text):
            return [len(text)]

        def __call__(self, rows):
            if not self.has_failed:
                self.has_failed = True
                raise MemoryError
            return np.array(rows, np.float32)

    batcher = Batcher(FailsOnce())
    with pytest.raises(MemoryError):
        batcher(["four"])
    assert batcher(["four"]) == [4]
