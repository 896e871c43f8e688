"""What a Ray worker needs for dealing survives pickling. No cluster is started."""

import asyncio
import json

import pytest

from graphville.graphs.plugin_loader import load
from graphville.minds import forms
from graphville.questions.deal import Deal, Dealing, Details
from graphville.runs.executors.local import StepRequest
from graphville.runs.executors.ray_worker import Order, Shift
from graphville.world.senses import Senses
from tests.things.towns import ADA, market
from tests.towns import ROOT, town_of


def test_a_worker_asks_for_a_plug_ins_action_and_sends_back_the_deed():
    pickle = pytest.importorskip("ray.cloudpickle")
    recipe = load([ROOT / "examples/plugins/game_master.py"])
    town = town_of(market({"pear": 3}, ({"coin": 1},)), plugin_set=recipe)

    def sent(value):
        return pickle.loads(pickle.dumps(value))

    def answer(question):
        if isinstance(question, Deal):
            assert {"use coin for oneself", "take pear"} < set(question.choices()["choice"])
            return Dealing(thought="Why not?", choice="try something")
        if isinstance(question, Details):
            return forms.read(question, json.dumps({"what": "juggling"}))
        return town._rules(question)

    async def step():
        worker, resident = Shift(sent(town.setup), journaled=0), town.residents[ADA]
        inputs = {"me": resident.state, "percepts": resident.mail + Senses(town.world, 9).of(ADA)}
        order = Order(jobs=[StepRequest("step", ADA, 0, town.stance(ADA), inputs)])
        while not (receipt := sent(await worker.exchange(sent(order)))).outcomes:
            order = Order(answers={n: answer(asked) for n, (asked, _) in receipt.questions.items()})
        return receipt.outcomes["step"]

    (deed,) = asyncio.run(step()).effects.deeds
    assert (deed.action, deed.arguments) == ("try_something", {"what": "juggling"})
