"""A resident's step: perceive, interpret, retrieve, reflect or review, plan, react, converse."""

from typing import Literal

from langgraph.graph import END, START

from graphville.graphs.blueprint import Blueprint, Exit, View, to
from graphville.nodes.converse import converse
from graphville.nodes.interpret import interpret
from graphville.nodes.perceive import perceive, perceive_only_words
from graphville.nodes.plan import plan, plan_is_due
from graphville.nodes.react import react
from graphville.nodes.reflect import reflect
from graphville.nodes.retrieve import retrieve
from graphville.nodes.review import review, review_is_due
from graphville.nodes.state import Step

Branch = Literal[
    "much to mull", "bedtime", "plan due", "plan holds", "change course", "open a talk",
    "controlled", "done",
]  # fmt: skip


def cognition() -> Blueprint:
    nodes = (perceive, interpret, retrieve, reflect, review, plan, react, converse)
    onward = {"plan due": "plan", "plan holds": "react"}
    exits = {
        START: to("perceive"),
        "perceive": to("interpret"),
        "interpret": to("retrieve"),
        "retrieve": Exit(
            {"much to mull": "reflect", "bedtime": "review", **onward, "controlled": END},
            after_retrieve,
        ),
        "reflect": Exit({"bedtime": "review", **onward}, after_reflect),
        "review": Exit(onward, after_review),
        "plan": to("react"),
        "react": Exit(
            {"change course": "plan", "open a talk": "converse", "done": END}, after_react
        ),
        "converse": to(END),
    }
    return Blueprint(
        "step",
        {node.__name__: node for node in nodes},
        exits,
        stages={"perceive": ("perceive", "interpret")},
        spared={"perceive": perceive_only_words, "interpret": interpret, "converse": converse},
    )


# The routers are coroutines because LangGraph would run plain functions in a thread.


async def after_retrieve(state: Step, runtime: View) -> Branch:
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
    context = runtime.context
    reflects = "reflection" not in context.commons.settings.without
    if reflects and review_is_due(state["me"], context.now):
        return "bedtime"
    return await after_review(state, runtime)


async def after_review(state: Step, runtime: View) -> Branch:
    return "plan due" if plan_is_due(state["me"], runtime.context.now) else "plan holds"


async def after_react(state: Step, runtime: View) -> Branch:
    if state.get("change"):
        return "change course"
    return "open a talk" if state.get("approaching") else "done"
