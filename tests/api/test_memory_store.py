"""A `MemoryStream` as a LangGraph store, its filters, and texts that are long or not in English."""

from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.embeddings import Embeddings
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

from graphville import InputError
from graphville.text.segmenting import LONGEST_PASSAGE, passages
from tests.api.streams import prompts, stream, texts, with_model

SHELF = ("shelf",)
DRINKS = {"tea": [1, 0, 0], "mate": [0.8, 0.6, 0], "milk": [0, 1, 0]}


class Drinks(Embeddings):
    """No query shares a word with a text, and none can be embedded as a text."""

    def embed_documents(self, texts):
        return [DRINKS[text] for text in texts]

    def embed_query(self, text):
        return {"warm": [1, 0, 0.2], "cold": [0.1, 1, 0]}[text]


NAMESPACES = st.sampled_from([("a",), ("a", "b"), ("c", "b")])
FIELDS = {"n": st.integers(0, 3), "s": st.sampled_from(["7", "10"])}
EXTRAS = {"tags": st.sampled_from([["x"], []]), "user": st.sampled_from([{"role": "x"}, {}, None])}
VALUES = st.fixed_dictionaries({"text": st.sampled_from(list(DRINKS)), **FIELDS}, optional=EXTRAS)
PUTS = st.builds(
    PutOp, NAMESPACES, st.sampled_from("xyz"), VALUES | VALUES | st.none(), st.sampled_from([None, None, ["text"], False])
)  # fmt: skip
FILTERS = [
    None, {"n": 1}, {"n": {"$gte": 1, "$lt": 3}}, {"n": {"$gt": "1"}}, {"s": {"$gt": 8}},
    {"s": {"$lte": "8"}}, {"s": 7}, {"text": {"$ne": "tea"}, "n": {"$eq": 2}}, {"tags": ["x"]},
    {"tags": "x"}, {"user": {"role": "x"}}, {"user": None}, {"user": {"role": {"$ne": "x"}}},
]  # fmt: skip


@settings(max_examples=20)
@given(st.lists(st.lists(PUTS, min_size=1, max_size=3), min_size=3, max_size=6))
def test_it_does_what_langgraphs_own_store_does(batches):
    reference, latest = InMemoryStore(), {}

    def seen(store):
        def listed(*prefix, **keys):
            return [(i.namespace, i.key, i.value) for i in store.search(prefix, **keys)]

        return (
            [sorted(listed(filter=where), key=str) for where in FILTERS],
            sorted(listed("a"), key=str),
            [listed("c", limit=2, offset=offset) for offset in range(3)],
            [getattr(store.get(*place), "value", None) for place in latest],
        )

    def ranked(store, query):
        return [item.score and round(item.score, 4) for item in store.search((), query=query)]

    def check(memories):
        assert seen(memories) == seen(reference)
        # Filled afresh, as that store keeps the vector of a value that was overwritten unindexed.
        indexed = InMemoryStore(index={"dims": 3, "embed": Drinks(), "fields": ["text"]})
        for put in latest.values():
            indexed.batch([put] * (put.value is not None))
        assert memories.list_namespaces() == indexed.list_namespaces()
        assert all(ranked(memories, query) == ranked(indexed, query) for query in ("warm", "cold"))

    with TemporaryDirectory() as folder:
        keys = {"embedder": Drinks(), "retrieval": {"recency": 0}}
        with stream(Path(folder), **keys) as memories:
            for batch in batches:
                memories.batch(batch), reference.batch(batch)
                latest |= {(put.namespace, put.key): put for put in batch}
                check(memories)
        with stream(Path(folder), **keys) as memories:
            check(memories)


def test_a_score_says_how_good_the_match_is(tmp_path):
    with stream(tmp_path) as memories:
        memories.add("Ann likes tea"), memories.add("Bob mended the ferry")
        assert [m.score for m in memories.recall("Ann likes tea")] == pytest.approx([1, 0])
        assert memories.search((), query="tax law")[0].score == 0


@pytest.mark.parametrize("edit", [{"tag": 1}, {"text": "Ann keeps wasps"}])
def test_an_edit_keeps_an_items_place_and_importance_and_a_tag_keeps_all(tmp_path, edit):
    with stream(tmp_path) as memories:
        bees = memories.add("Ann keeps bees", importance=9, at="2020-01-01")
        honey = memories.add("Ann sells honey", because=bees)
        before = memories.get(("memories",), bees.id)
        memories.put(before.namespace, before.key, before.value | edit)
    with stream(tmp_path) as memories:
        after, _ = memories.search(())
        assert (after.key, after.value) == (before.key, before.value | edit)
        assert after.created_at == before.created_at < after.updated_at
        (found,) = memories.recall("keeps", 1)
        is_same = (
            found.id == bees.id,
            found.created.year == 2020,
            not memories.why(honey)[1].forgotten,
        )
        assert (found.importance, set(is_same)) == (9, {"tag" in edit})


def test_a_key_that_is_added_to_a_value_with_no_text_is_found(tmp_path):
    with stream(tmp_path) as memories:
        memories.put(SHELF, "diet", {"allergy": "nuts"})
        memories.put(SHELF, "car", {"make": "Fiat"})
        (before,) = memories.recall("nuts", 1)
        memories.put(SHELF, "diet", {"allergy": "nuts", "drink": "tea"})
        assert [(m.id, m.created) for m in memories.recall("tea", 1)] == [
            (before.id, before.created)
        ]


