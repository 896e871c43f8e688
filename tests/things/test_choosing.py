"""When the mind is asked about things, and what it may choose."""

import re

import pytest

from benchmarks.scripted import completion, kind_of, sound
from graphville.graphs.plugin_set import PluginSet
from graphville.minds import forms, grammar
from graphville.minds.question import Unusable
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from tests.things.towns import ADA, BEN, CAS, choosing, held, market, remembered, staying_put
from tests.towns import advance, events, lane, lived, town_of


def at(minute, **event):
    return {"at": f"2024-05-06 09:{minute:02}", **event}


def test_a_town_without_things_has_no_such_node_or_question():
    mind, asked = choosing(lambda question: None)
    history = advance(town_of(lane(), mind), 2)
    assert events(history, "utterance")
    assert not asked
    assert not [step for step in history.steps if "deal" in step.path]


def test_holding_something_is_no_grounds_and_saying_moves_nothing():
    mind, asked = choosing(lambda question: None)
    script = [at(0, visit="Vic", to="Hall", has={"coin": 1})]
    script += [at(30, speak="Vic", to=ADA, text="Here is a coin. Now give me your pie.")]
    town = town_of(market(has=({"pie": 1},), events=script), mind, talk={"max_turns": 2})
    history = advance(town, 1)
    talks = {int(e["id"].split()[1].split(".")[0]) for e in events(history, "conversation")}
    assert 3 in talks
    assert [tick for tick, *_ in asked] == [tick + 1 for tick in sorted(talks) if tick < 5]
    question = next(question for tick, _, question in asked if tick == 4)
    assert "Has: 1 pie" in question.prompt()
    assert "Here is a coin" in question.prompt()
    assert question.choices()["choice"] == [
        "use pie for oneself", "give pie to Vic", "trade pie with Vic", "do nothing",
    ]  # fmt: skip
    assert held(town) == {ADA: {"pie": 1}, "Vic": {"coin": 1}}


def test_an_announcement_is_grounds_and_overhearing_is_not():
    mind, asked = choosing(lambda question: None)
    script = [at(0, control=BEN), at(0, control=CAS), at(10, speak=BEN, to=CAS, text="A pie!")]
    script += [at(40, announce="Pies are wanted")]
    plugin_set = PluginSet((staying_put(),))
    history = advance(town_of(market(has=({"pie": 1}, {}, {}), events=script), mind, plugin_set), 1)
    assert any("A pie!" in text for text in remembered(history, ADA))
    assert [(tick, q.noticed) for tick, _, q in asked] == [
        (4, ["It was announced: Pies are wanted"])
    ]


def test_stock_is_weighed_once_on_arriving_and_only_what_can_be_paid_for():
    def greedy(question):
        return next(((str(o), o.most) for o in question.options if o.action != "use"), None)

    mind, asked = choosing(greedy)
    stock = {"loaf": {"count": 9, "price": 2}, "ham": {"count": 1, "price": 50}, "pear": 3}
    town = town_of(market(stock, ({"coin": 5},)), mind)
    advance(town, 1.5)
    assert held(town)[ADA] == {"coin": 1, "loaf": 2, "pear": 3}
    assert [tick for tick, *_ in asked] == [0, 1, 2]


def test_a_reply_is_read_only_within_what_is_possible():
    mind, asked = choosing(lambda question: None)
    told = [at(0, whisper=ADA, text="Sell your eggs for coin")]
    advance(town_of(market(has=({"egg": 4}, {"coin": 1, "ruby": 1}), events=told), mind), 1 / 6)
    ((_, _, question),) = asked
    assert "ruby" not in question.model_dump_json()
    offer = forms.read(question, "She sells. | trade egg with Ben | 3 | coin | 2")
    assert (offer.count, offer.wants, offer.wants_count) == (3, "coin", 2)
    assert forms.read(question, "She waits. | do nothing").count is None
    gift = forms.read(question, "She gives. | give egg to Ben | 4 | - | -")
    assert re.fullmatch(grammar.as_regex(question.grammar()), forms.write(gift, terse=True))
    for choice, count in (("give egg to Ben", 5), ("give egg to Ben", -1), ("give coin to Ben", 1)):
        with pytest.raises(Unusable):
            forms.read(question, f'{{"thought": "Hm.", "choice": "{choice}", "count": {count}}}')


@pytest.mark.parametrize(
    ("answer", "after"), [("accept", {ADA: {"coin": 7}, BEN: {"coin": 3}}), ("refuse", {})]
)
def test_the_ultimatum_game_needs_only_a_scenario(answer, after):
    def play(question):
        for option in question.options:
            if option.action in ("split", answer):
                return str(option), 3
        return None

    mind, asked = choosing(play)
    town = town_of(market({"coin": {"count": 10, "owner": "Ada", "split": True}}, ({}, {})), mind)
    advance(town, 1)
    assert held(town) == after
    assert [(name, q.choices()["choice"]) for _, name, q in asked[:2]] == [
        (ADA, ["offer Ben a share of coin", "do nothing"]),
        (BEN, ["accept Ada's offer", "refuse Ada's offer"]),
    ]


@pytest.mark.parametrize(("catch", "each", "left"), [(10, 30, 70), (32, 32, 4)])
def test_the_commons_needs_only_a_scenario(catch, each, left):
    def fish(question):
        can = [option for option in question.options if option.action == "take"]
        return ("take fish", catch) if can and can[0].most >= catch else None

    grows = {"every": 30, "times": 2, "up_to": 100, "needs": 5}
    town = town_of(
        market({"fish": {"count": 100, "once": True, "grows": grows}}), choosing(fish)[0]
    )
    advance(town, 1.5)
    assert held(town) == {name: {"fish": each} for name in (ADA, BEN, CAS)} | {
        "Hall": {"fish": left}
    }


def test_on_the_rules_mind_the_bundled_favour_is_asked_for_given_and_used():
    town = town_of(load_scenario("favour"))
    history = advance(town, 4 / 6)
    assert any("bandage" in line["text"] for line in events(history, "utterance", "Odile Marsh"))
    assert [deal["text"] for deal in events(history, "deal")] == [
        "Tobias Marsh gave Odile Marsh 1 bandage",
        "Odile Marsh used 1 bandage",
    ]
    assert held(town) == {"Tobias Marsh": {"bandage": 1}}


def test_keeping_is_spelt_out_and_whoever_then_thinks_of_talking_knows_what_it_chose():
    mind, asked = choosing(lambda question: (f"give pie to {BEN.split()[0]}", 2))
    script = [at(0, control=BEN), at(0, announce="Pies are wanted")]
    history = advance(town_of(market(has=({"pie": 3}, {}), events=script), mind), 1)
    assert "To do nothing: keep 3 pie" in asked[0][2].prompt()
    grounds = [text for each in events(history, "decision") for text in each["on"]]
    assert "Ada has just chosen, and it is settled: give pie to Ben (2). So be it." in grounds


def test_the_rules_make_no_deal_in_a_models_place(tmp_path, server):
    def takings(name, **settings):
        town = market(
            {"pear": 3}, ({"coin": 5},), events=[at(0, whisper=ADA, text="You need a pear")]
        )
        with RunLog.open(lived(tmp_path / name, town, 1 / 3, **settings)) as log:
            return [event.data["action"] for _, event in log.events("deal") if event.resident]

    server.script = lambda r: completion("I refuse.") if kind_of(r) == "deal" else sound(r)
    assert "take" in takings("routed", base_url=server.url, routes={"deal": "rule"})
    assert "take" not in takings("refused", base_url=server.url)
    assert "deal" in map(kind_of, server.requests)
