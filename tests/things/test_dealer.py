"""The kernel's books: what each action moves, and why one is refused."""

import pytest

from graphville import Plugin
from graphville.graphs.plugin_set import PluginSet
from tests.things.towns import ADA, BEN, CAS, held, market, played, remembered
from tests.towns import advance, events, town_of


def test_two_who_reach_for_the_last_loaf_get_one_between_them():
    script, winners = [(0, name, "take", {"item": "loaf"}) for name in (ADA, BEN)], set()
    for seed in range(6):
        town, history = played(market({"loaf": 1}), script, ticks=2, seed=seed)
        ((winner, has),) = held(town).items()
        (loser,) = {ADA, BEN} - {winner}
        assert has == {"loaf": 1}
        assert f"{loser} tried to take, but there is no loaf left here" in remembered(
            history, loser
        )
        assert f"{winner} took 1 loaf at Hall" in remembered(history, CAS)
        winners.add(winner)
    assert winners == {ADA, BEN}


def test_a_price_goes_to_the_owner_or_stays_in_the_till():
    stock = {
        "loaf": {"count": 3, "price": 2, "owner": "ben"},
        "egg": {"count": 2, "price": "1 Coin"},
    }
    script = [(0, ADA, "buy", {"item": item, "count": 2}) for item in ("loaf", "egg")]
    script += [(0, BEN, "take", {"item": "loaf"}), (0, CAS, "take", {"item": "coin"})]
    town, _ = played(market(stock, ({"coin": 7}, {}, {})), script)
    assert held(town) == {
        ADA: {"coin": 1, "loaf": 2, "egg": 2},
        BEN: {"coin": 4, "loaf": 1},
        "Hall": {"coin": 2},
    }


@pytest.mark.parametrize(
    ("action", "arguments", "reason"),
    [
        ("give", {"item": "coin", "to": BEN, "count": 4}, "Ada Finch has only 3 coin"),
        ("give", {"item": "coin", "to": BEN, "count": -1}, "the details make no sense (count)"),
        ("give", {"item": "coin", "to": "Nobody"}, "Nobody is not here"),
        ("give", {"item": "moon", "to": BEN}, "there is no 'moon'"),
        ("use", {"item": "loaf"}, "Ada Finch has no loaf"),
        ("take", {"item": "loaf"}, "the loaf costs 2 coin"),
        ("take", {"item": "saw"}, "the saw belongs to Ben Okoro"),
        ("buy", {"item": "loaf", "count": 2}, "Ada Finch has only 3 coin"),
        ("accept", {"to": BEN}, "there is no offer from Ben Okoro"),
    ],
)
def test_a_refusal_changes_nothing_and_is_observed(action, arguments, reason):
    stock = {"loaf": {"count": 3, "price": 2}, "saw": {"count": 1, "owner": BEN}}
    town, history = played(market(stock, ({"coin": 3}, {})), [(0, ADA, action, arguments)], 2)
    assert held(town) == {ADA: {"coin": 3}, "Hall": {"loaf": 3, "saw": 1}}
    assert [event["reason"] for event in events(history, "rejection")] == [reason]
    assert f"{ADA} tried to {action}, but {reason}" in remembered(history, ADA)


def test_use_takes_away_only_what_is_used_up():
    scenario = market(has=({"pie": 2, "saw": 1},), items={"pie": {"used_up": True}})
    town, history = played(scenario, [(0, ADA, "use", {"item": i}) for i in ("pie", "saw")])
    assert held(town) == {ADA: {"pie": 1, "saw": 1}}
    assert len(events(history, "deal")) == 2


OFFER = (0, ADA, "offer", {"item": "egg", "count": 2, "to": BEN, "wants": "coin"})
AS_AT_FIRST = {ADA: {"egg": 2}, BEN: {"coin": 1}}


@pytest.mark.parametrize(
    ("then", "after"),
    [
        ([(1, BEN, "accept", {"to": ADA})] * 2, {ADA: {"coin": 1}, BEN: {"egg": 2}}),
        ([(1, BEN, "refuse", {"to": ADA}), (2, BEN, "accept", {"to": ADA})], AS_AT_FIRST),
        ([(7, BEN, "accept", {"to": ADA})], AS_AT_FIRST),
        (
            [(0, ADA, "give", {"item": "egg", "to": CAS}), (1, BEN, "accept", {"to": ADA})],
            {ADA: {"egg": 1}, BEN: {"coin": 1}, CAS: {"egg": 1}},
        ),
    ],
    ids=["accepted once", "refused", "lapsed", "no longer covered"],
)
def test_a_trade_happens_whole_or_not_at_all(then, after):
    town, _ = played(market(has=({"egg": 2}, {"coin": 1}, {})), [OFFER, *then], ticks=8)
    assert held(town) == after


def test_stock_grows_at_its_rate_up_to_its_limit_and_not_after_a_collapse():
    stock = {
        "egg": {"count": 0, "grows": {"every": 5, "by": 1, "up_to": 5}},
        "fish": {"count": 10, "grows": {"every": 20, "times": 1.5}},
        "deer": {"count": 4, "grows": {"every": 10, "times": 2, "needs": 5}},
    }
    town, history = played(market(stock), [], ticks=5)
    assert held(town) == {"Hall": {"egg": 5, "fish": 22, "deer": 4}}
    grown = [move["count"] for e in events(history, "deal") for move in e["moves"]]
    assert grown == [2, 2, 5, 1, 7]


@pytest.mark.parametrize("door", [{"key": "Key"}, {"rooms": {"inside": {"key": "key"}}}])
def test_a_door_opens_only_to_whoever_has_its_key(door):
    plugin = Plugin("outing")

    @plugin.node(replace="react")
    async def go(me):
        await me.do("looking round", at="Shed", minutes=30)

    scenario = market(has=({"key": 1}, {}), places={"Shed": door})
    town = town_of(scenario, plugin_set=PluginSet((plugin,)))
    history = advance(town, 0.5)
    assert [town.world.area_of(name)[:4] for name in (ADA, BEN)] == ["Shed", "Hall"]
    assert any(text.endswith("is locked, and needs the key") for text in remembered(history, BEN))
