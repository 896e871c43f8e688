import asyncio
import re
import runpy
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest

import graphville
from tests.towns import ROOT, digest, lived

MARIA = "Maria Lopez"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_stepping_closing_and_loading_again_gives_the_commands_run():
    with graphville.load("cafe", out="run", mind="rules") as town:
        happenings = town.step(7)
        assert town.now == town.observe().now == datetime(2023, 2, 13, 9, 10)
        assert any(h.kind == "utterance" and h.data["text"] in h.text for h in happenings)
        with pytest.raises(graphville.InputError, match="Another process"):
            graphville.load("run")
    with graphville.load("run") as town:
        while not town.observe().finished:
            town.step()
        assert town.report()["digest"] == digest(lived(Path("other"), "cafe"))
        town.step()
    with pytest.raises(graphville.InputError, match="closed"):
        town.step()


def test_the_plain_methods_work_inside_a_running_loop_as_in_a_notebook():
    async def cell():
        with graphville.load(mind="rules") as town:
            town.intervene(whisper="Maria", text="You have won a trip to Peru")
            await town.aintervene(set="Hobbs Cafe: cafe: stove", to="spotless")
            await town.astep()
            town.step()
            return town.observe(), await town.ainterview("maria", "Have you won anything?")

    seen, answer = asyncio.run(cell())
    assert seen.objects["Hobbs Cafe: cafe: stove"] == "spotless"
    assert seen.people[MARIA].address.startswith("Hobbs Cafe")
    assert "Peru" in answer.answer
    assert answer.backed


def test_a_failed_step_can_be_tried_again():
    plugin, faults = graphville.Plugin("flaky"), [OSError("once")]

    @plugin.node(after="retrieve")
    def flaky(me):
        if faults and me.talking_to:
            raise faults.pop()

    def finished(out):
        with graphville.load("cafe", out=out, mind="rules", plugins=[plugin]) as town:
            if faults:
                with pytest.raises(graphville.RunStopped, match="flaky"):
                    town.step(18)
            while not town.observe().finished:
                town.step()
        return digest(out)

    assert finished("bumpy") == finished("smooth")


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda town: town.step(0), "1 or more"),
        (lambda town: town.intervene(wisper="Maria", text="x"), "whisper"),
        (lambda town: town.interview("Marie Lopes", "Well?"), MARIA),
        (lambda town: graphville.load("cafe", mnid="rules"), "mind"),
    ],
)
def test_bad_arguments_are_named(act, message):
    with graphville.load(mind="rules") as town, pytest.raises(graphville.InputError, match=message):
        act(town)


def test_a_residents_graph_can_be_streamed_paused_edited_and_continued():
    with graphville.load(mind="rules") as town:
        graph, inputs = town.cognition("Maria")
        updates = list(graph.stream(inputs, interrupt_before=["react"]))
        assert [next(iter(update)) for update in updates][:3] == [
            "perceive",
            "interpret",
            "retrieve",
        ]
        config = {"configurable": {"thread_id": MARIA}}
        paused = graph.get_state(config)
        assert paused.next == ("react",)

        me = paused.values["me"]
        agenda = [item.model_copy(update={"activity": "juggling"}) for item in me.agenda]
        graph.update_state(config, {"me": me.model_copy(update={"agenda": agenda})})
        assert asyncio.run(graph.ainvoke(None, config))["effects"].acts[0].activity == "juggling"
        town.step(18)
    assert digest(town.folder) == digest(lived(Path("other"), "cafe"))


def test_the_game_loop_plays(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["game_loop.py"])
    runpy.run_path(str(ROOT / "examples/game_loop.py"), run_name="__main__")
    assert "bridge" in capsys.readouterr().out.splitlines()[-2]


@pytest.mark.parametrize("page", ["api.md", "plugins.md"])
def test_the_manuals_code_runs(page):
    code = "\n".join(
        re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    )
    # The page's examples make one plug-in here.
    Path("page.py").write_text(code.replace('plugin = Plugin("radio")', ""))
    plugins = ["page.py"] if page == "plugins.md" else []
    if not plugins:
        runpy.run_path("page.py")
    with graphville.load(mind="rules", plugins=plugins) as town:
        assert any(h.kind == "state" for h in town.step(18)) == bool(plugins)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, graphville; sys.exit(any(m in sys.modules for m in ('pydantic', 'numpy')))"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
