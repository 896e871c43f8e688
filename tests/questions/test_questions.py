"""The form of every question. The doctor's cases serve as inputs, and no wording is pinned."""

import json
import re
from datetime import timedelta
from functools import cache

import pytest

from graphville.lab.doctor import cases
from graphville.minds import forms
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.grammar import NO_MORE, SENTENCES, as_regex
from graphville.minds.question import Question, Unusable
from graphville.questions import QUESTIONS
from graphville.questions.changes import DROP, Resolving
from graphville.questions.header import Header, Intention, Memo
from graphville.rules.mind import RulesMind, _answer
from graphville.settings import Settings
from tests.stand_in import does, intends, learns, new, says, secret, talks_to
from tests.towns import PIET, lane, town_of

CASES = [question for question, _ in cases()]
FIRST = {type(question).__name__: question for question in reversed(CASES)}
EXAMPLES = [
    pytest.param(FIRST.get(kind.__name__), prompt, answer, id=f"{kind.__name__}-{number}")
    for kind in QUESTIONS
    if kind.__name__ in FIRST
    for number, (prompt, answer) in enumerate(kind.examples)
]


@cache
def rules():
    town = town_of(lane(*(PIET | {"name": name} for name in ("Dana", "Eli", "Fay"))))
    return RulesMind(town.roster, Embedder(Settings(embedder="lexical")), min_turns=4)


def values(answer, field):
    """Every value of a field in an answer, or in the rows that it lists."""
    data = answer.model_dump()
    rows = (row for value in data.values() if isinstance(value, list) for row in value)
    found = [record.get(field) for record in [data, *rows] if isinstance(record, dict)]
    return [v for value in found for v in (value if isinstance(value, list) else [value]) if v]


def posed_like(question, prompt, answer):
    """A question that offers what an example's prompt does, so that its answer can stand."""
    count = len(re.findall(r"(?m)^\d+\. ", prompt))
    letters = len(re.findall(r"(?m)^[A-Z]\. ", prompt))
    rows = next((value for _, value in answer if isinstance(value, list)), [])
    places = [*values(answer, "place"), "Nowhere"]
    people = values(answer, "person") + [c.split()[-1] for c in values(answer, "choice")]
    inputs = {
        "places": dict.fromkeys(places, "") if isinstance(getattr(question, "places", 0), dict) else places,
        "venues": [{"name": place} for place in places],
        "people": {name: name for name in people} if isinstance(question, Resolving) else list(dict.fromkeys(people)),
        "doubtful": values(answer, "replaces") + values(answer, "number"),
        "others": list(dict.fromkeys([*people, *values(answer, "to")])),
        "addressable": values(answer, "to"),
        "spots": dict.fromkeys(values(answer, "spot"), ""),
        "options": {choice: [] for choice in values(answer, "choice")},
        "answers": dict.fromkeys(values(answer, "best_first"), ""),
        "facts": re.findall(r"(?m)^\d+\. (.*)", prompt),
        "secrets": [Memo(text="A secret")] * count,
        "statements": ["A habit"] * count,
        "listener": "".join(re.findall(r"Is this secret for (\w+)", prompt)),
        "count": len(rows),
        "most": len(rows),
    }  # fmt: skip
    if values(answer, "because") or inputs["doubtful"]:
        inputs["memories"] = [{"text": "A memory", "kind": "reflection"}] * count
    if header := getattr(question, "header", None):
        now = f"{header.now:%Y-%m-%d} {values(answer, 'time')[0]}" if "plan" in dict(answer) else header.now  # fmt: skip
        held = [Intention(id="", memory="", what="something")] * letters
        felt = values(answer, "feeling") if question.header.is_brief else []
        who = header.who.model_copy(update={"short": felt[0].split()[0]} if felt else {})
        inputs["header"] = Header(who=who, intentions=held, now=now)
    if question.kind in ("interview", "vote"):
        inputs["options"] = values(answer, "choice")
    if question.kind == "rooms":
        inputs["rooms"] = [(use.room, [use.bed] if use.bed else []) for use in answer.rooms]
    if question.kind == "outcome":
        inputs["was_there"] = "went to" in prompt
    if question.kind == "browse":
        authors = re.findall(r"(?m)^\(\d\) (.+?),", prompt)
        inputs["posts"] = [question.posts[0].model_copy(update={"author": a}) for a in authors]
    if question.kind == "look_times":
        inputs["most"] = len(answer.times)
    if question.kind == "intend":
        inputs["whisper"] = "A whisper" * ("inner voice" in prompt)
    if getattr(question, "thing", "") and not values(answer, "object_becomes"):
        inputs["thing"] = ""
    if question.kind == "survey":
        inputs["options"] = values(answer, "answer")
    if question.kind == "portrait":
        inputs["facts"] = prompt.splitlines()[:-1]
    if question.kind == "deal":
        # An option's action is shown as it stands, so it can hold the whole choice.
        action = "offer" if answer.wants else answer.choice
        item, person = answer.choice.split()[1::2] if answer.wants else (None, None)
        inputs["options"] = [
            {"action": action, "item": item, "person": person, "most": answer.count or 0}
        ]
        inputs["wanted"] = values(answer, "wants")
    return type(question).model_validate(dict(question) | inputs)


