"""An estimate is near what the server is then sent."""

import json
from pathlib import Path

import pytest

from benchmarks.scripted import kind_of
from graphville.lab import estimate
from graphville.lab.estimate import count_tokens

TRUST = {"ask": "How much do you trust the council of this town?", "scale": [1, 7]}
LIFE = [
    {"question": f"And in year {n}?", "answer": f"I did not trust the council in year {n}. " * 10}
    for n in range(12)
]
STEPS = [
    {"show": "The council has met on the matter of the harbour wall. " * 40},
    {"name": "arm", "pick": 1, "shuffle": [TRUST | {"name": "one"}, TRUST | {"name": "two"}]},
    *(
        TRUST | {"name": f"q{n}", "ask": f"How well did the council do in year {n}?"}
        for n in range(10)
    ),
]


def crowd(file="crowd.yaml", resident=None, **keys):
    residents = [{"name": name, "about": f"{name} bakes", **(resident or {})} for name in ("Ann", "Bo")]  # fmt: skip
    town = {"start": "2027-03-01 09:00", "hours": 0.1, "feeds": {"chirp": {}}}
    Path(file).write_text(json.dumps(town | {"residents": residents} | keys))
    return file


@pytest.fixture
def guess(cli, server):
    return lambda file: cli("estimate", file, "--base-url", server.url, "--json").json["by_question"]  # fmt: skip


@pytest.mark.parametrize(
    ("survey", "resident"),
    [
        ({"questions": STEPS}, {}),
        ({"questions": STEPS, "draw": True, "remember": False}, {}),
        (TRUST, {"interview": LIFE}),
    ],
    ids=["questionnaire", "drawn", "interviewed"],
)
def test_a_survey_is_as_long_as_its_texts_answers_and_memories(cli, server, guess, survey, resident):  # fmt: skip
    file = crowd(resident=resident, surveys={"trust": survey})
    cli("run", file, "--base-url", server.url, "--out", "out")
    sent = [request["messages"] for request in server.requests if kind_of(request) == "survey"]
    size, found = count_tokens(*(m["content"] for each in sent for m in each)), guess(file)["survey"]  # fmt: skip
    assert found["calls"] == len(sent) and 0.8 < found["prompt_tokens"] / size < 1.25


def test_scenarios_that_share_a_run_each_pay_for_their_own_surveys(guess):
    asked = {"scenario": crowd("asked.yaml", surveys={"trust": TRUST})}
    plan = {"scenario": crowd(), "seeds": 3, "conditions": {"a": {}, "b": asked}}
    Path("plan.yaml").write_text(json.dumps(plan))
    assert guess("plan.yaml")["survey"]["calls"] == 3 * 2


def test_every_look_and_every_poll_counts_though_the_sample_is_short_and_quiet(guess, monkeypatch):
    monkeypatch.setattr(estimate, "SAMPLE_WAKING_HOURS", 12)
    polls = {"mayor": {"at": "10:00", "every": "1 day", "question": "Shall Cy be mayor?"}}
    found = guess(crowd(hours=72, polls=polls))
    assert (found["vote"]["calls"], found["look_times"]["calls"]) == (2 * 3, 2)
    assert found["browse"]["calls"] == pytest.approx(2 * 3 * 4, rel=0.15)
