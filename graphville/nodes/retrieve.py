"""Retrieve: what was noticed calls up the memories that bear on it."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes.context import Context
from graphville.nodes.state import Noticed, Step
from graphville.nodes.thinker import Thinker
from graphville.text.words import listed
from graphville.world.tree import name_of

# The share of `retrieval.top` that a reaction gets.
FOR_A_REACTION = 0.2


async def retrieve(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("retrieve", state, runtime.context)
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
