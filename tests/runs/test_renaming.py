"""A rename changes the person, and nothing else that has a part of the name."""

from pathlib import Path

import pytest
import yaml

import graphville
from graphville.runs.name_forms import Renamer
from graphville.runs.storage.log import RunLog
from graphville.text.names import People

RULES = ("--mind", "rules", "--embedder", "lexical", "--steps", 2)


def run(cli, *residents, **keys):
    people = [{"home": "Croft", "about": "Farms"} | resident for resident in residents]
    town = {"start": "2024-05-06 09:00", "hours": 1, "places": ["Hall", "Croft"]}
    Path("town.yaml").write_text(yaml.safe_dump(town | {"residents": people} | keys))
    cli("run", "town.yaml", "--out", "run", *RULES)


def ballot(matter, *choices):
    meeting = {"place": "Hall", "at": "2024-05-06 09:30", "asked": "everyone", "rounds": 0}
    return {"poll": meeting | {"matter": matter, "vote": {"choices": list(choices)}}}


def scenario_of(folder):
    with RunLog.open(Path(folder)) as log:
        return log.setup.scenario


def remembered(name):
    return [memory.text for memory in graphville.read("fork").memories(name)]


@pytest.mark.parametrize(
    ("old", "text", "expected"),
    [
        ("Will Young", "Will is late, and Will's van is gone", "Tom is late, and Tom's van is gone"),
        ("Will Young", 'Bo said to Will: "Will prices rise, Will?"', 'Bo said to Tom: "Will prices rise, Tom?"'),
        ("Will Young", "Do you trust Will? Will you say so", "Do you trust Tom? Will you say so"),
        ("Will Young", "Will Bo come? Bo gave Will the key", "Will Bo come? Bo gave Tom the key"),
        ("Will Young", "Young people like Mr Young", "Young people like Mr Hart"),
        ("Will Young", "Will Shakespeare bored Will Young", "Will Shakespeare bored Tom Hart"),
        ("Bill Quist", "Quist opposes the Bill, says Bill", "Quist opposes the Bill, says Tom"),
        ("Al English", "English", "English"),
        ("Al Union", "Do you back Union rule?", "Do you back Union rule?"),
        ("Pierre Blanc", "Le Mont Blanc. Pierre de taille", "Le Mont Blanc. Pierre de taille"),
        ("Ann Lee", "Ann the baker is in. I see Ann Tuesday", "Tom the baker is in. I see Tom Tuesday"),
        ("Victoria Lee", "On Monday Victoria sails on Lake Victoria", "On Monday Tom sails on Lake Victoria"),
        ("Mark Quist", "Mark your ballot. Mark votes", "Mark your ballot. Tom votes"),
        ("May Quist", "May sails on 6 May, or in May, or on May 9", "Tom sails on 6 May, or in May, or on May 9"),
        ("Tory Quist", "Tory is sure that Bo votes Tory", "Tom is sure that Bo votes Tory"),
        ("Tory Quist", "Tory", "Tory"),
        ("Jo Quist", "Jo is at Quist House: den", "Tom is at Quist House: den"),
    ],
)  # fmt: skip
def test_a_part_of_a_name_is_replaced_where_it_means_the_person(old, text, expected):
    rename = Renamer(
        old, "Tom Hart", People([old, "Bo Lind"]), ["Bo Lind"], {"Tory", "Quist House"}
    )
    assert rename(text) == expected


def test_a_last_name_stays_one_and_a_title_is_no_first_name():
    people = People(["Tilda Marsh"], {"Tilda Marsh": "She runs the shop"})
    rename = Renamer("Tilda Marsh", "Grace Hart", people, [], set())
    assert rename("Tilda, or Mrs Marsh") == "Grace, or Mrs Hart"
    rename = Renamer("Tilda Marsh", "Frau Ruiz", people, [], set())
    assert rename("Tilda bakes") == "Frau Ruiz bakes"
    rename = Renamer(
        "Mrs Marsh", "Grace Hart", People(["Mrs Marsh"], {"Mrs Marsh": "Bakes"}), [], set()
    )
    assert (
        rename("Mrs Marsh is a Mrs, not a Ms. Mrs is short")
        == "Grace Hart is a Mrs, not a Ms. Mrs is short"
    )


