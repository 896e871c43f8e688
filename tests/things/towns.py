"""A market in which residents do just what a test tells them to."""

from collections import Counter

from graphville import Plugin
from graphville.graphs.plugin_set import PluginSet
from graphville.minds.mind import Mind
from graphville.questions.deal import Deal, Dealing
from graphville.scenario.schema import Scenario
from tests.towns import advance, town_of

NAMES = ADA, BEN, CAS = "Ada Finch", "Ben Okoro", "Cas Lund"


def market(stock=None, has=({}, {}, {}), places=None, **keys):
    """Everyone lives in one room, and stays there."""
    residents = [
        {
            "name": name,
            "home": "Hall",
            "about": f"{name.split()[0]} rests",
            "has": held,
            "knows": [],
        }
        for name, held in zip(NAMES, has, strict=False)
    ]
    places = {"Hall": {"stock": stock or {}, "private": False}, **(places or {})}
    return Scenario.model_validate(
        {"start": "2024-05-06 09:00", "places": places, "residents": residents, **keys}
    )


def staying_put():
    plugin = Plugin("puppets")

    @plugin.node(replace="react")
    async def rest(me):
        await me.do("resting", at=me.address, minutes=10)

    return plugin


def puppets(script):
    """`script` has (tick, name, action, arguments). The mind's own dealing is left out."""
    plugin = staying_put()

    @plugin.node(replace="deal")
    def obey(me):
        tick = (me.now.hour * 60 + me.now.minute - 540) // 10
        for at, name, action, arguments in script:
            if (at, name) == (tick, me.name) and not me.talking_to:
                me.attempt(action, **arguments)

    return plugin


def played(scenario, script, ticks=1, plugins=(), **settings):
    town = town_of(scenario, plugin_set=PluginSet((puppets(script), *plugins)), **settings)
    return town, advance(town, ticks / 6)


def choosing(choose):
    """A mind whose dealing is `choose(question)`, with the list of what it was asked."""
    asked = []

    class Choosing(Mind):
        async def ask(self, question, origin):
            if not isinstance(question, Deal):
                return await super().ask(question, origin)
            asked.append((origin.tick, origin.resident, question))
            choice, count = choose(question) or (str(question.options[-1]), None)
            return question.check(Dealing(thought="So be it.", choice=choice, count=count))

    return Choosing, asked


def held(town):
    holders = [*town.world.bodies, *town.world.stocks]
    return {holder: has for holder in holders if (has := town.world.held_by(holder))}


def total(holdings):
    return sum(map(Counter, holdings), Counter())


def remembered(history, name):
    return [memory.text for memory in history.memories if memory.resident == name]