def test_a_question_needs_only_its_file_and_one_rule():
    """Both are found where they stand. A judge's rule needs no town, and so is its own."""
    assert {"speak", "vote", "survey", "details"} <= {kind.kind for kind in QUESTIONS}
    for kind in QUESTIONS:
        has_a_rule = _answer.dispatch(kind) is not _answer.dispatch(object)
        assert has_a_rule != (kind.rule is not Question.rule), kind
        assert kind.grammar is Question.grammar, kind


@pytest.mark.parametrize(("case", "prompt", "answer"), EXAMPLES)
def test_an_example_fits_the_grammar_and_is_read_back_from_both_forms(case, prompt, answer):
    question = posed_like(case, prompt, answer)
    assert re.fullmatch(as_regex(question.grammar()), forms.write(answer, terse=True))
    for terse in (True, False):
        held = {"cover": None} if terse and question.kind == "confide" else {}
        expected = question.check(answer.model_copy(update=held))
        assert forms.read(question, forms.write(answer, terse)) == expected


@pytest.mark.parametrize("question", CASES, ids=lambda question: question.kind)
def test_the_rules_answer_passes_the_checks_put_on_a_model(question):
    answer = rules()(question)
    # By its fields, since the odds of a drawn answer come beside a reply and not in it.
    assert dict(forms.read(question, forms.write(answer, terse=False))) == dict(answer)
    assert forms.schema(question)["required"] == list(question.answer.model_fields)


@pytest.mark.parametrize("question", FIRST.values(), ids=FIRST)
def test_junk_is_never_an_answer(question):
    junk = ["", "I'm sorry, I can't help with that.", "<html>502</html>", "Error: rate limit", "{}"]
    for reply in [*junk, "[1]", '{"a":' * 3000, "<think>8"]:
        with pytest.raises(Unusable):
            forms.read(question, reply)


@pytest.mark.parametrize(
    ("name", "reply", "expected"),
    [
        ("Importance", "Sure, here you go: 7", {"importance": 7}),
        ("Locate", '{"choice": "The Kitchen"}', {"choice": "kitchen"}),
        ("Carries", "<think>no</think>\nyes", {"carries": True}),
        ("Insights", "2, 4 | Eli seems kind.", {"insights": [{"insight": "Eli seems kind", "because": [2, 4], "moves_them": False}]}),
        ("Summary", '{"summary": "Dana\\u001b[31m is a\\nvet"}', {"summary": "Dana [31m is a vet"}),
    ],
)  # fmt: skip
def test_replies_are_understood(name, reply, expected):
    assert forms.read(FIRST[name], reply).model_dump() == expected


def plan(*rows):
    return {"plan": [{"time": time, "activity": "resting", "place": place} for time, place in rows]}


