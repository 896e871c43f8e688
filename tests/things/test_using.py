"""Things as a user meets them: interventions, errors, plug-ins, reports and the manual."""

import csv
import json
import re
from pathlib import Path

import pytest
from pydantic import BaseModel

import graphville
from benchmarks.scripted import completion, sound
from benchmarks.scripted_answers import kind_of
from graphville import InputError, Plugin
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from tests.things.towns import ADA, BEN, held, market, played, remembered
from tests.towns import ROOT, digest, events

SHOP = """
start: 2024-05-06 09:00
hours: 0.5
places:
  Hall: {stock: {loaf: {count: 2, price: 2}}}
  Shed: {key: key}
residents:
  - {name: Ada Finch, home: Hall, about: Ada rests, has: {coin: 5, key: 1}}
  - {name: Ben Okoro, home: Hall, about: Ben rests}
"""


@pytest.fixture
def shop(cli):
    Path("shop.yaml").write_text(SHOP)
    return "shop.yaml"


def test_a_gift_is_shown_traced_reported_exported_replayed_and_forked(cli, shop):
    with graphville.load(shop, out="run", mind="rules") as town:
        assert town.observe().people[ADA].has == {"coin": 5, "key": 1}
        town.intervene(give="ada", to="Ben", item="Coin", count=2)
        assert "📦 Ada Finch gave Ben Okoro 2 coin" in [each.text for each in town.step()]
        assert town.observe().people[BEN].has == {"coin": 2}
    cli("give", "run", "Ben", "Ada", "coin", "--count", 3)
    cli("give", "run", "Ada", "Ben", "key")
    assert "Ben Okoro finds that Ben Okoro has only 2 coin" in cli("resume", "run").out
    assert "Ben Okoro: 2 coin, 1 key" in cli("report", "run").out
    why = cli("why", "run", "Ben", "Ada gave Ben 2 coin", "--json").json
    assert [link["kind"] for link in why["tree"]] == ["observation", "deal", "intervention"]
    assert (
        "Ben Okoro has 1 key: Ada Finch gave Ben Okoro 1 key"
        in cli("why", "run", "Ben", "a key").out
    )
    cli("export", "run", "--format", "csv", "--out", "out")
    deals, holdings = (
        list(csv.DictReader(Path(f"out/{name}.csv").read_text().splitlines()))
        for name in ("deals", "holdings")
    )
    assert [(d["source"], d["to"], d["item"], d["count"]) for d in deals] == [
        (ADA, BEN, "coin", "2"),
        (ADA, BEN, "key", "1"),
    ]
    assert [h["count"] for h in holdings if (h["holder"], h["item"]) == (ADA, "coin")] == ["5", "3"]
    assert cli("replay", "run", "--json").json["divergence"] is None
    cli("fork", "run", "--at", "2024-05-06 09:10", "fork")
    cli("resume", "fork")
    assert digest("fork") == digest("run")
    cli("fork", "run", "renamed", "--rename", "Ben=Joan Smith")
    assert cli("report", "renamed", "--json").json["holdings"]["Joan Smith"] == {
        "coin": 2,
        "key": 1,
    }


def test_a_player_can_ask_for_a_thing_and_a_gift_is_observed_once(shop):
    with graphville.load(shop, out="run", mind="rules") as town:
        town.intervene(control="Ben")
        town.step()
        town.intervene(give="Ada", to="Ben", item="coin")
        town.talk("Ben", "Ada", "I need the key.")
        town.step()
        assert town.observe().people[BEN].has == {"coin": 1, "key": 1}
    with RunLog.open(Path("run")) as log:
        assert [m.text for m in log.memories(ADA)].count("Ada Finch gave Ben Okoro 1 coin") == 1


def test_the_route_gives(shop):
    from fastapi import FastAPI
    from fastapi.testclient import TestClient

    from graphville.viewer.api import control_routes
    from graphville.viewer.run_reader import RunReader

    with graphville.load(shop, out="run", mind="rules") as town:
        app = FastAPI()
        app.include_router(control_routes(RunReader(town.folder, {}, ()), str))
        gift = {"give": "Ada", "to": "Ben", "item": "coin"}
        assert TestClient(app).post("/intervene", json=gift | {"count": -2}).status_code == 422
        assert TestClient(app).post("/intervene", json=gift | {"count": 2}).status_code == 200
        town.step()
        assert town.observe().people[BEN].has == {"coin": 2}


