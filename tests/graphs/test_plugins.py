import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from itertools import pairwise
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from benchmarks.scripted import completion, kind_of, sound
from graphville import InputError, Plugin, Question
from graphville.graphs.plugin_loader import load
from graphville.graphs.plugin_set import PluginSet
from graphville.graphs.wiring import wiring_of
from graphville.minds import forms
from graphville.runs.storage.log import RunLog
from tests.towns import ROOT, advance, digest, events, lane, town_of

MOOD, NEEDS = (ROOT / "examples/plugins" / name for name in ("mood.py", "needs.py"))
RULES = ("--mind", "rules")
NORA, PIET = "Nora Quist", "Piet Vos"


class Count(BaseModel):
    steps: int = 0


def lived_with(*plugins, hours=2):
    town = town_of(lane(), plugin_set=PluginSet(plugins))
    return town, advance(town, hours)


def written(source, name="mine.py"):
    header = "from graphville import *\nfrom pydantic import BaseModel\nplugin = Plugin('mine')\n"
    Path(name).write_text(header + textwrap.dedent(source))
    return name


def test_a_node_stands_where_it_was_put_and_only_for_its_residents():
    plugin = Plugin("count", only=["nora"])

    @plugin.node(after="retrieve")
    def count(me):
        me.state(Count).steps += 1

    @plugin.node(before="END")
    def last(me):
        pass

    _, history = lived_with(plugin)
    hers, his = (
        [s.path for s in history.steps if s.resident == n and s.path] for n in (NORA, PIET)
    )
    assert {path[path.index("count") - 1] for path in hers} == {"retrieve", "recall", "debrief"}
    assert all(path[-1] == "last" for path in hers)
    assert his
    assert not any("count" in path for path in his)
    assert [e["values"]["steps"] for e in events(history, "state")] == [*range(1, len(hers) + 1)]


@pytest.mark.parametrize("node", ["retrieve", "reflect", "react", "converse"])
def test_a_town_lives_without_a_node_along_the_edges_that_are_drawn(node):
    plugin = Plugin("less")
    plugin.remove(node)
    town = town_of(lane(), plugin_set=PluginSet((plugin,)), reflection={"threshold": 10})
    wiring = wiring_of(PluginSet((plugin,)).blueprint().compile())
    steps = (step for step in advance(town, 3).steps if not step.visits[0].in_talk)
    taken = {edge for step in steps for edge in pairwise([*step.path, "__end__"])}
    assert node not in wiring.nodes
    assert taken
    assert taken <= {(edge.source, edge.target) for edge in wiring.edges}


@pytest.mark.parametrize("node", ["perceive", "retrieve", "reflect", "plan", "react", "converse"])
def test_any_node_can_be_replaced_even_by_one_that_does_nothing(node):
    plugin = Plugin("other")

    @plugin.node(replace=node)
    def instead(me):
        pass

    town = town_of(lane(), plugin_set=PluginSet((plugin,)), reflection={"threshold": 10})
    history = advance(town, 6)
    visited = {name for step in history.steps for name in step.path}
    assert "instead" in visited
    if node == "perceive":
        assert not [m for m in history.memories if m.kind == "observation" and m.people]
    else:
        assert {"converse": "speak"}.get(node, node) not in visited


def test_replacements_can_plan_and_speak():
    plugin = Plugin("own")

    @plugin.node(replace="plan")
    async def wander(me):
        if not me.plan:
            await me.do("feeding the ducks", at="Green", minutes=60)

    @plugin.node(replace="converse")
    async def grunt(me):
        if me.heard != "Hm!":
            await me.say("Hm!" if me.heard else "Hm?")

    @plugin.node(after="react")
    def accost(me):
        for name in me.nearby:
            me.talk_to(name)

    _, history = lived_with(plugin, hours=1)
    assert {(a["activity"], a["address"][:5]) for a in events(history, "act")} == {
        ("feeding the ducks", "Green")
    }
    assert [line["text"] for line in events(history, "utterance")][:2] == ["Hm?", "Hm!"]


