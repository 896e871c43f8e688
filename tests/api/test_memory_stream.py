"""The memory on its own, as someone with an agent of their own uses it."""

import asyncio
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from langchain_core.embeddings import DeterministicFakeEmbedding
from langgraph.store.base import PutOp

from graphville import InputError, MemoryStream
from graphville.memory import index
from tests.towns import ROOT

FACTS = ["Ann planted roses in her garden", "Bob mended the ferry", "Ann waters the garden daily"]


@pytest.fixture
def opened(tmp_path):
    return lambda **keys: MemoryStream(
        tmp_path / "m", **{"mind": "rules", "embedder": "lexical", **keys}
    )


@pytest.fixture
def memories(opened):
    with opened() as stream:
        for fact in FACTS:
            stream.add(fact)
        yield stream


def texts(entries):
    return [entry.text for entry in entries]


def test_memories_outlive_the_stream_and_keep_their_embedder(opened, tmp_path):
    with opened() as memories:
        assert memories.recall("anything") == memories.reflect() == []
        memories.add(FACTS[0])
        added = memories.add(
            "Bob's ferry\nleaks: 漏水",
            importance=8,
            at=datetime(2024, 5, 6, tzinfo=UTC),
            metadata={"n": 1},
        )
    with MemoryStream(tmp_path / "m") as memories:
        assert memories.why(added.id) == [added]
        assert [m.id for m in memories.recall("What is wrong with the ferry?", top=1)] == [added.id]


def test_a_forgotten_memory_is_gone_and_what_rests_on_it_says_so(memories, opened):
    (ground,) = memories.recall("roses", 1)
    first = memories.add("Ann likes flowers", because=[ground])
    second = memories.add("Flowers would please Ann", because=[first.id])
    memories.forget(ground.id)
    memories.forget(ground.id)

    def check(stream):
        assert ground.id not in [m.id for m in stream.recall("roses", 10)]
        assert stream.recall("please", 1)[0].forgotten_evidence == (ground.id,)
        assert [(m.text, m.forgotten) for m in stream.why(second)] == [
            (second.text, False),
            (first.text, False),
            ("", True),
        ]
        assert all(ground.id not in insight.evidence for insight in stream.reflect())

    check(memories)
    memories.close()
    with opened() as again:
        check(again)


def test_old_and_minor_memories_fade(opened):
    with opened(forgetting={"after_hours": 24, "below_importance": 5}) as memories:
        long_ago = datetime.now() - timedelta(days=2)
        faded = memories.add("old minor", importance=4, at=long_ago)
        memories.add("old major", importance=5, at=long_ago)
        memories.add("new minor", importance=1)
        assert sorted(texts(memories.recall("old"))) == ["new minor", "old major"]
        assert memories.why(faded)[0].forgotten


def test_reflection_cites_its_namespace_alone_even_inside_an_event_loop(memories):
    memories.add("Cy dug a garden", namespace=("other",))

    async def reflect():
        return memories.reflect(namespace=("memories",))

    (insight,) = asyncio.run(reflect())
    assert insight.kind == "reflection"
    assert texts(memories.why(insight)[1:]) == [FACTS[0], FACTS[2]]
    assert memories.reflect(namespace=("memories",)) == []


def test_a_model_is_asked_the_residents_own_questions(memories, opened, server):
    memories.close()
    with opened(mind="openai", base_url=server.url, name="Ann") as stream:
        insights = stream.reflect()
        assert insights
        assert all(
            set(texts(stream.why(each)[1:])) <= set(FACTS) and each.evidence for each in insights
        )


def test_an_answer_is_found_by_the_question_before_it(opened):
    with opened() as memories:
        for talk in range(6):
            for speaker, line in [
                ("Bob", f"Hello number {talk}"),
                ("Ann", f"Nice weather, day {talk}"),
            ]:
                memories.add(line, speaker=speaker, conversation=f"talk {talk}")
        memories.add("Which instrument do you play?", speaker="Bob", conversation="music")
        memories.add("The cello", speaker="Ann", conversation="music")
        assert texts(memories.recall("Which instrument does Ann play?", 1)) == ["The cello"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.add(" \n"), "text.*empty"),
        (lambda m: m.add(None), "text"),
        (lambda m: m.add("\ud800"), "text"),
        (lambda m: m.add("x" * 100_001), "limit of 100,000"),
        (lambda m: m.add("x", importance=11), "importance"),
        (lambda m: m.add("x", speaker="?"), "speaker"),
        (lambda m: m.add("x", metadata={"a": {1}}), "JSON"),
        (lambda m: m.add("x", because=["memory#9"]), "no memory with the id"),
        (lambda m: m.recall(""), "query.*empty"),
        (lambda m: m.recall("x", top=0), "top"),
        (lambda m: m.recall("x", namespace="memories"), "namespace"),
        (lambda m: m.recall("x", where={"a": {"$near": 1}}), "no operator"),
        (lambda m: m.forget("nope"), "no memory with the id 'nope'"),
        (lambda m: m.forget(0), "no memory with the id"),
        (lambda m: m.why("Ann#0"), "no memory with the id"),
        (lambda m: m.batch([PutOp(("a",), "1", {"text": "x"}), PutOp(("a",), "2", {"a": {1}})]), "JSON"),
    ],
)  # fmt: skip
def test_bad_input_is_named_and_changes_nothing(memories, call, message):
    with pytest.raises(InputError, match=message):
        call(memories)
    assert [item.value["text"] for item in memories.search(())] == FACTS


