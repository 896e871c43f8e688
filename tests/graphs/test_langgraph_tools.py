"""LangGraph's `interrupt()` in a plug-in, and the graph that its dev server opens."""

import asyncio
import json
from importlib import import_module
from pathlib import Path

import pytest
from langgraph.types import Command

import graphville
from tests.towns import ROOT, digest, lane

PLUGIN = """
from langgraph.types import interrupt
from graphville import Plugin

plugin = Plugin("consult", only=["Piet"])

@plugin.node(after="perceive")
async def consult(me):
    if me.now.minute == 0 and not me.talking_to:
        await me.remember("Piet wonders")
        first, second = interrupt("What to bake?"), interrupt({"how many": "loaves"})
        await me.remember(f"Piet will bake {second} {first}")
"""
WITH_IT = "--plugin", "consult.py"


@pytest.fixture(autouse=True)
def files(cli):
    Path("consult.py").write_text(PLUGIN)
    Path("town.json").write_text(lane(hours=0.5).model_dump_json(exclude_defaults=True))


def own(run):
    return [m.text for m in graphville.read(run).memories("Piet") if m.text.startswith("Piet w")]


@pytest.mark.parametrize("has_a_model", [False, True])
def test_a_run_stops_at_each_question_and_its_answers_replay(cli, server, has_a_model):
    mind = ["--base-url", server.url] if has_a_model else ["--mind", "rules"]
    stopped = cli("run", "town.json", "--out", "run", *mind, *WITH_IT, expect=3).err
    assert "Piet Vos: What to bake?" in stopped
    assert "--answer TEXT" in stopped
    assert "What to bake?" in cli("resume", "run", *WITH_IT, expect=3).err
    assert "text" in cli("resume", "run", *WITH_IT, "--answer", " ", expect=2).err
    assert (
        '{"how many": "loaves"}' in cli("resume", "run", *WITH_IT, "--answer", "buns", expect=3).err
    )
    # The answer is kept although this fails, and cannot be given twice.
    cli("resume", "run", "--answer", "12", expect=2)
    assert (
        "No question is waiting" in cli("resume", "run", *WITH_IT, "--answer", "13", expect=2).err
    )
    cli("resume", "run", *WITH_IT)
    assert own("run") == ["Piet wonders", "Piet will bake 12 buns"]
    cli("replay", "run", *WITH_IT)
    cli("fork", "run", "fork", "--at", "2024-05-06 08:00")
    cli("resume", "fork", *WITH_IT)
    assert digest("fork") == digest("run")


def test_a_program_answers_through_the_town_or_through_the_graph():
    with graphville.load("town.json", out="run", mind="rules", plugins=["consult.py"]) as town:
        graph, inputs = town.cognition("Piet")
        assert graph.invoke(inputs)["__interrupt__"][0].value == "What to bake?"
        graph.invoke(Command(resume="rye"))
        assert "Piet will bake 2 rye" in [
            m.text for m in graph.invoke(Command(resume=2))["effects"].memories
        ]
        for question, answer in [("What to bake?", "buns"), ({"how many": "loaves"}, "12")]:
            with pytest.raises(graphville.RunStopped) as stopped:
                town.step()
            assert (stopped.value.resident, stopped.value.question) == ("Piet Vos", question)
            town.answer(answer)
        town.step()
    assert own("run") == ["Piet wonders", "Piet will bake 12 buns"]


def test_a_question_needs_a_town_that_waits(cli):
    flags = "--mind", "rules", "--staleness", 2
    assert "--staleness 0" in cli("run", "town.json", *flags, *WITH_IT, expect=3).err


@pytest.mark.parametrize("given", [{}, {"whisper": "The roof leaks"}])
def test_the_dev_servers_graph_runs_on_its_example_input(given):
    module, name = json.loads((ROOT / "langgraph.json").read_text())["graphs"]["resident"].split(
        ":"
    )
    graph = getattr(import_module(module), name)
    example = graph.get_input_jsonschema()["properties"]["whisper"]["default"]
    done = asyncio.run(graph.ainvoke(given))
    assert [visit.node for visit in done["visits"]][:2] == ["perceive", "interpret"]
    assert given.get("whisper", example) in [memory.text for memory in done["effects"].memories]
    assert done["effects"].acts
