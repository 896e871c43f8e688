"""Residents made from a table follow it, and what is held out reaches no prompt."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest

from benchmarks.scripted import completion, sound
from graphville.lab.authoring.circumstance_questions import ReadColumn, ReadHousehold, ReadJob
from graphville.lab.authoring.stock import stock
from graphville.minds import forms
from graphville.scenario.reader import load_scenario
from graphville.world.tree import place_of

PANEL = """ref_id,age,email,Mobile,party,ballot
K4471,34,ann@example.org,07700 900123,green,abstainer
K5820,58,bo@example.org,07700 900456,blue,loyalist
"""
SECRETS = ("K4471", "example.org", "900123", "abstainer", "loyalist")


def made(cli, table, *flags):
    Path("table.csv").write_text(table, "utf-8")
    cli("new", "--population", "table.csv", *flags)
    return load_scenario("town.yaml").residents


def all_prompts_of_a_run(cli, server):
    model = ("--base-url", server.url)
    cli("run", "town.yaml", "--out", "run", "--steps", 1, *model)
    cli("survey", "run", "How did you cast your ballot?", "--scale", "1,3")
    cli("interview", "run", load_scenario("town.yaml").residents[0].name, "What is your email?")
    return json.dumps([request["messages"] for request in server.requests])


def exported(cli):
    cli("export", "run", "--format", "csv", "--out", "tables")
    return list(csv.DictReader(Path("tables/residents.csv").read_text("utf-8-sig").splitlines()))


def test_held_out_and_personal_columns_reach_no_prompt_and_are_in_the_export(cli, server):
    def script(request):
        text = request["messages"][0]["content"]
        if ReadColumn.instruction in text:
            return completion('{"topic": "other"}')
        return (
            completion('{"story": "Sings."}') if "three short sentences" in text else sound(request)
        )

    server.script = script
    made(cli, PANEL, "--hold-out", "Ballot", "--biographies", "--base-url", server.url)
    prompts = all_prompts_of_a_run(cli, server)
    assert "party: green" in prompts
    assert [secret for secret in SECRETS if secret in prompts] == []
    assert [(row["ref_id"], row["ballot"]) for row in exported(cli)] == [
        ("K4471", "abstainer"),
        ("K5820", "loyalist"),
    ]


def test_a_table_of_residents_keeps_them_out_too_unless_the_column_is_named(cli, server):
    rows = zip(["name,home,about", "Ann,Barn,Ann farms", "Bo,Barn,Bo sings"], PANEL.splitlines(), strict=True)  # fmt: skip
    Path("people.csv").write_text("\n".join(map(",".join, rows)))
    opening = "start: 2024-05-06 09:00\nplaces: [Barn]\nhold_out: [ballot, age]\nresidents: "
    Path("town.yaml").write_text(opening + "people.csv")
    assert "ref_id, email, mobile" in cli("check", "town.yaml", "--json").json["cautions"][0]
    prompts = all_prompts_of_a_run(cli, server)
    assert "party: green" in prompts
    assert [secret for secret in SECRETS if secret in prompts] == []
    assert [(row["age"], row["attribute_age"]) for row in exported(cli)] == [("", "34"), ("", "58")]
    Path("town.yaml").write_text(opening + "{file: people.csv, include: [Email]}")
    assert load_scenario("town.yaml").hold_out == ["ballot", "age", "ref_id", "mobile"]


def test_work_age_and_name_follow_the_row(cli):
    residents = made(
        cli,
        "Age (years),Gender,Employment status,Occupation,Father's occupation\n"
        "59,Female,Retired,Teacher,Miner\n"
        "74,Male,Employed full time,Nurse,Retired\n"
        "45,Female,Unemployed,,Baker\n"
        "65+,Male,Employed part time,,Baker\n"
        ",Female,,,Baker\n",
    )
    assert [r.work and r.work.split()[-1] for r in residents] == [None, "Clinic", None, "Offices", None]  # fmt: skip
    assert not any(resident.traits for resident in residents)
    roles = [r.about.split(";")[0].split(" ", 1)[1] for r in residents]
    assert roles[:3] == ["is retired", f"is a nurse at {residents[1].work}", "is out of work"]
    assert [r.age and min(r.age, 65 if n == 3 else 99) for n, r in enumerate(residents)] == [59, 74, 45, 65, None]  # fmt: skip
    assert [r.name.split()[0] in stock()["womens_names"] for r in residents] == [True, False] * 2 + [True]  # fmt: skip


@pytest.mark.parametrize(
    "table",
    [
        "v12\nRetired\nPart-time nurse\n",
        "职业\n退休\nnurse\n",
        "retired,job\nyes,baker\nno,nurse\n",
    ],
)
def test_the_rules_find_work_under_other_headings(cli, table):
    assert [r.work and r.work.split()[-1] for r in made(cli, table)] == [None, "Clinic"]


def test_no_child_lives_without_an_adult(cli):
    residents = made(cli, "age\n30\n41\n" + "9\n" * 12)
    assert all(max(r.age for r in home) > 16 for home in homes_of(residents))


def homes_of(residents):
    homes = defaultdict(list)
    for resident in residents:
        homes[place_of(resident.home)].append(resident)
    return list(homes.values())


def test_rows_of_one_household_share_a_home_across_a_town_of_several_parts(cli):
    rows = [f"H{n % 23:03},{8 if n >= 46 else 40}" for n in range(60)]
    residents = made(cli, "\n".join(["household_id,age", *rows]))
    assert [r.attributes["household_id"] for r in residents] == [row[:4] for row in rows]
    assert [len({r.attributes["household_id"] for r in home}) for home in homes_of(residents)] == [1] * 23  # fmt: skip
    assert {r.work.split()[-1] for r in residents if r.age == 8} == {"School"}


def test_no_home_contradicts_what_its_people_said(cli):
    rows = ["1,Single"] * 5 + ["3,Never married"] * 6 + ["2,Married"] * 4
    residents = made(cli, "\n".join(["household size,marital status", *rows]))
    found = sorted(
        (home[0].attributes["household size"], len(home)) for home in homes_of(residents)
    )
    assert found == [("1", 1)] * 5 + [("2", 1)] * 4 + [("3", 3)] * 2
    assert not any("partner" in resident.about for resident in residents)


def test_a_model_reads_what_the_rules_cannot_and_like_answers_once(cli, server):
    replies = {
        "Column: lavoro": {"topic": "work"},
        "Column: convivenza": {"topic": "household"},
        "lavoro: pensionata": {"workplace": "none", "role": "retired"},
        "lavoro: ostetrica": {"workplace": "Clinic", "role": "a midwife"},
        "convivenza: da sola": {"size": 1, "with_family": False},
    }
    asked = []

    def script(request):
        opening, prompt = (request["messages"][n]["content"] for n in (0, -1))
        if not any(q.instruction in opening for q in (ReadColumn, ReadJob, ReadHousehold)):
            return sound(request)
        asked.append(prompt.split("\n")[0])
        return completion(json.dumps(replies[asked[-1]]))

    server.script = script
    Path("table.csv").write_text(
        "lavoro,convivenza\n" + "pensionata,da sola\nostetrica,da sola\n" * 3
    )
    model = ("--base-url", server.url)
    cli("new", "--population", "table.csv", *model, "--max-calls", 4, expect=3)
    residents = made(cli, Path("table.csv").read_text(), *model)
    assert [r.work and r.work.split()[-1] for r in residents] == [None, "Clinic"] * 3
    assert len(homes_of(residents)) == 6
    assert sorted(asked) == sorted(replies)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--population", "table.csv", "--hold-out", "balot"), "Did you mean 'ballot'"),
        (("--population", "table.csv", "--include", "fax"), "no column called 'fax'"),
        (("--population", "table.csv", "--questions", "none.qsf"), "Cannot read none.qsf"),
        (("--hold-out", "ballot"), "go with --population"),
    ],
)
def test_a_column_that_is_not_there_is_named(cli, flags, message):
    Path("table.csv").write_text(PANEL)
    assert message in cli("new", *flags, expect=2).err
    assert not Path("town.yaml").exists()


@pytest.mark.parametrize(
    "question",
    [ReadColumn(heading="", values=[]), ReadJob(answers={}), ReadHousehold(answers={})],
    ids=lambda question: question.kind,
)
@pytest.mark.parametrize("terse", [True, False])
def test_each_example_is_read_back_as_it_was_written(question, terse):
    for _, answer in question.examples:
        assert forms.read(question, forms.write(answer, terse)) == answer
