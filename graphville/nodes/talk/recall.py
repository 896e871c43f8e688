"""Recall: the matter and the last line call up the memories that bear on them."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory, quotation
from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.talk.speak import purpose
from graphville.nodes.thinker import Thinker
from graphville.questions.speak import Speak

# The share of `retrieval.top` that a turn of speech gets, and an opening line besides.
FOR_A_TURN, FOR_A_PURPOSE = 0.6, 0.2


async def recall(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("recall", state, runtime.context), state["dialogue"]
    settled = thinker.tie(dialogue.partner).settled

    def is_of_use(memory: Memory) -> bool:
        is_shown = memory.conversation == dialogue.id or memory.id in settled
        return not is_shown and thinker.adds_to_header(memory)

    # In the words of its memory, which name the speaker too.
    said = [quotation(e.speaker, thinker.short(e.listener), e.text) for e in dialogue.lines[-1:]]
    shares = {" ".join([dialogue.matter, *said]).strip() or dialogue.partner: FOR_A_TURN}
    if not said and (aim := purpose(thinker, dialogue)):
        shares[aim] = FOR_A_PURPOSE
    await thinker.ready_to_recall(list(shares))
    room = thinker.room_in(Speak)
    found = [m for query in shares for m in thinker.recall(query, shares[query] * room, is_of_use)]
    found += thinker.on_the_mind(dialogue.partner)
    return thinker.update({"recalled": [memory.id for memory in found]})
