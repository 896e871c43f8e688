"""Choosing, starting and losing a llama-server. The wheel cannot load these tests' weights."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from graphville.errors import InputError
from graphville.minds.local import builds, tuning
from graphville.minds.local.speed import Speed
from graphville.minds.servers import keeping_servers, server_for

pytestmark = pytest.mark.slow

STAND_IN = Path(__file__).with_name("llama_server.py")


class Machine:
    def __init__(self, folder, monkeypatch):
        self.weights, self.program = folder / "model.gguf", folder / "llama-server"
        self._log, self._monkeypatch = folder / "started", monkeypatch
        self.weights.write_bytes(b"GGUF\x03\x00\x00\x00")
        self.program.write_text(f"#!{sys.executable}\n{STAND_IN.read_text()}")
        self.program.chmod(0o755)
        monkeypatch.setenv("GRAPHVILLE_CACHE", str(folder / "cache"))
        monkeypatch.setenv(builds.SERVER_VARIABLE, str(self.program))
        self.habits()

    def habits(self, **habits):
        self._monkeypatch.setenv("LLAMA_HABITS", json.dumps({"log": str(self._log), **habits}))

    @property
    def started(self):
        return [json.loads(line) for line in self._log.read_text().splitlines()]

    def all_ended(self):
        alive = [psutil.Process(s["pid"]) for s in self.started if psutil.pid_exists(s["pid"])]
        left = psutil.wait_procs(alive, timeout=5)[1]
        return all(process.status() == psutil.STATUS_ZOMBIE for process in left)

    def options(self):
        async def start():
            async with tuning.fastest_server(self.weights, 4096) as server:
                return server.options

        return asyncio.run(start())


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


def test_the_fastest_is_measured_once_and_shown(machine, cli):
    machine.habits(repacked_delay=0.3)
    doctor = ("doctor", "--quick", "--model", machine.weights)
    server = cli(*doctor, "--json").json["models"][0]["server"]
    assert (server["build"], server["settings"]["repack"]) == ("llama-server", False)
    said = cli(*doctor).out
    assert "llama.cpp: llama-server, 16 slots" in said
    assert "Not used, wheel: llama.cpp could not load model.gguf" in said
    assert "graphville doctor --compile" in said
    assert ["--no-repack" in s["arguments"] for s in machine.started] == [False, True, True, True]
    assert machine.all_ended()

    machine.program.write_text(f"{machine.program.read_text()}# A later version.")
    assert tuning.kept(machine.weights) is None


def _write_a_small_study():
    """The stand-in's one reply answers the survey, and is unusable as a day's plan."""
    town = {
        "name": "Hut",
        "start": "2023-02-13 09:00",
        "hours": 0.1,
        "places": {"Hut": {"rooms": {"room": ["bed"]}}},
        "residents": [{"name": "Jo", "about": "Jo sails", "home": "Hut"}],
        "surveys": {"colour": {"ask": "Which colour?", "choices": ["red", "blue"]}},
    }
    routes = dict.fromkeys(["know_oneself", "secrets", "intend", "decompose", "locate"], "rule")
    settings = {"embedder": "lexical", "attempts": 1, "routes": routes}
    Path("town.yaml").write_text(json.dumps(town))
    Path("settings.yaml").write_text(json.dumps(settings))
    study = {"scenario": "town.yaml", "seeds": 2, "conditions": {"plain": {}}}
    Path("study.yaml").write_text(json.dumps(study))


@pytest.mark.parametrize("command", ["run town.yaml", "experiment study.yaml"])
def test_a_command_starts_one_server_for_all_its_phases(machine, cli, command):
    _write_a_small_study()
    asyncio.run(tuning.tuned(machine.weights))
    trials = len(machine.started)
    cli(*command.split(), "--model", machine.weights, "--settings", "settings.yaml", "--out", "out")
    assert len(machine.started) - trials == 1
    assert machine.all_ended()


def test_an_idle_server_makes_way_for_another_and_a_failure_stops_the_last(machine):
    async def phases():
        async with server_for(machine.weights, 512) as first:
            pass
        async with server_for(machine.weights, 1024) as second:
            assert second.options.context == 1024
            assert await first.has_ended(within=0)
            raise InputError("A phase failed.")

    async def command():
        with pytest.raises(InputError, match="A phase failed"):
            await keeping_servers(phases())
        assert machine.all_ended()

    asyncio.run(command())


def test_a_server_that_lacks_memory_gets_fewer_slots(machine):
    machine.habits(most_context=4 * 4096)
    assert machine.options().slots == 4


@pytest.mark.parametrize(
    ("last_words", "told"),
    [
        ("error: invalid argument: --cache-ram", "is too old"),
        ("std::bad_alloc", "ran out of memory"),
    ],
)
def test_a_named_server_that_cannot_start_stops_the_run(machine, cli, last_words, told):
    machine.habits(last_words=last_words)
    stopped = cli("run", "--model", machine.weights, "--out", "run", expect=3).err
    assert f"{machine.program} {told}" in stopped
    assert cli("resume", "run", "--mind", "rules", "--json").json["finished"]


def test_a_server_that_loads_too_slowly_is_not_taken_for_a_full_disk(machine, cli, monkeypatch):
    monkeypatch.setattr("graphville.minds.local.server.TIMEOUT", 0.001)
    assert "did not load" in cli("run", "--model", machine.weights, "--out", "run", expect=3).err


def test_a_named_server_that_is_missing_is_refused_before_the_run(machine, cli):
    machine.program.unlink()
    refusal = cli("run", "--model", machine.weights, "--out", "run", expect=2).err
    assert "GRAPHVILLE_LLAMA_SERVER names" in refusal
    assert not Path("run").exists()


def test_a_server_on_the_path_that_is_too_old_is_passed_over(machine, monkeypatch):
    async def trial(build, weights, repack, patience):
        if build.name == builds.PROGRAM:
            raise InputError("It is too old.")
        return Speed(reading=50, writing=10, together=20), 100, 1

    monkeypatch.delenv(builds.SERVER_VARIABLE)
    monkeypatch.setenv("PATH", f"{machine.program.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(tuning, "_try", trial)
    tuned = asyncio.run(tuning.tuned(machine.weights))
    assert (tuned.best.build, tuned.trials[-1].problem) == ("wheel", "It is too old.")


def test_no_server_outlives_a_run_that_is_killed(machine):
    dying = f"""
import asyncio, os, pathlib
from graphville.minds.local import builds, options, server
async def die():
    weights = pathlib.Path({str(machine.weights)!r})
    async with server.serve(builds.on_this_machine()[-1], weights, options.Options(512)):
        os.kill(os.getpid(), 9)
asyncio.run(die())"""
    assert subprocess.run([sys.executable, "-c", dying]).returncode == -9
    assert machine.all_ended()


def test_compiling_without_the_tools_says_which_it_needs(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "CMake and a C++ compiler" in cli("doctor", "--compile", expect=2).err
