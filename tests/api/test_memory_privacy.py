"""What a `MemoryStream` forgets is in no byte of its folder, and its users stay apart."""

import random
import shutil
import zipfile

import numpy as np
import pytest
from langgraph.store.base import PutOp

from graphville import InputError, MemoryStream
from graphville.memory import index
from graphville.memory.archive import Archive
from tests.api.streams import contents, full_disk, prompts, stream, texts, with_model
from tests.towns import ROOT

ANN, BOB = ("users", "ann"), ("users", "bob")


def by_length(texts):
    return [np.random.default_rng(len(text)).normal(size=16) for text in texts]


def test_forgetting_erases_all_that_was_given_with_a_memory(tmp_path):
    with stream(tmp_path) as memories:
        memories.add("Bob mended the ferry")
        secret = memories.add(
            "The safe opens with quokka. " * 40,
            speaker="Zebedee",
            conversation="wombat",
            metadata={"clinic": "narwhal"},
            namespace=("ocelot",),
        )
        memories.recall("safe")
        words = [b"quokka", b"zebedee", b"wombat", b"clinic", b"narwhal", b"ocelot"]
        assert all(word in contents(tmp_path) for word in words)
        memories.forget(secret)
        assert [word for word in words if word in contents(tmp_path)] == []
        assert b"ferry" in contents(tmp_path)


def test_a_delete_erases_the_key_and_every_value_that_it_had(tmp_path):
    with stream(tmp_path) as memories:
        memories.put(ANN, "ann@example.org", {"text": "quokka", "tag": "wombat"})
        memories.put(ANN, "ann@example.org", {"text": "quokka"})
        memories.put(ANN, "ann@example.org", {"text": "narwhal"})
        memories.delete(ANN, "ann@example.org")
        assert not any(
            w in contents(tmp_path) for w in (b"example", b"quokka", b"wombat", b"narwhal")
        )
        memories.put(ANN, "pet", {"text": "ocelot"})
        memories.put(ANN, "pet", {"text": "cat"})
    assert b"ocelot" not in contents(tmp_path)


def test_no_order_of_adding_and_forgetting_leaves_a_copy_behind(tmp_path):
    dice, held, gone = random.Random(1), {}, []
    with stream(tmp_path, embedder=by_length) as memories:
        for number in range(300):
            word = f"word{number}x"
            held[word] = memories.add(f"{word} " * dice.randint(1, 60))
            if number % 25 == 24:
                chosen = dice.sample(sorted(held), 12)
                memories.forget([held.pop(word) for word in chosen])
                gone += chosen
        left = contents(tmp_path)
    assert [word for word in gone if word.encode() in left] == []
    assert all(word.encode() in left for word in held)


@pytest.mark.slow
def test_the_vectors_of_its_lone_words_go_too(tmp_path):
    with stream(tmp_path, embedder=None) as memories:
        memories.add("Ann keeps a ferret")
        secret = memories.add("Ann keeps a quokka")
    with stream(tmp_path, embedder=None) as memories:
        memories.forget(secret)
        assert texts(memories.recall("Who has a pet?")) == ["Ann keeps a ferret"]
        assert b"quokka" not in contents(tmp_path)


def test_chroma_loses_the_vector(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "LONG", 20)
    monkeypatch.setattr(index, "ROWS_A_BATCH", 20)
    with stream(tmp_path, embedder=by_length) as memories:
        memories.batch(PutOp(ANN, str(n), {"text": "x" * n}) for n in range(1, 31))
        vector = memories._memories.stream.vectors()[6].tobytes().lower()
        assert vector in contents(tmp_path / "m/chroma")
        memories.delete(ANN, "7")
        assert vector not in contents(tmp_path)
        memories.add("y" * 40)
    assert (tmp_path / "m/chroma").is_dir()
    assert vector not in contents(tmp_path)


def test_an_insight_goes_with_the_memory_that_it_was_drawn_from(tmp_path):
    with stream(tmp_path) as memories:
        facts = [memories.add(f"The quokka was {did}") for did in ("fed", "washed", "walked")]
        (insight,) = memories.reflect()
        assert "quokka" in insight.text
    with stream(tmp_path) as memories:
        memories.forget(facts)
        assert b"quokka" not in contents(tmp_path)
        assert memories.why(insight)[0].forgotten


