"""What props up a small model, and is kept from a capable one."""

from datetime import timedelta

import pytest

from graphville.minds import forms
from graphville.questions.header import Memo
from tests.nodes.test_talk import KEEPER, RITA, her_second_fact, said, talk
from tests.stand_in import Staged, confides, hides, intends, learns, new, says, secret, talks_to
from tests.towns import NORA, PIET, events, lane

SMALL = {"scaffolding": "full"}
SKATER = NORA | {"about": "Nora runs the Bakery; She skates on Tuesdays at two; She needs a whisk"}
SELLER = NORA | {"about": "Nora runs the Bakery; Nora is selling up"}
SKATING = {"sort": "weekly", "hours": "Tue 14:00-15:00", "place": "Green"}


def sorted_as(*sorts):
    return lambda *_: {"facts": [{"number": n, "sort": s} for n, s in enumerate(sorts, 1)]}


def skater(settings, skating=SKATING):
    def habits(question, _):
        return skating if "skates" in question.statement else {"sort": "a job"}

    minds = {"secrets": sorted_as("habit", "habit", "need"), "habits": habits}
    return Staged(lane(SKATER), {"stride": 60, **settings}, **minds).live(25)


def prompt(question):
    return forms.messages(question, terse=True)[-1][1]


def test_a_plan_is_told_whether_a_habit_falls_on_its_day():
    monday, tuesday = map(prompt, skater(SMALL).asked("day_plan"))
    assert "Not today: She skates on Tuesdays at two" in monday and "Today at" not in monday
    assert "Today at Green, 14:00-15:00: She skates on Tuesdays at two" in tuesday


def test_waking_hours_are_no_habit_that_keeps_a_resident_at_home():
    all_day = SKATING | {"sort": "daily", "hours": "daily 06:00-22:00", "place": NORA["home"]}
    staged = skater(SMALL, all_day)
    assert staged.asked("habits")
    assert "Today at" not in prompt(staged.asked("day_plan")[0])


def test_a_small_model_is_asked_last_of_all_what_there_is_to_say():
    decision = talk(NORA, PIET, settings=SMALL).asked("decide", "Nora")[0]
    assert prompt(decision).endswith("Has Nora anything new to ask or tell Piet?")


@pytest.mark.parametrize(
    ("news", "last_talk", "is_named"),
    [
        ({}, None, True),
        ({}, -60, True),
        ({}, 0, False),
        ({"is_secret": True}, None, False),
        ({"importance": 4}, None, False),
        ({"shared_with": (PIET["name"],)}, None, False),
        ({"speaker": PIET["name"]}, None, False),
        ({"people": (PIET["name"],)}, None, False),
    ],
)
def test_a_small_model_is_reminded_of_news_that_the_other_has_not_had(news, last_talk, is_named):
    asked = talk(NORA, PIET, settings=SMALL).asked("decide", "Nora")[0]
    now, (piet,) = asked.header.now, asked.header.present
    talked = None if last_talk is None else now + timedelta(minutes=last_talk)
    header = asked.header.model_copy(update={"present": [piet.model_copy(update={"last_talk": talked})]})  # fmt: skip
    memo = Memo(**{"text": "The mill is sold", "kind": "note", "importance": 6, "made": now} | news)
    shown = prompt(asked.model_copy(update={"header": header, "memories": [memo]}))
    assert ("Nora has not yet told Piet this: The mill is sold" in shown) == is_named


@pytest.mark.parametrize("scaffolding", ["full", "none"])
def test_only_a_capable_model_is_shown_what_is_done_when_it_plans_again(scaffolding):
    fair = intends(new("attending the fair", place="Green", time="12:30pm-3pm"))
    settings = {"stride": 30, "scaffolding": scaffolding}
    again = Staged(lane(NORA), settings, intend=lambda *_: fair).live(9).asked("replan")
    assert "attending the fair" in again[-1].done
    assert ("Done so far today" in again[-1].prompt()) == (scaffolding == "none")


def test_only_a_small_model_is_spared_its_habits_when_it_is_asked_for_intentions():
    small, capable = skater(SMALL), skater({})
    assert [memo.text for memo in small.asked("intend")[0].header.about] == ["She needs a whisk"]
    assert len(capable.asked("intend")[0].header.about) == 3
    assert not capable.asked("habits")


