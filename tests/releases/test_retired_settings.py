"""A setting of 0.1.0 that has lost its meaning is named once, and the run goes on."""

from pathlib import Path

import pytest

import graphville

OLD = "routes: {rsvp: rule}\ntalk: {min_turns: 6}\n"
NAMES = ("routes.rsvp", "talk.min_turns")


def mentions(text):
    return [text.count(name) for name in NAMES]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (OLD, [1, 1]),
        (f"{OLD}mind: rules", [1, 0]),
        ("routes: {speak: rule}\ntalk: {min_turns: 6}", [0, 0]),
        ("profile: paper", [0, 0]),
    ],
    ids=["on a model", "on rules", "speaking by rule", "a profile's default"],
)
def test_run_and_resume_each_say_so_once(cli, server, settings, expected):
    Path("old.yaml").write_text(f"{settings}\nbase_url: {server.url}")
    started = cli("run", "--settings", "old.yaml", "--steps", 1, "--out", "run", "--json")
    resumed = cli("resume", "run", "--steps", 1, "--json")
    assert [mentions(result.err) for result in (started, resumed)] == [expected, expected]
    assert resumed.json["finished"]


def test_a_program_is_told_once(tmp_path, server, caplog):
    old = {"routes": {"rsvp": "rule"}, "talk": {"min_turns": 6}}
    with graphville.load("cafe", out=tmp_path / "run", base_url=server.url, **old) as town:
        town.step()
    assert mentions(caplog.text) == [1, 1]


def test_an_experiment_says_so_once_for_all_its_runs(cli):
    Path("study.yaml").write_text(
        "scenario: cafe\nhours: 0.1\nseeds: [1, 2]\n"
        "settings: {mind: rules, routes: {rsvp: rule}}\nconditions: {plain: {}}"
    )
    result = cli("experiment", "study.yaml", "--out", "results")
    assert mentions(result.out + result.err) == [1, 0]
