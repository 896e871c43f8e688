"""Random shares are independent, and a named group gives the same people again."""

import csv
import re
from pathlib import Path

import pytest
import yaml
from scipy import stats

from graphville.runs.starting import set_up
from graphville.scenario.reader import load_scenario

NAMES = [f"Person{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
AT = {"at": "2024-05-06 08:00"}
ASK = {"ask": "Do you trust the mayor?", "scale": [1, 7]}
ANNOUNCED = "It was announced: The well is dry"
RULES = ("--mind", "rules", "--steps", 1)


@pytest.fixture
def town(cli):
    def written(**keys):
        people = [
            {"name": name, "home": "Barn", "about": "Farms", "attributes": {"party": party}}
            for name, party in zip(NAMES, ["green", "blue"] * 10, strict=True)
        ]
        scenario = {"start": AT["at"], "hours": 0.2, "places": ["Barn"], "residents": people}
        Path("town.yaml").write_text(yaml.safe_dump(scenario | keys, sort_keys=False))
        return "town.yaml"

    return written


def reached(scenario, seed):
    """Whom each text reaches, and whom each survey asks."""
    scenario, found = set_up(scenario, {"mind": "rules", "seed": seed}).scenario, {}
    for event in scenario.events:
        names = event.to if event.announce else [event.whisper]
        found.setdefault(event.announce or event.text, set()).update(names)
    people = {resident.name: resident.attributes for resident in scenario.residents}
    return found | {name: set(s.chosen(people, seed)) for name, s in scenario.surveys.items()}


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_any_two_shares_overlap_only_as_much_as_chance_has_it(town):
    half = {"share": "50%"}
    events = [
        AT | {"whisper": "everyone", "text": "rumour", "share": 0.25},
        AT | half | {"announce": "correction"},
        AT | half | {"announce": "apology"},
    ]
    scenario = load_scenario(town(events=events, surveys={"one": ASK | half, "two": ASK | half}))
    draws = [reached(scenario, seed) for seed in range(60)]
    assert {(len(each["rumour"]), len(each["one"])) for each in draws} == {(5, 10)}
    for a, b in [("rumour", "correction"), ("correction", "apology"), ("apology", "one"), ("one", "two")]:  # fmt: skip
        chance = stats.hypergeom(20, len(draws[0][a]), 10)
        overlap = sum(len(each[a] & each[b]) for each in draws) / len(draws)
        assert overlap == pytest.approx(chance.mean(), abs=3.5 * chance.std() / len(draws) ** 0.5)


def test_another_event_changes_no_draw_and_a_repeated_one_is_drawn_anew(town):
    news = AT | {"announce": "news", "share": 0.5}
    alone = reached(load_scenario(town(events=[news])), 0)["news"]
    assert reached(load_scenario(town(events=[news | {"announce": "more"}, news])), 0)["news"] == alone  # fmt: skip
    assert reached(load_scenario(town(events=[news, news])), 0)["news"] > alone


def test_a_group_gives_the_same_people_again_or_everyone_else(town):
    groups = {
        "Treated": {"share": 0.5, "among": {"party": "green"}},
        "placebo": {"share": 0.2, "among": {"treated": "no"}},
    }
    events = [
        AT | {"whisper": "everyone", "text": "rumour", "among": {"treated": "yes"}},
        AT | {"announce": "correction", "among": {"treated": "Yes"}},
        AT | {"announce": "the rest", "among": {"treated": "no"}},
        AT | {"announce": "weather", "among": {"placebo": "yes"}},
    ]
    surveys = {"after": ASK | {"among": {"treated": "yes"}}}
    scenario = load_scenario(town(groups=groups, events=events, surveys=surveys))
    draws = [reached(scenario, seed) for seed in range(4)]
    for each in draws:
        assert each["rumour"] == each["correction"] == each["after"] < set(NAMES[::2])
        assert each["the rest"] == set(NAMES) - each["rumour"] > each["weather"]
        assert (len(each["rumour"]), len(each["weather"])) == (5, 3)
    assert len({frozenset(each["rumour"]) for each in draws}) > 1


def test_a_run_exports_its_groups_and_no_resident_knows_of_them(cli, town):
    events = [AT | {"announce": "The well is dry", "among": {"treated": "yes"}}]
    file = town(groups={"treated": {"share": 0.25}}, events=events)
    cli("run", file, "--out", "run", "--seed", 3, *RULES)
    cli("export", "run", "--format", "csv", "--out", "tables")
    treated = {row["resident"] for row in rows("tables/residents.csv") if row["treated"] == "yes"}
    memories = rows("tables/memories.csv")
    assert len(treated) == 5
    assert {row["resident"] for row in memories if row["text"] == ANNOUNCED} == treated
    assert not any("treated" in row["text"] for row in memories)
    asked = cli("survey", "run", ASK["ask"], "--scale", "1,7", "--among", "treated=no", "--json")
    assert {row["resident"] for row in asked.json["answers"]} == set(NAMES) - treated
    assert cli("replay", "run", "--json").json["matches"]


@pytest.mark.slow
def test_an_experiment_may_name_groups_for_its_conditions(cli, town):
    at = {"at": "2024-05-06 08:10"}
    study = {"scenario": town(), "settings": {"mind": "rules"}, "fork_at": at["at"]}
    study |= {"groups": {"treated": {"share": 0.25}}, "surveys": {"trust": ASK}}
    told = at | {"announce": "The well is dry", "among": {"treated": "yes"}}
    study["conditions"] = {"told": {"events": [told]}}
    Path("study.yaml").write_text(yaml.safe_dump(study))
    [cell] = cli("experiment", "study.yaml", "--out", "out", "--json").json["cells"]
    cli("export", f"out/{cell['run']}", "--format", "csv", "--out", "tables")
    heard = {r["resident"] for r in rows("tables/memories.csv") if r["text"] == ANNOUNCED}
    assert len(heard) == 5
    assert {r["resident"] for r in rows("out/survey-answers.csv") if r["treated"] == "yes"} == heard


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"groups": {"party": {"share": 0.5}}}, "is an attribute already"),
        ({"groups": {"a": {}}}, "needs a `share`"),
        ({"groups": {"a": {"share": 0.01}}}, "reaches nobody"),
        ({"groups": {"a": {"among": {"b": "no"}}, "b": {"share": 0.5}}}, "groups above it"),
        ({"groups": {"told": {"share": 0.5}}, "surveys": {"s": ASK | {"among": {"tolld": "no"}}}}, "Did you mean 'told'"),
        ({"hold_out": "prty"}, "Did you mean 'party'"),
    ],
)  # fmt: skip
def test_a_faulty_group_is_named_with_its_line(cli, town, keys, message):
    assert re.search(rf"line \d+: .*{message}", cli("check", town(**keys), expect=2).err)
