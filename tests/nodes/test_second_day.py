"""What outlasts a moment: appointments, outcomes, covers, ties, and the night's review."""

import pytest

from graphville.minds import forms
from tests.nodes.test_talk import KEEPER, RITA, her_second_fact, once, shown, talk
from tests.stand_in import (
    Staged,
    agrees,
    confides,
    feels,
    intends,
    learns,
    new,
    says,
    secret,
    talks_to,
)
from tests.towns import NORA, PIET, PLACES, events, lane

HER, HIM = NORA["name"], PIET["name"]
HOURLY = {"stride": 60}
SUPPER = NORA | {"about": "Nora runs the Bakery; Nora is going to the supper on the Green tonight"}


def hers(*changes):
    return lambda question, who: intends(*changes) if who == "Nora" else None


def came(fate, happened="It came to that"):
    return lambda *_: {"happened": happened, "fate": fate}


def prompt(question):
    return forms.messages(question, terse=False)[-1][1]


@pytest.mark.parametrize("place", ["Bakery", None])
def test_those_who_meet_by_appointment_talk_then_and_no_sooner(place):
    word = new("owning up", person="Piet", place=place, time="10am")
    nora = NORA | {"about": "Nora works with Piet"}
    staged = Staged(lane(nora, PIET), intend=hers(word)).live(3)
    assert len(events(staged.history, "conversation")) == 1
    assert "10:00" <= staged.times("speak", "Nora")[0] <= "10:20"
    assert staged.asked("speak", "Nora")[0].purpose == "owning up"


def test_one_who_is_not_expected_looks_in_the_other_rooms():
    def decompose(question, who):
        steps = [{"step": "kneading", "spot": "oven"}] * question.count
        return {"steps": steps} if who == "Piet" else None

    word = new("owning up", person="Piet", place="Bakery", time="10am")
    nora = NORA | {"about": "Nora knows Piet", "work": None, "knows": ["Bakery"]}
    staged = Staged(lane(nora, PIET), intend=hers(word), decompose=decompose).live(3)
    assert [each["where"] for each in events(staged.history, "conversation")] == ["Bakery: kitchen"]


def test_code_never_writes_that_something_was_done():
    word = new("owning up", person="Piet", place="Green", time="10am")
    nora = NORA | {"about": "Nora works with Piet"}
    staged = Staged(
        lane(nora, PIET), intend=hers(word), outcome=came("still to do", "Piet never came")
    )
    (asked,) = staged.live(3.5).asked("outcome")
    assert (asked.was_there, asked.saw, asked.talked) == (True, [], False)
    (kept,) = staged.state(HER).intentions
    assert (kept.what, kept.start) == ("owning up", None)
    texts = [memory.text for memory in staged.memories(HER)]
    assert "Piet never came" in texts
    assert not [text for text in texts if "has done" in text]


def test_a_gathering_leaves_a_memory_of_the_occasion_with_who_was_there():
    kites = new("flying kites", place="Green", time="10am")
    staged = Staged(
        lane(), intend=lambda *_: intends(kites), outcome=came("done", "They flew high")
    )
    assert [question.saw for question in staged.live(3.5).asked("outcome", "Nora")] == [["Piet"]]
    (occasion,) = (memory for memory in staged.memories(HER) if memory.kind == "episode")
    assert staged.town.evidence.origins(occasion.id) == [f"{HER}#0"]
    assert events(staged.history, "intention", HER)[-1]["outcome"] == "They flew high"


def test_an_errand_does_not_lapse_unnoticed():
    errand = new("buying nails", place="Green", day="today")
    staged = Staged(lane(NORA), HOURLY, intend=hers(errand), outcome=came("given up")).live(25)
    assert "done" not in staged.asked("outcome")[0].fates()
    assert events(staged.history, "intention")[-1]["change"] == "dropped"


def test_one_who_keeps_a_secret_speaks_with_its_cover():
    minds = {"secrets": her_second_fact, "confide": lambda *_: confides(False, "It is a hamster.")}
    staged = talk(KEEPER, PIET, **minds)
    assert all(shown(staged.asked("speak", "Nora"), "It is a hamster."))
    assert not any(shown([*staged.asked("speak"), *staged.asked("debrief")], "tarantula"))
    assert staged.state(HER).cover == ""


