"""A damaged log gets a message, whichever part of it is damaged and whatever reads it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from graphville.runs.storage.damage import find_damage
from graphville.runs.storage.log import RunLog
from tests.towns import lane, lived

REPORT = ("report", "run")
RESUME = ("resume", "run", "--hours", 0.2)
RECALL = ("recall", "run", "Nora", "bread")
EXPORT = ("export", "run", "--format", "jsonl", "--out", "out")
TIMELINE = ("export", "run", "--format", "markdown", "--out", "out.md")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("lane") / "run", lane(), 1, embedder="lexical")


@pytest.mark.parametrize(
    ("change", "command"),
    [
        ("UPDATE events SET data = '{'", EXPORT),
        ("UPDATE events SET data = '{}'", TIMELINE),
        ("UPDATE memories SET importance = 99", REPORT),
        ("UPDATE memories SET people = '['", RECALL),
        ("UPDATE memories SET text = CAST(x'ff' AS TEXT)", RESUME),
        ("UPDATE steps SET visits = '7'", RECALL),
        ("UPDATE states SET data = 'text'", RESUME),
        ("DELETE FROM states WHERE kind = 'body'", RESUME),
        ("UPDATE vectors SET vector = x'010203'", RECALL),
        ("DELETE FROM meta WHERE key = 'planned_ticks'", REPORT),
        ("UPDATE meta SET value = '[' WHERE key = 'plugins'", RESUME),
        ("DROP TABLE late", RESUME),
        ("DROP TABLE ticks", REPORT),
    ],
)
def test_a_damaged_log_is_called_damaged(cli, sound, change, command):
    Path("run").mkdir()
    shutil.copy(sound / "run.sqlite", "run")
    with closing(sqlite3.connect("run/run.sqlite")) as db, db:
        if "vectors" in change:
            db.execute("INSERT OR IGNORE INTO vectors SELECT text, x'' FROM memories")
        db.execute(change)
    assert "it is damaged" in cli(*command, expect=2).err


def test_a_log_that_was_cut_short_is_called_damaged(cli, sound):
    Path("run").mkdir()
    whole = (sound / "run.sqlite").read_bytes()
    Path("run/run.sqlite").write_bytes(whole[: len(whole) // 2])
    assert "it is damaged" in cli(*REPORT, expect=2).err


def test_a_bug_is_not_blamed_on_a_sound_log(sound):
    with pytest.raises(KeyError), RunLog.open(sound) as log:
        assert find_damage(log) is None
        raise KeyError
