"""Converse: the resident walks up to someone. The talk itself has a graph of its own."""

from langgraph.runtime import Runtime

from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.world.proposals import Talk


async def converse(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("converse", state, runtime.context)
    if other := state.get("approaching"):
        business = [each.memory for each in thinker.state.intentions if each.person == other]
        talk = Talk(resident=thinker.name, partner=other, private=thinker.is_secret(business))
        thinker.effects.talks.append(talk)
    return thinker.update()
