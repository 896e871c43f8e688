"""A conversation of any size: floor, hear, recall, confide, speak, and round again; then vote and
debrief.

The outer graph passes the floor. A turn and a parting are subgraphs that belong to one resident,
with its plug-ins, and an executor runs them wherever that resident's memories are.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.graphs.blueprint import Blueprint, Exit, View, to
from graphville.graphs.floor import Floor
from graphville.memory.records import Utterance
from graphville.nodes.react import react
from graphville.nodes.reflect import reflect
from graphville.nodes.scheduling import unscheduled
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.talk.confide import confide
from graphville.nodes.talk.debrief import debrief, make_time
from graphville.nodes.talk.hear import hear
from graphville.nodes.talk.recall import recall
from graphville.nodes.talk.speak import speak
from graphville.nodes.talk.vote import vote


class State(TypedDict):
    floor: Floor


@dataclass(frozen=True)
class Company:
    """`take_turn` runs one resident's turn, and gives what it said. `part` runs the partings of
    those who leave together, none of whom need wait for another."""

    take_turn: Callable[[str, Dialogue], Awaitable[Utterance | None]]
    part: Callable[[dict[str, Dialogue]], Awaitable[None]]


def build_conversation(
    checkpointer: BaseCheckpointSaver[Any] | None = None,
) -> CompiledStateGraph[State, Company, State, State]:
    graph = StateGraph(State, context_schema=Company)
    graph.add_node("floor", _pass_the_floor)
    graph.add_node("turn", _take_a_turn)
    graph.add_node("parting", _part)
    graph.add_edge(START, "floor")
    graph.add_conditional_edges(
        "floor", _after_floor, {"a turn": "turn", "leaving": "parting", "over": END}
    )
    graph.add_edge("turn", "floor")
    graph.add_edge("parting", "floor")
    return graph.compile(checkpointer or False, name="conversation")


def turn() -> Blueprint:
    return Blueprint(
        "turn",
        nodes={node.__name__: node for node in (hear, recall, confide, speak, *_ASIDE)},
        exits={
            START: to("hear"),
            "hear": to("recall"),
            "recall": to("confide"),
            "confide": to("speak"),
            **{node.__name__: to(END) for node in (speak, *_ASIDE)},
        },
        stages={
            "perceive": ("hear",),
            "retrieve": ("recall",),
            "converse": ("confide", "speak"),
            "plan": ("make_time",),
        },
    )


def parting() -> Blueprint:
    """Plug-ins placed at `retrieve` or `converse` run here too, and see what was learnt."""
    taking_in = {node.__name__: node for node in (hear, vote, debrief)}
    return Blueprint(
        "parting",
        nodes={**taking_in, "retrieve": None, "converse": None, **{n.__name__: n for n in _ASIDE}},
        exits={
            START: to("hear"),
            "hear": Exit({"a ballot": "vote", "no ballot": "debrief"}, _after_hear),
            "vote": to("debrief"),
            "debrief": to("retrieve"),
            "retrieve": to("converse"),
            "converse": Exit({"agreed": "make_time", "done": END}, _after_debrief),
            **{node.__name__: to(END) for node in _ASIDE},
        },
        stages={"perceive": tuple(taking_in), "plan": ("make_time",)},
        spared={**taking_in},
    )


# A plug-in's edge may lead to these from anywhere in a talk.
_ASIDE = make_time, reflect, react


async def _pass_the_floor(state: State) -> State:
    floor = state["floor"].model_copy()
    floor.pass_on()
    return {"floor": floor}


async def _take_a_turn(state: State, runtime: Runtime[Company]) -> State:
    floor = state["floor"].model_copy()
    floor.spoke(await runtime.context.take_turn(floor.speaker, floor.as_had_by(floor.speaker)))
    return {"floor": floor}


async def _part(state: State, runtime: Runtime[Company]) -> State:
    floor = state["floor"].model_copy()
    await runtime.context.part({name: floor.as_had_by(name) for name in floor.leaving})
    floor.left()
    return {"floor": floor}


async def _after_floor(state: State) -> Literal["a turn", "leaving", "over"]:
    return "leaving" if state["floor"].leaving else "a turn" if state["floor"].speaker else "over"


async def _after_hear(state: Step, runtime: View) -> Literal["a ballot", "no ballot"]:
    return "a ballot" if state["dialogue"].ballot else "no ballot"


async def _after_debrief(state: Step, runtime: View) -> Literal["agreed", "done"]:
    return "agreed" if unscheduled(state["me"]) else "done"
