"""The four nodes that learning adds to a resident's graph."""

from langgraph.runtime import Runtime

from graphville.nodes.context import Context
from graphville.nodes.learning import informants, setbacks
from graphville.nodes.learning.knowhow import knowhow_of
from graphville.nodes.state import Opening, Step
from graphville.nodes.thinker import Thinker
from graphville.text.phrases import worded


async def learn(state: Step, runtime: Runtime[Context]) -> Step:
    """From what was just refused, and what worked."""
    thinker = Thinker("learn", state, runtime.context)
    with knowhow_of(thinker) as knowhow:
        await setbacks.take_stock(thinker, knowhow, state.get("noticed", []))
    return thinker.update()


async def learn_from_talk(state: Step, runtime: Runtime[Context]) -> Step:
    """Who had something to tell."""
    thinker = Thinker("learn", state, runtime.context)
    with knowhow_of(thinker) as knowhow:
        await informants.listen(thinker, knowhow, state["dialogue"])
    return thinker.update()


async def heed(state: Step, runtime: Runtime[Context]) -> Step:
    """Keeps the next step clear of what was refused at this time on other days."""
    thinker = Thinker("heed", state, runtime.context)
    with knowhow_of(thinker) as knowhow:
        await setbacks.keep_away(thinker, knowhow)
    return thinker.update()


async def seek(state: Step, runtime: Runtime[Context]) -> Step:
    """A resident about to talk spares itself a rebuff that it has had before."""
    thinker, person = Thinker("seek", state, runtime.context), state.get("approaching")
    with knowhow_of(thinker) as knowhow:
        if person and setbacks.leaves_alone(thinker, knowhow, person):
            person = thinker.state.opening = None
    return thinker.update({"approaching": person})


async def consult(state: Step, runtime: Runtime[Context]) -> Step:
    """Reminds a resident of its question for this partner. Whether to ask it is the mind's."""
    thinker, dialogue = Thinker("consult", state, runtime.context), state["dialogue"]
    with knowhow_of(thinker) as knowhow:
        for query in knowhow.queries:
            if query.person == dialogue.partner and query.memory not in thinker.state.forgotten:
                query.asked_in = dialogue.id
                purpose = worded(informants.ASKING_MORE, matter=query.matter)
                thinker.state.opening = Opening(
                    person=query.person, purpose=purpose, until=thinker.now
                )
    return thinker.update()