@pytest.fixture
def dated(tmp_path):
    with stream(tmp_path) as memories:
        first = {"n": 1, "user": {"role": "admin"}, "a.b": 1, "due": "2024-05-06T10:00"}
        memories.add("a", at="2024-05-06 10:00", importance=2, metadata=first)
        memories.add("b", at="2024-05-07 10:00", speaker="Ann", metadata={"n": 2, "tags": ["x"]})
        yield memories


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"user.role": "admin"}, "a"), ({"a.b": 1}, "a"), ({"tags.0": "x"}, "b"),
        ({"$or": [{"n": 1}, {"$and": [{"n": 2}, {"tags": []}]}]}, "a"),
        ({"n": {"$in": [2, 3]}}, "b"), ({"n": {"$nin": [2]}}, "a"),
        ({"created": {"$gte": "2024-05-06T12:00"}}, "b"), ({"created": "2024-05-06"}, "a"),
        ({"created": {"$lte": date(2024, 5, 6)}}, "a"), ({"created_at": {"$gt": "2024-05-06"}}, "b"),
        ({"created": {"$lt": datetime(2024, 5, 7).astimezone(UTC)}}, "a"),
        ({"due": {"$gte": datetime(2024, 5, 6, 9)}}, "a"), ({"due": {"$lte": "2024-05-06"}}, "a"),
        ({"importance": {"$gt": 2}}, "b"), ({"speaker": "Ann"}, "b"), ({"kind": "observation"}, "a"),
    ],
)  # fmt: skip
def test_filters(dated, where, found):
    assert texts(dated.recall("x", where=where)) == [found]
    assert [item.value["text"] for item in dated.search((), filter=where)] == [found]


def test_a_stray_value_of_another_type_only_fails_to_fit(dated):
    dated.add("c", metadata={"n": "unknown"})
    assert texts(dated.recall("x", where={"n": {"$gt": 1}})) == ["b"]


def test_metadata_wins_over_a_field_of_the_same_name(dated):
    dated.add("c", metadata={"importance": 7})
    assert texts(dated.recall("x", where={"importance": {"$gt": 2}})) == ["c"]


@pytest.mark.parametrize(
    "where",
    [
        {"$not": {"n": 1}}, {"$or": {"n": 1}}, {"$or": []}, {"$or": ["n"]}, {"n": {"$in": 1}},
        {"absent": {"$regex": "a"}}, {"absent": {"deep": {"$near": 1}}}, {"n": {"$gt": 0, "m": 1}},
        {"n": {"$gt": None}}, {"n": {"$gt": [1]}}, {"n": {"$gt": "many"}}, {"n": {1, 2}},
        {"n": len}, {"created": {"$gte": "last week"}}, {"created": {"$gte": 2024}},
        {"due": {"$gte": 1714989600}}, {"due": {"$gte": "6 May"}}, {1: 1}, "n = 1",
        {"n": {"gte": 1}}, {"importance": {"in": [5]}},
    ],
    ids=str,
)  # fmt: skip
def test_a_filter_that_is_not_understood_is_refused(dated, where):
    with pytest.raises(InputError):
        dated.search((), filter=where)


def short_sighted(texts):
    """It reads a text's start alone, and knows that a hound is a dog."""
    return [[("hound" in text[:500] or "dog" in text[:500]), 0.3] for text in texts]


def test_the_end_of_a_long_text_is_embedded_and_shown_to_the_mind(tmp_path, server):
    minutes = " ".join(f"Item {n} of the budget was noted without any remark." for n in range(99))
    with stream(tmp_path, embedder=short_sighted) as memories:
        wanted = memories.add(f"{minutes} A hound got in. {minutes}")
        memories.add(f"{minutes} It rained. {minutes}")

    def reply(prompt):
        return {"because": [1], "answer": "Yes"}

    with with_model(tmp_path, server, reply, embedder=short_sighted) as memories:
        assert memories.answer("Was there a dog?", top=1).evidence == (wanted,)
    (prompt,) = prompts(server)
    assert "A hound got in." in prompt
    assert len(prompt) < 1000


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(["word ", "x" * 500, "Stop. ", "花生" * 70, "。", "\n"]), max_size=40)
)
def test_passages_lose_nothing_and_are_short(parts):
    found = passages(text := "".join(parts))
    assert "".join("".join(found).split()) == "".join(text.split())
    assert len(found) == 1 or max(len(each.encode()) for each in found) <= LONGEST_PASSAGE


@pytest.mark.slow
def test_the_english_embedder_does_not_drown_the_words_of_another_script(tmp_path):
    facts = ["老王喜欢喝绿茶", "老王的女儿在北京上大学", "老王每天骑自行车", "老王下个月退休"]
    with stream(tmp_path, embedder=None) as memories:
        for fact in facts:
            memories.add(fact)
        queries = ["谁喜欢喝茶？", "老王的女儿在哪", "骑", "老王什么时候退休？"]
        assert [memories.recall(query, 1)[0].text for query in queries] == facts
        assert memories.recall("税法", 1)[0].score == 0


def test_a_folder_keeps_its_language(tmp_path):
    def blind(texts):
        return np.ones((len(texts), 2))

    with stream(tmp_path, embedder=blind, language="fr") as memories:
        memories.add("Luc vend des chevaux"), memories.add("Luc lit un gros livre rouge")
    with stream(tmp_path, embedder=blind) as memories:
        assert texts(memories.recall("cheval", 1)) == ["Luc vend des chevaux"]
