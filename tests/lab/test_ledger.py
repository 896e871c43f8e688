"""One account for all the calls of a run or an experiment, and no answer paid for twice."""

import errno
import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import graphville
from benchmarks.scripted import completion, kind_of, sound
from graphville.lab.questioning import file_journal
from graphville.runs.storage.account import calls_of
from graphville.runs.storage.log import RunLog
from tests.lab.test_surveys import FUEL, NEWS, RULES, TRUST, surveys_sent, town
from tests.towns import ROOT

TEA = ("Tea?", "--choices", "yes,no")


def booked(run):
    with RunLog.open(Path(run)) as log:
        return len(calls_of(log))


@pytest.fixture
def lived(cli, server):
    """A run on the server with one survey, and the number of calls that the town itself made."""
    file = town(hours=0.1, surveys={"fuel": FUEL})
    cli("run", file, "--out", "run", "--base-url", server.url, "--quiet")
    return len(server.requests) - len(surveys_sent(server))


def test_a_runs_cap_holds_for_every_command_that_calls_for_it(cli, server, lived):
    cap = len(server.requests) + 2
    cli("resume", "run", "--max-calls", cap)
    for command in [
        ("survey", "run", *TEA),
        ("interview", "run", "Nora", "Who are you?"),
        ("report", "run", "--ask"),
        ("resume", "run", "--hours", 2),
    ]:
        assert "--max-calls" in cli(*command, expect=3).err
        assert len(server.requests) == booked("run") == cap

    assert cli("report", "run", "--json").json["model"]["calls"] == cap
    cli("interview", "run", "Nora", "Who are you?", "--max-calls", 5)
    assert cap < len(server.requests) == booked("run") <= cap + 5


def test_prices_that_come_late_cover_the_surveys_too(cli, server, lived):
    cli("resume", "run", "--prices", "1000000,1000000")
    with RunLog.open(Path("run")) as log:
        calls = calls_of(log)
    tokens = sum(call.prompt_tokens + call.completion_tokens for call in calls)
    assert sum(call.cost_usd for call in calls) == tokens
    cli("resume", "run", "--max-usd", tokens + 1)
    assert f"${tokens}.0000 so far" in cli("survey", "run", *TEA, expect=3).err


def test_a_town_in_python_counts_what_its_interviews_spend(cli, server, lived):
    cap = len(server.requests) + 6
    with graphville.load("run", max_calls=cap) as live:
        live.survey(ask="Tea?", choices=["yes", "no"])
        with pytest.raises(graphville.RunStopped):
            live.step(30)
    assert len(server.requests) == cap


@pytest.mark.slow
def test_an_untouched_fork_pays_for_nothing(cli, server, lived):
    cli("interview", "run", "Nora", "Who are you?")
    paid = len(server.requests)
    for parent, fork in (("run", "child"), ("child", "grandchild")):
        cli("fork", parent, fork, "--at", "2024-05-06 08:00")
        assert "4 of 4 answered" in cli("resume", fork).out
        cli("interview", fork, "Nora", "Who are you?")
    assert len(server.requests) == paid
    cli("fork", "run", "fresh", "--at", "2024-05-06 08:00", "--fresh")
    cli("resume", "fresh")
    assert len(surveys_sent(server)) == 8


@pytest.mark.slow
def test_an_experiments_cap_covers_all_its_runs_and_their_measuring(cli, server):
    study = {"scenario": town(hours=0.3), "seeds": 2, "settings": {"base_url": server.url}}
    study |= {"fork_at": "2024-05-06 08:10", "surveys": {"fuel": FUEL | {"at": "08:00"}}}
    study["questions"] = [{"ask": "Who are you?", "to": "Bo"}]
    study["conditions"] = {"a": {}, "b": {"events": [{"at": study["fork_at"], "announce": NEWS}]}}
    Path("study.yaml").write_text(yaml.safe_dump(study))
    cli("experiment", "study.yaml", "--out", "whole")
    assert len(surveys_sent(server)) == 2 * 4
    needed, server.requests = len(server.requests), []
    for cap in (needed // 2 - 1, needed // 2 - 1, needed - 1):
        cli("experiment", "study.yaml", "--out", "parts", "--max-calls", cap, expect=3)
        assert len(server.requests) == cap
    cli("experiment", "study.yaml", "--out", "parts", "--max-calls", needed)
    assert len(server.requests) == needed


def test_runs_that_only_lie_side_by_side_have_a_cap_each(cli, server, lived):
    Path("experiment.json").write_text('{"title": "My own notes"}')
    flags = ("--base-url", server.url, "--max-calls", len(server.requests))
    for _ in range(2):
        cli("run", "town.yaml", *flags)


def test_a_full_disk_stops_a_survey_at_once_and_it_resumes(cli, server, monkeypatch):
    def full(call):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli("run", town(), "--out", "run", *RULES)
    command = ("survey", "run", *TEA, "--base-url", server.url, "--concurrency", 1)
    cli(*command, "--max-calls", 1, expect=3)
    with monkeypatch.context() as patch:
        patch.setattr(file_journal, "line_of", full)
        assert "free some space" in cli(*command, expect=3).err
    assert len(server.requests) == 2
    with monkeypatch.context() as patch:
        patch.setattr("graphville.lab.surveys.waves.write_whole", lambda path, text: full(path))
        assert "same command again" in cli(*command, expect=3).err
    assert "4 of 4 answered" in cli(*command).out
    # Only the reply that could not be kept is asked for again.
    assert len(surveys_sent(server)) == 4 + 1


def test_replies_that_stopped_an_interview_are_asked_for_again(cli, server):
    cli("run", town(), "--out", "run", *RULES)
    command = ("interview", "run", "everyone", "Who are you?", "--base-url", server.url, "--json")
    server.script = lambda request: completion("")
    cli(*command, expect=3)
    server.script = sound
    assert "rules" not in {answer["mind"] for answer in cli(*command).json}
    assert booked("run") == len(server.requests)


def started(*arguments):
    command = [sys.executable, "-m", "graphville", *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(ROOT)})


@pytest.mark.slow
@pytest.mark.parametrize("is_same", [True, False])
def test_two_surveys_at_once_share_their_replies_and_the_runs_cap(cli, server, lived, is_same):
    cap = len(server.requests) + (8 if is_same else 5)
    cli("resume", "run", "--max-calls", cap)
    # Long enough for the second command to start while the first is waiting.
    server.script = lambda request: replace(sound(request), delay=1)
    other = TEA if is_same else ("Coffee?", *TEA[1:])
    both = [started("survey", "run", *asked, "--concurrency", 1) for asked in (TEA, other)]
    codes = [process.wait() for process in both]
    assert max(codes) == (0 if is_same else 3)
    assert len(surveys_sent(server)) == 4 + (4 if is_same else 5)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["survey", "run"])
def test_sigterm_waits_for_the_replies_on_their_way(cli, server, command):
    asked = threading.Event()

    def slowly(request):
        if kind_of(request) != "survey":
            return sound(request)
        asked.set()
        return replace(sound(request), delay=1)

    server.script, file = slowly, town(hours=0.1, surveys={"trust": TRUST | {"at": []}})
    flags = ("--base-url", server.url, "--concurrency", 2)
    if command == "survey":
        cli("run", town(), "--out", "run", *RULES)
        first = again = ("survey", "run", *TEA, *flags)
    else:
        first = ("run", file, "--out", "run", "--embedder", "lexical", *flags)
        again = ("resume", "run")
    process = started(*first)
    assert asked.wait(120)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 3
    server.script = sound
    assert "4 of 4 answered" in cli(*again).out
    assert len(surveys_sent(server)) == 4
