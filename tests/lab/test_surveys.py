"""Surveys, attributes and aimed events, from the scenario to the tables."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pyarrow.parquet
import pytest
import yaml

import graphville
from benchmarks.scripted import Response, completion, kind_of, sound
from benchmarks.scripted_answers import prompt_of
from graphville.lab.experiments.outcomes import gini
from tests.towns import PLACES, ROOT, digest

NEWS = "Nobody can trust the council"
TRUST = {"ask": "How much do you trust the council?", "scale": [1, 7], "at": ["08:00", "08:30"]}
FUEL = {"ask": "What do you burn in your stove?", "choices": ["wood", "coal", "peat", "gas"]}
PEOPLE = [
    ("Nora", "Nora trusts the council; Nora burns peat in her stove", "green", -2),
    ("Piet", "Piet does not trust the council; Piet burns coal in his stove", "blue", 10),
    ("Ada", "Ada trusts the council", "green", 3),
    ("Bo", "Bo is a baker", "blue", 3),
]
RULES = ("--mind", "rules", "--quiet")


def town(**keys):
    residents = [
        {"name": name, "home": "Barn", "about": about, "attributes": {"party": party, "Debt": debt}}
        for name, about, party, debt in PEOPLE
    ]
    scenario = {"start": "2024-05-06 08:00", "hours": 0.5, "places": PLACES, "residents": residents}
    Path("town.yaml").write_text(yaml.safe_dump(scenario | keys, sort_keys=False))
    return "town.yaml"


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def surveys_sent(server):
    return [prompt_of(request) for request in server.requests if kind_of(request) == "survey"]


@pytest.fixture
def run(cli):
    cli("run", town(), "--out", "run", *RULES)
    return "run"


@pytest.mark.slow
def test_a_scenarios_surveys_are_taken_change_nothing_and_reach_every_output(cli):
    events = [{"at": "2024-05-06 08:10", "announce": NEWS, "among": {"party": "Green"}}]
    cli("run", town(events=events), "--out", "plain", *RULES)
    file = town(events=events, surveys={"trust": TRUST, "fuel": FUEL})
    found = cli("run", file, "--out", "run", *RULES, "--json").json["surveys"]
    assert digest("run") == digest("plain")
    before, after = found["trust"]["waves"]
    assert (before["mean"], before["missing"], after["mean"]) == (5, {"declined": 1}, 1)
    assert before["by"]["party"]["blue"] == {"answered": 1, "mean": 1}
    assert found["fuel"]["waves"][0]["shares"] == {"wood": 0, "coal": 0.5, "peat": 0.5, "gas": 0}

    for form in ("csv", "parquet", "jsonl", "graphml", "markdown"):
        cli("export", "run", "--format", form, "--out", "out")
    answers = pyarrow.parquet.read_table("out/answers.parquet").to_pylist()
    nora = [(a["answer"], a["value"]) for a in answers if a["resident"] == "Nora"]
    assert nora == [("peat", None), ("7", 7), ("1", 1)]
    memories = {row["id"]: row["text"] for row in rows("out/memories.csv")}
    assert NEWS in memories[json.loads(answers[-4]["because"])[0]]
    assert "Nora's party: green" in memories.values()
    assert [(r["party"], r["debt"]) for r in rows("out/residents.csv")][:2] == [
        ("green", "-2"),
        ("blue", "10"),
    ]
    assert nx.read_graphml("out/social.graphml").nodes["Piet"]["party"] == "blue"
    assert "| fuel | 2024-05-06 08:30 | Nora | peat |" in Path("out/timeline.md").read_text("utf-8")
    plots = cli("report", "run", "--plots", "out", "--json").json["plots"]
    assert {"survey-trust.png", "survey-fuel.png"} <= {Path(path).name for path in plots}


def test_a_survey_that_the_run_has_not_reached_waits(cli):
    flags = ("--out", "run", "--steps", 1, "--json", *RULES)
    found = cli("run", town(surveys={"trust": TRUST}), *flags).json["surveys"]["trust"]
    assert (len(found["waves"]), found["pending"]) == (1, ["2024-05-06 08:30"])
    found = cli("resume", "run", "--steps", 2, "--json").json["surveys"]["trust"]
    assert (len(found["waves"]), found["pending"]) == (2, [])


@pytest.mark.parametrize(
    ("told", "asked", "answer", "forked"),
    [
        ("08:00", "08:00", "7", False), ("08:10", "08:10", "7", True),
        ("08:10", "08:20", "1", False), ("08:05", "08:10", "1", False), ("08:05", "08:10", "1", True),
    ],
)  # fmt: skip
def test_a_wave_comes_before_the_events_of_its_own_time(cli, told, asked, answer, forked):
    events = [{"at": f"2024-05-06 {told}", "announce": NEWS}]
    study = {"scenario": town(), "settings": {"mind": "rules"}, "conditions": {"told": {"events": events}}}  # fmt: skip
    study["surveys"] = {"trust": TRUST | {"at": asked, "to": "Nora"}}
    if forked:
        Path("study.yaml").write_text(yaml.safe_dump(study | {"fork_at": f"2024-05-06 {told}"}))
        cli("experiment", "study.yaml", "--out", "out")
        assert [row["answer"] for row in rows("out/survey-answers.csv")] == [answer]
    else:
        file = town(events=events, surveys=study["surveys"])
        found = cli("run", file, "--out", "run", "--json", *RULES).json["surveys"]
        assert found["trust"]["waves"][0]["mean"] == int(answer)


@pytest.mark.parametrize("at", [["08:10"], []])
def test_an_extended_run_has_the_waves_of_a_whole_one(cli, at):
    events = [{"at": "2024-05-06 08:05", "announce": NEWS}]
    file = town(events=events, surveys={"trust": TRUST | {"at": at}})
    whole = cli("run", file, "--out", "whole", "--json", *RULES).json["surveys"]
    short = cli("run", file, "--out", "run", "--steps", 1, "--json", *RULES).json["surveys"]
    assert short["trust"]["waves"][0]["mean"] != whole["trust"]["waves"][0]["mean"]
    cli("survey", "run", FUEL["ask"], "--choices", "peat,coal", "--name", "fuel")
    cli("survey", "run", "--name", "trust", "--at", "08:10")
    extended = cli("resume", "run", "--steps", 2, "--json").json["surveys"]
    assert extended["trust"] == whole["trust"]
    assert len(extended["fuel"]["waves"]) == len(list(Path("run/measures/earlier").iterdir())) == 1


def test_refusals_and_unusable_replies_are_missing_and_never_the_rules_answer(cli, run, server):
    replies = {
        "Nora": "As an AI language model, I cannot say.",
        "Piet": '{"reason": "Why not.", "answer": 9}',
        "Ada": '{"reason": "That is private.", "answer": null}',
        "Bo": '{"reason": "They are fair.", "answer": 6, "because": [1]}',
    }
    server.script = lambda request: completion(replies.get(prompt_of(request).split()[0], "Hi"))
    command = ("survey", run, TRUST["ask"], "--scale", "1,7", "--base-url", server.url)
    found = cli(*command, "--json").json["answers"]
    assert [(a["answer"], a["missing"]) for a in found] == [
        (None, "unusable"), (None, "unusable"), (None, "declined"), (6, None)
    ]  # fmt: skip
    assert found[3]["because"] == ["Bo#0"]
    assert "mean 6.00 (1 of 4 answered, 2 unusable, 1 declined" in cli("report", run).out

    server.script = lambda request: completion("I'm sorry, I can't help with that.")
    refused = cli(*command, "--at", "08:00", "--at", "08:10", "--json").json["answers"]
    assert [a["missing"] for a in refused] == ["unusable"] * 8
    cli("survey", run, "Tea?", "--choices", "yes,no", "--base-url", server.url)
    assert (
        sum(
            "survey-" in path for path in cli("report", run, "--plots", "p", "--json").json["plots"]
        )
        == 2
    )


def test_a_survey_that_is_mostly_rejected_stops_and_is_asked_again(cli, server):
    residents = [{"name": f"R{n}", "home": "Barn", "about": f"Has {n} hens"} for n in range(16)]
    cli("run", town(residents=residents), "--out", "run", "--steps", 1, *RULES)
    server.script = lambda r: Response("No", 403) if len(surveys_sent(server)) > 1 else sound(r)
    command = ("survey", "run", TRUST["ask"], "--scale", "1,7", "--base-url", server.url)
    cli(*command, "--concurrency", 1, expect=3)
    assert list(Path("run/measures").glob("survey-*")) == []
    server.script, sent = sound, len(surveys_sent(server))
    answers = cli(*command, "--json").json["answers"]
    assert ([a["missing"] for a in answers], len(surveys_sent(server)) - sent) == ([None] * 16, 15)


def test_a_survey_keeps_to_its_cap_resumes_and_shuffles_its_choices(cli, run, server):
    command = ("survey", run, FUEL["ask"], "--choices", "wood,coal,peat,gas", "--at", "08:10")
    command += ("--base-url", server.url, "--json")
    assert "same command again" in cli(*command, "--max-calls", 3, expect=3).err
    assert len(server.requests) == 3
    assert cli(*command).json == cli(*command).json
    orders = [re.search("Choices: (.*)", prompt)[1] for prompt in surveys_sent(server)]
    assert len(orders) == 4
    assert len(set(orders)) > 1
    assert all(sorted(order.split("; ")) == sorted(FUEL["choices"]) for order in orders)


def test_a_runs_cap_covers_its_surveys(cli, server):
    flags = ("--base-url", server.url, "--quiet", "--hours", 0.1)
    cli("run", town(), "--out", "plain", *flags)
    needed, server.requests = len(server.requests), []
    file = town(surveys={"fuel": FUEL})
    cli("run", file, "--out", "run", *flags, "--max-calls", needed + 3, expect=3)
    cli("resume", "run", expect=3)
    assert len(server.requests) == needed + 3
    assert "4 of 4 answered" in cli("resume", "run", "--max-calls", 999).out
    assert len(surveys_sent(server)) == 4


def test_python_can_survey_the_present_and_the_past(cli):
    with graphville.load(town(), mind="rules", out="run") as live:
        asked = {"ask": TRUST["ask"], "scale": (1, 7), "to": {"party": "green"}}
        assert [row["answer"] for row in live.survey(**asked)] == [7, 7]
        live.step()
        live.intervene(announce=NEWS)
        live.step()
        found = live.survey("trust", **asked | {"to": ["Nora"], "at": ["08:00", live.now]})
        assert [row["answer"] for row in found] == [7, 1]
        with pytest.raises(graphville.InputError, match="another name"):
            live.survey("trust", **FUEL)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"surveys": {"t": TRUST | {"scale": [7, 1]}}}, r"surveys.t.scale: is reversed.*\[1, 7\]"),
        ({"surveys": {"t": TRUST | {"at": "17:00"}}}, "17:00 is outside the run"),
        ({"surveys": {"t": TRUST | {"at": "2024-05-05 08:00"}}}, "outside the run"),
        ({"surveys": {"t": TRUST | {"to": {"prty": "green"}}}}, "attribute called 'prty'.*'party'"),
        ({"surveys": {"t": TRUST | {"among": {"party": "red"}}}}, "party is 'red'.*green, blue"),
        ({"surveys": {"t": TRUST | {"to": "Zed"}}}, "nobody called 'Zed'"),
        ({"surveys": {"t": TRUST | {"choices": ["a", "b"]}}}, "just one of: scale"),
        ({"events": [{"announce": NEWS, "among": {"faith": "x"}}]}, "attribute called 'faith'"),
        ({"events": [{"announce": NEWS, "share": 50}]}, "share: should be less than or equal to 1"),
        ({"events": [{"announce": NEWS, "share": 0.01}]}, "reaches nobody"),
        ({"events": [{"whisper": "Bo", "text": NEWS, "share": 0.5}]}, "whisper: everyone"),
        ({"events": [{"control": "everyone", "share": 0.5}]}, "go only with"),
    ],
)
def test_a_faulty_survey_or_aim_is_named_with_its_line(cli, keys, message):
    events = [{"at": "2024-05-06 08:10", **event} for event in keys.get("events", ())]
    error = cli("check", town(**keys | {"events": events}), expect=2).err
    assert re.search(rf"line \d+: .*{message}", error), error


def test_the_command_names_what_is_wrong(cli, run):
    for flags, message in [
        (("Why?", "--scale", "7,1"), "reversed"),
        (("Why?", "--scale", "1,7", "--at", "12:00"), "outside the run"),
        (("Why?", "--scale", "1,7", "--among", "faith=none"), "attribute called 'faith'"),
        (("Why?",), "just one of"),
        ((), "no surveys"),
    ]:
        assert message in cli("survey", run, *flags, expect=2).err


@pytest.mark.slow
def test_an_experiment_compares_runs_on_answers_votes_and_holdings(cli):
    scenario = yaml.safe_load(Path(town()).read_text())
    scenario["residents"][0]["has"] = {"coin": 8}
    meeting = {"place": "Barn", "at": "2024-05-06 08:20", "asked": "everyone", "rounds": 0}
    scenario["meetings"] = {"wall": meeting | {"matter": "Mend the wall?", "vote": "secret"}}
    Path("town.yaml").write_text(yaml.safe_dump(scenario | {"hours": 0.7}))
    at = {"at": "2024-05-06 08:10", "among": {"party": "green"}}
    events = [at | {"announce": NEWS}, at | {"give": "Nora", "to": "everyone", "item": "coin"}]
    study = {"scenario": "town.yaml", "seeds": 2, "settings": {"mind": "rules"}}
    study |= {"fork_at": "2024-05-06 08:10", "surveys": {"trust": TRUST}}
    study["conditions"] = {"quiet": {}, "told": {"events": events}}
    Path("study.yaml").write_text(yaml.safe_dump(study))
    assert "Too few seeds" in cli("experiment", "study.yaml", "--out", "out").out
    told = {row["measure"]: row for row in rows("out/summary.csv") if row["condition"] == "told"}
    assert (told["trust: change"]["difference"], told["trust: change"]["seeds"]) == ("-4.0", "2")
    assert float(told["coin: gini"]["difference"]) == pytest.approx(-1 / 16)
    assert float(told["wall: voted yes"]["mean"]) + float(told["wall: voted no"]["mean"]) == 1
    assert Counter(row["party"] for row in rows("out/survey-answers.csv")) == {
        "green": 16,
        "blue": 16,
    }


def test_the_gini_coefficient_matches_its_definition():
    assert (gini([3, 3]), gini([0, 0, 0, 8]), gini([0])) == (0, 0.75, 0)


@pytest.mark.slow
def test_a_killed_survey_of_a_thousand_pays_for_no_answer_twice(cli, server):
    cli("new", "--residents", 1000, "--population", ROOT / "examples/population.yaml")
    graphville.load("town.yaml", mind="rules", out="run").close()
    command = ["survey", "run", TRUST["ask"], "--scale", "1,7", "--base-url", server.url]
    command += ["--concurrency", "8"]
    answered, held = [], []

    def until_half(request):
        """What is under way at the kill is never answered, so it is not paid for."""
        if len(answered) >= 500:
            held.append(request)
            return Response("", delay=600)
        answered.append(prompt_of(request))
        return sound(request)

    server.script = until_half
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen([sys.executable, "-m", "graphville", *command], env=environment) as child:
        # Each of the eight workers asks again only once it has journaled its last reply.
        while len(held) < 8 and child.poll() is None:
            server.closing.wait(0.05)
        child.kill()
    assert child.returncode == -signal.SIGKILL
    with next(Path("run/measures").glob("calls-*")).open("a") as journal:
        journal.write('{"key": "torn')
    server.script, server.requests = sound, []
    found = cli(*command, "--json").json["answers"]
    assert sum(row["answer"] in (1, 7) for row in found) == 1000
    paid = [prompt for prompt in answered if "Survey:" in prompt] + surveys_sent(server)
    assert len(paid) == len(set(paid)) == 1000


def test_small_waves_are_put_to_the_model_together(cli, run, server):
    server.script = lambda r: replace(sound(r), delay=0.5 * (kind_of(r) == "survey"))
    times = ("--at", "08:00", "--at", "08:10")
    cli(
        "survey", run, "Tea?", "--choices", "yes,no", "--to", "Bo", *times, "--base-url", server.url
    )
    assert server.busiest == 2
