"""A resident's step: perceive, retrieve, reflect, plan, react, converse."""

from typing import Literal

from langgraph.graph import END, START

from graphville.graphs.blueprint import Blueprint, Exit, View, to
from graphville.nodes.converse import converse
from graphville.nodes.perceive import perceive
from graphville.nodes.plan import plan, plan_is_due
from graphville.nodes.react import react
from graphville.nodes.reflect import reflect
from graphville.nodes.retrieve import retrieve
from graphville.nodes.scheduling import unscheduled
from graphville.nodes.state import Step

Branch = Literal[
    "spoken to", "much to mull", "plan due", "plan holds", "next", "agreed", "change course",
    "open a talk", "controlled", "done",
]  # fmt: skip


def cognition() -> Blueprint:
    nodes = (perceive, retrieve, reflect, plan, react, converse)
    onward = {"plan due": "plan", "plan holds": "react"}
    exits = {
        START: to("perceive"),
        "perceive": to("retrieve"),
        "retrieve": Exit(
            {"spoken to": "converse", "much to mull": "reflect", **onward, "controlled": END},
            after_retrieve,
        ),
        "reflect": Exit(onward, after_reflect),
        "plan": Exit({"next": "react", "done": END}, after_plan),
        "react": Exit(
            {"change course": "plan", "open a talk": "converse", "done": END}, after_react
        ),
        "converse": Exit({"agreed": "plan", "done": END}, after_converse),
    }
    return Blueprint({node.__name__: node for node in nodes}, exits)


# The routers are coroutines because LangGraph would run plain functions in a thread.


async def after_retrieve(state: Step, runtime: View) -> Branch:
    if state.get("dialogue"):
        return "spoken to"
    if runtime.context.controlled:
        return "controlled"
    settings = runtime.context.commons.settings
    if (
        state["me"].unreflected > settings.reflection.threshold
        and "reflection" not in settings.without
    ):
        return "much to mull"
    return await after_reflect(state, runtime)


async def after_reflect(state: Step, runtime: View) -> Branch:
    return "plan due" if plan_is_due(state["me"], runtime.context.now) else "plan holds"


async def after_plan(state: Step, runtime: View) -> Branch:
    return "done" if state.get("dialogue") else "next"


async def after_react(state: Step, runtime: View) -> Branch:
    if state.get("change"):
        return "change course"
    return "open a talk" if state.get("approaching") else "done"


async def after_converse(state: Step, runtime: View) -> Branch:
    return "agreed" if state.get("dialogue") and unscheduled(state["me"]) else "done"
