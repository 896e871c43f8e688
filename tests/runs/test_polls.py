"""A poll is a secret vote with no meeting."""

import csv
from pathlib import Path

import pytest
import yaml

from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, PLACES, digest

POLL = {"at": "2024-05-06 08:30", "question": "Who is to be mayor?", "choices": "Nora, Piet"}
ODA = {"name": "Oda Berg", "home": "Barn", "about": "Oda admires Nora"}


@pytest.fixture
def town(cli):
    def written(poll=POLL, **keys):
        data = {"start": "2024-05-06 08:00", "hours": 1, "places": PLACES}
        data |= {"residents": [NORA, PIET, ODA], "polls": {"mayor": poll}}
        Path("town.yaml").write_text(yaml.safe_dump(data | keys))
        return "town.yaml"

    return written


def test_all_vote_where_they_are_and_learn_only_the_count(cli, town):
    cli("run", town(), "--out", "run", "--mind", "rules")
    poll = cli("report", "run", "--json").json["meetings"]["mayor"]
    assert poll["votes"] == {"Nora Quist": "Nora", "Piet Vos": "Piet", "Oda Berg": "Nora"}
    assert (poll["tally"], poll["result"]) == ({"Nora": 2, "Piet": 1}, "Nora")
    assert "3 of the 3 who were asked voted" in cli("report", "run").out
    with RunLog.open(Path("run")) as log:
        known = [memory.text for memory in log.memories("Piet Vos")]
        assert not any("attend" in e.data["activity"] for _, e in log.events("act"))
    assert any("secret vote" in text and "Nora and Piet" in text for text in known)
    assert any('"Nora" got 2' in text for text in known)
    assert not any("Oda Berg voted" in text for text in known)
    cli("export", "run", "--format", "csv", "--out", "tables")
    with Path("tables/votes.csv").open() as file:
        assert [row["meeting"] for row in csv.DictReader(file)] == ["mayor"] * 3


@pytest.mark.parametrize("steps", [pytest.param(3, marks=pytest.mark.slow), 4])
def test_a_stop_on_either_side_of_the_vote_changes_nothing(cli, town, steps):
    cli("run", town(), "--out", "whole", "--mind", "rules")
    cli("run", town(), "--out", "stopped", "--mind", "rules", "--steps", steps)
    cli("resume", "stopped", "--hours", (5.99 - steps) / 6)
    assert digest("stopped") == digest("whole")


@pytest.mark.slow
def test_a_model_is_asked_once_for_each_voter(cli, town, server):
    scenario = town(POLL | {"asked": "Nora, oda"})
    cli("run", scenario, "--out", "run", "--base-url", server.url, "--model", "scripted")
    summary = cli("report", "run", "--json").json
    assert list(summary["meetings"]["mayor"]["votes"]) == ["Nora Quist", "Oda Berg"]
    assert summary["model"]["by_question"]["vote"]["calls"] == 2
    assert "attend" not in summary["model"]["by_question"]


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"poll": POLL | {"asked": ["Nobody"]}}, "polls.mayor.asked: there is nobody called"),
        ({"poll": POLL | {"choices": "Nora, nora"}}, "polls.mayor.choices: has the same choice"),
        ({"poll": POLL | {"at": "2024-05-05 08:00"}}, "polls.mayor.at: is before"),
        (
            {"meetings": {"m": {"at": POLL["at"], "asked": "everyone", "matter": "Tax"}}},
            "needs a `place`",
        ),
    ],
)
def test_a_faulty_poll_is_refused(cli, town, keys, problem):
    result = cli("check", town(**keys), expect=2)
    assert problem in " ".join((result.err + result.out).split())
