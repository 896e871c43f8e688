"""The books that code keeps on what the mind intends."""

import pytest

from graphville.nodes.outcomes import MOST_OPEN
from graphville.questions.changes import CHANGE, DONE, DROP
from tests.stand_in import Staged, agrees, intends, new, talks_to
from tests.towns import NORA, PIET, events, lane

HER, HIM = NORA["name"], PIET["name"]
SMALL = {"scaffolding": "full"}
KITES = new("flying kites", place="Green", day="today", time="11am-12:30pm")


def nora(first, *later, hours, settings=None):
    """She intends `first` from her story, and each of `later` on a whisper, hourly from 9."""
    whispers = [
        {"at": f"2024-05-06 {9 + n:02}:00", "whisper": HER, "text": f"Whisper {n}"}
        for n in range(len(later))
    ]
    replies = iter([first, *later])
    scenario = lane(NORA, events=whispers)
    return Staged(scenario, settings, intend=lambda *_: intends(*next(replies))).live(hours)


def changes(staged, name=HER):
    return [event["change"] for event in events(staged.history, "intention", name)]


def slots(staged, name=HER):
    kept = (item for item in staged.state(name).agenda if item.purpose == "gathering")
    return [(f"{item.start:%d %H:%M}", f"{item.end:%H:%M}", item.where[:5]) for item in kept]


def place(staged, name=HER):
    return staged.town.world.area_of(name).partition(":")[0]


def test_an_intention_rests_on_its_source_takes_the_resident_there_and_is_done():
    staged = nora([KITES], hours=3.5)
    (intention,) = staged.state(HER).intentions
    assert (slots(staged), place(staged)) == ([("06 11:00", "12:30", "Green")], "Green")
    assert staged.town.evidence.origins(intention.memory) == [f"{HER}#0"]
    assert staged.town.world.bodies[HER].act.intention == intention.id
    staged.live(1.5)
    assert (changes(staged), place(staged)) == (["made", "done"], "Bakery")
    assert staged.state(HER).intentions == []


def test_a_slow_walker_sets_out_in_time():
    staged = nora([KITES], hours=3, settings={"body": {"speed": 1}, "stride": 5})
    assert slots(staged)[0][0] < "06 11:00"
    assert place(staged.live(5 / 60)) == "Green"


def test_one_for_tomorrow_gets_its_place_in_tomorrows_plan():
    staged = nora([KITES | {"day": "Tuesday"}], hours=1, settings={"stride": 60})
    assert slots(staged) == []
    assert slots(staged.live(24)) == [("07 11:00", "12:30", "Green")]


@pytest.mark.parametrize(
    ("change", "slot"),
    [
        ({"time": "4pm"}, ("06 16:00", "17:30", "Green")),
        ({"time": "4pm-4:30pm"}, ("06 16:00", "16:30", "Green")),
        ({"place": "Mill House"}, ("06 11:00", "12:30", "Mill ")),
        ({"day": "today", "time": "1pm-2pm"}, ("06 13:00", "14:00", "Green")),
    ],
    ids=["its start", "its start and end", "its place", "all of its time"],
)
def test_a_change_moves_it_and_keeps_what_was_not_changed(change, slot):
    staged = nora([KITES], [{"change": f"{CHANGE} A", **change}], hours=1.5)
    made, changed = events(staged.history, "intention")
    assert (changed["change"], changed["id"], changed["what"]) == ("changed", made["id"], "flying kites")  # fmt: skip
    assert made["memory"] in changed["because"]
    assert slots(staged) == [slot]


def test_a_change_of_day_keeps_the_hours_and_frees_today():
    staged = nora([KITES], [{"change": f"{CHANGE} A", "day": "Friday"}], hours=1.5)
    (moved,) = staged.state(HER).intentions
    assert (f"{moved.start:%d %H:%M}-{moved.end:%H:%M}", slots(staged)) == ("10 11:00-12:30", [])


