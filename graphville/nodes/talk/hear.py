"""Hear: what was said is remembered word for word."""

from collections.abc import Iterable

from langgraph.runtime import Runtime

from graphville.memory.records import Utterance
from graphville.nodes.context import Context
from graphville.nodes.reading import take_in
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import USUAL
from graphville.text.phrases import worded
from graphville.world.channels.channel import Delivery

OVERHEARD = 1


async def hear(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("hear", state, runtime.context)
    for line in state["dialogue"].heard:
        if line.listener == thinker.name and not line.to_all:
            await remember_speech(thinker, line)
        else:
            await _in_passing(thinker, [line])
    return thinker.update()


async def listen(state: Step, context: Context) -> Step:
    """Outside a turn. It needs no thought, and so no graph and no call."""
    thinker, heard, before = Thinker("listen", state, context), state["listening"], state["me"]
    await _in_passing(thinker, heard.lines)
    if heard.outcome and thinker.can("observation"):
        text, cause = heard.outcome
        await thinker.remember(text, "observation", "news", "observation", [cause], USUAL["news"])
    thinker.state.unreflected = before.unreflected
    me = thinker.state if heard.outcome else before
    return {"me": me, "effects": thinker.effects, "visits": []}


async def remember_speech(thinker: Thinker, line: Utterance, importance: int | None = None) -> None:
    to = worded("everyone") if line.to_all else line.listener
    speech = Delivery(kind="speech", text=line.text, cause=line.id, sender=line.speaker, to=to)
    await take_in(thinker, speech, importance=importance, conversation=line.conversation)


async def _in_passing(thinker: Thinker, lines: Iterable[Utterance]) -> None:
    """None of it counts towards reflection, or a crowd's calls would grow with its square."""
    unreflected = thinker.state.unreflected
    for line in lines:
        is_in_it = thinker.name in line.people
        await remember_speech(thinker, line, USUAL["speech"] if is_in_it else OVERHEARD)
    thinker.state.unreflected = unreflected