@pytest.mark.parametrize(
    ("sort", "is_reminded"),
    [("asks what someone else said or did", True), ("asks a favour or invites", False)],
)
def test_a_reply_is_told_to_admit_ignorance_only_if_others_were_asked_about(sort, is_reminded):
    staged = talk(NORA, PIET, settings=SMALL, gist=lambda *_: {"sort": sort})
    reply = staged.asked("speak", "Piet")[0]
    assert staged.asked("gist", "Piet")[0].line == reply.lines[-1]
    assert ("has no idea" in prompt(reply)) == is_reminded


def test_a_small_models_cover_reaches_no_prompt():
    minds = {"secrets": her_second_fact, "confide": lambda *_: confides(False, "It is no spider.")}
    lines = talk(KEEPER, PIET, settings=SMALL, **minds).asked("speak", "Nora")
    assert lines and all(line.is_hiding and "spider" not in prompt(line) for line in lines)


@pytest.mark.parametrize("scaffolding", ["full", "none"])
def test_the_statement_that_says_what_is_hidden_is_a_small_models_secret_too(scaffolding):
    story = (
        "Nora runs the Bakery; She pawned her ring; Nobody must know; She misses the ring; It rains"
    )
    minds = {
        "secrets": lambda *_: secret(3),
        "hidden": lambda *_: hides("She pawned her ring", 4, 5),
    }
    staged = Staged(lane(NORA | {"about": story}), {"scaffolding": scaffolding}, **minds).live(0.2)
    secrets = staged.town.roster.residents[NORA["name"]].state.secrets
    found = sorted(int(memory.rpartition("#")[2]) for memory in secrets)
    assert found == ([1, 2, 3] if scaffolding == "full" else [2])


def test_a_habit_that_is_planned_at_another_hour_is_moved_to_its_own():
    def day_plan(question, _):
        rows = [(f"{question.header.now:%H:%M}-12:00", "Green"), ("12:00-22:00", NORA["home"])]
        return {"plan": [{"time": time, "place": at, "activity": "skating"} for time, at in rows]}

    minds = {"secrets": sorted_as("everyday", "habit"), "habits": lambda *_: SKATING}
    staged = Staged(lane(SKATER), {"stride": 60, **SMALL}, day_plan=day_plan, **minds).live(25)
    agenda = staged.state(NORA["name"]).agenda
    out = [f"{i.start:%a %H:%M}-{i.end:%H:%M}" for i in agenda if i.where.startswith("Green")]
    assert out == ["Tue 14:00-15:00"]


def test_a_word_may_be_had_early_but_a_meeting_that_was_agreed_may_not():
    def intend(question, who):
        if who == "Nora" and not question.header.intentions:
            return intends(new("owning up", person="Piet", place="Green", time="4pm"))
        if who == "Nora" and len(question.header.intentions) == 1:
            return intends(new("dining", person="Piet", place="Green", time="7pm"))
        return None

    pairs = [("Nora", "Piet")] * 2
    staged = talk(NORA | {"about": "Nora wronged Piet"}, PIET, pairs=pairs, settings=SMALL, hours=4, intend=intend)  # fmt: skip
    changes = staged.asked("intend", "Nora")[-1].choices()["change"]
    assert "keep B" in changes
    assert [change for change in changes if change.startswith("done")] == ["done A"]


@pytest.mark.parametrize(
    ("scaffolding", "thought", "hour"),
    [("full", "Yes, at 7pm.", 19), ("full", "Yes, at noon.", 12), ("none", "Yes, at 7pm.", 12)],
)
def test_a_small_models_time_is_the_one_that_it_quoted(scaffolding, thought, hour):
    answer = intends(new("dancing", place="Green", time="12pm")) | {"thought": thought}
    staged = Staged(lane(NORA), {"scaffolding": scaffolding}, intend=lambda *_: answer).live(0.2)
    assert [each.start.hour for each in staged.state(NORA["name"]).intentions] == [hour]


