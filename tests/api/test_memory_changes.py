"""A `MemoryStream` keeps up with the facts, and knows when things were."""

import logging
from datetime import datetime, timedelta
from itertools import permutations

import pytest

from benchmarks.scripted import completion, error
from graphville import InputError, RunStopped
from graphville.memory.periods import period_in
from tests.api.streams import ago, numbers_with, prompts, stream, texts, with_model

NOON = datetime(2024, 5, 15, 12)  # A Wednesday.
HOMES = ["Ivo lives in Graz", "Ivo lives in Linz", "Ivo lives in Wels"]


def homes_conflict(prompt):
    is_a_home = "lives" in prompt.splitlines()[-1]
    return {"about": "it", "replaces": numbers_with("lives", prompt) if is_a_home else []}


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_later_fact_replaces_the_earlier_in_whatever_order_they_come(tmp_path, server, order):
    days = [NOON + timedelta(days=10 * n) for n in range(3)]
    with with_model(tmp_path, server, homes_conflict) as memories:
        memories.add("Ivo plays chess", at=days[0])
        added = {n: memories.add(HOMES[n], at=days[n]).id for n in order}
    with stream(tmp_path) as memories:
        assert texts(memories.recall("Where does Ivo live?")) == [HOMES[2], "Ivo plays chess"]
        assert memories.search((), query="Ivo lives in Graz")[0].key == added[2]
        for home, day in zip(HOMES, days, strict=True):
            assert texts(memories.recall("lives", at=day)) == [home, "Ivo plays chess"]
        assert memories.recall("lives", at=NOON - timedelta(seconds=1)) == []
        assert [(m.text, m.until, m.replaced_by, m.replaces) for m in memories.why(added[1])] == [
            (HOMES[1], days[2], added[2], (added[0],)),
            (HOMES[0], days[1], added[1], ()),
            (HOMES[2], None, None, (added[1],)),
        ]


def test_a_change_is_undone_by_forgetting_it_and_waits_for_its_day(tmp_path):
    with stream(tmp_path) as memories:
        graz = memories.add(HOMES[0], at=ago(9))
        linz = memories.add(HOMES[1], at=ago(5), replaces=graz)
        wels = memories.add(HOMES[2], at=ago(-5), replaces=[linz.id])
        assert linz.replaces == (graz.id,)
        assert sorted(texts(memories.recall("lives"))) == HOMES[1:]
        memories.forget(linz)
        assert memories.why(graz)[0].replaced_by == wels.id
        memories.forget(wels)
        assert [(m.text, m.until) for m in memories.recall("lives")] == [(HOMES[0], None)]
        with pytest.raises(InputError, match="is later"):
            memories.add("Ivo lives in Enns", at=ago(20), replaces=graz)


def test_every_copy_of_a_fact_is_replaced_and_a_repeat_replaces_none(tmp_path, server):
    with with_model(tmp_path, server, homes_conflict) as memories:
        copies = [memories.add(HOMES[0]) for _ in range(7)]
        assert not server.requests
        assert memories.add(HOMES[1]).replaces == tuple(copy.id for copy in copies)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"namespace": ("ann",)}, {"namespace": ("ann", "son")}),
        ({"metadata": {"user": "ann"}}, {"metadata": {"user": "bob"}}),
        ({"conversation": "chat"}, {}),
        ({}, {"replaces": ()}),
    ],
)
def test_the_mind_is_not_shown_what_a_memory_may_not_replace(tmp_path, server, first, second):
    with with_model(tmp_path, server, homes_conflict) as memories:
        memories.add(HOMES[0], **first)
        memories.add(HOMES[1], **second)
        assert len(memories.recall("lives")) == 2
    assert not server.requests


def test_the_default_model_is_not_fetched_just_to_add(tmp_path, monkeypatch):
    monkeypatch.setattr("graphville.minds.connect.prepare", lambda *given: pytest.fail("fetched"))
    with stream(tmp_path, mind=None) as memories:
        assert [memories.add(home).replaces for home in HOMES] == [(), (), ()]


def test_a_memory_is_kept_when_the_model_fails_and_the_model_is_tried_again(
    tmp_path, server, caplog
):
    with with_model(tmp_path, server, homes_conflict) as memories, caplog.at_level(logging.WARNING):
        sound, server.script = server.script, lambda request: error(401, "No such key")
        first, second = (memories.add(home) for home in HOMES[:2])
        assert f"{second.id} is stored" in caplog.text
        server.script = sound
        assert memories.add(HOMES[2]).replaces == (first.id, second.id)


def test_one_cap_covers_every_call_of_an_open_stream(tmp_path, server):
    with with_model(tmp_path, server, homes_conflict, max_calls=2) as memories:
        for home in [*HOMES, "Ivo lives in Enns"]:
            memories.add(home)
        with pytest.raises(RunStopped):
            memories.answer("Where does Ivo live?")
    assert len(server.requests) == 2


