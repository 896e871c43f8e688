"""Perceive: what the resident notices, and what it is told, become memories."""

from langgraph.runtime import Runtime

from graphville.memory.records import Source
from graphville.nodes import forgetting, meetings, reading
from graphville.nodes.context import Context
from graphville.nodes.state import Noticed, Step, Told
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import Nature
from graphville.world import senses
from graphville.world.senses import Percept
from graphville.world.tree import room_of

MOST_DONE = 16
_NATURES: dict[str, Nature] = {
    "self": "doing", "person": "sight", "use": "use", "object": "change", "rejection": "setback",
    "seed": "seed", "whisper": "whisper", "deal": "deal", "stock": "deal",
}  # fmt: skip


async def perceive(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("perceive", state, runtime.context)
    if area := thinker.context.area:
        thinker.learn_of(thinker.place, area)
    percepts, seen = [p for p in state["percepts"] if p.kind != "forget"], thinker.state.seen
    own = senses.own_doing(thinker.name, thinker.context.body)
    if thinker.state.agenda and seen.get(senses.key(own)) != own.state:
        await _observe(thinker, own)
        if not (act := thinker.context.body.act).asleep:
            thinker.state.did = list(dict.fromkeys([*thinker.state.did, act.activity]))[-MOST_DONE:]
    new = senses.noticed(percepts, seen, thinker.settings.body.attention)
    noticed = [
        Noticed(percept=percept, memory=await _observe(thinker, percept))
        for percept in sorted(new, key=lambda percept: percept.kind != "seed")
    ]
    for each in noticed:
        if each.percept.kind == "object" and each.memory:
            _note_change(thinker, each, percepts)
    # Objects are remembered as last seen, however stale. People and stock are new each time.
    in_sight = set(map(senses.key, percepts))
    thinker.state.seen = {
        k: v for k, v in seen.items() if k in in_sight or not k.startswith(("person ", "stock "))
    }
    thinker.state.stirred = False
    told = [Told(memories=[each.memory]) for each in noticed if each.percept.kind == "whisper"]
    for delivery in state.get("deliveries", ()):
        take_in = meetings.take_invitation if delivery.kind == "invitation" else reading.take_in
        memories = await take_in(thinker, delivery)
        told.append(Told(memories=[memory.id for memory in memories], delivery=delivery))
    for order in (percept for percept in state["percepts"] if percept.kind == "forget"):
        forgetting.forget(thinker, order)
    return thinker.update({"noticed": noticed, "told": told})


async def perceive_only_words(state: Step, runtime: Runtime[Context]) -> Step:
    """What is left of `perceive` when a plug-in replaces it."""
    words = [each for each in state["percepts"] if each.kind in ("seed", "whisper", "forget")]
    return await perceive({**state, "percepts": words}, runtime)


def _note_change(thinker: Thinker, sight: Noticed, percepts: list[Percept]) -> None:
    """It overtakes what an event had done to the object, and is no news to those who see it too."""
    state, address = thinker.state, sight.percept.subject
    if earlier := state.sightings.pop(address, None):
        state.corrections[earlier] = sight.memory
    if sight.percept.cause:
        state.sightings[address] = sight.memory
    is_here, is_news = room_of(address) == thinker.context.area, bool(sight.percept.cause)
    for witness in (each.subject for each in percepts if each.approachable and is_here):
        thinker.share([sight.memory], witness)
        if is_news and (tie := thinker.tie(witness)).considered:
            thinker.retie(witness, learnt=tie.learnt + 1)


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
