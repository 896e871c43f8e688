"""A conversation: two residents' own graphs, run in turn until one has nothing more to say."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.memory.records import Utterance
from graphville.nodes.state import Dialogue


class Exchange(TypedDict):
    lines: list[Utterance]
    over: bool


@dataclass(frozen=True)
class Meeting:
    """`take_turn` runs a resident's graph on the talk so far, and gives what it said."""

    id: str
    residents: tuple[str, str]
    max_turns: int
    take_turn: Callable[[str, Dialogue], Awaitable[list[Utterance]]]


Conversation = CompiledStateGraph[Exchange, Meeting, Exchange, Exchange]


def build_conversation() -> Conversation:
    graph = StateGraph(Exchange, context_schema=Meeting)
    graph.add_node(turn)
    graph.add_edge(START, "turn")
    graph.add_conditional_edges("turn", after_turn, {"go on": "turn", "over": END})
    return graph.compile(checkpointer=False, name="conversation")


async def turn(state: Exchange, runtime: Runtime[Meeting]) -> Exchange:
    """The last turn is a silent one, in which the last words are heard."""
    meeting, lines = runtime.context, state["lines"]
    speaker, partner = meeting.residents[:: -1 if len(lines) % 2 else 1]
    turns_left = meeting.max_turns - len(lines)
    dialogue = Dialogue(id=meeting.id, partner=partner, lines=lines, turns_left=turns_left)
    said = await meeting.take_turn(speaker, dialogue)
    return {"lines": lines + said, "over": not said}


async def after_turn(state: Exchange) -> Literal["go on", "over"]:
    return "over" if state["over"] else "go on"