def test_an_edge_is_taken_when_its_condition_holds():
    plugin = Plugin("detour")

    @plugin.node(then="react")
    async def daydream(me):
        await me.remember(f"{me.name} is daydreaming")

    @plugin.edge("retrieve", "daydream")
    def on_the_half_hour(me):
        return me.now.minute == 30

    _, history = lived_with(plugin)
    assert {m.created.minute for m in history.memories if "daydreaming" in m.text} == {30}


def test_a_scorer_decides_what_is_recalled():
    plugin, recalled = Plugin("oldest"), []

    @plugin.scorer
    def oldest_first(candidates):
        return [-position for position in range(len(candidates.memories))]

    @plugin.node(after="perceive")
    def look_back(me):
        recalled.append(me.recall("anything at all", top=1)[0].id)

    lived_with(plugin)
    assert set(recalled) == {f"{NORA}#0", f"{PIET}#0"}


def test_a_rule_refuses_and_the_resident_learns_why():
    plugin = Plugin("ban", only=lambda profile: "baker" in profile.about[0])

    @plugin.act_rule
    def banned(act, scene):
        return "the Bakery is out of bounds" if act.address.startswith("Bakery") else None

    _, history = lived_with(plugin, hours=3)
    assert {r["rule"] for r in events(history, "rejection", PIET)} == {"banned"}
    assert not any(a["address"].startswith("Bakery") for a in events(history, "act", PIET))
    assert any(a["address"].startswith("Bakery") for a in events(history, "act", NORA))
    assert any(m.resident == PIET and "out of bounds" in m.text for m in history.memories)


def test_needs_change_what_residents_do():
    with_needs, without = (
        {act["activity"] for act in events(lived_with(*plugin_set.plugins, hours=14)[1], "act")}
        for plugin_set in (load([NEEDS]), PluginSet())
    )
    assert {"having a snack", "taking a nap"} <= with_needs - without


class Verdict(BaseModel):
    side: Literal["for", "against"]
    sure: bool
    strength: int = Field(ge=1, le=10)
    why: str


class TakeSides(Question[Verdict]):
    instruction = "Take a side."

    def prompt(self):
        return "Ducks?"

    def rule(self, embed):
        return Verdict(side="for", sure=True, strength=1, why="Why not")


def test_a_question_gets_its_name_grammar_and_schema_from_its_types():
    question, answer = TakeSides(), Verdict(side="against", sure=False, strength=10, why="Too loud")
    assert question.kind == "take_sides"
    for terse in (True, False):
        assert forms.read(question, forms.write(answer, terse)) == answer
    assert forms.schema(question)["properties"]["side"] == {
        "type": "string",
        "enum": ["for", "against"],
    }


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("@plugin.node(after='retreive')\ndef x(me): pass", "Did you mean 'retrieve'"),
        ("@plugin.node(after='plan')\ndef react(me): pass", "already a node called 'react'"),
        ("@plugin.node(then='react')\ndef x(me): pass", "no edge leads to the node 'x'"),
        ("@plugin.node\ndef x(me): pass", "just one of before="),
        ("@plugin.node(after='plan')\ndef x(state, runtime): pass", "def x(me)"),
        ("@plugin.edge('plan', 'nowhere')\ndef x(me): pass", "no node called 'nowhere'"),
        ("plugin.remove('plan')", "--without planning"),
        ("plugin = Plugin('mine', only=['Marie Lopez'])", "Did you mean 'Maria Lopez'"),
        ("class Q(Question):\n  instruction = 'x'", "Question[Answer]"),
        ("def broken(:", "SyntaxError"),
        ("import not_installed", "mine.py, line 4"),
        ("del plugin", "defines no plug-in"),
    ],
)
def test_bad_wiring_is_refused_before_anything_is_written(cli, source, message):
    assert message in cli("run", "--out", "run", "--plugin", written(source), *RULES, expect=2).err
    assert not Path("run").exists()