def test_outside_english_only_what_is_certain_is_replaced_and_the_rest_is_listed(cli):
    about = "Bo aime le Mont Blanc; Pierre de taille est son métier; Bo connaît Pierre Blanc"
    pierre = {"name": "Pierre Blanc", "about": "Pierre est boulanger; Il chante"}
    run(cli, pierre, {"name": "Bo Lind", "about": about}, language="French")
    listed = cli("fork", "run", "fork", "--rename", "Pierre=Jean Roux").err
    assert remembered("Bo")[:3] == about.replace("Pierre Blanc", "Jean Roux").split("; ")
    assert remembered("Jean Roux")[0] == "Jean Roux est boulanger"
    assert scenario_of("fork").residents[0].about.startswith("Jean Roux est")
    assert "Pierre de taille" in listed


def test_parties_choices_and_questions_stay(cli):
    matter, survey = "Will you back Labour or Whig?", {"ask": "Will it rain?", "scale": [1, 3]}
    run(
        cli,
        {"name": "Will Labour", "about": "Will bakes", "attributes": {"party": "Whig"}},
        {"name": "Bo Lind", "about": "Bo backs Labour; Bo likes Will", "attributes": {"party": "Labour"}},
        meetings=ballot(matter, "Labour", "Whig"),
        surveys={"rain": survey | {"among": {"party": "Labour"}}},
    )  # fmt: skip
    cli("fork", "run", "fork", "--rename", "Will Labour=Tom Hart")
    before, after = scenario_of("run"), scenario_of("fork")
    assert (after.meetings, after.surveys) == (before.meetings, before.surveys)
    assert [(r.name, r.attributes["party"]) for r in after.residents] == [
        ("Tom Hart", "Whig"),
        ("Bo Lind", "Labour"),
    ]
    assert remembered("Bo")[:3] == ["Bo backs Labour", "Bo likes Tom", "Bo's party: Labour"]
    assert list(cli("resume", "fork", "--hours", 0.5, "--json").json["meetings"]["poll"]["tally"]) == ["Labour", "Whig"]  # fmt: skip


@pytest.mark.parametrize(("old", "new"), [("Jo Quist", "Tom Hart"), ("Jo", "Tom")])
def test_a_candidate_and_a_spouse_are_the_person(cli, old, new):
    meetings = ballot("Should Jo chair the club?", old, "Bo")
    run(cli, {"name": "Jo Quist"}, {"name": "Bo", "attributes": {"spouse": old}}, meetings=meetings)
    cli("fork", "run", "fork", "--rename", "Jo=Tom Hart")
    after = scenario_of("fork")
    assert after.meetings["poll"].matter == "Should Tom chair the club?"
    assert after.meetings["poll"].vote.choices == [new, "Bo"]
    assert after.residents[1].attributes == {"spouse": new}


@pytest.mark.parametrize("name", ["Jo Quay", "Quay Jones"])
def test_a_place_or_a_thing_with_a_part_of_the_name_stays_and_the_fork_goes_on(cli, name):
    other = {"name": "Bo Lind", "work": "Quay", "about": "Bo fishes at Quay", "has": ["Jones"]}
    run(cli, {"name": name}, other, places=["Quay", "Croft"])
    assert "Bo fishes at Quay" in cli("fork", "run", "fork", "--rename", f"{name}=Tom Hart").err
    report = cli("resume", "fork", "--hours", 0.5, "--json").json
    assert (report["finished"], report["holdings"]["Bo Lind"]) == (True, {"Jones": 1})
    assert list(scenario_of("fork").places) == ["Quay", "Croft"]
    assert "Bo fishes at Quay" in remembered("Bo")


def test_a_whole_name_that_is_also_a_party_is_refused_and_leaves_no_fork(cli):
    run(cli, {"name": "Whig"}, {"name": "Bo"}, meetings=ballot("Who rules?", "Whig", "Tory"))
    assert "just that name" in cli("fork", "run", "fork", "--rename", "Whig=Tom", expect=2).err
    cli("fork", "run", "fork")
