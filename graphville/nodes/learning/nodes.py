"""The four nodes that learning adds to a resident's graph."""

from langgraph.runtime import Runtime

from graphville.nodes import listening, react
from graphville.nodes.context import Context
from graphville.nodes.learning import informants, setbacks
from graphville.nodes.learning.knowhow import knowhow_of
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker


async def learn(state: Step, runtime: Runtime[Context]) -> Step:
    """From what was just refused, what worked, and who had something to tell."""
    me, dialogue = Thinker("learn", state, runtime.context), state.get("dialogue")
    with knowhow_of(me) as knowhow:
        if dialogue is None:
            await setbacks.take_stock(me, knowhow, state.get("noticed", []))
        elif dialogue.lines and me.can("observation"):
            await informants.listen(me, knowhow, dialogue)
    return me.update()


async def heed(state: Step, runtime: Runtime[Context]) -> Step:
    """Keeps the next step clear of what was refused at this time on other days."""
    me = Thinker("heed", state, runtime.context)
    with knowhow_of(me) as knowhow:
        await setbacks.keep_away(me, knowhow)
    return me.update()


async def seek(state: Step, runtime: Runtime[Context]) -> Step:
    """A resident about to talk turns to someone it has a question for, and spares itself a
    rebuff that it has had before."""
    me, person = Thinker("seek", state, runtime.context), state.get("approaching")
    if not person:
        return me.update()
    with knowhow_of(me) as knowhow:
        wanted = {query.person for query in knowhow.queries}
        in_reach = [percept.subject for percept, _ in react._candidates(me, state["percepts"])]
        choices = [*(other for other in in_reach if other in wanted), person]
        person = next((p for p in choices if not setbacks.leaves_alone(me, knowhow, p)), None)
    return me.update({"approaching": person})


async def consult(state: Step, runtime: Runtime[Context]) -> Step:
    """Takes a turn of speech to ask what it came to ask, or to answer such a question."""
    me, dialogue = Thinker("consult", state, runtime.context), state.get("dialogue")
    if dialogue and not me.context.controlled and not state["effects"].said:
        with knowhow_of(me) as knowhow:
            if said := informants.take_turn(me, knowhow, dialogue, state["hearing"]):
                me.effects.said.append(said)
                await listening.hear_oneself(me, said)
                if len(dialogue.lines) < 2:
                    talks = me.tie(dialogue.partner).talks + 1
                    me.retie(dialogue.partner, talks=talks, last_talk=me.now)
    return me.update()
