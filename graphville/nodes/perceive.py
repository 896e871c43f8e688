"""Perceive: what the resident notices, and what is said to it, become memories."""

from langgraph.runtime import Runtime

from graphville.language import cues
from graphville.nodes import listening, news
from graphville.nodes.context import Context
from graphville.nodes.state import Hearing, News, Noticed, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import Nature
from graphville.text.phrases import worded
from graphville.text.times import say_date
from graphville.text.words import capitalised
from graphville.world import senses
from graphville.world.senses import Percept, situated
from graphville.world.tree import place_of

_NATURES: dict[str, Nature] = {
    "self": "doing", "person": "sight", "use": "sight", "object": "change", "rejection": "setback",
}  # fmt: skip


async def perceive(state: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("perceive", state, runtime.context)
    if dialogue := state.get("dialogue"):
        hearing = (
            await listening.hear(me, dialogue)
            if dialogue.lines and me.can("observation")
            else Hearing()
        )
        return me.update({"hearing": hearing})

    if area := me.context.area:
        me.learn_of(place_of(area), area)
    percepts, seen = state["percepts"], me.state.seen
    own = senses.own_doing(me.name, me.context.body)
    if me.state.agenda and seen.get(senses.key(own)) != own.state:
        await _observe(me, own)
    noticed = [
        Noticed(percept=percept, memory=await _observe(me, percept))
        for percept in senses.noticed(percepts, seen, me.settings.body.attention)
    ]
    # Objects are remembered as last seen, however stale. People are new when they come back.
    in_sight = set(map(senses.key, percepts))
    me.state.seen = {k: v for k, v in seen.items() if k in in_sight or not k.startswith("person ")}
    return me.update({"noticed": noticed})


async def _observe(me: Thinker, percept: Percept) -> str:
    """The new memory's id, or nothing if the resident lives without observation."""
    if percept.kind in ("seed", "whisper"):
        return (await listening.take_to_heart(me, percept)).id
    if percept.kind != "rejection":
        me.state.seen[senses.key(percept)] = percept.state
    if not me.can("observation"):
        return ""
    cause = [percept.cause] if percept.cause else []
    memory = await me.remember(
        percept.text, "observation", _NATURES[percept.kind], "observation", cause
    )
    if percept.kind == "object" and cues.is_trouble(percept.state):
        witnesses = tuple(
            k.removeprefix("person ") for k in me.state.seen if k.startswith("person ")
        )
        thing, day = capitalised(situated(percept.subject)), say_date(me.now)
        statement = worded(
            "{thing} was {state} on {day}", thing=thing, state=percept.state, day=day
        )
        news.keep(
            me,
            News(
                memory=memory.id,
                statement=statement,
                worth=cues.BIG_NEWS if cues.is_alarming(percept.state) else cues.NEWS,
                learnt=me.now,
                first_hand=True,
                known_to=witnesses,
            ),
        )
    return memory.id
