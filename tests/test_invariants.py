"""The invariants of docs/architecture.md. The second, third and ninth are tested with the run
log, the journal and faulty servers."""

import copy
import re
import subprocess
import sys

import networkx as nx

from graphville.minds.mind import Mind
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.storage.chroma_sync import evidence_in, utterances_in
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import bundled, load_scenario
from graphville.text.names import People
from tests.towns import NORA, PIET, ROOT, advance, digest, events, lane, lived, town_of


def test_a_step_changes_nothing_that_it_is_given(monkeypatch):
    town, step, checked = town_of(load_scenario("cafe")), GraphRunner.step, []

    async def watched(self, name, plugin_set, inputs, context):
        def snapshot():
            world, stream = town.world, context.stream
            return copy.deepcopy(
                (world.bodies, world.objects, inputs, stream.memories, stream.columns().tolist())
            )

        before, done = snapshot(), await step(self, name, plugin_set, inputs, context)
        checked.append(before == snapshot())
        return done

    monkeypatch.setattr(GraphRunner, "step", watched)
    advance(town, hours=3)
    assert len(checked) > 30
    assert all(checked)


def test_the_digest_follows_the_seed_and_not_the_concurrency(tmp_path, server):
    server.latency = 0.005

    def run(name, **settings):
        return digest(
            lived(
                tmp_path / name,
                "smallville",
                2.5,
                base_url=server.url,
                embedder="lexical",
                **settings,
            )
        )

    assert run("serial", concurrency=1) == run("parallel", concurrency=16) != run("other", seed=1)
    assert server.busiest > 1


def test_the_digest_does_not_depend_on_pythons_hash_seed(tmp_path, monkeypatch):
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        command = ["run", "--mind", "rules", "--hours", "5", "--out", tmp_path / seed]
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


def test_nobody_knows_what_was_never_said():
    asked = []

    class Recording(Mind):
        async def ask(self, question, origin):
            asked.append((origin.resident, question.kind, question.model_dump_json()))
            return await super().ask(question, origin)

    secretive = NORA | {"about": "Nora runs the Bakery; Nora secretly keeps a tarantula"}
    history = advance(town_of(lane(secretive, PIET), Recording), hours=12)
    assert len(events(history, "utterance")) > 5
    assert {resident for resident, _, inputs in asked if "tarantula" in inputs} == {"Nora Quist"}
    assert not any("tarantula" in inputs for _, kind, inputs in asked if kind == "speak")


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
    night = lane(start="2024-05-06 23:30")
    with RunLog.open(lived(tmp_path / "run", night, 6.5, base_url=server.url)) as log:
        assert [tick for tick, _ in log.steps()] == [0, 0]
    assert server.requests == []


def test_importing_has_no_side_effects_and_help_needs_nothing_heavy():
    check = "import sys, graphville.cli; print({'langgraph', 'numpy', 'pydantic', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