def test_what_was_said_in_telling_a_secret_is_kept_from_a_third():
    staged = talk(
        KEEPER, PIET, RITA,
        pairs=[("Nora", "Piet"), ("Nora", "Rita")],
        hours=2,
        secrets=her_second_fact,
        confide=lambda question, who: confides(question.listener == "Piet"),
        speak=lambda q, who: says("Piet, it is a spider.") if q.other == "Piet" and not q.lines else None,
        debrief=lambda q, who: learns(settled="The spider came out.") if "Rita" not in [who, *q.others] else None,
    )  # fmt: skip
    to_piet, to_rita = ([q for q in staged.asked("speak", "Nora") if q.other == o] for o in ("Piet", "Rita"))  # fmt: skip
    assert to_piet[0].telling == ["Nora keeps a tarantula from Piet"]
    assert to_rita
    assert not any(shown(to_rita, "spider"))


@pytest.mark.parametrize("scaffolding", ["full", "none"])
def test_a_plans_wording_shows_no_secret_to_a_bystander(scaffolding):
    def day_plan(question, who):
        entry = {"time": "08:00", "place": "Bakery", "activity": "feeding the tarantula"}
        knows = "tarantula" in prompt(question)
        return {"plan": [entry | {"is_secret": True}]} if knows else None

    minds = {"secrets": her_second_fact, "day_plan": day_plan}
    staged = talk(KEEPER, PIET, settings={"scaffolding": scaffolding}, **minds)
    assert shown(staged.asked("day_plan", "Nora"), "tarantula") == [scaffolding == "none"]
    assert not any(shown([*staged.asked(who="Piet"), *staged.asked("speak")], "tarantula"))


def test_what_a_talk_settled_is_shown_when_they_next_meet():
    staged = talk(hours=4, debrief=lambda *_: learns(settled="Piet will come on Friday."))
    last = prompt(staged.asked("decide", "Nora")[-1])
    assert "Already settled with Piet: Piet will come on Friday. (today 8:" in last


def test_a_claim_that_is_doubted_is_not_remembered_as_a_fact():
    claim = {"how": "doubted", "fact": "Piet was in prison", "importance": 6, "line": 1}
    staged = talk(debrief=lambda question, who: learns(claim) if who == "Piet" else None)
    (note,) = (memory for memory in staged.memories(HIM) if memory.kind == "note")
    assert note.text == "Piet Vos does not believe Nora Quist's claim: Piet was in prison"


def test_what_one_says_of_oneself_rests_on_ones_own_line():
    song = {"how": "own", "fact": "Piet's best song is Shenandoah", "importance": 3, "line": 2}
    staged = talk(debrief=lambda question, who: learns(song) if who == "Piet" else None)
    by_id = {memory.id: memory for memory in staged.memories(HIM)}
    (note,) = (memory for memory in by_id.values() if memory.kind == "note")
    assert (note.hearsay, by_id[note.evidence[0]].text[-9:]) == (False, '"Line 1."')


def test_a_shared_home_or_workplace_gives_a_tie_at_the_start():
    staged = Staged(lane(NORA, PIET, RITA)).live(1 / 6)
    assert {name: tie.kind for name, tie in staged.state(HIM).ties.items()} == {
        HER: "workmate", RITA["name"]: "housemate",
    }  # fmt: skip
    assert len(events(staged.history, "tie")) == 6


def test_one_quarrel_changes_the_feeling_and_leaves_the_tie():
    def know_oneself(question, who):
        him = {"person": "Piet", "kind": "spouse", "feeling": "adores him", "liking": 5, "trust": 4}
        return {"awake": "07:00-22:00", "people": [him]} if who == "Nora" else None

    def debrief(question, who):
        return learns(ties=feels(*question.others, "exasperated", liking="much less", trust="more"))

    nora = NORA | {"about": "Nora is married to Piet"}
    staged = talk(nora, PIET, hours=4, know_oneself=know_oneself, debrief=debrief)
    tie = staged.state(HER).ties[HIM]
    assert (tie.kind, tie.liking, tie.trust, tie.feeling) == ("spouse", 3, 4.2, "exasperated")
    assert "Piet: spouse, workmate, liking 3/5" in prompt(staged.asked("decide", "Nora")[-1])


def test_the_night_retires_what_is_over_and_the_next_plan_starts_from_it():
    def review(question, who):
        over = [{"number": 2, "now": "Nora went to the supper on Monday"}]
        return {"day": "Nora ate well.", "over": over, "intentions": [new("thanking the cook")]}

    supper = new("going to the supper", place="Green", time="7pm")
    minds = {"intend": hers(supper), "outcome": came("done", "Nora had pie"), "review": review}
    staged = Staged(lane(SUPPER), HOURLY, **minds).live(25)
    (asked,), morning = staged.asked("review"), prompt(staged.asked("day_plan")[-1])
    assert (f"{asked.header.now:%H:%M}", asked.doubtful) == ("22:00", [2])
    assert "tonight" not in morning
    for words in ("As of yesterday:", "2. Nora went to the supper", "A. thanking the cook", "Yesterday: Nora ate well.", "Nora had pie (yesterday 8pm, that is over now)"):  # fmt: skip
        assert words in morning


