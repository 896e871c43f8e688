import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from graphville.errors import InputError
from graphville.scenario.reader import TOWNS, load_scenario
from tests.scenario.test_reader import LANE

ROOT = Path(__file__).parents[2]
CAST = """name,age,home,about
No,41,Mill House,"No runs the Bakery; No wakes at 5am, daily"
Renée,,Mill House,Renée is a lodger
"""


def test_faults_of_every_kind_are_listed_at_once(cli):
    text = LANE.replace("2024-05-06 07:00", "soon").replace("07:00-15:00", "9-5")
    text = text.replace("home: Mill House", "home: Mil House\n    agee: 3\n    about: twice")
    Path("town.yaml").write_text(text.replace("shop: table", "shop: tabel"))
    found = cli("check", "town.yaml", "--json", expect=2).json["faults"]
    expected = [
        (2, "a date and a time"),
        (5, "morning or evening"),
        (13, "Did you mean 'Mill House'"),
        (14, "Did you mean 'age'"),
        (16, "'about' appears twice"),
        (19, "Did you mean 'Bakery: shop: table'"),
    ]
    assert [fault["line"] for fault in found] == [line for line, _ in expected]
    assert all(words in f["problem"] for f, (_, words) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("plan", "note"),
    [
        ("at the Bakery on May 6 at 2pm", None),
        ("at the Bakery on May 6 at 8pm", "Bakery is closed then"),
        ("at the Barn on May 6 at 2pm", "does not name a place"),
        ("at the Bakery on May 7", "does not name a time"),
        ("at the Bakery on May 5 at 2pm", "over before the start"),
    ],
)
def test_a_gathering_that_would_not_happen_is_pointed_out(cli, plan, note):
    Path("town.yaml").write_text(LANE.replace("No wakes at 5am", f"No is holding a dance {plan}"))
    notes = cli("check", "town.yaml", "--json").json["cautions"]
    assert all("rules mind" in found for found in notes)
    assert [note in text for text in notes] == [True] * bool(note)


@pytest.fixture
def cast(tmp_path):
    def residents(content):
        raw = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "cast.csv").write_bytes(raw)
        (tmp_path / "town.yaml").write_text(LANE.split("residents:")[0] + "residents: cast.csv")
        return load_scenario(tmp_path / "town.yaml").residents

    return residents


@pytest.mark.parametrize(
    "variant",
    [
        CAST.encode("utf-8-sig"),
        CAST.encode("utf-16"),
        CAST.encode("utf-16-le"),
        CAST.replace("é", "e\u0301"),
        CAST.replace("\n", "\r\n\r\n,,,\r\n"),
        CAST.replace(",", ";").replace("5am;", "5am,"),
        CAST.replace(",", "\t").replace("5am\t", "5am,"),
        "Our cast, by name\n\n" + CAST.replace("name,age,home", " Name , AGE,Home"),
        CAST.replace("Renée,,Mill House", "Renée, n/a , mill house"),
    ],
    ids=range(9),
)
def test_a_csv_as_people_save_it_gives_the_same_cast(cast, variant):
    assert cast(variant) == cast(CAST)
    assert [(r.name, r.age) for r in cast(variant)] == [("No", 41), ("Renée", None)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "Renée,,Mill House",
            "Renée,,Mil House",
            "cast.csv, line 3: .*Did you mean 'Mill House'",
        ),
        ("home,", "hoem,", "line 1: 'hoem' .*Did you mean 'home'"),
        ("age,", "name,", "'name' appears twice"),
        ("a lodger", "a lodger, and sings", "cast.csv, line 3: .*more cells than the header"),
        ('daily"', "daily", "line 2: a quote is opened and never closed"),
    ],
)
def test_a_fault_in_a_csv_is_named_with_its_line(cast, old, new, message):
    with pytest.raises(InputError, match=message):
        cast(CAST.replace(old, new))


def test_the_published_schema_is_current_and_fits_the_scenarios_here(cli):
    schema = json.loads((ROOT / "docs/scenario.schema.json").read_text("utf-8"))
    assert cli("check", "--schema").json == schema
    cli("new", "--out", "made.yaml")
    for path in [*TOWNS.glob("*.yaml"), ROOT / "examples/skerry_point.yaml", Path("made.yaml")]:
        jsonschema.validate(yaml.safe_load(path.read_text("utf-8")), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(LANE.replace("home:", "hmoe:")), schema)
