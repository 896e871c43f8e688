"""Carries out the intervention `forget`."""

from graphville.nodes import intentions
from graphville.nodes.thinker import Thinker
from graphville.world.senses import Percept


def forget(thinker: Thinker, order: Percept) -> None:
    """Its text is a memory's id, or words that the memories contain, in any letter case."""
    state, wanted = thinker.state, order.text.casefold()
    ids = [
        memory.id
        for memory in [*thinker.context.stream.memories, *thinker.unstored()]
        if memory.id.casefold() == wanted or wanted in memory.text.casefold()
    ]
    state.forgotten = list(dict.fromkeys([*state.forgotten, *ids]))
    state.notable = [memory for memory in state.notable if memory not in ids]
    thinker.__dict__.pop("forgotten", None)
    thinker.report("forgetting", text=order.text, memories=ids, cause=order.cause)
    for intention in [each for each in state.intentions if each.memory in ids]:
        intentions.lose(thinker, intention)