def test_a_retold_secret_stays_secret():
    over = {"day": None, "over": [{"number": 2, "now": "Nora used to keep a tarantula"}]}
    minds = {"secrets": her_second_fact, "review": lambda q, who: over if who == "Nora" else None}
    staged = Staged(lane(KEEPER, PIET), HOURLY, **minds, decide=once([("Nora", "Piet")] * 99))
    tuesday = [q for q in staged.live(27).asked("speak", "Nora") if q.header.now.day == 7]
    assert shown(staged.asked("confide")[-1:], "used to keep") == [True]
    assert tuesday
    assert not any(shown(tuesday, "tarantula"))


@pytest.mark.parametrize("moves_them", [False, True])
def test_an_insight_can_become_an_intention(moves_them):
    insight = {"because": [1], "insight": "Nora works too hard", "moves_them": moves_them}
    staged = Staged(
        lane(NORA),
        {"reflection": {"threshold": 10}},
        focus=lambda *_: {"questions": ["What does Nora do?"]},
        insights=lambda *_: {"insights": [insight]},
        intend=lambda q, who: intends(new("taking a day off")) if q.whisper else None,
    ).live(2)
    by_id = {memory.id: memory.text for memory in staged.memories(HER)}
    sources = [by_id[each.because[0]] for each in staged.state(HER).intentions]
    assert sources == ["Nora works too hard"] * moves_them


def test_a_long_story_is_read_whole():
    story = "; ".join(
        f"Nora has baked loaf number {n} for the parish of Long Melford" for n in range(90)
    )
    minds = {"summary": lambda q, who: {"summary": f"{q.so_far} {len(q.memories)}"}}
    staged = Staged(lane(NORA | {"about": story}), secrets=lambda *_: secret(), **minds).live(1 / 6)
    assert sum(map(int, staged.state(HER).summary.split())) == 90
    assert sum(len(question.header.about) for question in staged.asked("know_oneself")) == 90


def test_a_capable_model_is_shown_more_memories_than_a_small_one():
    def recalled(scaffolding):
        whispers = [{"at": "2024-05-06 08:00", "whisper": HER, "text": f"Piet has {n} hens"} for n in range(20)]  # fmt: skip
        scenario = lane(events=whispers)
        staged = Staged(scenario, {"scaffolding": scaffolding}, decide=once([("Nora", "Piet")]))
        return len(staged.live(1).asked("speak", "Nora")[0].memories)

    assert recalled("none") >= 9 > 5 >= recalled("full")


@pytest.mark.parametrize(("scaffolding", "kinds"), [("none", ["debrief"]), ("full", ["intend", "debrief"])])  # fmt: skip
def test_a_talk_is_read_once_afterwards_unless_the_model_is_small(scaffolding, kinds):
    asked = talk(settings={"scaffolding": scaffolding}).asked(who="Piet")
    assert [each.kind for each in asked if hasattr(each, "others")] == kinds


def test_two_who_see_each_other_are_not_both_asked_about_one_talk():
    staged = Staged(lane(), decide=lambda q, who: talks_to(q.people[0])).live(1)
    assert (len(staged.asked("decide")), len(events(staged.history, "conversation"))) == (1, 1)


def test_those_with_a_flat_each_are_neighbours():
    places = PLACES | {"Flats": {"rooms": {"top": ["bed"], "bottom": ["bed"]}}}
    homes = [NORA | {"home": "Flats: top"}, PIET | {"home": "Flats: bottom"}, RITA | {"home": "Flats: top"}]  # fmt: skip
    known = Staged(lane(*homes, places=places)).town.residents[HER].identity.acquainted
    assert known == {HIM: ("neighbour", "workmate"), RITA["name"]: ("housemate", "workmate")}


def test_a_tie_is_logged_alike_before_and_after_a_resume():
    him = {"person": "Piet", "kind": "friend", "feeling": "fond", "liking": 2}
    knows = {"know_oneself": lambda q, who: {"awake": "07:00-22:00", "people": [him] * (who == "Nora")}}  # fmt: skip
    logged = events(Staged(lane(), **knows).live(1 / 6).history, "tie", HER)
    assert repr(logged[-1]["liking"]) == "2.0"