@pytest.mark.parametrize(
    ("name", "reply", "told"),
    [
        ("Locate", {"choice": "attic"}, "kitchen"),
        ("Insights", {"insights": [{"insight": "Eli is kind", "because": [9]}]}, "memory"),
        ("Speak", says("In June.", [9]), "memory"),
        ("Debrief", learns({"fact": "It is open", "importance": 5, "replaces": 9}), "memory"),
        ("Debrief", learns({"fact": "It is open", "importance": 11}), "importance"),
        ("Secrets", secret(3), "2"),
        ("DecideOnPeople", talks_to("Zed"), "Eli"),
        ("DecideOnEvent", does("mopping", "Atlantis", 10), "Farm"),
        ("DecideOnEvent", does("mopping", "Farm", None), "minutes"),
        ("Intend", intends(new("fishing", day="someday")), "day"),
        ("Intend", intends(new("fishing", time="teatime")), "time"),
        ("Intend", intends({"change": f"{DROP} A"}), "upcoming"),
        ("DayPlan", plan(("09:00", "Farm"), ("08:00", "Farm")), "time"),
        ("DayPlan", plan(("07:00", "Atlantis")), "Surgery"),
        ("KnowOneself", {"awake": "07:00-08:00"}, "awake"),
    ],
)
def test_a_fault_of_form_is_refused_with_what_to_mend(name, reply, told):
    with pytest.raises(Unusable, match=told):
        forms.read(FIRST[name], json.dumps(reply))


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("Speak", says("None of your business.", [2])),
        ("Speak", says("Lo cierran al empezar el verano.", [2])),
        (
            "Insights",
            {
                "insights": [
                    {"insight": "Our smith has a good heart", "because": [2], "moves_them": False}
                ]
            },
        ),
        ("DecideOnEvent", does("watching it", "Farm", 5, object_becomes="still running over")),
    ],
)
def test_what_an_answer_says_is_never_a_reason_to_refuse_it(name, reply):
    answer = forms.read(FIRST[name], json.dumps(reply))
    assert answer.model_dump(include=set(reply)) == reply


@pytest.mark.parametrize("odd", ['She said "no" | twice', "-", "|", "a\\b\nc", "她欠了债" * 200])
def test_a_mark_stays_with_the_fact_that_was_read_out(odd):
    question = FIRST["Secrets"].model_copy(update={"facts": ["Jo sails", odd]})
    second = list(question._read_out())[1]
    reply = f"1 | Jo sails | habit\n2 | {second} | secret"
    assert re.fullmatch(as_regex(question.grammar()), reply)
    assert question.marked(forms.read(question, reply)) == [1]
    assert len(reply.encode()) / 2 < question.reply_limit()
    assert not re.fullmatch(as_regex(question.grammar()), reply.replace("Jo sails", "a debt"))


def test_an_item_of_the_header_is_not_speech():
    held = [Intention(id="1", memory="", what="mending the gate", place="Farm")]
    header = FIRST["Speak"].header.model_copy(update={"intentions": held})
    question = FIRST["Speak"].model_copy(update={"header": header})
    with pytest.raises(Unusable, match="not speech"):
        forms.read(question, json.dumps(says("A. mending the gate, Farm.", [])))
    assert header.spoken(f'{header.name}: "I am mending the gate."') == "I am mending the gate."


def test_an_item_of_a_plan_replaces_those_that_begin_within_it():
    rows = [("07:00-08:00", "Riverbank"), ("07:00-17:00", "Surgery"), ("17:00-22:00", "Farm")]
    day = forms.read(FIRST["DayPlan"], json.dumps(plan(*rows)))
    assert [entry.place for entry in day.plan] == ["Surgery", "Farm"]


def test_an_item_out_of_order_interrupts_the_one_that_it_falls_in():
    rows = [("07:00-17:00", "Surgery"), ("17:00-21:45", "Farm"), ("09:30-10:00", "Riverbank")]
    day = forms.read(question := FIRST["DayPlan"], json.dumps(plan(*rows)))
    assert [(f"{item.start:%H:%M}", item.where) for item in question.items(day)] == [
        ("07:00", "Surgery"),
        ("09:30", "Riverbank"),
        ("10:00", "Surgery"),
        ("17:00", "Farm"),
    ]