def test_recalling_an_old_fact_does_not_make_it_the_newer(tmp_path):
    with stream(tmp_path) as memories:
        old = memories.add("The gate code is 1180", at=ago(300))
        memories.add("The gate code is now 7742, says the porter", at=ago(200))
        assert memories.recall("1180", 1)[0].id == old.id
        for _ in range(2):
            assert "7742" in memories.recall("What is the gate code?", 2)[0].text
        assert memories.why(old)[0].recalled > ago(1) > memories.why(old)[0].created


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "question", "has_changed"),
    [
        ("Ivo works at the sawmill", "Ivo has a new job at the dairy", "Where does Ivo work?", 1),
        ("Ivo's rent is 600 a month", "Ivo's rent went up to 700", "What is Ivo's rent a month?", 1),
        ("Ivo's bike code is 1180", "Ivo's shed code is 7742", "What is Ivo's bike code?", 0),
        ("Ivo's desk is in room 4", "Uma's desk is in room 9", "Where is Ivo's desk?", 0),
        ("Crate 7 holds nails", "Crate 12 holds screws and bolts", "What is in crate 7?", 0),
    ],
)  # fmt: skip
def test_a_later_version_comes_first_but_not_a_neighbouring_fact(
    tmp_path, old, new, question, has_changed
):
    with stream(tmp_path, embedder=None) as memories:
        for other in ("Ivo plays chess", "Ivo broke a cup", "The river froze"):
            memories.add(other, at=ago(50))
        memories.add(old, at=ago(300)), memories.add(new, at=ago(2))
        assert texts(memories.recall(question, 1)) == [new if has_changed else old]


def test_one_of_many_later_remarks_on_a_subject_is_no_new_version(tmp_path):
    def alike(texts):
        return [[1, 0.4 * ("Graz" in text or "?" in text), len(text) / 99] for text in texts]

    with stream(tmp_path, embedder=alike) as memories:
        memories.add(HOMES[0], at=ago(300))
        for days in range(5):
            memories.add(f"Ivo likes street number {days}", at=ago(days))
        assert texts(memories.recall("Where does Ivo live?", 1)) == HOMES[:1]


@pytest.mark.parametrize(
    ("said", "language", "first", "last"),
    [
        ("Who came yesterday?", "English", "05-14", "05-14"),
        ("the day before yesterday", "English", "05-13", "05-13"),
        ("ten days ago", "English", "05-05", "05-05"),
        ("last week", "English", "05-06", "05-12"),
        ("last month", "English", "04-01", "04-30"),
        ("in the last 3 days", "English", "05-12", "05-15"),
        ("last Wednesday", "English", "05-08", "05-08"),
        ("last weekend", "English", "05-11", "05-12"),
        ("on 2024-02-29", "English", "02-29", "02-29"),
        ("谁前天来了？", "English", "05-13", "05-13"),
        ("Qui est venu il y a trois jours ?", "French", "05-12", "05-12"),
        ("Wer kam am Montag?", "German", "05-13", "05-13"),
    ],
)
def test_a_period_is_read_in_the_streams_language(said, language, first, last):
    period = period_in(said, NOON, language)
    days = period.start, period.end - timedelta(seconds=1)
    assert [f"{day:%m-%d}" for day in days] == [first, last]


@pytest.mark.parametrize(
    "said", ["We sat in the sun", "for 3 days", "2024-13-45", "999 years ago", ""]
)
def test_other_words_name_no_period(said):
    assert period_in(said, datetime(900, 1, 1), "English") is None


def test_yesterday_is_counted_from_when_it_was_said(tmp_path):
    with stream(tmp_path) as memories:
        for days in range(2, 30):
            memories.add(f"Ivo caught fish{days}", at=NOON - timedelta(days=days))
        memories.add("Ivo caught a pike yesterday", at=NOON - timedelta(days=10))
        memories.add("Ivo caught an eel yesterday", at=NOON)
        memories.add("Ivo caught a carp", at=NOON - timedelta(days=1))
        found = texts(memories.recall("What had Ivo caught yesterday?", 2, at=NOON))
        assert sorted(found) == ["Ivo caught a carp", "Ivo caught an eel yesterday"]
        for when, days in (("4 days ago", 4), ("on Monday", 2), ("last Friday", 5)):
            assert texts(memories.recall(f"caught {when}", 1, at=NOON)) == [
                f"Ivo caught fish{days}"
            ]


def test_an_answer_cites_its_memories_and_sees_when_each_held(tmp_path, server):
    def reply(prompt):
        return {"because": numbers_with("Linz", prompt), "answer": "In Linz"}

    with with_model(tmp_path, server, reply, model="wise") as memories:
        old = memories.add(HOMES[0], at="2023-02-01", replaces=())
        new = memories.add("I moved to Linz yesterday", at=NOON, speaker="Ivo", replaces=old)
        answer = memories.answer("Who lives in Graz?", top=1)
    assert (str(answer), answer.knows, answer.evidence, answer.mind) == (
        "In Linz",
        True,
        (new,),
        "wise",
    )
    assert prompts(server)[0].splitlines()[:2] == [
        "1. (1 February 2023) Ivo lives in Graz [No longer true since 15 May 2024.]",
        "2. (15 May 2024) Ivo: I moved to Linz yesterday [This refers to 14 May 2024.]",
    ]


@pytest.mark.parametrize(
    "reply", [{"because": [], "answer": "Vienna"}, {"because": [1], "answer": None}]
)
def test_an_answer_that_rests_on_nothing_is_not_known(tmp_path, server, reply):
    with with_model(tmp_path, server, lambda prompt: reply) as memories:
        assert not memories.answer("Where was Ivo born?").knows
        assert not server.requests
        memories.add(HOMES[0])
        answer = memories.answer("Where was Ivo born?")
    assert (answer.text, answer.knows, answer.evidence) == ("I don't know.", False, ())


def test_the_rules_quote_what_still_holds_and_say_when_they_stand_in(tmp_path, server):
    server.script = lambda request: completion('{"because": [9], "answer": "Atlantis"}')
    with with_model(tmp_path, server, attempts=1) as memories:
        memories.add("Ivo has moved to Linz", replaces=memories.add(HOMES[0]))
        answer = memories.answer("Where does Ivo live?")
        assert (answer.text, answer.mind) == ("Ivo has moved to Linz", "rules")
    with stream(tmp_path) as memories:
        assert not memories.answer("What is Ivo's shoe size?").knows
