"""A conversation: two residents' own graphs run in turn, and then once more each to debrief."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.memory.records import Utterance
from graphville.nodes.state import Dialogue
from graphville.text.words import is_question


class Exchange(TypedDict):
    lines: list[Utterance]
    # Whether someone let a turn pass, and so has heard the last line.
    silence: bool


@dataclass(frozen=True)
class Meeting:
    """`take_turn` runs a resident's graph on the talk so far, and gives what it said.
    `look_back` runs several on a talk that is over, for which none need wait for another."""

    id: str
    residents: tuple[str, str]
    max_turns: int
    take_turn: Callable[[str, Dialogue], Awaitable[list[Utterance]]]
    look_back: Callable[[dict[str, Dialogue]], Awaitable[None]]
    private: bool = False

    def next_two(self, lines: list[Utterance]) -> tuple[str, ...]:
        """Whose turn it is, and then the other."""
        return self.residents[:: -1 if len(lines) % 2 else 1]


Conversation = CompiledStateGraph[Exchange, Meeting, Exchange, Exchange]


def build_conversation() -> Conversation:
    graph = StateGraph(Exchange, context_schema=Meeting)
    graph.add_node(turn)
    graph.add_node(debrief)
    graph.add_edge(START, "turn")
    graph.add_conditional_edges("turn", after_turn, {"go on": "turn", "over": "debrief"})
    graph.add_edge("debrief", END)
    return graph.compile(checkpointer=False, name="conversation")


async def turn(state: Exchange, runtime: Runtime[Meeting]) -> Exchange:
    meeting, lines = runtime.context, state["lines"]
    speaker, partner = meeting.next_two(lines)
    dialogue = Dialogue(
        id=meeting.id,
        partner=partner,
        lines=lines,
        turns_left=meeting.max_turns - len(lines),
        heard=lines[-1] if lines else None,
        private=meeting.private,
    )
    said = await meeting.take_turn(speaker, dialogue)
    return {"lines": lines + said, "silence": not said}


async def after_turn(state: Exchange, runtime: Runtime[Meeting]) -> Literal["go on", "over"]:
    """An opening line and a question get their answer, even from one who meant to end there."""
    lines = state["lines"]
    has_ended = len(lines) > 1 and lines[-1].parting and not is_question(lines[-1].text)
    is_over = state["silence"] or has_ended or len(lines) >= runtime.context.max_turns
    return "over" if is_over else "go on"


async def debrief(state: Exchange, runtime: Runtime[Meeting]) -> Exchange:
    meeting, lines = runtime.context, state["lines"]
    listener, speaker = meeting.next_two(lines)
    unheard = None if state["silence"] else lines[-1]
    over = Dialogue(id=meeting.id, partner=speaker, lines=lines, turns_left=0, heard=unheard)
    as_spoken = over.model_copy(update={"partner": listener, "heard": None})
    await meeting.look_back({listener: over, speaker: as_spoken})
    return state
