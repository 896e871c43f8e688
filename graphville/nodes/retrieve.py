"""Retrieve: what was noticed, or said, calls up the memories that bear on it."""

from langgraph.runtime import Runtime

from graphville.language import cues
from graphville.memory.records import Memory
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Noticed, Step
from graphville.nodes.thinker import Thinker
from graphville.text.words import listed
from graphville.world.tree import name_of

# The shares of `retrieval.top` that a reaction and a turn of speech get.
FOR_A_REACTION, FOR_A_TURN = 0.2, 0.6


async def retrieve(state: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("retrieve", state, runtime.context)
    if dialogue := state.get("dialogue"):
        recalled = await _for_a_turn(me, dialogue) if dialogue.turns_left else []
        return me.update({"hearing": state["hearing"].model_copy(update={"recalled": recalled})})
    await me.ready_to_recall([q for noticed in state["noticed"] for q in _queries(me, noticed)])
    return me.update({"noticed": [_with_context(me, noticed) for noticed in state["noticed"]]})


def _queries(me: Thinker, noticed: Noticed) -> list[str]:
    """The resident's relation to the thing, and what it knows of the thing's state."""
    percept = noticed.percept
    if percept.kind not in ("person", "object"):
        return []
    return [listed([me.persona.short, name_of(percept.subject)]), percept.text]


def _with_context(me: Thinker, noticed: Noticed) -> Noticed:
    recalled = [
        memory.id
        for query in _queries(me, noticed)
        for memory in me.recall(query, FOR_A_REACTION, lambda m: m.text != noticed.percept.text)
    ]
    return noticed.model_copy(update={"recalled": list(dict.fromkeys(recalled))})


async def _for_a_turn(me: Thinker, dialogue: Dialogue) -> list[str]:
    def may_come_up(memory: Memory) -> bool:
        # A secret in the prompt is a secret soon told, and one's own steps are nothing to say.
        is_secret = memory.kind != "dialogue" and cues.SECRET.search(memory.text)
        is_trivial = memory.kind == "observation" and memory.importance <= 3
        return memory.conversation != dialogue.id and not is_secret and not is_trivial

    # What was just heard is the latest memory, and names the speaker too.
    query = me.latest(1)[0].text if dialogue.lines and me.can("observation") else dialogue.partner
    await me.ready_to_recall([query])
    return [memory.id for memory in me.recall(query, FOR_A_TURN, may_come_up)]
