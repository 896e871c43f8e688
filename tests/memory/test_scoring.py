from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.memory.evidence import Evidence
from graphville.memory.records import Memory
from graphville.memory.scoring import search
from graphville.memory.stream import Stream
from graphville.settings import Retrieval

NOW = datetime(2024, 5, 6, 12)
QUERY = np.array([1, 0], np.float32)
PAPER = Retrieval(scorer="paper")


def memory(position, hours_ago=0, importance=1, resident="Ann", **keys):
    fields = {"text": f"memory {position}", "kind": "observation", "source": "observation", **keys}
    return Memory(
        id=f"{resident}#{position}",
        resident=resident,
        created=NOW - timedelta(hours=hours_ago),
        importance=importance,
        **fields,
    )


def stream_of(rows, first=0):
    """Rows of (hours ago, importance, cosine to the query)."""
    stream = Stream()
    memories = [
        memory(n, hours, importance) for n, (hours, importance, _) in enumerate(rows, first)
    ]
    stream.extend(memories, np.array([[c, (1 - c * c) ** 0.5] for *_, c in rows], np.float32))
    return stream


def scores(streams, settings=PAPER):
    return {hit.memory.id: hit.score for hit in search(streams, "", QUERY, NOW, settings, 1000)}


ROWS = [(0, 2, 0.1), (24, 8, 0.5), (100, 5, 0.9)]


def test_scores_are_the_papers_formula():
    # Recency 1, 0.886654, 0.605770 scales to 1, 0.712486, 0. Importance scales to 0, 1, 0.5,
    # and relevance to 0, 0.5, 1.
    assert scores([stream_of(ROWS)]) == pytest.approx(
        {"Ann#0": 1, "Ann#1": 2.212486, "Ann#2": 1.5}, abs=1e-5
    )


def test_weights_and_decay_are_settings():
    # With decay 0.9, recency 1, 0.079766, 0.000027 scales to 1, 0.079742, 0.
    settings = Retrieval(scorer="paper", recency=2, importance=0, relevance=3, decay=0.9)
    assert scores([stream_of(ROWS)], settings) == pytest.approx(
        {"Ann#0": 2, "Ann#1": 1.659484, "Ann#2": 3}, abs=1e-5
    )


def test_recency_runs_from_the_last_access():
    stream = stream_of(ROWS)
    stream.touch(["Ann#2"], NOW)
    assert scores([stream]) == pytest.approx({"Ann#0": 1, "Ann#1": 1.5, "Ann#2": 2.5}, abs=1e-5)


def test_the_whole_stream_is_scored_not_just_the_nearest():
    stream = stream_of([(50, 1, 0.9)] * 500 + [(0, 10, 0.0)])
    assert search([stream], "", QUERY, NOW, PAPER, 1)[0].memory.id == "Ann#500"


@given(
    st.lists(
        st.tuples(st.integers(0, 500), st.integers(1, 10), st.floats(0, 1, width=16)),
        min_size=1,
        max_size=20,
    ),
    st.integers(0, 20),
    st.sampled_from(["paper", "thrifty"]),
)
def test_it_makes_no_difference_which_memories_are_stored_yet(rows, cut, scorer):
    settings, parts = Retrieval(scorer=scorer), [stream_of(rows[:cut]), stream_of(rows[cut:], cut)]
    assert scores(parts, settings) == scores([stream_of(rows)], settings)


def test_the_thrifty_scorer_also_finds_a_rare_word_that_the_vectors_miss():
    stream, texts = Stream(), ["the tortoise is called Gerald", "it rains", "the bus is late"]
    stream.extend([memory(n, text=text) for n, text in enumerate(texts)], np.array([QUERY] * 3))
    for settings, best in ((Retrieval(), texts[0]), (PAPER, texts[2])):
        assert search([stream], "tortoise", QUERY, NOW, settings, 1)[0].memory.text == best


def test_a_derived_memory_must_cite_evidence():
    with pytest.raises(ValueError, match="must cite"):
        memory(0, source="memories")


@pytest.mark.parametrize("cited", ["Bob#0", "Ann#7"])
def test_nobody_cites_anothers_memory_or_one_that_is_not_there(cited):
    evidence = Evidence()
    evidence.add([memory(0, resident="Bob")])
    with pytest.raises(ValueError, match="cannot know"):
        evidence.add([memory(0, source="memories", evidence=[cited])])
