"""Interpret: the mind says what the resident makes of its own story, and of what it was told."""

from langgraph.runtime import Runtime

from graphville.nodes import intentions, meetings, messages, outcomes, self_knowledge
from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker


async def interpret(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("interpret", state, runtime.context)
    if thinker.state.awake is None:
        await self_knowledge.know_oneself(thinker)
    elif thinker.state.forgotten:
        await self_knowledge.sum_up(thinker)
    for told in state.get("told", ()):
        delivery, memories = told.delivery, thinker.in_order(told.memories)
        if not memories:
            continue
        if delivery and delivery.kind == "invitation":
            await meetings.answer_invitation(thinker, delivery, memories[0])
            continue
        thinker.state.learnt += memories[0].kind != "dialogue"
        if delivery:
            thinker.learn_of(*thinker.commons.places.named(delivery.text))
        else:
            await self_knowledge.mark_secrets(thinker, memories)
        await intentions.form(thinker, memories)
    in_sight = [each.subject for each in state["percepts"] if each.kind == "person"]
    await outcomes.take_stock(thinker, in_sight * thinker.can("observation"))
    if thinker.settings.talk.messages:
        await messages.consider_writing(thinker, in_sight)
    return thinker.update()
