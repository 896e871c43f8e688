"""Where the town has messages, a resident may write to someone with whom it has business."""

from collections.abc import Collection
from datetime import timedelta

from graphville.nodes import reading
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Intention
from graphville.questions.message import Message

# The share of `retrieval.top` for what bears on a message.
FOR_A_MESSAGE = 0.6


async def consider_writing(thinker: Thinker, in_sight: Collection[str]) -> None:
    """It thinks of each intention once, and of one at a time."""
    state, now = thinker.state, thinker.now
    is_up = state.awake and state.awake.cover(now, now + thinker.stride)
    if thinker.context.controlled or not is_up:
        return
    cooldown = timedelta(minutes=thinker.settings.talk.cooldown)
    state.written_about = [i.memory for i in state.intentions if i.memory in state.written_about]
    for intention in state.intentions:
        if (other := intention.person) and other not in in_sight:
            last = thinker.tie(other).last_message
            kept = [s for s in state.secrets if other not in state.shared.get(s, ())]
            is_new = intention.memory not in state.written_about
            is_open = not thinker.rests_on(intention.memory, kept)
            if is_new and is_open and not (last and now - last < cooldown):
                state.written_about.append(intention.memory)
                return await _write(thinker, intention, other, kept)


async def _write(thinker: Thinker, intention: Intention, other: str, secrets: list[str]) -> None:
    await thinker.ready_to_recall([intention.what])
    recalled = thinker.recall(
        intention.what,
        FOR_A_MESSAGE,
        thinker.adds_to_header,
    )
    memories = [m for m in recalled if not thinker.rests_on(m.id, secrets)]
    draft = await thinker.ask(
        Message(
            header=thinker.header([other], secrets),
            memories=thinker.memos(memories),
            other=thinker.short(other),
            business=intention.what,
        )
    )
    thinker.report("decision", on=[intention.what], thought=draft.thought, choice=draft.choice)
    if draft.choice == "send" and draft.text:
        thinker.retie(other, last_message=thinker.now)
        key = f"message {intention.memory}"
        await reading.send(thinker, "message", key, draft.text, other, [intention.memory])
