"""Signals, full disks, and telling one run from another."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks.scripted import ScriptedServer, error
from graphville.teams import identity, log
from graphville.teams.setup import set_up_team
from graphville.teams.tools.loading import load_tools
from tests.teams.helpers import RULES, database_task, prompts, rounds, script, write

DOORS = [{"task": "Pick a door", "choices": list("abc"), "secret": "c"}] * 6
SCORER = 'def score(task, answer):\n    return answer == task["secret"]\n'
# It holds the run in the middle of a task, with the server up, until the test lets it go.
WAITING = """
import graphville, os, time
plugin = graphville.Plugin("wait")

@plugin.tool
def wait() -> str:
    with open("waits", "a") as file:
        file.write("w")
    while not os.path.exists("go"):
        time.sleep(0.01)
    return "VACUUM"
"""


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def children(pid):
    return [
        int(n)
        for file in Path(f"/proc/{pid}/task").glob("*/children")
        for n in file.read_text().split()
    ]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("number", "code", "waits"), [(signal.SIGTERM, 3, 1), (signal.SIGKILL, -9, 2)]
)
def test_a_run_killed_in_a_task_resumes_and_leaves_no_server(cli, monkeypatch, number, code, waits):
    Path("wait.py").write_text(WAITING)
    command = (
        "team",
        write([database_task("VACUUM")]),
        *RULES,
        "--plugin",
        "wait.py",
        "--size",
        "1",
    )
    command += ("--memory", "none", "--out", "team")
    with subprocess.Popen([sys.executable, "-m", "graphville", *command], stderr=subprocess.PIPE, start_new_session=True) as run:  # fmt: skip
        try:
            until(Path("waits").exists)
            (postgres,) = [each for child in children(run.pid) for each in children(child)]
            folder = Path(f"/proc/{postgres}/cwd").resolve().parent
            assert folder.name.startswith("graphville-postgres-")
            os.killpg(run.pid, number)
        finally:
            Path("go").touch()
        assert b"Traceback" not in run.communicate()[1] and run.returncode == code
    until(lambda: not folder.exists())
    assert not Path(f"/proc/{postgres}").exists()

    monkeypatch.setattr("graphville.teams.database.environment.private_server", None)
    assert cli(*command).json["ts"] == 100 and Path("waits").read_text() == "w" * waits


def test_sigterm_keeps_the_reply_on_its_way_and_the_run_resumes(cli, model):
    def terminating(request):
        if len(prompts(model, "solve")) == 3:
            os.kill(os.getpid(), signal.SIGTERM)
        return script(request)

    tasks = write([{"task": f"{n}+2?", "answer": n + 2} for n in range(3)])
    command = ("team", tasks, "--base-url", model.url, "--memory", "none", "--size", 2)
    model.script = terminating
    assert "Interrupted" in cli(*command, "--out", "parts", expect=3).err
    model.script = script
    cli(*command, "--out", "parts")
    assert len(prompts(model, "solve")) == 6
    cli(*command, "--out", "whole")
    assert rounds("parts") == rounds("whole")


def test_patience_limits_the_wait_for_a_failing_endpoint_and_keeps_the_folder(cli, model):
    command = ("team", write([{"task": "2+2?", "answer": 4}]), "--base-url", model.url)
    command += ("--memory", "none", "--size", 1, "--json")
    model.script = lambda request: error(503, "Overloaded")
    assert "Overloaded" in cli(*command, "--patience", 0.01, expect=3).err
    assert len(model.requests) <= 3
    model.script = script
    assert cli(*command).json["ts"] == 100 and len(list(Path("runs").iterdir())) == 1


def test_a_full_disk_stops_a_team_and_it_resumes(cli, monkeypatch):
    def nearly_full(path, write):
        db = connect(path, write)
        db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 3}")
        return db

    command, connect = ("team", "helpdesk", *RULES, "--count", 30, "--memory", "none"), log._connect
    with monkeypatch.context() as patch:
        patch.setattr(log, "_connect", nearly_full)
        assert "disk is full" in cli(*command, "--out", "parts", expect=3).err
    cli(*command, "--out", "parts"), cli(*command, "--out", "whole")
    assert rounds("parts") == rounds("whole")


@pytest.mark.parametrize(
    "writer", ["networkx.write_graphml", "matplotlib.figure.Figure.savefig", "csv.writer"]
)
def test_a_report_that_cannot_be_written_whole_leaves_the_old_one(cli, monkeypatch, writer):
    def half_written(*arguments, **_):
        if isinstance(arguments[-1], Path):
            arguments[-1].write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    def files():
        return {
            path.name: path.read_bytes()
            for path in Path("team").iterdir()
            if "sqlite" not in path.name
        }

    command = ("team", "helpdesk", *RULES, "--count", 2, "--memory", "none", "--out", "team")
    cli(*command)
    before = files()
    monkeypatch.setattr(writer, half_written)
    assert "disk is full" in cli(*command, expect=3).err and files() == before


def test_all_that_can_change_a_result_names_the_folder(cli, monkeypatch):
    def folder(*layers, **options):
        tools = load_tools(options.pop("plugins", ()))
        return identity.default_folder(Path(), set_up_team(write(DOORS), options | {"scorer": "marks.py"}, *layers, tools=tools))  # fmt: skip

    Path("marks.py").write_text(SCORER), Path("wait.py").write_text(WAITING)
    here, there = ({"base_url": f"http://localhost/{path}"} for path in "ab")
    assert folder(here) == folder(here, {"max_calls": 5, "timeout": 9}, count=2)
    folders = [folder(here), folder(there), folder(here, plugins=["wait.py"]), folder(here, plugins=["wait.py"], rounds=2)]  # fmt: skip
    Path("wait.py").write_text(WAITING + "CONSTANT = 1")
    folders.append(folder(here, plugins=["wait.py"]))
    Path("marks.py").write_text(SCORER.replace("==", "!="))
    folders.append(folder(here))
    Path("marking_scheme.py").write_text(SCORER), monkeypatch.syspath_prepend(Path.cwd())
    Path("marks.py").write_text("from marking_scheme import score")
    folders.append(folder(here))
    Path("marking_scheme.py").write_text(SCORER.replace("==", "!="))
    folders.append(folder(here))
    for weights in (b"first", b"second"):
        Path(weights.decode()).mkdir(), monkeypatch.chdir(weights.decode())
        Path("model.gguf").write_bytes(weights), Path("marks.py").write_text(SCORER)
        folders.append(folder({"model": "model.gguf"}))
    monkeypatch.setattr(identity, "__version__", "99")
    folders.append(folder(here))
    assert len(set(folders)) == len(folders)


def test_a_later_version_resumes_a_run_and_says_so(cli, monkeypatch):
    command = ("team", "helpdesk", *RULES, "--memory", "none", "--out", "team", "--count")
    cli(*command, 1)
    monkeypatch.setattr(identity, "__version__", "99")
    result = cli(*command, 2)
    assert result.json["tasks"] == 2 and "last run by Graphville" in result.err


def test_a_run_may_go_on_with_another_model_but_never_passes_for_its_work(cli, model):
    command = ("team", write([{"task": "2+2?", "answer": 4}] * 2), "--memory", "none", "--size", 1, "--out", "team", "--json")  # fmt: skip
    cli(*command, "--base-url", model.url, "--model", "one", "--count", 1)
    with ScriptedServer(script) as other:
        assert "differs in its model" in cli(*command, "--base-url", other.url, "--model", "one", "--count", 1, expect=2).err  # fmt: skip
        result = cli(*command, "--base-url", other.url, "--model", "two")
    assert result.json["model"]["answered_by"] == ["one", "two"] and "another model" in result.err


def test_a_scorer_may_be_corrected_only_if_its_earlier_marks_stand(cli):
    command = (
        "team",
        write(DOORS),
        *RULES,
        "--scorer",
        "marks.py",
        "--memory",
        "none",
        "--out",
        "team",
    )
    Path("marks.py").write_text(SCORER)
    cli(*command, "--count", 2)
    Path("marks.py").write_text(SCORER.replace("==", "!="))
    assert "differs in its scorer" in cli(*command, expect=2).err
    Path("marks.py").write_text(f"# Tidied.\n{SCORER}")
    assert cli(*command).json["tasks"] == 6


def test_a_folder_that_the_first_release_named_is_found_and_resumed(cli):
    (
        Path("doors.jsonl").write_text((json.dumps(DOORS[0]) + "\n") * 6),
        Path("marks.py").write_text(SCORER),
    )
    command = ("team", "doors.jsonl", "--scorer", "marks.py", *RULES)
    # The name that 0.1.0 gives this command's folder.
    earlier = Path("runs/doors-seed0-local-faaddbd7")
    cli(*command, "--count", 3, "--out", earlier)
    with log.open_log(earlier, write=True) as stored:
        stored.put(identity=None)
    assert cli(*command).json["tasks"] == len(rounds(earlier)) == 6
    assert list(Path("runs").iterdir()) == [earlier]