@pytest.mark.parametrize(
    ("away", "heard"), [("only the speaker", {"Nora"}), ("everyone", {"Nora", "Piet"})]
)
@pytest.mark.parametrize(("fate", "left"), [("no, it is not mentioned", 1), ("yes, it is off", 0)])
def test_a_small_model_is_asked_again_before_a_talk_cancels_a_plan(fate, left, away, heard):
    def intend(question, who):
        if not hasattr(question, "lines"):
            baking = new("baking for the fair", person="Rita", day="Friday")
            return intends(baking) if who == "Nora" else None
        return intends(*({"change": f"cancel {letter}"} for letter in question.header.lettered))

    def called_off(question, _):
        return {"said": fate} if hasattr(question, "plan") else {"who": away}

    staged = talk(NORA, PIET, RITA, settings=SMALL, intend=intend, called_off=called_off)
    checked = staged.asked("called_off")[-1]
    assert checked.plan.startswith("baking for the fair")
    assert {speaker for speaker, _ in checked.lines} == heard
    assert len(staged.state(NORA["name"]).intentions) == left


@pytest.mark.parametrize(
    ("settings", "is_folded"), [({}, True), (SMALL, False), ({"profile": "paper"}, False)]
)
def test_only_a_capable_model_reflects_in_one_call_and_only_to_be_thrifty(settings, is_folded):
    staged = Staged(lane(NORA), {"reflection": {"threshold": 10}, **settings}).live(2)
    assert staged.asked("insights")
    assert (not staged.asked("focus")) == is_folded


def test_an_echo_of_its_own_line_is_cut_from_the_next():
    news = "The mill wheel has come off its axle in the night."

    def speak(question, who):
        return says(f"{news} Come and see." if len(question.lines) == 2 else news if who == "Nora" else "Oh?", ends=len(question.lines) >= 2)  # fmt: skip

    assert said(talk(NORA, PIET, speak=speak))[:3] == [news, "Oh?", "Come and see."]


@pytest.mark.parametrize(("listed", "endings"), [("dancing", 0), ("playing cards", 1)])
def test_what_a_small_model_lists_in_a_cancelled_plans_time_survives(listed, endings):
    when = {"place": "Green", "day": "Friday", "time": "7pm"}

    def intend(question, who):
        is_a_talk = hasattr(question, "lines")
        changes = [new(listed, **when), {"change": "cancel A"}] if is_a_talk else [new("dancing", **when)]  # fmt: skip
        return intends(*changes) if who == "Nora" else None

    staged = talk(NORA, PIET, settings=SMALL, intend=intend)
    assert [each.what for each in staged.state(NORA["name"]).intentions] == [listed]
    assert sum("gave up" in memory.text for memory in staged.memories(NORA["name"])) == endings


@pytest.mark.parametrize(
    ("sort", "reminder"),
    [("tells or remarks", "no other person"), ("asks for information", "harmless excuse")],
)
def test_one_who_hides_something_brings_nobody_up_unless_it_is_asked(sort, reminder):
    minds = {"secrets": her_second_fact, "gist": lambda *_: {"sort": sort}}
    staged = talk(KEEPER, PIET, pairs=[("Piet", "Nora")], settings=SMALL, **minds)
    assert reminder in prompt(staged.asked("speak", "Nora")[0])


@pytest.mark.parametrize(("scaffolding", "first"), [("full", "She needs a whisk"), ("none", "Nora runs the Bakery")])  # fmt: skip
def test_only_a_small_models_line_is_traced_to_the_memory_that_it_retells(scaffolding, first):
    def speak(*_):
        return says("She needs a whisk.", because=[1], ends=True)

    staged = talk(SKATER, PIET, settings={"scaffolding": scaffolding}, speak=speak)
    texts = {memory.id: memory.text for memory in staged.memories(NORA["name"])}
    line = events(staged.history, "utterance", NORA["name"])[0]
    assert texts[line["evidence"][0]] == first


