"""Residents who share a first name, or whose name is an ordinary word."""

from pathlib import Path

import pytest

from graphville.text.names import People, Places
from graphville.text.words import stems
from tests.stand_in import Staged
from tests.towns import NORA, PIET, advance, events, lane, lived, town_of

WILL = PIET | {"name": "Will Vos", "about": "Will saw a fox"}


def test_a_first_name_in_ones_own_story_is_ones_own(cli):
    host = NORA | {"about": "Nora is holding a tea dance at the Bakery on May 6 at 11am"}
    namesake = PIET | {"name": "Nora Vos", "about": "She bakes"}
    topics = {"dance": {"statement": "Nora is holding a tea dance", "place": "Bakery"}}
    scenario = lane(host, namesake, topics=topics)
    acts = [e for e in advance(town_of(scenario), 3.5).events if e.kind == "act"]
    assert {e.resident for e in acts if e.data["activity"] == "hosting the tea dance"} == {NORA["name"]}  # fmt: skip
    found = cli("report", lived(Path("run"), scenario, 3), "--json").json["topics"]["dance"]
    assert found["who"] == [NORA["name"], "Nora Vos"]


def test_will_tells_his_news():
    lines = events(advance(town_of(lane(NORA, WILL)), 4), "utterance", WILL["name"])
    assert any("I saw a fox" in line["text"] for line in lines)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Will saw a fox", ["will"]),
        ("Will", ["will"]),
        ("Who is Will?", ["will"]),
        ("Will, are you there?", ["will"]),
        ("Don lost Will's hat", ["don", "will"]),
        ("Nora will come. Will you? Don't be late.", []),
    ],
)
def test_will_is_searched_for_where_he_is_a_name(text, names):
    assert [stem for stem in stems(text) if stem in ("will", "don")] == names


@pytest.mark.parametrize(
    ("name", "story", "called"),
    [
        ("Frau Ana Ruiz", "Ana backt Brot", "Ana"),
        ("Frau Ana Ruiz", "Frau Ruiz backt Brot", "Frau Ruiz"),
        ("Frau Ana Ruiz", "Sie backt Brot", "Frau Ana Ruiz"),
        ("Frau Ana Ruiz", "Ana bakes; she is a friend of Frau Berg", "Ana"),
        ("Dr Ana Ruiz", "She works with Dr Lee and Dr. Kim", "Dr Ana Ruiz"),
        ("Rose Hill", "Every day Rose's dog digs up a rose", "Rose"),
        ("Herr Vogel", "Herr Vogel backt Brot", "Herr Vogel"),
        ("Mary Ann Lee", "Mary Ann bakes", "Mary Ann"),
        ("Nora Green", "She lives by the Green", "Nora Green"),
        ("Jan de Witt", "Hij woont in de stad", "Jan de Witt"),
        ("安娜·伯格", "安娜是面包师", "安娜"),
    ],
)
def test_a_resident_is_called_what_its_story_calls_it(name, story, called):
    people = People([name], {name: story})
    assert people.short(name) == called
    assert people.find(f"{called}!") == [name]


def test_a_visitor_has_no_story_and_goes_by_the_whole_name():
    assert People(["Frau Ruiz"], {}).short("Frau Ruiz") == "Frau Ruiz"


def test_a_place_is_mentioned_only_by_a_word_that_is_its_own():
    places = Places(["La Poste", "Rose's House", "Mill House", "Auberge du Port"], ["Rose Hill"])
    assert places.mentioned("Rose a la clef du house") == []
    assert places.mentioned("De la poste au port, puis Rose's House") == [
        "La Poste", "Auberge du Port", "Rose's House",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("story", "called"),
    [
        ("Sie ist eine fleißige Frau und backt Brot", "Frau Ana Ruiz"),
        ("Frau Ana Ruiz ist die Frau des Bäckers. Die Frau backt", "Frau Ana Ruiz"),
        ("Sie ist eine fleißige Frau. Ana backt Brot", "Ana"),
        ("Frau Ruiz backt Brot", "Frau Ruiz"),
    ],
)
def test_a_german_noun_is_no_name(story, called):
    name = "Frau Ana Ruiz"
    assert People([name], {name: story}, "Deutsch").short(name) == called


def test_a_word_of_a_place_puts_it_on_the_shortlist_in_any_case_but_does_not_name_it():
    places = Places(["Goldener Löwe", "Chez Marcel", "Библиотека"])
    assert places.mentioned("Ein Fest im Goldenen Löwen") == ["Goldener Löwe"]
    assert places.mentioned("Ждём в библиотеке") == ["Библиотека"]
    assert places.named("Restez chez vous") == []
    assert places.named("On dîne chez Marcel") == ["Chez Marcel"]


def test_a_story_is_cut_into_sentences_by_its_own_language():
    story = "Hans feiert am 8. März ein Fest. Er backt Brot bzw. Kuchen."
    town = Staged(lane(NORA | {"about": story}, language="German")).live(0.2)
    told = [memory.text for memory in town.memories(NORA["name"]) if memory.kind == "seed"]
    assert told == ["Hans feiert am 8. März ein Fest", "Er backt Brot bzw. Kuchen"]