def test_an_erasure_that_was_cut_short_is_finished_on_opening(tmp_path, monkeypatch):
    with stream(tmp_path) as memories, monkeypatch.context() as patch:
        secret = memories.add("quokka")
        patch.setattr(Archive, "erase", lambda *given: None)
        memories.forget(secret)
        shutil.copytree(tmp_path / "m", tmp_path / "killed/m")
    assert b"quokka" in contents(tmp_path / "killed")
    with stream(tmp_path / "killed"):
        assert b"quokka" not in contents(tmp_path / "killed")


def test_a_folder_of_0_3_1_is_read_on_a_full_disk_and_cleaned_when_there_is_room(tmp_path):
    zipfile.ZipFile(ROOT / "tests/fixtures/0.3.1/memories.zip").extractall(tmp_path)
    folder = next(tmp_path.rglob("memories.sqlite")).parent
    with full_disk(), MemoryStream(folder) as memories:
        before = memories.recall("roses", 20, at="2100-01-01")
    with MemoryStream(folder) as memories:
        assert memories.recall("roses", 20, at="2100-01-01") == before != []
        assert b"gnome" not in contents(folder)


def test_a_full_disk_stops_writing_but_not_recalling(tmp_path):
    with stream(tmp_path) as memories:
        kept = memories.add("Bob mended the ferry")
        with full_disk():
            assert texts(memories.recall("ferry")) == [kept.text]
            assert memories.search((), query="ferry")[0].key == kept.id
            for write in (lambda: memories.add("more"), lambda: memories.forget(kept)):
                with pytest.raises(InputError, match="Cannot use the memories"):
                    write()
    with full_disk(), stream(tmp_path) as memories:
        assert memories.why(kept)[0].recalled
        assert texts(memories.recall("ferry")) == [kept.text]


@pytest.mark.parametrize("prefix", [(), ("users",)])
def test_reflection_keeps_each_namespace_to_itself(tmp_path, server, prefix):
    with with_model(tmp_path, server, routes={"conflicts": "rule"}) as memories:
        for did in ("fed", "washed"):
            memories.add(f"I {did} the quokka", namespace=ANN)
            memories.add(f"I {did} the wombat", namespace=BOB)
        insights = memories.reflect(namespace=prefix)
        assert {("quokka" in p, "wombat" in p) for p in prompts(server)} == {(1, 0), (0, 1)}
        assert memories.list_namespaces() == [ANN, BOB]
        for namespace, pet in ((ANN, "quokka"), (BOB, "wombat")):
            own = [insight for insight in insights if memories.get(namespace, insight.id)]
            assert own
            assert all(pet in text for each in own for text in texts(memories.why(each)[1:]))


def test_reflection_keeps_apart_the_users_that_metadata_name(tmp_path, server):
    with with_model(tmp_path, server, routes={"conflicts": "rule"}) as memories:
        for did in ("fed", "washed"):
            memories.add(f"I {did} the quokka", metadata={"user": "ann", did: True})
            memories.add(f"I {did} the wombat", metadata={"user": "bob"})
        insights = memories.reflect()
        assert {("quokka" in p, "wombat" in p) for p in prompts(server)} == {(1, 0), (0, 1)}
        pets = {(str(each.metadata), memories.why(each)[1].text[-6:]) for each in insights}
        assert pets == {("{'user': 'ann'}", "quokka"), ("{'user': 'bob'}", "wombat")}


def test_a_filter_says_which_memories_to_reflect_on_together(tmp_path):
    with stream(tmp_path) as memories:
        for number, did in enumerate(("fed", "washed", "walked")):
            memories.add(f"The quokka was {did}", metadata={"user": "ann", "number": number})
        assert memories.reflect() == []
        (insight,) = memories.reflect(where={"user": "ann"})
        assert (insight.metadata, len(insight.evidence)) == ({"user": "ann"}, 3)


def test_an_answer_must_be_told_which_of_several_namespaces_to_use(tmp_path, server):
    with with_model(tmp_path, server, lambda _: {"because": [1], "answer": "Yes"}) as memories:
        memories.add("I keep a quokka", namespace=ANN)
        memories.answer("Do I keep a pet?")
        memories.add("I keep a wombat", namespace=BOB)
        with pytest.raises(InputError, match="several namespaces"):
            memories.answer("Do I keep a wombat?")
        memories.answer("Do I keep a pet?", namespace=BOB)
        memories.answer("Who keeps a pet?", namespace=())
    assert [("quokka" in p, "wombat" in p) for p in prompts(server)] == [(1, 0), (0, 1), (1, 1)]