@pytest.mark.parametrize(
    ("settings", "importance", "goes_back"), [(SMALL, 6, False), (SMALL, 7, True), (None, 6, True)]
)
def test_only_urgent_news_sends_a_small_model_back_to_its_last_hearer(
    settings, importance, goes_back
):
    def debrief(question, who):
        news = {"fact": "The mill is sold", "importance": importance}
        return learns(news) if (who, question.others) == ("Nora", ["Piet"]) else None

    def decide(question, who):
        strangers = [each.short for each in question.header.present if not each.last_talk]
        return talks_to(strangers[0]) if who == "Nora" and strangers else None

    staged = talk(NORA, PIET, RITA, settings=settings, decide=decide, debrief=debrief, hours=2)

    def thoughts_of_rita():
        asked = (each.header.present for each in staged.asked("decide", "Nora"))
        return [
            her for present in asked for her in present if her.short == "Rita" and her.last_talk
        ]

    assert [each.others for each in staged.asked("debrief", "Nora")] == [["Rita"], ["Piet"]]
    assert bool(thoughts_of_rita()) == goes_back
    staged.live(3)
    assert thoughts_of_rita()


@pytest.mark.parametrize(
    ("settings", "value", "is_at_once"),
    [(SMALL, "no", False), (SMALL, "yes", True), (None, "yes", True)],
)
def test_a_small_model_rests_after_a_talk_unless_it_has_news_of_its_own(
    settings, value, is_at_once
):
    def decide(question, who):
        strangers = [each.short for each in question.header.present if not each.last_talk]
        return talks_to(strangers[0]) if who == "Nora" and strangers else None

    minds = {
        "secrets": lambda _, who: sorted_as("everyday", "news")() if who == "Nora" else None,
        "news_value": lambda *_: {"is_news": value},
        "decide": decide,
    }
    staged = talk(SELLER, PIET, RITA, settings=settings, hours=2, **minds)
    first, second = (each.header.now for each in staged.asked("debrief", "Nora"))
    assert (second - first < timedelta(minutes=75)) == is_at_once


def test_one_who_was_spoken_to_gets_a_chance_to_tell_its_own_news():
    minds = {
        "secrets": lambda _, who: sorted_as("everyday", "news")() if who == "Nora" else None,
        "news_value": lambda *_: {"is_news": "yes"},
    }
    staged = talk(SELLER, PIET, pairs=[("Piet", "Nora")], settings=SMALL, **minds)
    (talked,) = (each.header.now for each in staged.asked("debrief", "Nora"))
    last = staged.asked("decide", "Nora")[-1]
    assert last.header.now > talked and "not yet told Piet" in prompt(last)


@pytest.mark.parametrize(
    ("details", "may_end"),
    [
        ({"day": "today"}, True),
        ({"day": "tomorrow"}, False),
        ({"day": "tomorrow", "person": "Piet"}, True),
        ({"day": "tomorrow", "person": "Piet", "place": "Green"}, False),
    ],
)
def test_of_a_later_days_plans_a_small_models_talk_finishes_only_a_word(details, may_end):
    def intend(question, who):
        is_first = (who, getattr(question, "others", None)) == ("Nora", ["Rita"])
        return intends(new("sketching", **details)) if is_first else None

    pairs = [("Nora", "Rita"), ("Nora", "Piet")]
    staged = talk(NORA, PIET, RITA, pairs=pairs, settings=SMALL, intend=intend, hours=3)
    assert ("done A" in staged.asked("intend", "Nora")[-1].fates("A")) == may_end


@pytest.mark.parametrize(
    ("line", "time", "kept"),
    [("Come tomorrow.", "8:10am", False), ("Come at 8:10.", "8:10am", True), ("Come at nine.", "9am", True)],
)  # fmt: skip
def test_the_clocks_time_is_not_tomorrows_unless_someone_said_so(line, time, kept):
    def intend(question, _):
        return (
            intends(new("rowing", time=time, day="tomorrow"))
            if hasattr(question, "lines")
            else None
        )

    def speak(question, _):
        return None if question.lines else says(line)

    staged = talk(NORA, PIET, settings=SMALL, intend=intend, speak=speak)
    (held,) = staged.state(PIET["name"]).intentions
    assert set(staged.times("speak")) == {"08:10"}
    assert (held.day.day, bool(held.start)) == (7, kept)


def test_a_small_debrief_shows_no_hour_that_could_pass_for_an_events():
    question = talk(NORA, PIET, settings=SMALL).asked("debrief", "Nora")[0]
    heard = Memo(text="The fair is on", kind="note", made=question.header.now, speaker="Rita")
    shown = prompt(question.model_copy(update={"memories": [heard]}))
    assert "1. The fair is on (from Rita)\n" in shown


