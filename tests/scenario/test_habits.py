"""Scenarios as people really name and write them."""

from graphville.scenario.reader import load_scenario


def test_a_bundled_town_is_found_in_any_letter_case():
    assert load_scenario("CAFE") == load_scenario("cafe")