def test_a_bad_gift_gets_a_clear_error_and_changes_nothing(shop):
    mistakes = [
        ({"count": -2}, "count: should be greater than or equal to 1"),
        ({"count": 1.5}, "count: should be a whole number"),
        ({"item": "coins"}, "no item called 'coins'. Did you mean 'coin'?"),
        ({"to": "Zed"}, "nobody called 'Zed'"),
        ({"give": "Zed"}, "nobody called 'Zed'"),
        ({"to": "Ada"}, "should be someone else"),
        ({"item": None}, "`give` goes with `item` and `to`"),
    ]
    with graphville.load(shop, out="run", mind="rules") as town:
        for change, message in mistakes:
            with pytest.raises(InputError, match=re.escape(message)):
                town.intervene(**{"give": "Ada", "to": "Ben", "item": "coin"} | change)
        assert not {each.kind for each in town.step()} & {"intervention", "deal"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("coin: 5", "coin: -5", "has.coin: should be greater than or equal to 0"),
        ("coin: 5", "coin: 5, Coin: 1", "names an item twice"),
        ("{coin: 5, key: 1}", "5 coins", "like {coin: 5, key: 1}"),
        ("count: 2", "count: -2", "count: should be greater than or equal to 0"),
        ("price: 2", "price: 2 shell", "price: there is no item called 'shell'"),
        ("price: 2", "owner: Zed", "owner: there is nobody called 'Zed'"),
        ("price: 2", "grows: {every: 60}", "needs `by` or `times`"),
        ("price: 2", "prise: 2", "Did you mean 'price'?"),
        ("key: key", "key: kee", "no item called 'kee'. Did you mean 'key'?"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(tmp_path, old, new, message):
    (tmp_path / "shop.yaml").write_text(SHOP.replace(old, new))
    with pytest.raises(InputError, match=re.escape(message)):
        load_scenario(tmp_path / "shop.yaml")


def in_the_manual(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs/things.md").read_text("utf-8"))


def test_the_manuals_town_loads_and_its_action_happens_whole_or_not_at_all(tmp_path):
    (tmp_path / "town.yaml").write_text(in_the_manual("yaml")[0])
    assert load_scenario(tmp_path / "town.yaml").residents[0].has
    module = {}
    exec(next(code for code in in_the_manual("python") if "def bake" in code), module)
    script = [(0, ADA, "bake", {"loaves": count}) for count in (3, 9, -1, 2)]
    scenario = market(has=({"flour": 4},), items=["loaf"])
    town, history = played(scenario, script, ticks=2, plugins=[module["plugin"]])
    assert held(town) == {ADA: {"loaf": 2}}
    assert [refusal["reason"] for refusal in events(history, "rejection")] == [
        "Ada Finch has only 4 flour",
        "the oven holds only six loaves",
        "the details make no sense (loaves)",
    ]
    assert "Ada Finch baked 2 loaves" in remembered(history, ADA)


def test_an_action_at_an_unknown_place_is_refused_before_the_run(shop):
    class Nothing(BaseModel): ...

    plugin = Plugin("wishing")

    @plugin.action(Nothing, at="Hal")
    def wish(nothing, scene): ...

    with pytest.raises(
        InputError, match=r"not a place or a room in this town\. Did you mean 'Hall'"
    ):
        graphville.load(shop, out="run", mind="rules", plugins=[plugin])
    assert not Path("run").exists()


@pytest.mark.parametrize("succeeds", [True, False])
def test_the_game_master_judges_a_free_form_attempt(cli, shop, server, succeeds):
    def script(request):
        if request["messages"][0]["content"].startswith("You are a game master"):
            assert "Attempt: tossing a coin in the well" in request["messages"][-1]["content"]
            verdict = {"reason": "there is no well", "outcome": "Ada's coin sinks"}
            return completion(json.dumps(verdict | {"succeeds": succeeds, "uses_up": "coin"}))
        if kind_of(request) == "details":
            return completion(json.dumps({"what": "tossing a coin in the well"}))
        if kind_of(request) == "deal":
            is_urged = "New: Make a wish" in request["messages"][-1]["content"]
            choice = "try something" if is_urged else "do nothing"
            return completion(json.dumps({"thought": "Why not?", "choice": choice}))
        return sound(request)

    server.script, recipe = script, ROOT / "examples/plugins/game_master.py"
    with graphville.load(shop, out="run", base_url=server.url, plugins=[recipe]) as town:
        town.intervene(whisper="Ada", text="Make a wish")
        told = "\n".join(each.text for each in town.step(2))
        assert town.observe().people[ADA].has["coin"] == 5 - succeeds
    assert ("Ada's coin sinks" if succeeds else "finds that there is no well") in told
    assert cli("replay", "run", "--plugin", recipe, "--json").json["divergence"] is None