@pytest.mark.parametrize(("settings", "told"), [(SMALL, "earlier today"), (None, "today 8:10am")])
def test_a_small_model_is_shown_the_hour_of_a_sight_and_not_of_a_talk(settings, told):
    staged = talk(NORA, PIET, settings=settings, debrief=lambda *_: learns(settled="Rain"), hours=3)
    asked = staged.asked("decide")[-1]
    then = asked.header.present[0].last_talk
    memories = [
        Memo(text=kind, kind=kind, made=then) for kind in ("observation", "dialogue", "note")
    ]
    shown = prompt(asked.model_copy(update={"memories": memories}))
    assert "observation (today 8:10am)" in shown and f"last talked {told}" in shown
    assert all(f"{text} ({told})" in shown for text in ("dialogue", "note", "Rain"))


def test_a_reply_is_cued_with_the_name_of_the_one_to_answer():
    reply = talk(NORA, PIET, settings=SMALL).asked("speak", "Piet")[0]
    assert prompt(reply).splitlines()[-1].startswith("Piet replies to Nora")


@pytest.mark.parametrize(("person", "may_end"), [(None, False), ("Rita", False), ("Piet", True)])
def test_a_small_models_talk_finishes_only_business_with_those_in_it(person, may_end):
    def intend(question, who):
        is_story = who == "Nora" and not hasattr(question, "lines")
        return intends(new("building a boat", person=person)) if is_story else None

    staged = talk(NORA, PIET, RITA, settings=SMALL, intend=intend)
    fates = staged.asked("intend", "Nora")[-1].fates("A")
    assert fates == ["keep A", "cancel A", *["done A"] * may_end]


@pytest.mark.parametrize(
    ("settings", "given", "value", "kept"),
    [
        (SMALL, 5, "no", 4),
        (SMALL, 3, "yes", 5),
        (SMALL, 6, "yes", 6),
        (SMALL, 2, "yes", 2),
        (SMALL, 8, "no", 6),
        (SMALL, 8, "yes", 8),
        (None, 5, "no", 5),
    ],
)
def test_a_small_model_is_asked_whether_a_fact_is_news(settings, given, value, kept):
    minds = {
        "debrief": lambda *_: learns({"fact": "The mill is sold", "importance": given}),
        "news_value": lambda *_: {"is_news": value},
    }
    memories = talk(NORA, PIET, settings=settings, **minds).memories(PIET["name"])
    assert [each.importance for each in memories if each.kind == "note"] == [kept]


@pytest.mark.parametrize(
    ("sort", "value", "cited", "reminders"),
    [
        ("plan", "yes", [], 2),
        ("news", "yes", [2], 1),
        ("plan", "no", [], 0),
        ("secret", "yes", [], 0),
    ],
)
def test_a_small_model_is_reminded_of_its_own_news_until_it_is_told(sort, value, cited, reminders):
    minds = {
        "secrets": lambda _, who: sorted_as("everyday", sort)() if who == "Nora" else None,
        "news_value": lambda *_: {"is_news": value},
        "decide": lambda _, who: talks_to("Piet") if who == "Nora" else None,
        "speak": lambda asked, _: None if asked.lines else says("Listen.", cited),
    }
    staged = talk(SELLER, PIET, settings=SMALL | {"talk": {"cooldown": 10}}, hours=2.5, **minds)
    asked = list(map(prompt, staged.asked("decide", "Nora")))
    assert len(asked) > 2
    assert sum("not yet told Piet this: Nora is selling up" in each for each in asked) == reminders


@pytest.mark.parametrize(
    ("written", "listed", "hours"),
    [("4pm to 6pm", "12pm-1am", (16, 18)), ("4pm to 6pm", "4pm", (16, 17)), ("4 to 6pm", "4pm", (16, 17))],
)  # fmt: skip
def test_a_small_models_hours_are_those_of_its_story(written, listed, hours):
    dancer = NORA | {
        "about": f"Nora runs the Bakery from 7am to 3pm; She is dancing from {written}"
    }
    answer = intends(new("dancing", place="Green", time=listed))
    (held,) = (
        Staged(lane(dancer), SMALL, intend=lambda *_: answer)
        .live(0.2)
        .state(NORA["name"])
        .intentions
    )
    assert (held.start.hour, held.end.hour) == hours