@pytest.mark.parametrize(
    ("scaffolding", "is_marked", "is_shown"),
    [("full", False, False), ("none", True, False), ("none", False, True)],
)
def test_an_intention_that_comes_of_confiding_is_open_only_if_a_capable_model_says_so(
    scaffolding, is_marked, is_shown
):
    meant = new("rehoming the spider") | {"is_secret": is_marked}
    staged = talk(
        KEEPER, PIET, RITA,
        pairs=[("Nora", "Piet"), ("Nora", "Rita")],
        hours=2,
        settings={"scaffolding": scaffolding},
        secrets=her_second_fact,
        confide=lambda q, who: confides(q.listener == "Piet"),
        debrief=lambda q, who: agrees(meant) if q.others == ["Piet"] and scaffolding == "none" else None,
        intend=lambda q, who: intends(meant) if getattr(q, "others", None) == ["Piet"] else None,
    )  # fmt: skip
    to_rita = [question for question in staged.asked("speak", "Nora") if question.other == "Rita"]
    assert [each.what for each in staged.state(HER).intentions] == ["rehoming the spider"]
    assert set(shown(to_rita, "spider")) == {is_shown}


def test_a_guest_who_accepted_is_seen_to_have_come_for_that():
    supper = new("having supper", person="Nora", place="Green", time="10am") | {"line": 2}
    staged = talk(
        NORA, PIET, hours=2.5, debrief=lambda q, who: agrees(supper) if who == "Piet" else None
    )
    (act, *_) = (a for a in events(staged.history, "act", HIM) if a["activity"] == "having supper")
    assert not act.get("is_inward")


def test_a_guests_note_of_a_gathering_is_put_before_the_night():
    news = {"fact": "There is a supper tonight", "importance": 6, "line": 1}
    supper = new("going to the supper", place="Green", time="7pm", line=1)
    asks = {"debrief": lambda q, who: learns(news, intentions=[supper]) if who == "Piet" else None}
    (asked,) = talk(settings=HOURLY, hours=15, **asks).asked("review", "Piet")
    assert [asked.numbered[number].text for number in asked.doubtful] == [news["fact"]]


def test_a_long_story_is_summed_up_anew_when_a_part_of_it_is_over():
    story = "; ".join(f"Nora has baked loaf number {n} for Long Melford" for n in range(60))

    def review(question, who):
        (number,) = question.doubtful
        return {"day": None, "over": [{"number": number, "now": "Nora had her supper"}]}

    staged = Staged(
        lane(NORA | {"about": f"Nora is going to the supper tonight; {story}"}),
        HOURLY,
        intend=lambda q, who: intends(new("going to the supper", place="Green", time="7pm")) if "supper" in q.story[0] else None,
        summary=lambda q, who: {"summary": q.so_far or q.memories[0]},
        review=review,
    )  # fmt: skip
    assert staged.live(15).state(HER).summary == "Nora had her supper"


@pytest.mark.parametrize(("time", "is_in"), [("4pm", True), ("11am", False)])
def test_one_who_calls_at_a_home_is_let_in_if_they_are_there(time, is_in):
    call = new("looking in on Piet", person="Piet", place="Barn", time=time)
    staged = Staged(lane(NORA | {"about": "Nora likes Piet"}, PIET), intend=hers(call)).live(9)
    (talk,) = events(staged.history, "conversation")
    assert talk["where"] == ("Barn: loft" if is_in else "Bakery: shop")
    assert ("looking in on Piet" in staged.state(HER).did) == is_in


def test_one_who_calls_in_vain_knows_why():
    call = new("looking in on Piet", person="Piet", place="Barn", time="11am")
    nora = NORA | {"about": "Nora likes Piet", "work": None}
    (asked,) = Staged(lane(nora, PIET), intend=hers(call)).live(4.5).asked("outcome")
    assert "Nora did not get to Barn (Nobody answers the door of Barn)." in prompt(asked)


def test_an_appointment_is_kept_wherever_the_two_meet():
    call = new("owning up", person="Piet", place="Barn", time="11am")
    staged = Staged(lane(NORA | {"about": "Nora likes Piet"}, PIET), intend=hers(call)).live(4)
    assert staged.asked("speak", "Nora")[0].purpose == "owning up"


