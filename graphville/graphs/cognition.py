"""A resident's step: perceive, retrieve, reflect, plan, react, converse."""

from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.nodes.context import Context
from graphville.nodes.converse import converse
from graphville.nodes.perceive import perceive
from graphville.nodes.plan import plan, plan_is_due
from graphville.nodes.react import react
from graphville.nodes.reflect import reflect
from graphville.nodes.replanning import promises_have_changed
from graphville.nodes.retrieve import retrieve
from graphville.nodes.state import Step

Cognition = CompiledStateGraph[Step, Context, Step, Step]
View = Runtime[Context]
Branch = Literal[
    "spoken to", "much to mull", "plan due", "plan holds", "next", "agreed", "change course",
    "open a talk", "controlled", "done",
]  # fmt: skip


def build_cognition(checkpointer: BaseCheckpointSaver[Any] | None = None) -> Cognition:
    graph = StateGraph(Step, context_schema=Context)
    for node in (perceive, retrieve, reflect, plan, react, converse):
        graph.add_node(node)
    graph.add_edge(START, "perceive")
    graph.add_edge("perceive", "retrieve")
    graph.add_conditional_edges(
        "retrieve",
        after_retrieve,
        {
            "spoken to": "converse",
            "much to mull": "reflect",
            "plan due": "plan",
            "plan holds": "react",
            "controlled": END,
        },
    )
    graph.add_conditional_edges(
        "reflect", after_reflect, {"plan due": "plan", "plan holds": "react"}
    )
    graph.add_conditional_edges("plan", after_plan, {"next": "react", "done": END})
    graph.add_conditional_edges(
        "react", after_react, {"change course": "plan", "open a talk": "converse", "done": END}
    )
    graph.add_conditional_edges("converse", after_converse, {"agreed": "plan", "done": END})
    return graph.compile(checkpointer, name="resident")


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


async def after_plan(state: Step) -> Branch:
    return "done" if state.get("dialogue") else "next"


async def after_react(state: Step) -> Branch:
    if state.get("change"):
        return "change course"
    return "open a talk" if state.get("approaching") else "done"


async def after_converse(state: Step, runtime: View) -> Branch:
    agreed = state.get("dialogue") and promises_have_changed(state["me"], runtime.context.now)
    return "agreed" if agreed and state["me"].agenda else "done"