@pytest.mark.parametrize(("place", "held"), [("Green", "holding a fair"), ("Barn", "the fair")])
def test_a_plan_that_is_cancelled_for_itself_in_other_words_stays(place, held):
    def intend(question, who):
        if not hasattr(question, "lines"):
            return intends(new("holding a fair", place="Green", time="2pm"))
        return intends({"change": "cancel A"}, new("the fair", place=place, time="2pm"))

    def called_off(question, _):
        return {"said": "no, it is not mentioned"} if hasattr(question, "plan") else None

    staged = talk(NORA, PIET, settings=SMALL, intend=intend, called_off=called_off)
    assert [each.what for each in staged.state(NORA["name"]).intentions] == [held]


@pytest.mark.parametrize(("settings", "asks_again"), [(SMALL, False), (None, True)])
def test_a_small_model_does_not_hurry_back_with_business_that_a_talk_left_open(
    settings, asks_again
):
    def intend(question, who):
        is_story = who == "Nora" and not hasattr(question, "lines")
        return intends(new("asking for a ladder", person="Piet")) if is_story else None

    staged = talk(NORA, PIET, settings=settings, intend=intend, hours=1.5)
    assert (len(staged.asked("decide", "Nora")) > 1) == asks_again


@pytest.mark.parametrize(("listed", "endings"), [("hosting the harvest fair", 0), ("skittles", 1)])
def test_a_plan_that_is_listed_anew_in_much_the_same_words_is_not_given_up(listed, endings):
    def intend(question, _):
        when = {"place": "Green", "time": "2pm"}
        if not hasattr(question, "lines"):
            return intends(new("the harvest fair", **when))
        return intends({"change": "cancel A"}, new(listed, **when))

    memories = talk(NORA, PIET, settings=SMALL, intend=intend).memories(NORA["name"])
    assert sum("gave up" in memory.text for memory in memories) == endings


def chat_of_three(speak):
    def decide(question, who):
        is_first = who != "Piet" and not any(each.last_talk for each in question.header.present)
        return talks_to("Piet") if is_first else None

    def intend(question, who):
        has_business = who != "Piet" and not hasattr(question, "lines")
        return intends(new("a word", person="Piet")) if has_business else None

    staged = talk(NORA, PIET, RITA, settings=SMALL, decide=decide, intend=intend, speak=speak)
    assert len(staged.asked("speak")[0].others) == 2
    return staged


@pytest.mark.parametrize(
    ("line", "is_repeated"), [("Yes.", True), ("I hear that the old mill is to be sold in June.", False)]
)  # fmt: skip
def test_in_a_groups_chat_a_small_models_echo_is_left_unsaid(line, is_repeated):
    assert (said(chat_of_three(lambda *_: says(line))).count(line) > 1) == is_repeated


def test_a_small_model_is_not_led_to_credit_a_groups_talk_to_one_speaker():
    asked = chat_of_three(lambda *_: None).asked("debrief", "Piet")[0]
    assert sorted(asked.others) == ["Nora", "Rita"]
    assert prompt(asked).endswith("What did Piet hear, from whom, and how does Piet feel?")


@pytest.mark.parametrize(("away", "left"), [("only the speaker", 1), ("everyone", 0)])
def test_one_guests_refusal_does_not_end_a_hosts_own_plan(away, left):
    def intend(question, who):
        if not hasattr(question, "lines"):
            return intends(new("holding a fair", day="Friday")) if who == "Nora" else None
        return intends(*({"change": f"cancel {letter}"} for letter in question.header.lettered))

    def called_off(question, _):
        return {"said": "yes, it is off"} if hasattr(question, "plan") else {"who": away}

    staged = talk(NORA, PIET, settings=SMALL, intend=intend, called_off=called_off)
    assert len(staged.state(NORA["name"]).intentions) == left


def test_a_small_models_feeling_begins_with_its_name_after_a_talk_of_any_size():
    for staged in talk(NORA, PIET, settings=SMALL), chat_of_three(lambda *_: None):
        (case,) = staged.asked("debrief", "Piet")[0].cases()
        assert "Piet" in repr(case["ties"])
