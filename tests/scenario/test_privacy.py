"""Contact details reach no story, however they came into the scenario."""

from pathlib import Path

import pytest
import yaml

import graphville
from graphville.scenario.contact_details import masked
from graphville.scenario.reader import load_scenario

ANN = {"name": "Ann Lee", "home": "Hut", "about": "Ann bakes"}
SAID = [{"question": "Anything else?", "answer": "I keep bees. Write to ann@example.org."}]


def town(**keys):
    ann = ANN | {"attributes": {"email": "ann@example.org", "party": "green"}, "interview": SAID}
    scenario = {"start": "2024-05-06 08:00", "places": ["Hut"], "residents": [ann]}
    Path("town.yaml").write_text(yaml.safe_dump(scenario | keys))
    return "town.yaml"


def remembered(file):
    newcomer = {"name": "Bo", "home": "Hut", "about": "Bo sings", "attributes": {"phone": "555142"}}
    with graphville.load(file, mind="rules", embedder="lexical", out="run") as live:
        live.intervene(add=newcomer)
        live.step()
        return "\n".join(m.text for name in ("Ann", "Bo") for m in live.memories(name))


def test_attributes_interviews_and_newcomers_keep_them_out(cli):
    texts = remembered(town())
    assert [text for text in ("party: green", "I keep bees", "Bo sings") if text not in texts] == []
    assert [text for text in ("example.org", "555142") if text in texts] == []
    notes = " ".join(cli("check", "town.yaml", "--json").json["cautions"])
    assert "names them: email" in notes
    assert "interviews of: Ann Lee" in notes


def test_those_that_the_user_names_are_known(cli):
    texts = remembered(town(include=["Email", "phone", "interview"]))
    for text in ("email: ann@example.org", "Write to ann@example.org", "phone: 555142"):
        assert text in texts


def test_a_column_that_new_included_stays_included(cli):
    Path("table.csv").write_text("age,zip,email\n30,02139,a@example.org\n41,02140,b@example.org\n")
    cli("new", "--population", "table.csv", "--include", "zip")
    assert load_scenario("town.yaml").hold_out == ["email"]


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("Write to {}.", "jo.b+x@mail.example.org"), ("Try {} later", "jo (at) example (dot) org"),
        ("It is {}", "jo at example dot org"), ("My email is {}, yes", "jo at example.org"),
        ("I am on {}, mostly", "+44 20 7946 0018"), ("It was {}.", "(202) 555-0143"),
        ("It was {}.", "(020) 7946 0018"), ("Call me on {} at six", "555-0143"),
        ("C'est le {}.", "06.12.34.56.78"), ("Mi número es {}.", "612 345 678"),
        ("我的是{}。", "13800138000"), ("请写到{}吧", "jo@example.org"), ("See {}.", "https://example.org/jo"),
    ],
)  # fmt: skip
def test_only_the_detail_is_masked(text, detail):
    assert masked(text.format(detail)) == text.format("[…]")


@pytest.mark.parametrize(
    "text",
    [
        "I earned $1,250,000 in 1998-2004", "We met at 10:30 on 01.02.1980", "I shop at example.com",
        "Rent is 500-1000 a month", "I had no phone in 1998-2004", "They call it 100 years of rain",
    ],
)  # fmt: skip
def test_sums_and_dates_stay(text):
    assert masked(text) == text
