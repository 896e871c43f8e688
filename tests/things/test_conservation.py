"""Goods and money are conserved under any actions, concurrency, kill and resume."""

import asyncio
import os
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphville
from benchmarks.scripted import sound
from benchmarks.scripted_answers import kind_of, prompt_of
from graphville.graphs.plugin_set import PluginSet
from graphville.runs.storage.log import RunLog
from graphville.scenario.writer import as_yaml
from graphville.world.actions import ACTIONS
from tests.things.towns import ADA, BEN, CAS, NAMES, held, market, puppets, total
from tests.towns import advance, digest, events, town_of

TICKS = 6
STOCK = {
    "loaf": {"count": 4, "price": 2, "owner": BEN},
    "pie": {"count": 3, "price": {"coin": 1, "fish": 1}},
    "fish": {"count": 5, "once": True, "grows": {"every": 20, "by": 2, "up_to": 6}},
    "gem": {"count": 3, "split": True},
}
MARKET = market(
    STOCK,
    ({"coin": 5, "pie": 1}, {"coin": 2, "fish": 2}, {"coin": 3, "loaf": 1}),
    items={"pie": {"used_up": True}},
    hours=TICKS / 6,
    events=[
        {"at": "2024-05-06 09:20", "give": ADA, "to": CAS, "item": "coin", "count": 2},
        {"at": "2024-05-06 09:40", "remove": CAS},
    ],
)
AT_FIRST = Counter(coin=10, pie=4, fish=7, loaf=5, gem=3)

LIKELY = {"take": "fish", "buy": "loaf", "split": "gem", "use": "pie"}
people = st.sampled_from([*NAMES, *NAMES, "Hall"])
items = st.sampled_from([*AT_FIRST, "moon"])
counts = st.sampled_from([1, 1, 1, 2, 3, 0, -1, 10**12])


@st.composite
def deeds(draw):
    """One deed, or an offer with its answer."""
    tick, name = draw(st.integers(0, TICKS - 1)), draw(st.sampled_from(NAMES))
    action = draw(st.sampled_from(list(ACTIONS)))
    values = {"item": items, "count": counts, "to": people, "wants": items, "wants_count": counts}
    arguments = {key: draw(values[key]) for key in ACTIONS[action].arguments.model_fields}
    if draw(st.booleans()):
        # Few deeds drawn blindly would be possible.
        likely = {
            "item": LIKELY.get(action, "coin"),
            "count": 1,
            "to": BEN,
            "wants": None,
            "wants_count": 1,
        }
        arguments = {key: likely[key] for key in arguments}
    answers = draw(st.lists(st.sampled_from(["accept", "refuse"]), min_size=1, max_size=2))
    replies = [(tick + 1, arguments.get("to"), answer, {"to": name}) for answer in answers]
    return [(tick, name, action, arguments), *replies * (action in ("offer", "split"))]


scripts = st.lists(deeds(), min_size=10, max_size=40).map(lambda lists: sum(lists, []))  # noqa: RUF017


def check_books(holdings, deals):
    """Only growth makes things. Only eating, leaving town and a refused split take any away."""
    expected = AT_FIRST.copy()
    for deal in deals:
        for move in deal["moves"]:
            assert move["count"] > 0
            if move["source"] is None:
                assert (deal["action"], move["item"]) == ("grow", "fish")
                expected[move["item"]] += move["count"]
            elif move["to"] is None:
                cause = deal["action"], move["item"]
                assert cause in (("use", "pie"), ("refuse", "gem")) or cause[0] == "leave"
                expected[move["item"]] -= move["count"]
    assert all(count > 0 for has in holdings for count in has.values())
    assert total(holdings) == expected


def check_run(folder, plugins=()):
    with graphville.load(folder, plugins=plugins) as town:
        seen, report = town.observe(), town.report()
    with RunLog.open(folder) as log:
        deals = [event.data for _, event in log.events("deal")]
    assert report["holdings"] == {name: person.has for name, person in seen.people.items()}
    assert report["stock"] == seen.stock
    check_books([*report["holdings"].values(), *seen.stock.values()], deals)
    return deals


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("market") / "market.yaml"
    path.write_text(as_yaml(MARKET.model_dump(mode="json", exclude_defaults=True), "A market"))
    return path


def test_the_books_balance_after_every_tick_of_any_actions():
    done = set()

    @settings(max_examples=20)
    @given(scripts, st.integers(0, 9))
    def check(script, seed):
        town, deals = town_of(MARKET, plugin_set=PluginSet((puppets(script),)), seed=seed), []
        for _ in range(TICKS):
            deals += events(advance(town, 1 / 6), "deal")
            check_books(held(town).values(), deals)
        done.update(deal["action"] for deal in deals)

    check()
    assert done == {*ACTIONS, "grow", "leave"}


@settings(max_examples=3)
@given(scripts, st.integers(0, TICKS - 1), st.integers(0, 9))
def test_a_tick_lost_after_its_deals_and_steps_in_any_order_change_nothing(
    tmp_path_factory, file, script, fatal, seed
):
    plugin, commit, folder = puppets(script), RunLog.commit, tmp_path_factory.mktemp("run") / "run"
    unbroken = town_of(MARKET, plugin_set=PluginSet((plugin,)))
    advance(unbroken, TICKS / 6)
    late = puppets(script)

    @late.node(before="perceive")
    async def dawdle(me):
        await asyncio.sleep(me.chance(seed) / 100)

    def die(log, record):
        commit(log, record)
        if record.tick == fatal:
            raise OSError("no power")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RunLog, "commit", die)
        town = graphville.load(file, out=folder, mind="rules", plugins=[late])
        with town, pytest.raises(graphville.RunStopped):
            town.step(TICKS)
    with graphville.load(folder, plugins=[late]) as town:
        town.step(TICKS - fatal)
    check_run(folder, [late])
    assert digest(folder) == unbroken.digest


@pytest.mark.slow
def test_the_books_balance_when_late_thinkers_are_left_behind(cli, server, file):
    def one_dawdles(request):
        is_slow = kind_of(request) == "deal" and prompt_of(request).startswith("Ben")
        return replace(sound(request), delay=1.0 * is_slow)

    server.script = one_dawdles
    cli("run", file, "--out", "run", "--base-url", server.url, "--staleness", 2)
    assert check_run(Path("run"))
    with RunLog.open(Path("run")) as log:
        assert any(log.late(tick) for tick in range(TICKS))
    assert cli("replay", "run", "--json").json["divergence"] is None


@pytest.mark.slow
def test_the_books_balance_after_real_kills(cli, server, file):
    model = ["--base-url", server.url, "--embedder", "lexical"]
    cli("run", file, "--out", "whole", *model, "--concurrency", "1")
    command, kills = ["run", str(file), "--out", "killed", *model, "--concurrency", "8"], 0
    share, asked = len(server.requests) // 4, iter(range(1, 10_000))

    def deadly(request):
        if next(asked) % share == 0 and kills < 3:
            os.kill(process.pid, signal.SIGKILL)
        return sound(request)

    server.script = deadly
    while (process := subprocess.Popen([sys.executable, "-m", "graphville", *command])).wait():
        assert process.returncode == -signal.SIGKILL
        command, kills = ["resume", "killed"], kills + 1
    assert kills == 3
    assert len(check_run(Path("killed"))) > 5
    assert digest("killed") == digest("whole")