def test_what_follows_on_from_the_night_is_no_part_of_the_day():
    rows = [("07:00-21:00", "Surgery"), ("21:00-10:00", "Farm"), ("10:00-08:00", "Riverbank")]
    day = forms.read(FIRST["DayPlan"], json.dumps(plan(*rows)))
    assert [entry.place for entry in day.plan] == ["Surgery", "Farm"]


def test_a_short_gap_in_a_plan_is_closed_and_a_long_one_is_spent_at_home():
    rows = [("07:00-11:45", "Surgery"), ("12:00-13:00", "Riverbank"), ("15:00-22:00", "Surgery")]
    day = forms.read(question := FIRST["DayPlan"], json.dumps(plan(*rows)))
    assert [(f"{item.start:%H:%M}", item.where) for item in question.items(day)] == [
        ("07:00", "Surgery"),
        ("12:00", "Riverbank"),
        ("13:00", "Farm"),
        ("15:00", "Surgery"),
    ]


def test_a_plan_is_told_which_intentions_are_for_another_day():
    question = FIRST["DayPlan"]
    held = [
        Intention(id=what, memory="", what=what, day=start.date(), start=start)
        for what, days in (("dancing", 0), ("sailing", 1))
        for start in [question.header.now + timedelta(days=days, hours=1)]
    ]
    header = question.header.model_copy(update={"intentions": held})
    lines = question.model_copy(update={"header": header}).prompt().splitlines()
    assert [line for line in lines if "sailing" in line] == ["Not today: sailing"]
    assert "A. dancing, today, 8am" in lines


def test_the_rows_of_a_terse_reply_find_their_lists():
    rows = [
        "refused | the swim",
        "heard | It is sold | 6 | open | -",
        "Eli | wary | likes less | trusts the same",
    ]
    answer = forms.read(FIRST["Debrief"], "\n".join(["They spoke.", *rows, NO_MORE]))
    assert [each.what for each in answer.intentions] == ["the swim"]
    assert [(each.fact, each.importance) for each in answer.learnt] == [("It is sold", 6)]
    assert [(each.person, each.liking) for each in answer.ties] == [("Eli", "less")]


@pytest.mark.parametrize("question", FIRST.values(), ids=FIRST)
def test_a_capable_model_gets_the_same_prompt_without_the_props(question):
    helped, alone = (forms.messages(question, False, each) for each in (True, False))
    assert helped[-1][1].startswith(alone[-1][1].removesuffix(":"))
    assert len(alone) == (2 if question.stands_alone else len(helped))
    assert not question.hints or (question.hints in helped[0][1]) > (question.hints in alone[0][1])


@pytest.mark.parametrize(
    ("given", "props"),
    [
        ({}, "full"),
        ({"mind": "openai"}, "none"),
        ({"mind": "openai", "model": "llama3.2:3b"}, "full"),
        ({"mind": "openai", "model": "SmolLM2-135M-Instruct"}, "full"),
        ({"mind": "openai", "model": "Qwen3-235B-A22B"}, "none"),
        ({"mind": "openai", "model": "llama3.2", "base_url": "http://localhost:11434/v1"}, "full"),
        ({"mind": "openai", "scaffolding": "examples"}, "examples"),
    ],
)
def test_scaffolding_goes_by_the_mind_and_its_size_unless_it_is_set(given, props):
    assert Settings(**given).props == props


@pytest.mark.parametrize(
    ("line", "fits"),
    [
        *((line, True) for line in ("A pity.", "I do.", "Coffee?", "D'accord.", "Hé!", "好的")),
        *((line, False) for line in ("A. rowing", "B. rowing", "C rowing", "B? Rowing", "2. Rain")),
    ],
)
def test_the_grammar_keeps_a_line_from_beginning_as_an_item_of_a_list(line, fits):
    assert bool(re.fullmatch(as_regex(SENTENCES), line)) == fits
