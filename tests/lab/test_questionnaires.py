"""Questionnaires, from YAML or from Qualtrics, put to a town, a scenario or a table."""

import csv
import json
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
import yaml

from benchmarks.respondents import weighing
from benchmarks.scripted import Response, completion
from benchmarks.scripted_answers import prompt_of
from graphville.lab.surveys.kinds import kind_of
from graphville.minds import forms
from graphville.minds.grammar import as_regex
from graphville.minds.question import Unusable
from graphville.questions.survey import PollOfSeveral
from graphville.scenario.questionnaire import SurveyQuestion
from graphville.scenario.questionnaire_file import read_questionnaire
from tests.lab.qualtrics_study import block, logic, selected, sets, shows, write_qsf
from tests.lab.test_surveys import RULES, rows, town
from tests.scenario.test_qualtrics import question

FUELS = ["wood", "coal", "peat"]
FARES = [{"name": name, "set": {"fare": fare}} for name, fare in (("low", "2"), ("high", "9"))]
QUESTIONS = [
    {"name": "burns", "ask": "What do you burn in your stove?", "several": FUELS},
    {"name": "why", "ask": "Why ${burns}?", "text": True, "when": {"of": "burns", "equals": "peat"}},
    {"name": "price", "shuffle": FARES, "pick": 1},
    {"show": "The bus will cost ${fare} coins for the ${party} party."},
    {"name": "likes", "ask": "How do you like", "rows": {"bus": "the bus", "tram": "the tram"}, "scale": [1, 3]},
    {"end": True, "when": {"of": "debt", "above": 5}},
    {"name": "best", "ask": "Which do you burn in your stove?", "rank": FUELS},
]  # fmt: skip


def model(server):
    Path("settings.yaml").write_text(f"base_url: {server.url}\nformat: json_schema\n")
    return "--settings", "settings.yaml"


def written(questions=QUESTIONS, **keys):
    Path("poll.yaml").write_text(yaml.safe_dump({"questions": questions, **keys}))
    return "--questionnaire", "poll.yaml"


def people(count=4):
    lines = (f"{['green', 'blue'][n % 2]},{n},secret{n % 2}" for n in range(count))
    Path("people.csv").write_text("\n".join(["party,debt,vote", *lines]))
    return "people.csv"


def sent(server, text):
    return [prompt for prompt in map(prompt_of, server.requests) if text in prompt]


def test_a_scenarios_questionnaire_follows_its_conditions_and_reaches_every_output(cli):
    file = town(surveys={"home": {"questions": QUESTIONS}})
    found = cli("run", file, "--out", "run", "--json", *RULES).json["surveys"]
    asked = {name: own["waves"][0]["asked"] for name, own in found.items()}
    assert asked == {"home.burns": 4, "home.why": 1, "home.likes_bus": 4, "home.likes_tram": 4, "home.best": 3}  # fmt: skip
    assert found["home.burns"]["waves"][0]["shares"] == {"wood": 0, "coal": 0.5, "peat": 0.5}
    assert found["home.best"]["waves"][0]["ranks"]["peat"] == 1
    cli("export", "run", "--format", "csv", "--out", "out")
    arms = Counter(row["arms"] for row in rows("out/answers.csv") if row["survey"] == "home.likes_bus")  # fmt: skip
    assert arms == {'{"price": ["low"]}': 2, '{"price": ["high"]}': 2}
    assert "mean rank: " in cli("report", "run").out
    assert len(cli("survey", "run", "--name", "home", "--json").json["answers"]) == 16


@pytest.mark.parametrize("remember", [True, False])
def test_residents_who_have_not_lived_see_their_earlier_answers_unless_told_not_to(cli, server, remember):  # fmt: skip
    flags = (*written(remember=remember), *model(server), "--to", "Nora", "--json")
    found = cli("survey", town(hold_out=["party"]), *flags).json["answers"]
    (last,) = sent(server, "List them all")
    assert (f"stove?\nA: {found[0]['answer'].replace(' | ', ', ')}" in last) == remember
    assert re.search(r"will cost [29] coins for the \[…\] party", last) and "peat in her" in last
    calls = len(server.requests)
    assert cli("survey", "town.yaml", *flags).json["answers"] == found
    assert len(server.requests) == calls


def test_a_tables_answers_are_drawn_by_the_seed_from_the_models_probabilities(cli, server):
    server.script = weighing
    command = ("survey", people(30), "Tea?", "--scale", "1,4", "--hold-out", "vote", *model(server))

    def answers(*flags):
        return cli(*command, *flags, "--json").json["answers"]

    drawn, likeliest = answers(), answers("--temperature", 0)
    assert all(max(row["probabilities"].values()) >= 0.6 for row in drawn)
    assert 4 < sum(a["answer"] != b["answer"] for a, b in zip(drawn, likeliest, strict=True)) < 18
    assert answers() == drawn and len(server.requests) == 60
    assert sent(server, "Q: party\nA: green") and not sent(server, "secret")


