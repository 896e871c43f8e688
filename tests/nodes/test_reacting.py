"""What code does with a decision, and when it asks for one."""

import pytest

from graphville.questions.decide import DecideOnEvent
from tests.nodes.test_talk import talk
from tests.stand_in import Staged, does, intends, new, says, talks_to
from tests.towns import NORA, PIET, PLACES, events, lane

HER, COUNTER = NORA["name"], "Bakery: shop: counter"


def after_an_event(decision, hours):
    event = {"at": "2024-05-06 09:00", "set": COUNTER, "to": "sticky"}
    return Staged(lane(NORA, events=[event]), decide=lambda *_: decision).live(hours)


def doings(staged):
    acts = [(act["activity"], act["address"]) for act in events(staged.history, "act", HER)]
    return [act for act, before in zip(acts, [None, *acts], strict=False) if act != before]


def test_an_event_is_put_to_the_mind_once_and_changes_nothing_if_it_carries_on():
    staged = after_an_event(None, hours=3)
    assert staged.times("decide") == ["09:00"]
    assert doings(staged) == [("pottering", "Bakery: shop")]
    assert staged.town.world.objects[COUNTER].state == "sticky"


def test_the_mind_says_what_becomes_of_an_object_and_a_short_detour_needs_no_new_plan():
    staged = after_an_event(does("wiping", "Bakery", 10, object_becomes="gleaming"), hours=2)
    assert staged.town.world.objects[COUNTER].state == "gleaming"
    assert [activity for activity, _ in doings(staged)] == ["pottering", "wiping", "pottering"]
    assert (staged.times("decide"), staged.asked("replan")) == (["09:00"], [])


@pytest.mark.parametrize(("slower", "replans"), [(15, []), (80, ["09:10"])])
def test_one_who_sees_another_mend_a_thing_stops_working_on_it(slower, replans):
    def decide(question, who):
        minutes, result = (10, "clean") if who == "Nora" else (slower, "scoured")
        is_news = isinstance(question, DecideOnEvent)
        return does("wiping", "Bakery", minutes, object_becomes=result) if is_news else None

    event = {"at": "2024-05-06 09:00", "set": COUNTER, "to": "sticky"}
    staged = Staged(lane(NORA, PIET | {"work": "Bakery"}, events=[event]), decide=decide).live(3)
    assert staged.times("replan") == replans
    assert staged.town.world.objects[COUNTER].state == "clean"
    nora = staged.state(HER)
    by_id = {memory.id: memory.text for memory in staged.memories(HER)}
    ((sticky, clean),) = nora.corrections.items()
    assert "sticky" in by_id[sticky] and "clean" in by_id[clean]
    assert nora.shared[sticky] == [PIET["name"]]


def test_after_a_long_detour_the_mind_replans_once_knowing_what_it_did():
    staged = after_an_event(does("sulking", "Green", 90), hours=4)
    assert ("sulking", "Green: lawn") in doings(staged)
    assert staged.times("replan") == ["10:30"]
    assert "sulking" in staged.asked("replan")[0].earlier
    assert doings(staged)[-1] == ("pottering", "Bakery: shop")


@pytest.mark.parametrize("minutes", [5, 10])
def test_a_short_errand_lasts_until_whoever_is_there_can_be_spoken_to(minutes):
    def decide(question, who):
        if who != "Nora":
            return None
        if isinstance(question, DecideOnEvent):
            return does("calling on Piet", "Green", minutes)
        return talks_to("Piet")

    event = {"at": "2024-05-06 09:00", "set": COUNTER, "to": "sticky"}
    town = lane(NORA, PIET | {"work": "Green"}, events=[event], start="2024-05-06 08:50")
    staged = Staged(town, decide=decide).live(0.5)
    assert staged.times("speak")[0] == "09:10"


def test_a_detour_does_not_cost_an_intention_its_place():
    event = {"at": "2024-05-06 09:00", "set": COUNTER, "to": "sticky"}
    staged = Staged(
        lane(NORA, events=[event]),
        decide=lambda *_: does("sulking", "Mill House", 60),
        intend=lambda *_: intends(new("flying kites", place="Green", day="today", time="11am")),
    ).live(3.5)
    assert staged.times("replan") == ["10:00"]
    assert doings(staged)[-1] == ("flying kites", "Green: lawn")


@pytest.mark.parametrize("gives_up", [False, True])
def test_a_closed_door_is_put_to_the_mind(gives_up):
    staged = Staged(
        lane(NORA | {"work": None}, start="2024-05-06 15:30"),
        intend=lambda *_: intends(new("buying buns", place="Bakery", day="today", time="4pm")),
        decide=lambda *_: does("baking", "Mill House", 60) if gives_up else None,
    ).live(1)
    (question,) = staged.asked("decide")
    assert isinstance(question, DecideOnEvent) and question.rejection.rule == "closed"
    assert ("baking" in dict(doings(staged))) == gives_up


def test_a_day_is_planned_on_waking_and_its_steps_just_in_time():
    staged = Staged(lane(NORA, start="2024-05-06 05:00")).live(4.5)
    assert staged.times("day_plan") == ["07:00"]
    assert staged.times("decompose")[0] == "07:00"
    steps = [plan for plan in events(staged.history, "plan") if plan["level"] == "steps"]
    assert steps[-1]["items"][-1]["end"] <= "2024-05-06 10:30"


