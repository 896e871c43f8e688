"""Recall: the matter and the last line call up the memories that bear on them."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory, quotation
from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker

# The share of `retrieval.top` that a turn of speech gets.
FOR_A_TURN = 0.6


async def recall(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("recall", state, runtime.context), state["dialogue"]

    def is_of_use(memory: Memory) -> bool:
        return memory.conversation != dialogue.id and thinker.adds_to_header(memory)

    # In the words of its memory, which name the speaker too.
    said = (quotation(e.speaker, thinker.short(e.listener), e.text) for e in dialogue.lines[-1:])
    query = " ".join([dialogue.matter, *said]).strip() or dialogue.partner
    await thinker.ready_to_recall([query])
    found = [*thinker.recall(query, FOR_A_TURN, is_of_use), *thinker.on_the_mind(dialogue.partner)]
    return thinker.update({"recalled": [memory.id for memory in found]})