def test_no_more_people_are_under_way_than_the_server_has_slots(cli, server, monkeypatch):
    monkeypatch.setattr("benchmarks.scripted._Handler.do_GET", lambda self: self._send(Response({"total_slots": 1})))  # fmt: skip
    steps = [{"name": f"q{n}", "ask": f"Question {n}?", "scale": [1, 3]} for n in range(4)]
    cli("survey", people(3), *written(steps), *model(server))
    who = [re.search(r"debt\nA: (\d)", prompt)[1] for prompt in sent(server, "Which letter")]
    assert sum(a != b for a, b in pairwise(who)) <= 5


def test_answers_that_do_not_fit_the_context_give_way_to_those_nearest_the_question(cli, server):
    asks = [f"What do you make of thing number {n} in the town?" for n in range(60)]
    Path("people.csv").write_text(",".join([*asks, "Do you own a canoe?"]) + "\n" + "fine," * 60 + "Two")  # fmt: skip
    Path("settings.yaml").write_text(f"base_url: {server.url}\nformat: json_schema\ncontext: 900")
    said = cli("survey", "people.csv", "Is a canoe fun?", "--scale", "1,3", "--settings", "settings.yaml")  # fmt: skip
    assert sent(server, "canoe?\nA: Two") and "do not fit the model's `context`" in said.err


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        ([{"ask": "Tea?", "text": True}], "needs a `name`"),
        ([QUESTIONS[0], QUESTIONS[0]], "two steps called 'burns'"),
        ([QUESTIONS[0], {"end": True, "when": {"of": "burns", "equals": "peet"}}], "Did you mean 'peat'"),
        ([QUESTIONS[0], {"show": "${burnz}"}], "is called 'burnz'. Did you mean 'burns'"),
        ([QUESTIONS[0], {"end": True, "when": {"of": "burns"}}], "should be a test"),
        ([{"show": "Hello"}], "from 1 to 2,000 questions"),
    ],
)  # fmt: skip
def test_a_faulty_questionnaire_is_refused(cli, steps, told):
    assert told in cli("survey", people(), *written(steps), "--mind", "rules", expect=2).err
    assert told in cli("check", town(surveys={"home": {"questions": steps}}), expect=2).err


def test_a_ranking_has_every_choice_once_in_either_form():
    ranking = PollOfSeveral(question="Order?", options=["Figs, dried", "Pears"], most=2, is_ranking=True)  # fmt: skip
    reply = "Sweeter. | Pears, Figs, dried | -"
    assert re.fullmatch(as_regex(ranking.grammar()), reply)
    assert forms.read(ranking, reply).answer == ["Pears", "Figs, dried"]
    with pytest.raises(Unusable, match="every choice once"):
        forms.read(ranking, json.dumps({"reason": "So.", "answer": ["Pears", "Pears"]}))


@pytest.mark.parametrize("cell", ["Pears,Figs, dried", "Figs, dried; pears", "Pears | Figs, dried"])
def test_a_list_is_read_whatever_separates_it(cell):
    kind = kind_of(SurveyQuestion(ask="Which?", several=["Figs", "Figs, dried", "Pears"]))
    assert kind.read(cell) == "Figs, dried | Pears"


def elaborate_qsf():
    either = logic(selected("QID1/SelectableChoice/1"), selected("QID1/SelectableChoice/2", Conjuction="Or"), selected("QID2/ChoiceNumericEntryValue/1", "GreaterThan", RightOperand="50", Conjuction="And"))  # fmt: skip
    questions = [
        question(1, "pet", "Which pet?", choices=["Cat", "Dog", "Fish"], QuestionJS="hide()"),
        question(2, "love", "How much?", "Slider", "HSLIDER", ["Love"], Configuration={"CSSliderMin": 0, "CSSliderMax": 10}),
        question(3, "name", "Name your ${q://QID1/ChoiceGroup/SelectedChoices} of ${date://CurrentDate/SL}", "TE", "SL", DisplayLogic=either),
        question(4, "skipped", "Skipped?", choices=["Yes", "No"]),
        question(5, "order", "In order", "RO", "DND", ["Sun", "Rain"]),
        question(6, "buys", "Do you buy ${lm://Field/1} in arm ${e://Field/arm}?", "Matrix", "Likert", ["Now"], ["Yes", "No"]),
        question(7, "map", "Click the map <img src='x.png'>", "HeatMap", "HM"),
        question(8, "late", "Never asked", choices=["Yes", "No"]),
    ]  # fmt: skip
    skip = {"Locator": "q://QID4/SelectableChoice/1", "Condition": "Selected", "SkipToDestination": "ENDOFBLOCK"}  # fmt: skip
    loop = {"Static": {"1": {"1": "tea"}, "2": {"1": "jam"}}}
    blocks = [block("a", 1, 2, 3), block("b", 4, 5, 7, skips={4: [skip]}), block("c", 6, Looping="Static", LoopingOptions=loop), block("d", 8)]  # fmt: skip
    ending = {"Type": "Branch", "FlowID": "FL_8", "BranchLogic": logic(selected("QID1/SelectableChoice/3", "NotSelected")), "Flow": [{"Type": "EndSurvey"}]}  # fmt: skip
    flow = [sets("FL_2", arm="${rand://int/1:2}"), {"Type": "WebService", "FlowID": "FL_3"}]
    return write_qsf(questions, blocks, [*flow, *map(shows, "abc"), ending, shows("d")])


