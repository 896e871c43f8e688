"""The invariants of docs/architecture.md. The others are tested with the run
log, the journal and faulty servers."""

import copy
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest

from benchmarks.scripted import kind_of, sound
from graphville.minds.mind import Mind
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.storage.chroma_sync import evidence_in, utterances_in
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import bundled, load_scenario
from graphville.text.names import People
from tests.towns import NORA, PIET, ROOT, advance, digest, lane, lived, town_of


def test_a_step_changes_nothing_that_it_is_given(monkeypatch):
    town, step, checked = town_of(load_scenario("cafe")), GraphRunner.step, []

    async def watched(self, name, plugin_set, inputs, context, *rest):
        def snapshot():
            world, stream = town.world, context.stream
            return copy.deepcopy(
                (world.bodies, world.objects, inputs, stream.memories, stream.columns().tolist())
            )

        before, done = snapshot(), await step(self, name, plugin_set, inputs, context, *rest)
        checked.append(before == snapshot())
        return done

    monkeypatch.setattr(GraphRunner, "step", watched)
    advance(town, hours=3)
    assert len(checked) > 30
    assert all(checked)


def test_the_digest_follows_the_seed_and_not_the_concurrency(tmp_path, server):
    def later_requests_overtake(request):
        return replace(sound(request), delay=0.03 * (server.busy == 1))

    def run(name, **settings):
        return digest(lived(tmp_path / name, "cafe", 1.5, base_url=server.url, **settings))

    serial, other = run("serial", concurrency=1), run("other", concurrency=1, seed=1)
    server.script = later_requests_overtake
    assert serial == run("parallel", concurrency=16) != other
    assert server.busiest > 1


def test_debriefs_overlap_and_the_later_may_finish_first(tmp_path, server):
    at_once = []

    def the_first_debrief_is_slow(request):
        if kind_of(request) != "debrief":
            return sound(request)
        at_once.append(server.busy)
        return replace(sound(request), delay=1 if len(at_once) == 1 else 0)

    def run(name, concurrency):
        folder = lived(tmp_path / name, "cafe", 2, base_url=server.url, concurrency=concurrency)
        with RunLog.open(folder) as log:
            talks = Counter(tick for tick, _ in log.events("conversation"))
        assert set(talks.values()) == {1}
        return digest(folder)

    serial = run("serial", 1)
    server.script = the_first_debrief_is_slow
    assert run("parallel", 8) == serial
    assert at_once[1] == 2


@pytest.mark.slow
def test_the_digest_does_not_depend_on_pythons_hash_seed(tmp_path, monkeypatch):
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        command = [
            "run",
            "--mind",
            "rules",
            "--embedder",
            "lexical",
            "--hours",
            "5",
            "--out",
            tmp_path / seed,
        ]
        subprocess.run(
            [sys.executable, "-m", "graphville", *command], check=True, capture_output=True
        )
    assert digest(tmp_path / "1") == digest(tmp_path / "2")


def test_every_memory_leads_back_to_a_source(village):
    with RunLog.open(village) as log:
        evidence, memories = evidence_in(log), {memory.id: memory for memory in log.memories()}
        spoken = {utterance.id for utterance in utterances_in(log)}
    assert nx.is_directed_acyclic_graph(evidence.graph)
    ends = {node for node in evidence.graph if not evidence.graph.out_degree(node)}
    assert {memories[end].source for end in ends & set(memories)} == {"seed", "observation"}
    assert all(end.startswith("intervention") for end in ends - set(memories) - spoken)
    heard = [m for m in memories.values() if m.hearsay and "whale" in m.text]
    assert len({memory.resident for memory in heard}) >= 3
    for memory in heard:
        assert "Ewan saw a whale stranded on the north beach" in [
            memories[o].text for o in evidence.origins(memory.id) if o in memories
        ]


def test_a_secret_reaches_nobody_elses_prompts_or_memories():
    asked = []

    class Recording(Mind):
        async def ask(self, question, origin):
            asked.append((origin.resident, question.model_dump_json()))
            return await super().ask(question, origin)

    about = "Nora runs the Bakery; Nora secretly keeps a tarantula; Nora saw a wolf on the Green"
    history = advance(town_of(lane(NORA | {"about": about}, PIET), Recording), hours=6)
    for word, holders in (("wolf", {"Nora Quist", "Piet Vos"}), ("tarantula", {"Nora Quist"})):
        assert {resident for resident, inputs in asked if word in inputs} == holders
        assert {memory.resident for memory in history.memories if word in memory.text} == holders


@pytest.mark.parametrize("occasion", ["seance", "charity lunch"])
def test_nobody_knows_what_was_never_said(cli, occasion):
    topics = {
        "said": {"statement": "Nora saw a wolf"},
        "unsaid": {"statement": f"Nora is holding a {occasion}", "place": "Bakery"},
    }
    witness = NORA | {"about": "Nora runs the Bakery; Nora saw a wolf on the Green"}
    run = lived(Path("run"), lane(witness, PIET, topics=topics), 6)
    found = cli("report", run, "--json").json["topics"]
    assert (found["said"]["who"], found["unsaid"]["who"]) == (["Nora Quist", "Piet Vos"], [])


def test_the_code_knows_no_story():
    code = "\n".join(path.read_text("utf-8") for path in (ROOT / "graphville").rglob("*.py"))
    for town in map(load_scenario, bundled()):
        assert People(resident.name for resident in town.residents).find(code) == []
        assert not [place for place in town.places if place in code]
    assert not re.search(r"(?i)valentine|mayor", code)


def test_topics_change_nothing():
    cafe = load_scenario("cafe")
    towns = [town_of(cafe), town_of(cafe.model_copy(update={"topics": {}}))]
    assert advance(towns[0], 3).lines() == advance(towns[1], 3).lines()


def test_sleepers_cost_no_step_and_no_call(tmp_path, server):
    """Each reads its own story as the run begins, and that is all."""
    night = lane(start="2024-05-07 00:30")
    with RunLog.open(lived(tmp_path / "run", night, 5.5, base_url=server.url)) as log:
        assert [tick for tick, _ in log.steps()] == [0, 0]
    asked = Counter(map(kind_of, server.requests))
    assert asked.keys() - {"probe", "rooms"} == {"know_oneself", "secrets", "intend"}
    assert asked["know_oneself"] == asked["secrets"] == asked["intend"] == 2


def test_importing_has_no_side_effects_and_help_needs_nothing_heavy():
    check = "import sys, graphville.cli; print({'langgraph', 'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"


def test_the_viewer_starts_without_the_engines_libraries():
    check = "import sys, graphville.viewer.server; print({'langgraph.graph', 'chromadb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
