"""Carries out the intervention `forget`."""

from graphville.memory.records import Memory
from graphville.nodes import intentions
from graphville.nodes.thinker import Thinker
from graphville.world.senses import Percept


def forget(thinker: Thinker, order: Percept) -> None:
    """Its text is a memory's id, or words that the memories contain, in any letter case."""
    state, wanted = thinker.state, order.text.casefold()
    lost = [
        memory
        for memory in [*thinker.stream.memories, *thinker.unstored()]
        if (memory.id.casefold() == wanted or wanted in memory.text.casefold())
        and not _came_after(memory, order.cause or "")
    ]
    ids, is_of_the_story = [m.id for m in lost], any(m in lost for m in thinker.facts())
    state.forgotten = list(dict.fromkeys([*state.forgotten, *ids]))
    state.notable = [memory for memory in state.notable if memory not in ids]
    thinker.__dict__.pop("forgotten", None)
    thinker.report("forgetting", text=order.text, memories=ids, cause=order.cause)
    for intention in [each for each in state.intentions if each.memory in ids]:
        intentions.lose(thinker, intention)

    # The words may also stand in what the resident carries besides its memories.
    if is_of_the_story or wanted in state.summary.casefold():
        state.summary = ""
    if state.opening and wanted in state.opening.purpose.casefold():
        state.opening = None
    for other in [name for name, tie in state.ties.items() if wanted in tie.feeling.casefold()]:
        thinker.retie(other, feeling="")
    state.did = [doing for doing in state.did if wanted not in doing.casefold()]
    if any(wanted in step.activity.casefold() for i in state.agenda for step in (i, *i.parts)):
        state.agenda, state.usual_steps, state.at_a_loss = [], {}, thinker.now


def _came_after(memory: Memory, order: str) -> bool:
    """Whether a later intervention of the same tick made it. Their ids end in their numbers."""
    tick, _, number = order.rpartition(".")
    causes = (cause.rpartition(".") for cause in memory.evidence)
    return any(then == tick and int(later) > int(number) for then, _, later in causes)
