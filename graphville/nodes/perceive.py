"""Perceive: what the resident notices, and what is said to it, become memories."""

from langgraph.runtime import Runtime

from graphville.memory.records import Source
from graphville.nodes import (
    debrief,
    forgetting,
    groups,
    intentions,
    messages,
    reading,
    self_knowledge,
)
from graphville.nodes.context import Context
from graphville.nodes.state import Noticed, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import Nature
from graphville.world import senses
from graphville.world.senses import Percept

_NATURES: dict[str, Nature] = {
    "self": "doing", "person": "sight", "use": "use", "object": "change", "rejection": "setback",
    "seed": "seed", "whisper": "whisper", "deal": "deal", "stock": "deal",
}  # fmt: skip


async def perceive(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("perceive", state, runtime.context)
    if dialogue := state.get("dialogue"):
        if dialogue.heard:
            await debrief.remember_speech(thinker, dialogue.heard)
        if dialogue.is_over:
            await groups.conclude(thinker, dialogue)
        return thinker.update()

    if area := thinker.context.area:
        thinker.learn_of(thinker.place, area)
    percepts, seen = [p for p in state["percepts"] if p.kind != "forget"], thinker.state.seen
    own = senses.own_doing(thinker.name, thinker.context.body)
    if thinker.state.agenda and seen.get(senses.key(own)) != own.state:
        await _observe(thinker, own)
    new = senses.noticed(percepts, seen, thinker.settings.body.attention)
    noticed = [
        Noticed(percept=percept, memory=await _observe(thinker, percept))
        for percept in sorted(new, key=lambda percept: percept.kind != "seed")
    ]
    # Objects are remembered as last seen, however stale. People and stock are new each time.
    in_sight = set(map(senses.key, percepts))
    thinker.state.seen = {
        k: v for k, v in seen.items() if k in in_sight or not k.startswith(("person ", "stock "))
    }
    thinker.state.stirred = False
    read = [(each, await reading.remember(thinker, each)) for each in state.get("deliveries", ())]
    for order in (percept for percept in state["percepts"] if percept.kind == "forget"):
        forgetting.forget(thinker, order)

    if thinker.state.awake is None:
        await self_knowledge.know_oneself(thinker)
    elif thinker.state.forgotten:
        await self_knowledge.sum_up(thinker)
    await intentions.take_stock(thinker)
    for whisper in thinker.in_order(n.memory for n in noticed if n.percept.kind == "whisper"):
        thinker.state.learnt += 1
        await self_knowledge.mark_secrets(thinker, [whisper])
        await intentions.form(thinker, [whisper])
    for delivery, ids in read:
        await reading.weigh(thinker, delivery, thinker.in_order(ids))
    if thinker.settings.talk.messages:
        await messages.consider_writing(thinker, {percept.subject for percept in percepts})
    return thinker.update({"noticed": noticed})


async def _observe(thinker: Thinker, percept: Percept) -> str:
    """The new memory's id, or nothing if the resident lives without observation."""
    nature: Nature = "alarm" if percept.alarming else _NATURES[percept.kind]
    if percept.kind == "deal" and not percept.cause:
        # A refusal, or what it had at the start, is not news to pass on.
        nature = "setback"
    cause = [percept.cause] if percept.cause else []
    if percept.kind in ("seed", "whisper"):
        source: Source = "seed" if percept.kind == "seed" else "intervention"
        return (await thinker.remember(percept.text, "seed", nature, source, cause)).id
    if percept.kind not in ("rejection", "deal"):
        thinker.state.seen[senses.key(percept)] = percept.state
    if not thinker.can("observation"):
        return ""
    memory = await thinker.remember(percept.text, "observation", nature, "observation", cause)
    thinker.state.learnt += bool(percept.cause)
    return memory.id
