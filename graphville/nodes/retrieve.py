"""Retrieve: what was noticed, or said, calls up the memories that bear on it."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Hearing, Noticed, Step
from graphville.nodes.thinker import Thinker
from graphville.text.words import listed
from graphville.world.tree import name_of

# The shares of `retrieval.top` that a reaction and a turn of speech get.
FOR_A_REACTION, FOR_A_TURN = 0.2, 0.6


async def retrieve(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("retrieve", state, runtime.context)
    if dialogue := state.get("dialogue"):
        recalled = [] if dialogue.is_over else await _for_a_turn(thinker, dialogue)
        return thinker.update({"hearing": Hearing(recalled=recalled)})
    noticed = state["noticed"]
    await thinker.ready_to_recall([query for each in noticed for query in _queries(thinker, each)])
    return thinker.update({"noticed": [_with_context(thinker, each) for each in noticed]})


def _queries(thinker: Thinker, noticed: Noticed) -> list[str]:
    """The resident's relation to the thing, and what it knows of an object's state."""
    percept = noticed.percept
    relation = listed([thinker.persona.short, name_of(percept.subject)])
    return {"person": [relation], "object": [relation, percept.text]}.get(percept.kind, [])


def _with_context(thinker: Thinker, noticed: Noticed) -> Noticed:
    def is_of_use(memory: Memory) -> bool:
        return memory.text != noticed.percept.text and thinker.adds_to_header(memory)

    recalled = [
        memory.id
        for query in _queries(thinker, noticed)
        for memory in thinker.recall(query, FOR_A_REACTION, is_of_use)
    ]
    return noticed.model_copy(update={"recalled": list(dict.fromkeys(recalled))})


async def _for_a_turn(thinker: Thinker, dialogue: Dialogue) -> list[str]:
    def is_of_use(memory: Memory) -> bool:
        return memory.conversation != dialogue.id and thinker.adds_to_header(memory)

    # What was just heard is the latest memory, and names the speaker too.
    has_heard = dialogue.heard and thinker.can("observation")
    query = thinker.latest(1)[0].text if has_heard else dialogue.partner
    if dialogue.group:
        said = [line.text for line in dialogue.lines[-1:]]
        query = " ".join([dialogue.group.matter, *said]).strip() or query
    await thinker.ready_to_recall([query])
    recalled = thinker.recall(query, FOR_A_TURN, is_of_use)
    return [m.id for m in [*recalled, *thinker.on_the_mind(dialogue.partner)]]
