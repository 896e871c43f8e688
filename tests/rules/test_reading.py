from datetime import datetime

import pytest

from graphville.rules import claims, cues, talk
from graphville.rules.gatherings import read_gathering
from graphville.rules.person import as_named, as_spoken
from graphville.rules.uses import use_of
from graphville.text.names import People, Places

PEOPLE = People(["Rose Hill", "Will Fox", "Ann Lee", "Ann Day", "Dr. Okoro", "de Witt"])
PLACES = Places(["The Old Barn", "Café Noir", "Town Library", "Rose's House"])
NOW = datetime(2024, 5, 6, 9)


def gathering(text):
    found = read_gathering(text, NOW, PEOPLE, PLACES, here="Town Library", home="Rose's House")
    return found and (
        found.what,
        found.place,
        f"{found.start:%d %H:%M}-{found.end:%H:%M}",
        found.host,
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rose is holding a dance at the Old Barn tomorrow at 8pm", ("dance", "The Old Barn", "07 20:00-22:00", "Rose Hill")),
        ("How are you today at Town Library? Will is hosting a quiz at cafe noir on Friday, 6-9pm", ("quiz", "Café Noir", "10 18:00-21:00", "Will Fox")),
        ("Come to Rose's birthday party at the barn on May 9th at noon!", ("birthday party", "The Old Barn", "09 12:00-14:00", "Rose Hill")),
        ("Meet me here at 3.", ("get-together", "Town Library", "06 15:00-17:00", None)),
        ("Rose is having a dinner party at her place tonight at 7", ("dinner party", "Rose's House", "06 19:00-21:00", "Rose Hill")),
        ("Rose is holding a dance tomorrow at 8pm", None),
        ("Rose is holding a dance at the Old Barn", None),
        ("Rose teaches a class at Town Library every day at 9am", None),
        ("Rose is having a nap at the Old Barn at 3pm", None),
        ("The dance at the Old Barn tomorrow at 8pm is cancelled", None),
    ],
)  # fmt: skip
def test_a_gathering_needs_a_place_and_a_time_in_the_words(text, expected):
    assert gathering(text) == expected


def test_names_are_found_and_ordinary_words_are_not():
    assert PEOPLE.find("Will you give Rose a rose? Ann Day will. Ann, too.") == [
        "Rose Hill",
        "Ann Day",
    ]
    assert PEOPLE.find("Dr. Okoro met de Witt") == ["Dr. Okoro", "de Witt"]


@pytest.mark.parametrize(
    ("third", "first"),
    [
        (
            "Rose is selling her boat and wants a good price",
            "I am selling my boat and want a good price",
        ),
        ("Rose bakes bread and cakes", "I bake bread and cakes"),
        ("Will has lost Rose's key", "You have lost my key"),
    ],
)
def test_a_statement_is_spoken_in_the_first_and_second_person(third, first):
    assert as_spoken(third, ["Rose Hill", "Rose"], ["Will Fox", "Will"], others=False) == first


def test_a_listener_puts_names_back():
    assert (
        as_named("I'm selling my boat and want you to see it", "Rose", "Will")
        == "Rose is selling Rose's boat and wants Will to see it"
    )


@pytest.mark.parametrize(
    ("statement", "is_news"),
    [
        ("Tom saw a wolf near the mill", True),
        ("The ferry will stop running in June", True),
        ("Tom heard that the well is poisoned", True),
        ("Tom runs the Bakery", False),
        ("Tom has lived here for thirty years", False),
        ("Tom will be working then", False),
        ("It will be a lovely evening", False),
    ],
)
def test_news_is_told_from_background(statement, is_news):
    assert (cues.newsworthiness(statement) >= cues.NEWS) == is_news


@pytest.mark.parametrize(
    "statement",
    [
        "Word has reached him that a wolf has been seen",
        "Apparently a wolf has been seen, or so Tom was told",
        "Tom heard from a pedlar that a wolf has been seen and is telling everyone",
    ],
)
def test_a_rumour_is_passed_on_without_its_wrapping(statement):
    assert cues.newsworthiness(statement) >= cues.NEWS
    assert talk.gist(statement) == "A wolf has been seen"


def test_only_staff_stand_behind_a_counter():
    assert use_of("behind the bar counter")[:2] == ("serving behind the bar counter", None)


def test_winning_is_a_key_word_and_a_contraction_is_not():
    assert claims.key_words("Have you won anything? I won't say, and I haven't") == {"won"}
    assert not claims.key_words("I won't say")
