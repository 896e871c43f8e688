"""Batches save time, and must change nothing else."""

import asyncio
import random

import numpy as np
import pytest

from graphville.minds.embedders.batcher import Batcher
from graphville.minds.embedders.embedder import Embedder, local
from graphville.runs.starting import set_up
from graphville.scenario.reader import load_scenario
from graphville.settings import LOCAL_EMBEDDER, TOWN_EMBEDDER, Settings

WORDS = ["Ann", "bakes", "bread", "at", "the", "mill", "while", "Tom", "sleeps", "late"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [LOCAL_EMBEDDER, TOWN_EMBEDDER])
def test_a_vector_has_the_same_bits_alone_and_in_a_crowd(name):
    chance, settings = random.Random(0), Settings(embedder=name)
    texts = [" ".join(chance.choices(WORDS, k=chance.randint(3, 6))) for _ in range(120)]
    alone = np.concatenate([Embedder(settings)([text]) for text in texts])

    local(name).place.cache_clear()
    at_once = Embedder(settings)(texts)
    local(name).place.cache_clear()
    ahead = Embedder(settings)
    asyncio.run(ahead.ready(texts))

    assert np.array_equal(alone, at_once)
    assert np.array_equal(alone, ahead(texts))


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ({}, TOWN_EMBEDDER),
        ({"embedder": LOCAL_EMBEDDER}, LOCAL_EMBEDDER),
        ({"embedder_url": "http://127.0.0.1:9/v1"}, LOCAL_EMBEDDER),
    ],
)
def test_a_town_takes_the_quantised_embedder_unless_it_is_given_another(
    given, used, sentence_embedder
):
    assert set_up(load_scenario("cafe"), given).settings.embedder == used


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
