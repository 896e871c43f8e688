"""Residents' attributes, from a CSV file or drawn for a new town."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks.scripted import completion
from graphville.scenario.reader import load_scenario
from tests.towns import ROOT

TABLE = "Our panel\n\nID;Age;Party;Tenure;Weight\n1;70;blue;owns;3\n2;22;green;rents;1\n3;40;red;N/A;0\n"


def made(cli, population, *flags, out="town.yaml"):
    cli("new", "--population", population, "--out", out, *flags)
    return load_scenario(out).residents


def test_stated_shares_are_met_and_a_seed_gives_one_town(cli):
    shares = ROOT / "examples/population.yaml"
    residents = made(cli, shares, "--residents", 60)
    assert Counter(r.attributes["party"] for r in residents) == {"green": 24, "blue": 36}
    assert set(Counter(r.attributes["income"] for r in residents).values()) == {20}
    assert sum(r.age >= 65 for r in residents) == 12
    assert len({tuple(r.attributes.values()) for r in residents}) == 6
    assert made(cli, shares, "--residents", 60, out="same.yaml") == residents
    other = made(cli, shares, "--residents", 60, "--seed", 1, out="other.yaml")
    assert [r.attributes for r in other] != [r.attributes for r in residents]


def test_the_oldest_band_may_be_open(cli):
    Path("shares.yaml").write_text("age: {under 65: 70%, 65+: 30%}")
    assert sum(r.age >= 65 for r in made(cli, "shares.yaml", "--residents", 20)) == 6


def test_a_table_is_sampled_by_whole_rows_and_weights(cli):
    Path("panel.csv").write_text(TABLE, "utf-8-sig")
    drawn = Counter(
        (r.age, *r.attributes.values()) for r in made(cli, "panel.csv", "--residents", 100)
    )
    assert set(drawn) == {(70, "blue", "owns"), (22, "green", "rents")}
    assert 62 < drawn[70, "blue", "owns"] < 88


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        (
            "p.yaml",
            "attributes:\n  party: {green: 0.4, blue: 0.4}",
            "line 2: attributes.party: the shares add up to 0.8",
        ),
        ("p.yaml", "age: {young: 1}", "a range like 18-29"),
        ("p.yaml", "party: {green: 1}", "is not a key here"),
        ("p.csv", "age,party\n30,green\nold,blue", "line 3: age: should be a whole number"),
        ("p.csv", "age,party\n", "a row for each person"),
    ],
)
def test_a_faulty_population_writes_nothing(cli, file, text, message):
    Path(file).write_text(text)
    assert message in cli("new", "--population", file, expect=2).err
    assert not Path("town.yaml").exists()


def test_biographies_are_capped_and_resumed(cli, server):
    server.script = lambda request: completion('{"story": "She left school early. She sings."}')
    flags = (
        "--population",
        ROOT / "examples/population.yaml",
        "--biographies",
        "--base-url",
        server.url,
    )
    cli("new", *flags, "--max-calls", 4, expect=3)
    residents = made(cli, *flags[1:])
    assert all(resident.about.strip().endswith("She sings") for resident in residents)
    assert sum("party: " in r["messages"][-1]["content"] for r in server.requests) == 6
    assert [path.name for path in Path().iterdir()] == ["town.yaml"]


def test_further_columns_of_a_csv_of_residents_become_attributes(cli):
    Path("people.csv").write_text("name,home,about,Religion,Income\nAnn,Barn,Ann bakes,None,n/a\n")
    Path("town.yaml").write_text("start: 2024-05-06 08:00\nplaces: [Barn]\nresidents: people.csv")
    assert load_scenario("town.yaml").residents[0].attributes == {"religion": "None"}