def test_a_folder_refuses_another_embedder_and_loses_nothing(tmp_path):
    def seeded(seed, width=8):
        return lambda texts: [
            np.random.default_rng([seed, len(t)]).normal(size=width) for t in texts
        ]

    with MemoryStream(tmp_path, embedder=seeded(1)) as memories:
        memories.add(FACTS[0])
    for other in (seeded(2), seeded(1, 9), DeterministicFakeEmbedding(size=8), "lexical", None):
        with pytest.raises(InputError, match="another embedder"):
            MemoryStream(tmp_path, embedder=other)
    with MemoryStream(tmp_path, embedder=seeded(1)) as memories:
        assert texts(memories.recall("roses")) == FACTS[:1]


def test_unfit_folders_are_refused(memories, opened, tmp_path):
    with pytest.raises(InputError, match="already open"):
        opened()
    with pytest.raises(InputError, match="holds other files"):
        MemoryStream(tmp_path)
    memories.close()
    with pytest.raises(InputError, match="closed"):
        memories.add("x")
    (tmp_path / "m/memories.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="damaged"):
        opened()


def test_threads_share_a_stream(memories):
    with ThreadPoolExecutor(4) as pool:
        added = list(pool.map(memories.add, map(str, range(40))))
    assert [memories.why(each.id)[0].text for each in added] == list(map(str, range(40)))


@pytest.mark.slow
def test_a_second_process_is_refused_and_a_killed_one_loses_nothing(opened, tmp_path):
    script = "import sys, graphville; m = graphville.MemoryStream(sys.argv[1], embedder='lexical'); m.add('kept'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path / "m"], cwd=ROOT, **pipes
    ) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="another process"):
            opened()
        other.send_signal(signal.SIGKILL)
    with opened() as memories:
        assert texts(memories.recall("kept")) == ["kept"]


def test_the_store_searches_within_a_namespace(memories):
    memories.put(("users", "ann"), "diet", {"allergy": "nuts"})
    memories.put(("users", "ann"), "drink", {"text": "tea"})
    memories.put(("users", "ann"), "hidden", {"text": "allergy"}, index=False)
    memories.put(("users", "bob"), "diet", {"allergy": "milk"})
    found = asyncio.run(memories.asearch(("users", "ann"), query="Any allergy?"))
    assert [item.key for item in found] == ["diet", "drink", "hidden"]
    assert memories.list_namespaces(prefix=("users",), suffix=("*", "bob")) == [("users", "bob")]
    assert memories.list_namespaces(max_depth=1) == [("memories",), ("users",)]
    assert texts(memories.recall("tea", where={"allergy": "milk"})) == ["allergy: milk"]


def test_chroma_searches_a_long_stream_and_can_be_lost(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "LONG", 400)
    monkeypatch.setattr(index, "ROWS_A_BATCH", 200)
    searched, rows = [], index.Nearest.rows
    monkeypatch.setattr(index.Nearest, "rows", lambda *given: searched.append(1) or rows(*given))

    # The query shares no word with what it should find, so only its vector leads there.
    def embed(texts):
        return [
            np.random.default_rng(int(re.sub(r"\D", "", text))).normal(size=16) for text in texts
        ]

    def check(memories, by_chroma):
        searched.clear()
        assert [texts(memories.recall(f"q{n}", 1)) for n in (7, 499, 900)] == [
            ["m7"],
            ["m499"],
            ["m900"],
        ]
        assert "m8" not in texts(memories.recall("q8", 600))
        assert bool(searched) == by_chroma

    with opened(embedder=embed) as memories:
        memories.batch(PutOp(("a",), str(n), {"text": f"m{n}"}) for n in range(500))
        memories.delete(("a",), "8")
        memories.add("m900"), memories.add("m899")
        check(memories, True)
    with opened(embedder=embed) as memories:
        check(memories, True)
    shutil.rmtree(tmp_path / "m/chroma")
    with opened(embedder=embed) as memories:
        check(memories, False)
        memories.add("m901"), memories.add("m902")
        check(memories, True)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/memory.md"])
def test_the_examples_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))
    example = next(block for block in blocks if "MemoryStream" in block)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", example) != []
