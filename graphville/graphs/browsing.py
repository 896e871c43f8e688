"""The built-in plug-in of a town that has feeds."""

from functools import cache

from graphville.graphs.blueprint import Blueprint, Exit, View, to
from graphville.graphs.cognition import after_retrieve
from graphville.graphs.plugins import Plugin
from graphville.nodes.browse import browse
from graphville.nodes.find_time import find_time
from graphville.nodes.state import Step
from graphville.scenario.schema import Scenario
from graphville.world.feeds.channel import Feed


def plugins_for(scenario: Scenario) -> list[Plugin]:
    feeds = tuple((name, feed.about or "", feed.looks) for name, feed in scenario.feeds.items())
    return [_plugin(feeds, scenario.is_a_feed_alone)] if feeds else []


@cache
def _plugin(feeds: tuple[tuple[str, str, int], ...], is_alone: bool) -> Plugin:
    """Compiled graphs are kept by plug-in, so the same feeds must give the same one."""
    plugin = Plugin("feeds")
    plugin._channels = {name: Feed(name, about, looks) for name, about, looks in feeds}
    plugin._edits += [*[_without_a_day] * is_alone, _wire]
    return plugin


def _wire(graph: Blueprint) -> None:
    graph.add_after("perceive", "browse", graph.one_of(step=browse))
    graph.add_before("react", "find_time", graph.one_of(step=find_time))


def _without_a_day(graph: Blueprint) -> None:
    """Nobody plans, moves or sleeps. Those nodes only hold their places, for other plug-ins."""
    if graph.occasion == "step":
        graph.nodes |= dict.fromkeys(("review", "plan", "react", "converse"))
        onward = Exit({"much to mull": "reflect", "done": "review"}, _after_retrieve)
        straight = {"reflect": "review", "review": "plan", "react": "converse"}
        graph.exits |= {"retrieve": onward, **{node: to(then) for node, then in straight.items()}}


async def _after_retrieve(state: Step, runtime: View) -> str:
    return "much to mull" if await after_retrieve(state, runtime) == "much to mull" else "done"
