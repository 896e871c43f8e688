"""How an interview's answers are kept, capped and attributed."""

import json
from pathlib import Path

import pytest

from benchmarks.scripted import completion
from tests.towns import lane, lived

JOB = "Do you run the Bakery?"
# It turns the built-in order upside down.
CONTRARY = """\
from graphville import Plugin
plugin = Plugin("contrary")

@plugin.scorer
def worst_first(candidates):
    return -candidates.scores
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("lane") / "run", lane(), 1, embedder="lexical")


@pytest.fixture
def model(server):
    server.script = lambda request: completion('{"answer": "Maybe so.", "because": []}')
    return server


def lines(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def ask(cli, run, *flags):
    return cli("interview", run, "Nora", JOB, "--out", "kept.jsonl", "--json", *flags)


@pytest.mark.parametrize(
    "flags",
    [("--hide", "observation"), ("--role", "a tax inspector"), ("--at", "2024-05-06 08:30")],
)
def test_answers_given_under_other_terms_are_not_reused(cli, run, flags):
    ask(cli, run)
    Path("kept.jsonl").write_text(json.dumps(lines("kept.jsonl")[0] | {"answer": "Kept."}) + "\n")
    other = ask(cli, run, *flags)
    assert other.json["answer"] != "Kept."
    assert "not reused" in other.err
    assert ask(cli, run).json["answer"] == "Kept."
    assert len(lines("kept.jsonl")) == 2


def test_another_mind_or_run_answers_for_itself(cli, run, model):
    assert ask(cli, run).json["mind"] == "rules"
    for name in ("one", "two"):
        assert ask(cli, run, "--base-url", model.url, "--model", name).json["mind"] == name
    ask(cli, lived(Path("other"), lane(name="Other"), 1, embedder="lexical"))
    assert [line["mind"] for line in lines("kept.jsonl")] == ["rules", "one", "two", "rules"]


def test_answers_kept_by_0_1_0_stay_but_are_asked_again(cli, run):
    old = cli("interview", run, "Nora", JOB, "--json").json | {"answer": "Kept."}
    Path("kept.jsonl").write_text(json.dumps(old) + "\n")
    assert ask(cli, run).json["answer"] != "Kept."
    assert lines("kept.jsonl")[0] == old


def test_an_interview_stops_at_its_cap_and_resumes(cli, run, model):
    Path("questions.txt").write_text("\n".join(f"Do you own {n} hens?" for n in range(6)))
    command = ["interview", run, "everyone", "--questions", "questions.txt", "--json"]
    command += ["--base-url", model.url]
    unsaved = cli(*command, "--max-calls", 6, expect=3)
    assert len(model.requests) == 6
    assert f"{len(unsaved.json)} of 12 questions" in unsaved.err

    command += ["--out", "kept.jsonl"]
    Path("one.yaml").write_text("concurrency: 1")
    cli(*command, "--max-calls", 6, "--settings", "one.yaml", expect=3)
    first = lines("kept.jsonl")
    cli(*command, "--max-calls", first[-1]["spent"]["calls"], expect=3)
    assert len(model.requests) == 12
    assert len(cli(*command, "--max-calls", 99).json) == len(lines("kept.jsonl")) == 12
    assert lines("kept.jsonl")[: len(first)] == first
    assert "--prices" in cli(*command, "--max-usd", 1, expect=2).err


def test_an_answer_names_the_model_that_it_was_routed_to(cli, run, model):
    second = f"{{base_url: '{model.url}', model: second}}"
    Path("routes.yaml").write_text(f"models: {{other: {second}}}\nroutes: {{interview: other}}")
    assert ask(cli, run, "--settings", "routes.yaml").json["mind"] == "second"


def test_a_conversation_is_saved_too(cli, run, monkeypatch, tmp_path):
    (tmp_path / "typed").write_text(f"{JOB}\nWhy?\n")
    with (tmp_path / "typed").open() as typed:
        monkeypatch.setattr("sys.stdin", typed)
        cli("interview", run, "Nora", "--out", "kept.jsonl")
    assert [line["question"] for line in lines("kept.jsonl")] == [JOB, "Why?"]


def test_a_plug_ins_scorer_is_used_when_given_and_missed_when_not(cli):
    Path("contrary.py").write_text(CONTRARY)
    flags = ("--mind", "rules", "--embedder", "lexical", "--hours", 0.1)
    cli("run", "--out", "run", "--plugin", "contrary.py", *flags)
    recall = ("recall", "run", "Klaus", "research", "--top", 99, "--json")
    plain, fitted = cli(*recall), cli(*recall, "--plugin", "contrary.py")
    assert ("--plugin" in plain.err, fitted.err) == (True, "")
    assert fitted.json["scorer"] == "plug-in"
    assert fitted.json["hits"][-1]["score"] == -plain.json["hits"][0]["score"]
    assert "--plugin" in cli("interview", "run", "Klaus", "Who are you?").err