@pytest.mark.parametrize(("verb", "outcome"), [(DROP, "dropped"), (DONE, "done")])
def test_closing_it_frees_its_time_and_the_mind_replans(verb, outcome):
    staged = nora([KITES | {"time": "8:30am-12pm"}], [{"change": f"{verb} A"}], hours=1.5)
    assert (changes(staged), slots(staged)) == (["made", outcome], [("06 08:30", "09:00", "Green")])
    assert (staged.times("replan"), place(staged)) == (["09:00"], "Bakery")


def test_a_brief_one_that_is_dropped_is_not_carried_out():
    staged = nora(
        [new("ringing the bank", day="today", time="11am")], [{"change": f"{DROP} A"}], hours=3.5
    )
    assert changes(staged) == ["made", "dropped"]
    assert "ringing the bank" not in [act["activity"] for act in events(staged.history, "act")]


def test_one_at_a_closed_door_is_missed():
    staged = Staged(
        lane(NORA | {"work": None}),
        intend=lambda *_: intends(KITES | {"place": "Bakery", "time": "4pm"}),
    ).live(9.5)
    assert changes(staged) == ["made", "missed"]
    assert {refusal["rule"] for refusal in events(staged.history, "rejection")} == {"closed"}


@pytest.mark.parametrize(("day", "hours"), [("today", 24), (None, 73)])
def test_one_with_no_time_has_no_place_in_the_plan_and_lapses(day, hours):
    staged = nora([new("mending the gate", day=day)], hours=hours - 12, settings={"stride": 60})
    assert (changes(staged), slots(staged)) == (["made"], [])
    assert changes(staged.live(12)) == ["made", "missed"]


def test_one_for_now_is_carried_out_at_once():
    staged = nora([], [new("fetching the cat", place="Green", time="now")], hours=70 / 60)
    assert place(staged) == "Green"
    assert (changes(staged.live(0.5)), place(staged)) == (["made", "done"], "Bakery")


@pytest.mark.parametrize(
    "again",
    [KITES, KITES | {"what": "seeing the kites"}, KITES | {"time": "7am-8am"}],
    ids=["the same", "in other words", "one that is over"],
)
def test_what_adds_nothing_makes_no_second_intention(again):
    assert changes(nora([KITES], [again], hours=1.5, settings=SMALL)) == ["made"]


def test_two_intentions_for_one_hour_and_place_stay_two():
    staged = nora([KITES], [KITES | {"what": "selling lemonade"}], hours=1.5)
    assert [each.what for each in staged.state(HER).intentions] == [
        "flying kites",
        "selling lemonade",
    ]


def test_the_same_activity_at_another_hour_is_another_intention():
    staged = nora([KITES], [KITES | {"time": "4pm"}], hours=1.5)
    assert [start for start, *_ in slots(staged)] == ["06 11:00", "06 16:00"]


def test_a_full_mind_lets_go_of_the_oldest_that_has_no_day():
    errands = [new(f"errand {n}") for n in range(MOST_OPEN)]
    staged = nora([KITES], *(errands[n : n + 4] for n in range(0, MOST_OPEN, 4)), hours=3.2)
    held = [intention.what for intention in staged.state(HER).intentions]
    assert held == ["flying kites", *(errand["what"] for errand in errands[1:])]


def test_each_takes_its_own_intention_from_a_talk():
    """He understands another hour than she meant, and goes then."""

    def debrief(question, who):
        return agrees(KITES | {"time": {"Nora": "11am", "Piet": "1pm"}[who]})

    def decide(question, who):
        return talks_to("Piet") if who == "Nora" and not question.header.intentions else None

    staged = Staged(lane(NORA, PIET | {"knows": ["Green"]}), debrief=debrief, decide=decide).live(1)
    assert slots(staged, HER) == [("06 11:00", "12:00", "Green")]
    assert slots(staged, HIM) == [("06 13:00", "14:00", "Green")]
    sources = {memory.id: memory for memory in staged.memories(HIM)}
    (because,) = staged.state(HIM).intentions[0].because
    assert (sources[because].kind, sources[because].speaker) == ("dialogue", HER)