def test_a_qsf_keeps_its_logic_and_lists_by_name_what_it_cannot(cli, server):
    lost = cli("import", elaborate_qsf(), "--json").json["not_carried_over"]
    assert [line.partition(":")[0] for line in lost] == ["FL_3", "pet", "name", "map"]
    assert read_questionnaire(Path("questionnaire.yaml"))[0] == read_questionnaire(Path("survey.qsf"))[0]  # fmt: skip
    server.script = lambda request: completion(
        json.dumps({"reason": "So.", "answer": "A" if "logprobs" in request else "Tom"})
    )
    said = cli("survey", people(2), "--questionnaire", "survey.qsf", *model(server), "--json")
    asked = [row["question"] for row in said.json["answers"] if row["row"] == 1]
    assert asked == ["pet", "love_1", "name", "skipped", "1_buys_1", "2_buys_1"]
    assert sent(server, "Survey: Name your Cat of […]") and "HeatMap" in said.err
    assert all(sent(server, f"Question: Do you buy jam in arm {arm}? - Now") for arm in (1, 2))


@pytest.mark.parametrize(
    ("options", "orders"),
    [
        ({"RandomizeQuestions": "RandomizeAll"}, lambda found: {order[0] for order in found} == set("abc")),
        ({"RandomizeQuestions": "RandomWithOnlyX", "Randomization": {"Advanced": {"TotalRandSubset": 1}}}, lambda found: found == set("abc")),
        ({"RandomizeQuestions": "Advanced", "Randomization": {"Advanced": {"FixedOrder": ["QID1", "{~Randomized~}", "{~Randomized~}"], "RandomizeAll": ["QID2", "QID3"]}}}, lambda found: found == {"abc", "acb"}),
    ],
)  # fmt: skip
def test_a_blocks_questions_are_shuffled_as_it_says(cli, options, orders):
    questions = [question(n, tag, f"{tag}?", choices=["Yes", "No"]) for n, tag in enumerate("abc", 1)]  # fmt: skip
    file = write_qsf(questions, [block("all", 1, 2, 3, **options)])
    found = cli("survey", people(6), "--questionnaire", file, "--mind", "rules", "--json").json
    assert orders({"".join(a["question"] for a in found["answers"] if a["row"] == n) for n in range(1, 7)})  # fmt: skip


@pytest.mark.parametrize("is_theirs", [True, False], ids=["its own survey", "another survey"])
def test_no_column_of_a_question_that_is_asked_reaches_a_prompt(cli, server, is_theirs):
    asked = question(5, "Q5", "Which pets?", "MC", "MAVR", ["Cat", "Other"])
    unasked = question(1, "Boat", "Do you own a boat?", choices=["A yawl", "None at all"])
    Path("elsewhere").mkdir()
    qsf = write_qsf([asked, *[unasked] * is_theirs], [block("one", 5)], path="elsewhere/pets.qsf")
    ids = [{"ImportId": "QID1"}, {"ImportId": "QID5", "choiceId": "1"}, {"ImportId": "QID5_2_TEXT"}]
    table = [["Boat", "Q5_1", "Q5_2_TEXT"], ["Do you own a boat?", "Which pets? - Cat", "Which pets? - Text"], [*map(json.dumps, ids)], [1, 1, "axolotl"]]  # fmt: skip
    with Path("export.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    said = cli("survey", "export.csv", "--questionnaire", qsf, *model(server)).err
    assert sent(server, "own a boat?") and "--questions" not in said
    assert not sent(server, "axolotl") and not sent(server, "Q: Which pets?")
    assert bool(sent(server, "A yawl")) == is_theirs