def test_sleepers_cost_nothing():
    staged = Staged(lane(start="2024-05-06 22:30")).live(8)
    assert {each.tick for each in staged.log} == {0}
    assert len(staged.history.steps) == 2


def test_the_same_person_in_sight_is_thought_of_again_only_with_news_or_after_a_while():
    whisper = {"at": "2024-05-06 09:00", "whisper": HER, "text": "Anything"}
    staged = Staged(lane(events=[whisper]), {"talk": {"cooldown": 120}}).live(3)
    assert len(staged.times("decide", "Piet")) == 1
    assert staged.times("decide", "Nora")[1:] in (["09:00"], ["09:10"])
    assert len(staged.live(2).times("decide", "Piet")) == 2


WORDINGS = [
    ("Nora is holding a party at the Green today at 4pm", "Nora secretly loves Piet", "Go to the Green", "on fire"),
    ("Nora owns an album of the Green", "Nora counts Piet's spoons", "The Green is green", "polished"),
    ("Nora da una fiesta en el Green hoy a las cuatro", "Nora ama a Piet en secreto", "Ve al Green", "en llamas"),
    ("Nora は今日四時に Green でパーティーを開く", "Nora は密かに Piet が好きだ", "Green へ行け", "燃えている"),
]  # fmt: skip


def test_rewording_a_town_changes_no_question_that_is_asked_or_skipped():
    def course(plan, feeling, whisper, state):
        script = [
            {"at": "2024-05-06 09:00", "whisper": PIET["name"], "text": whisper},
            {"at": "2024-05-06 10:00", "set": COUNTER, "to": state},
        ]
        scenario = lane(NORA | {"about": f"{plan}; {feeling}"}, PIET, events=script)
        staged = Staged(scenario, decide=lambda q, _: talks_to(q.people[0]) if q.people else None)
        asked = [(each.tick, each.who, each.question.kind) for each in staged.live(4).log]
        return sorted(asked), events(staged.history, "walk")

    first, *others = (course(*wording) for wording in WORDINGS)
    assert {"decide", "speak", "debrief", "intend"} <= {kind for *_, kind in first[0]}
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("name", "about", "inn", "said", "mark"),
    [
        ("Mrs Ana Ruiz", "Ana bakes", "Harbour Inn", "Come to the inn", "."),
        ("Frau Ana Ruiz", "Ana backt", "Gasthaus zum Hafen", "Komm ins Gasthaus", "?"),
        ("Madame Ana Ruiz", "Ana cuit", "Auberge du Port", "Viens à l'auberge", " ?"),
    ],
)
def test_titles_places_and_question_marks_work_alike_in_any_language(name, about, inn, said, mark):
    places = PLACES | {inn: {"rooms": {"bar": ["table"]}}}
    scenario = lane(NORA | {"name": name, "about": about}, PIET | {"knows": []}, places=places)
    staged = Staged(
        scenario,
        decide=lambda q, who: talks_to("Ana") if q.people == ["Ana"] and who == "Piet" else None,
        speak=lambda q, _: says(f"{said}{mark}", ends=True) if q.lines else None,
    ).live(1)
    assert len(events(staged.history, "utterance")) == 2
    asked = [*staged.asked("intend", "Piet"), *staged.asked("debrief", "Piet")]
    before, after = (inn in question.places for question in asked)
    assert (before, after) == (False, True)


def test_two_who_have_just_talked_wait_twice_as_long_to_think_of_it_again():
    staged = talk(NORA, PIET, settings={"talk": {"cooldown": 30}}, hours=2)
    # An hour, and the tick for which one lets the other go first.
    assert staged.times("decide")[:2] == ["08:10", "09:20"]


def test_what_both_saw_is_no_reason_to_think_of_talking_again():
    event = {"at": "2024-05-06 08:40", "set": COUNTER, "to": "sticky"}
    staged = Staged(lane(NORA, PIET | {"work": "Bakery"}, events=[event])).live(1.25)
    kinds = [isinstance(question, DecideOnEvent) for question in staged.asked("decide", "Nora")]
    assert kinds == [False, True]


def test_one_who_goes_to_speak_of_an_event_has_it_in_mind():
    def decide(question, who):
        is_news = isinstance(question, DecideOnEvent) and who == "Nora"
        return talks_to("Piet", "He must help.") if is_news else None

    event = {"at": "2024-05-06 09:00", "set": COUNTER, "to": "sticky"}
    staged = Staged(lane(NORA, PIET | {"work": "Bakery"}, events=[event]), decide=decide).live(2)
    opening = staged.asked("speak", "Nora")[0]
    assert "sticky" in opening.purpose
    assert any("sticky" in memo.text for memo in opening.memories)


def test_one_who_goes_from_room_to_room_at_work_stops_for_a_talk():
    def decompose(question, who):
        spots = ["oven", "counter"] if who == "Nora" else ["counter"]
        return {"steps": [{"step": f"{n}", "spot": spots[n % len(spots)]} for n in range(question.count)]}  # fmt: skip

    def decide(_, who):
        return talks_to("Piet") if who == "Nora" else None

    # In ticks as long as a step, she is bound for the kitchen whenever she sees him.
    staged = Staged(lane(), {"stride": 15}, decompose=decompose, decide=decide).live(1)
    assert staged.times("speak", "Nora")[0] == "08:30"
    assert not events(staged.history, "rejection")