def test_one_that_names_a_person_brings_them_to_mind_sooner():
    def thoughts(*intentions):
        def intend(question, who):
            return intends(*intentions) if who == "Nora" else None

        about = {"about": "Nora runs the Bakery with Piet"}
        return Staged(lane(NORA | about, PIET), intend=intend).live(3).asked("decide", "Nora")

    assert len(thoughts(new("asking for the key", person="Piet"))) > len(thoughts()) > 0


def test_without_planning_nothing_is_intended():
    staged = nora([KITES], [KITES], hours=1.5, settings={"without": ["planning"]})
    assert (staged.asked("intend"), changes(staged)) == ([], [])


def test_one_with_a_place_and_no_time_is_decided_on_once():
    going = {"thought": "Now.", "choice": "do something", "activity": "looking", "place": "Green", "minutes": 30}  # fmt: skip
    scenario = lane(NORA, events=[{"at": "2024-05-06 09:00", "whisper": HER, "text": "Go."}])
    replies = iter([[], [new("looking for a kite", place="Green")]])
    answers = {"intend": lambda *_: intends(*next(replies)), "decide": lambda *_: going}
    staged = Staged(scenario, **answers).live(1.4)
    assert place(staged) == "Green"
    assert len(staged.asked("decide", "Nora")) == 1


def test_learning_the_time_of_one_whose_day_was_known_makes_no_second():
    tomorrow = KITES | {"day": "tomorrow"}
    staged = nora(
        [tomorrow | {"time": None}], [tomorrow | {"what": "kite flying"}], hours=1.5, settings=SMALL
    )
    (intention,) = staged.state(HER).intentions
    assert (changes(staged), f"{intention.start:%d %H:%M}") == (["made", "changed"], "07 11:00")


def test_an_errand_is_looked_back_on_once_the_resident_has_moved_on():
    buns = new("buying buns", place="Mill House", day="today", time="10:30am")
    assert nora([buns, KITES], hours=4).times("outcome") == ["11:00"]


def test_one_for_the_day_is_looked_back_on_before_the_nights_review():
    staged = nora([new("mending the gate", day="today")], hours=17, settings={"stride": 60})
    assert staged.times("outcome") == staged.times("review") != []


def test_a_change_may_name_only_another_person():
    first, moved = new("asking for the key"), {"change": f"{CHANGE} A", "person": "Piet"}
    whisper = {"at": "2024-05-06 09:00", "whisper": HER, "text": "Piet has the key"}
    replies = iter([first, moved])
    staged = Staged(
        lane(NORA, PIET, events=[whisper]),
        intend=lambda _, who: intends(next(replies)) if who == "Nora" else None,
    ).live(1.5)
    assert [each.person for each in staged.state(HER).intentions] == [HIM]


@pytest.mark.parametrize(
    ("when", "small", "capable"),
    [
        ({"day": "May 6", "time": "8am"}, (None, None), (6, None)),
        ({"day": "May 6", "time": "8am-11am"}, (None, None), (6, 8)),
        ({"day": "May 6"}, (None, None), (6, None)),
        ({"day": "May 6", "time": "9am"}, (6, 9), (6, 9)),
        ({"day": "May 7", "time": "8am"}, (7, 8), (7, 8)),
        ({"day": "May 7"}, (7, None), (7, None)),
    ],
)
def test_a_small_models_copy_of_the_clock_gives_a_project_no_deadline(when, small, capable):
    for settings, expected in ((SMALL, small), (None, capable)):
        staged = nora([new("building a boat", **when)], hours=0.2, settings=settings)
        (held,) = staged.state(HER).intentions
        assert (held.day and held.day.day, held.start and held.start.hour) == expected


@pytest.mark.parametrize("time", ["5:10am-5:30am", "5:10am-8am"])
def test_one_who_is_up_before_its_first_morning_has_no_day_to_review(time):
    early = intends(new("milking", place="Green", day="today", time=time))
    staged = Staged(lane(NORA, start="2024-05-06 05:00"), intend=lambda *_: early).live(18)
    assert (changes(staged), staged.times("review")) == (["made", "done"], ["22:00"])
