"""Announcements, notices and returning visitors."""

import pytest

import graphville
from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, advance, digest, lane, lived, town_of

UNA = {"name": "Una Berg", "home": "Barn", "about": "Una is retired"}
FERRY = "The ferry has sunk"


def knowers(memories, words=FERRY):
    return sorted(m.resident for m in memories if words in m.text and m.source == "observation")


@pytest.mark.parametrize(
    ("reach", "reached"),
    [
        ({}, ["Nora Quist", "Piet Vos", "Una Berg"]),
        ({"in": "barn"}, ["Piet Vos", "Una Berg"]),
        ({"to": ["nora", "Una"]}, ["Nora Quist", "Una Berg"]),
        ({"to": "Nora, Una", "in": "Barn: loft"}, ["Una Berg"]),
    ],
)
def test_an_announcement_reaches_those_meant(reach, reached):
    event = {"at": "2024-05-06 08:00", "announce": FERRY, **reach}
    history = advance(town_of(lane(NORA, PIET, UNA, events=[event])), 0.2)
    assert knowers(history.memories) == reached


def test_a_long_announcement_is_kept_whole_in_memories_that_fit_a_prompt():
    details = [f"Witness number {n} saw a man in a green coat board the tram." for n in range(12)]
    event = {"at": "2024-05-06 08:00", "announce": " ".join(details), "to": "Nora"}
    texts = [m.text for m in advance(town_of(lane(events=[event])), 0.2).memories if m.evidence]
    assert all(any(detail in text and len(text) <= 300 for text in texts) for detail in details)


def test_a_notice_is_read_once_by_those_who_come_and_outlasts_a_stop(tmp_path, cli):
    event = {"at": "2024-05-06 04:00", "notice": FERRY, "in": "bakery"}
    town = lane(NORA, PIET, start="2024-05-06 04:00", events=[event])
    whole, parts = lived(tmp_path / "whole", town, 7), lived(tmp_path / "parts", town, 1)
    with RunLog.open(parts) as log:
        assert knowers(log.memories()) == []
    for _ in range(2):
        cli("resume", parts, "--hours", 3)
    with RunLog.open(parts) as log:
        assert knowers(log.memories()) == ["Nora Quist", "Piet Vos"]
    assert digest(parts) == digest(whole)
    assert "notice: The ferry" in cli("why", parts, "Piet", FERRY).out


def test_the_command_announces_and_bad_ones_change_nothing(tmp_path, cli):
    run = lived(tmp_path / "run", lane(), 0.2)
    assert "no 'Moon'" in cli("announce", run, FERRY, "--in", "Moon", expect=2).err
    assert "nobody called 'Zed'" in cli("announce", run, FERRY, "--to", "Zed", expect=2).err
    assert "not an object" in cli("notice", run, "Barn: loft: bed", FERRY, expect=2).err
    cli("announce", run, FERRY, "--to", "Piet")
    with graphville.load(run) as town:
        with pytest.raises(graphville.InputError, match="one name or more"):
            town.intervene(announce=FERRY, to=[])
        assert sum("It is announced" in happening.text for happening in town.step()) == 1
    with RunLog.open(run) as log:
        assert knowers(log.memories()) == ["Piet Vos"]
    cli("replay", run)


def test_a_visitor_may_come_back_but_not_take_a_residents_name(tmp_path):
    with graphville.load(lived(tmp_path / "run", lane(), 1)) as town:
        with pytest.raises(graphville.InputError, match="taken by a resident"):
            town.intervene(visit="nora quist", to="Bakery")
        for name in ("Sam Reed", "sam reed"):
            town.intervene(visit=name, to="Bakery")
            town.step(2)
            assert "Sam Reed" in town.observe().people
            town.intervene(remove="Sam")
            town.step()