def test_a_node_that_raises_is_named_and_the_run_goes_on_once_it_is_mended(cli):
    source = """
        @plugin.node(after="perceive")
        def fussy(me):
            1 / (me.now.minute != %d)
    """
    start = ("run", "--hours", 1, "--plugin", "mine.py", *RULES)
    written(source % 30)
    said = cli(*start, "--out", "run", expect=3).err
    for part in (
        "node 'fussy'",
        "'mine'",
        "ZeroDivisionError",
        "line 7",
        "resume run --plugin mine.py",
    ):
        assert part in said
    written(source % 99)
    assert "needs the plug-in mine" in cli("resume", "run", expect=2).err
    cli("resume", "run", "--plugin", "mine.py")
    cli(*start, "--out", "calm")
    assert digest("run") == digest("calm")


def test_a_loop_stops_the_run(cli):
    name = written("@plugin.edge('retrieve', 'retrieve')\ndef always(me): return True")
    assert "loop" in cli("run", "--out", "run", "--plugin", name, *RULES, expect=3).err


def test_an_installed_plugin_is_found_by_its_entry_point(cli, monkeypatch):
    written("@plugin.node(before='plan')\ndef ponder(me): pass", "pondering.py")
    Path("pondering-1.dist-info").mkdir()
    Path("pondering-1.dist-info/METADATA").write_text("Name: pondering\nVersion: 1")
    Path("pondering-1.dist-info/entry_points.txt").write_text(
        "[graphville.plugins]\nponder = pondering:plugin"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    assert "ponder --> plan" in cli("graph", "--plugin", "ponder").out


def test_a_run_is_drawn_with_its_plugins_absent(cli):
    name = written(
        "plugin = Plugin('mine', only='Maria')\n@plugin.node(before='plan')\ndef ponder(me): pass"
    )
    cli("run", "--out", "run", "--hours", 0.2, "--plugin", name, *RULES)
    Path(name).unlink()
    assert "ponder" in cli("graph", "run", "--resident", "Maria").out
    assert "ponder" not in cli("graph", "run", "--resident", "Klaus").out


def test_stateful_plugins_survive_a_kill_and_replay_and_fork(cli, server):
    def script(request):
        is_own = kind_of(request) == "probe" and "feel" in request["messages"][-1]["content"]
        return completion(json.dumps({"feeling": "cross"})) if is_own else sound(request)

    server.script = script
    plugins = ("--plugin", MOOD, "--plugin", NEEDS)
    start = ("run", "--base-url", server.url, *plugins, "--out")
    assert cli(*start, "calm", "--json").json["model"]["by_question"]["feel"]["calls"] > 0
    paid, server.requests, server.latency = len(server.requests), [], 0.05

    command = [sys.executable, "-m", "graphville", *map(str, start), "killed"]
    with subprocess.Popen(
        command, env={**os.environ, "PYTHONPATH": str(ROOT)}, stdout=subprocess.DEVNULL
    ) as child:
        while len(server.requests) < paid * 2 // 3 and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGKILL)
    with RunLog.open(Path("killed")) as log:
        assert 0 < log.ticks < log.planned_ticks
    cli("resume", "killed", *plugins[2:], *plugins[:2])
    assert digest("killed") == digest("calm")
    assert cli("replay", "killed", *plugins, "--json").json["matches"]
    cli("fork", "killed", "fork", "--at", "2023-02-13 09:00")
    cli("resume", "fork", *plugins)
    assert digest("fork") == digest("calm")


def test_two_scorers_for_one_resident_are_refused():
    plugins = Plugin("a"), Plugin("b")
    for plugin in plugins:
        plugin.scorer(lambda candidates: candidates.scores)
    with pytest.raises(InputError, match="one scorer"):
        PluginSet(plugins).blueprint()
