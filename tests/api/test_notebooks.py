"""What people do in a notebook, where one process outlives many towns."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import graphville
from graphville.errors import InputError
from tests.towns import NORA, PIET, PLACES


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    town = {"start": "2024-05-06 08:00", "places": PLACES, "residents": [NORA, PIET]}
    Path("town.yaml").write_text(json.dumps(town))
    return lambda: graphville.load("town.yaml", out="run", mind="rules", embedder="lexical")


def test_a_resident_can_be_interviewed_before_the_first_tick(start, cli):
    with start() as town:
        answer = town.interview("Piet", "Are you a baker?")
        assert answer.knows
        assert answer.citations[0].text == "Piet is a baker"
        assert cli("recall", "run", "Piet", "baker", "--json").json["hits"]
        assert sum(town.report()["memories"].values()) == 0
        town.step()
        assert town.interview("Piet", "Are you a baker?").citations[0] == answer.citations[0]


@pytest.mark.parametrize("closed", [True, False])
def test_a_run_can_be_deleted_and_loaded_again(start, closed, caplog):
    old = start()
    old.step(2)
    digest = old.report()["digest"]
    if closed:
        old.close()
    shutil.rmtree("run")
    with pytest.raises(InputError, match=r"deleted|closed"):
        old.step()
    with start() as town:
        town.step(2)
        old.close()
        assert town.report()["digest"] == digest
    with graphville.load("run") as town:
        town.step()
    assert "Rebuilding" not in caplog.text


def test_a_command_can_take_the_place_of_a_deleted_town(start, cli):
    with start() as old:
        old.step(2)
        shutil.rmtree("run")
        cli("run", "--out", "run", "--hours", 0.3, "--mind", "rules", "--embedder", "lexical")
    assert "Rebuilding" not in cli("resume", "run", "--hours", 0.1).err


def test_loading_a_run_that_is_open_says_so(start):
    with start(), pytest.raises(InputError, match="This program already has run open"):
        graphville.load("run")


def test_loading_a_damaged_run_says_so(start):
    with start() as town:
        town.step()
    with closing(sqlite3.connect("run/run.sqlite")) as db, db:
        db.execute("DELETE FROM states")
    with pytest.raises(InputError, match="it is damaged"):
        graphville.load("run")
