"""An experiment's tables are true to who answered, and are never lost."""

import json
from pathlib import Path

import pytest

from benchmarks.scripted import ScriptedServer, completion, kind_of, sound
from graphville.questions import KINDS
from tests.lab.test_surveys import FUEL, NEWS, TRUST, rows, town

TABLES = ("results.csv", "summary.csv", "survey-answers.csv", "answers.jsonl")
WHO = {"ask": "Who are you?", "to": "Bo"}


@pytest.fixture
def experiment(cli, monkeypatch):
    # Drawing takes most of the time, and is tested elsewhere.
    monkeypatch.setattr(
        "graphville.lab.experiments.results.plot_measures", lambda *a: a[-1].touch()
    )

    def run(*flags, expect=0, **keys):
        plan = {"scenario": town(hours=0.3), "conditions": {"one": {}}} | keys
        Path("plan.yaml").write_text(json.dumps(plan))
        return cli("experiment", "plan.yaml", "--out", "out", "--json", *flags, expect=expect)

    return run


def tables(folder):
    return {name: Path(folder, name).read_bytes() for name in TABLES}


@pytest.mark.slow
def test_shares_that_never_vary_have_intervals_that_fit(experiment):
    told = {"events": [{"at": "2024-05-06 08:00", "announce": NEWS}]}
    keys = {"surveys": {"fuel": FUEL}, "topics": {"news": {"statement": NEWS}}, "seeds": 3}
    found = experiment("--mind", "rules", conditions={"quiet": {}, "told": told}, **keys).json
    summary = {row["measure"]: row for row in found["summary"] if row["condition"] == "told"}
    for measure, most in [("fuel: share peat", 1), ("fuel: share gas", 1), ("news: knowers", 4)]:
        row = summary[measure]
        assert 0 <= row["low"] < row["high"] <= most
        assert -most <= row["difference_low"] < row["difference_high"] <= most
    # Three runs out of three, by Clopper and Pearson.
    assert summary["news: knowers"]["low"] == pytest.approx(4 * 0.025 ** (1 / 3))


@pytest.mark.slow
def test_the_model_that_only_answered_a_survey_is_named(experiment, server):
    routes = {kind: "rule" for kind in KINDS if kind != "survey"}
    conditions = {"a": {}, "b": {"settings": {"model": "B", "routes": routes}}}
    keys = {"fork_at": "2024-05-06 08:10", "surveys": {"fuel": FUEL}, "conditions": conditions}
    experiment("--base-url", server.url, "--model", "A", **keys)
    assert {kind_of(r) for r in server.requests if r["model"] == "B"} <= {"survey", "probe", None}
    named = [(row["model"], row["surveyed_by"]) for row in rows("out/results.csv")]
    assert named == [("A", "A"), ("A and B", "B")]


@pytest.mark.slow
def test_a_models_results_are_read_again_without_it_and_never_replaced(cli, experiment, server):
    keys = {"surveys": {"fuel": FUEL}, "questions": [WHO], "topics": {"news": {"statement": NEWS}}}
    with ScriptedServer() as gone:
        flags = ("--base-url", gone.url)
        keys["settings"] = {"embedder": "remote", "embedder_url": gone.url}
        first = experiment(*flags, **keys).json
        assert first["model"]["calls"] == sum("messages" in r for r in gone.requests)
    paid = tables("out")
    assert experiment(*flags, **keys).json == first
    assert cli("experiment", "out", "--json").json["summary"] == first["summary"]
    assert "fuel: share peat" in cli("experiment", "out").out
    del keys["settings"]
    assert "another --out" in experiment("--mind", "rules", expect=2, **keys).err
    assert tables("out") == paid
    assert not list(Path("out").glob("results-*"))

    experiment("--base-url", server.url, "--model", "other", **keys)
    second = tables("out")
    experiment("--base-url", server.url, "--model", "other")
    assert [tables(folder) for folder in sorted(Path("out").glob("results-*"))] == [paid, second]


def test_what_is_hidden_is_hidden_from_surveys_too(cli, experiment):
    told = {"events": [{"at": "2024-05-06 08:00", "announce": NEWS}]}
    conditions = {"whole": told, "hidden": told | {"hide": "observation"}}
    surveys = {"trust": TRUST | {"at": [], "to": "Nora"}}
    whole, hidden = experiment("--mind", "rules", conditions=conditions, surveys=surveys).json[
        "cells"
    ]
    assert (whole["trust: mean"], hidden["trust: mean"], whole["run"]) == (1, 7, hidden["run"])
    shown = cli("report", f"out/{whole['run']}", "--json").json["surveys"]["trust"]["waves"]
    assert [wave["mean"] for wave in shown] == [1]


def test_an_answer_that_the_rules_gave_for_a_model_is_not_marked(experiment, server):
    server.script = lambda r: completion("") if kind_of(r) == "interview" else sound(r)
    questions = [WHO | {"never_says": "dragon"}]
    (cell,) = experiment("--base-url", server.url, questions=questions).json["cells"]
    assert cell["answers by rule"] == 1
    assert "right: questions" not in cell


def test_an_answer_is_marked_by_whole_words_and_not_knowing_is_no_denial(experiment):
    asked = {"ask": "Do you own a gun?", "to": "Bo"}
    questions = [asked | {"group": phrase, "says": phrase} for phrase in ("no", "memo")]
    (cell,) = experiment("--mind", "rules", questions=questions).json["cells"]
    assert (cell["right: no"], cell["right: memo"]) == (0, 0)
