"""Retrieve: what was noticed, or said, calls up the memories that bear on it."""

from langgraph.runtime import Runtime

from graphville.language import cues
from graphville.memory.records import Memory
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Noticed, Step
from graphville.nodes.thinker import Thinker

# The shares of `retrieval.top` that a reaction and a turn of speech get.
FOR_A_REACTION, FOR_A_TURN = 0.4, 0.4


async def retrieve(step: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("retrieve", step, runtime.context)
    if dialogue := step.get("dialogue"):
        recalled = _for_a_turn(me, dialogue) if dialogue.turns_left else []
        return me.update({"hearing": step["hearing"].model_copy(update={"recalled": recalled})})
    return me.update({"noticed": [_with_context(me, noticed) for noticed in step["noticed"]]})


def _with_context(me: Thinker, noticed: Noticed) -> Noticed:
    """The resident's relation to the thing, and what it knows of the thing's state."""
    percept = noticed.percept
    if percept.kind not in ("person", "object"):
        return noticed
    query = f"{me.persona.short} and {percept.subject}. {percept.text}"
    recalled = me.recall(query, FOR_A_REACTION, lambda memory: memory.text != percept.text)
    return noticed.model_copy(update={"recalled": [memory.id for memory in recalled]})


def _for_a_turn(me: Thinker, dialogue: Dialogue) -> list[str]:
    def may_come_up(memory: Memory) -> bool:
        # A secret in the prompt is a secret soon told, and one's own steps are nothing to say.
        is_secret = memory.kind != "dialogue" and cues.SECRET.search(memory.text)
        is_trivial = memory.kind == "observation" and memory.importance <= 2
        return memory.conversation != dialogue.id and not is_secret and not is_trivial

    query = " ".join([dialogue.partner, *(line.text for line in dialogue.lines[-1:])])
    return [memory.id for memory in me.recall(query, FOR_A_TURN, may_come_up)]
