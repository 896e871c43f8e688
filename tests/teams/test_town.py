"""Residents who learn: from the kernel's refusals, and whom to ask."""

from collections import Counter
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from graphville.memory.evidence import Evidence
from graphville.nodes.learning import setbacks
from graphville.nodes.learning.knowhow import Knowhow
from graphville.scenario.world_tree import build_tree
from graphville.world.proposals import Rejection
from tests.towns import PLACES, advance, events, lane, town_of


def lodger(name, about=""):
    return {
        "name": name,
        "home": "Mill House",
        "work": "Bakery",
        "about": f"{name.split()[0]} wakes at 7am{about}",
    }


def lived(scenario, hours, learning, seed=0):
    return advance(town_of(scenario, learning=learning, seed=seed, embedder="lexical"), hours)


@pytest.fixture(scope="module")
def mornings():
    """Three mornings of three lodgers with one bathroom, without learning and with it."""
    rooms = PLACES["Mill House"]["rooms"] | {"bathroom": {"capacity": 1, "objects": ["shower"]}}
    lodgers = map(lodger, ["Nora Quist", "Piet Vos", "Rita Holm"])
    scenario = lane(
        *lodgers, start="2024-05-06 07:00", places=PLACES | {"Mill House": {"rooms": rooms}}
    )
    return [lived(scenario, 50, learning) for learning in (False, True)]


def refusals_by_day(history):
    return Counter(
        m.created.day
        for m in history.memories
        if m.text.endswith("is occupied") and m.created.hour < 12
    )


@pytest.mark.slow
def test_repeated_rejections_fall_only_with_learning(mornings):
    off, on = map(refusals_by_day, mornings)
    assert on[6] == off[6] >= 2 and off[8] >= 2
    assert on[8] < off[8] / 2


@pytest.mark.slow
def test_those_who_keep_away_still_get_their_turn(mornings):
    def washers(history):
        acts = (e for e in history.events if e.kind == "act" and "bathroom" in e.data["address"])
        return {e.resident for e in acts if e.data["until"].startswith("2024-05-08")}

    assert washers(mornings[1]) >= washers(mornings[0]) != set()


@pytest.mark.slow
def test_a_procedure_rests_on_two_episodes_and_they_on_a_refusal(mornings):
    off, on = mornings
    assert not [m for m in off.memories if m.kind in ("episode", "procedure")]
    by_id = {m.id: m for m in on.memories}
    procedure = next(m for m in on.memories if m.kind == "procedure" and "bathroom" in m.text)
    episodes = [by_id[source] for source in procedure.evidence]
    assert [m.kind for m in episodes] == ["episode"] * 2
    assert len({m.created.day for m in episodes}) == 2
    evidence = Evidence()
    evidence.add([*(by_id[s] for s in {e.evidence[0] for e in episodes}), *episodes, procedure])
    assert all(
        by_id[origin].text.endswith("is occupied") for origin in evidence.origins(procedure.id)
    )


@pytest.mark.parametrize(
    ("rule", "kept_away"), [("closed", ["Sun"]), ("full", ["Sun", "Mon", "Tue"])]
)
def test_a_closed_door_says_nothing_of_a_day_with_other_hours(rule, kept_away):
    places = PLACES | {"Library": {"open": "Mon 10:30-17:00; Tue-Fri 09:00-17:00"}}
    commons = SimpleNamespace(tree=build_tree(lane(places=places)))
    saturday, tick, knowhow = datetime(2024, 5, 4, 10), timedelta(minutes=10), Knowhow()

    def thinker(later):
        return SimpleNamespace(now=saturday + later, stride=tick, commons=commons)

    refusal = Rejection(rule=rule, reason=f"Library is {rule}", address="Library")
    for ticks in range(1, 7):
        setbacks._note(thinker(ticks * tick), knowhow, refusal, "a memory")
    (lesson,) = knowhow.setbacks
    days = (thinker(timedelta(days=n) + tick) for n in (1, 2, 3))
    assert [f"{day.now:%a}" for day in days if setbacks._applies(day, lesson)] == kept_away


def test_a_resident_takes_news_to_the_one_who_knew_of_such_things():
    roster = [
        lodger("Nora Quist"),
        lodger("Piet Vos", "; The ferry is closing down for good"),
        lodger("Rita Holm"),
    ]
    whisper = {
        "at": "2024-05-06 15:00",
        "whisper": "Rita Holm",
        "text": "A ferry sank in the harbour",
    }
    # Who meets whom first is luck.
    for seed in range(10):
        lines = events(lived(lane(*roster, events=[whisper]), 14, True, seed), "utterance")
        if asked := [line for line in lines if line["text"].endswith("Do you know more?")]:
            break
    assert asked
    for question in asked:
        earlier = lines[: lines.index(question)]
        pair = (question["listener"], question["speaker"])
        assert any(
            "ferry" in line["text"] and (line["speaker"], line["listener"]) == pair
            for line in earlier
        )
        assert lines[lines.index(question) + 1]["text"].startswith(("I do.", "I know no more"))