@pytest.mark.parametrize(("scaffolding", "person"), [("none", None), ("full", HIM)])
def test_a_capable_model_is_believed_if_it_means_to_meet_nobody(scaffolding, person):
    errand = hers(new("buying a hat for Piet", place="Green", time="5pm"))
    town = lane(NORA | {"about": "Nora likes Piet"}, PIET)
    staged = Staged(town, {"scaffolding": scaffolding}, intend=errand).live(1 / 6)
    assert [each.person for each in staged.state(HER).intentions] == [person]


@pytest.mark.parametrize("because", [[], [2]])
def test_a_secret_that_need_not_be_hidden_makes_a_talk_private_only_if_it_comes_up(because):
    staged = talk(
        KEEPER, PIET,
        settings={"scaffolding": "none"},
        secrets=her_second_fact,
        confide=lambda *_: {"thought": "Hm.", "choice": "need not hide"},
        speak=lambda q, who: None if q.lines else says("Morning.", because),
    )  # fmt: skip
    assert {line["private"] for line in events(staged.history, "utterance")} == {bool(because)}


def test_one_who_weighs_a_secret_recalls_what_the_listener_has_heard():
    told = {"at": "2024-05-06 08:00", "whisper": HER, "text": "Piet has seen the tarantula"}
    marks = {"secrets": lambda q, who: her_second_fact(q, who) if len(q.facts) > 1 else secret()}
    town, minds = lane(KEEPER, PIET, events=[told]), {"decide": once([("Nora", "Piet")]), **marks}
    staged = Staged(town, {"scaffolding": "none"}, **minds).live(1)
    assert "- Piet has seen the tarantula" in prompt(staged.asked("confide")[0])


def test_in_a_house_of_flats_one_goes_home_to_ones_own():
    places = PLACES | {"Flats": {"rooms": {"top": ["bed"], "bottom": ["bed"]}}}
    homes = [NORA | {"home": "Flats: bottom"}, PIET | {"home": "Flats: top"}]
    rest = hers(new("resting", place="Flats", time="9am"))
    staged = Staged(lane(*homes, places=places), intend=rest).live(1.5)
    assert staged.town.world.area_of(HER) == "Flats: bottom"


@pytest.mark.parametrize("fate", ["done", "still to do"])
def test_what_has_ended_is_shown_as_over(fate):
    kites = new("flying kites", place="Green", time="10am")
    staged = Staged(lane(NORA), HOURLY, intend=hers(kites), outcome=came(fate)).live(17)
    shown = "It came to that (today 11am, that is over now)" in prompt(staged.asked("review")[0])
    assert shown == (fate == "done")


def test_what_was_done_on_the_spot_is_in_the_record():
    call = new("ringing the miller", time="10am")
    staged = Staged(lane(NORA), intend=hers(call), outcome=came("done")).live(4)
    assert "Nora spent some time on it" in prompt(staged.asked("outcome")[0])


@pytest.mark.parametrize("day", [None, "Friday"])
def test_two_who_leave_a_matter_for_later_do_not_take_it_up_at_once(day):
    def debrief(question, who):
        return agrees(new("going over the books", person="Piet", day=day) if who == "Nora" else new("resting"))  # fmt: skip

    staged = talk(NORA, PIET | {"work": "Bakery"}, hours=2, debrief=debrief)
    assert staged.state(HER).intentions
    assert len(staged.times("decide", "Nora")) == 1


def test_a_secret_intention_is_marked_wherever_secrets_are_and_is_weighed_in_any_talk():
    errand = new("pawning the ring", day="Friday", is_secret=True)
    staged = talk(NORA, PIET, settings=HOURLY, hours=16, intend=hers(errand))
    assert "Nora keeps secret: A" in prompt(staged.asked("decide", "Nora")[0])
    assert "pawning" in staged.asked("confide", "Nora")[0].secrets[0].text
    assert "A. The other facts are open" in prompt(staged.asked("review", "Nora")[0])


def test_what_rests_on_a_secret_is_marked_as_one():
    insight = {"because": [1], "insight": "Nora must find the spider a home"}

    def insights(question, who):
        spider = [n for n, memo in question.numbered.items() if "tarantula" in memo.text]
        return {"insights": [insight | {"because": spider[:1]}]} if spider else None

    settings = {"reflection": {"threshold": 10}, **HOURLY}
    staged = Staged(lane(KEEPER), settings, secrets=her_second_fact, insights=insights).live(16)
    shown_at_night = staged.asked("review")[0].memories
    assert [memo.is_secret for memo in shown_at_night if "a home" in memo.text] == [True]
