"""Converse: walk up to someone, or take one turn in a conversation."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory, Utterance
from graphville.nodes import groups
from graphville.nodes.context import Context
from graphville.nodes.debrief import remember_speech
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.confide import Confide
from graphville.questions.speak import WRAPS_UP, Speak
from graphville.world.proposals import Talk

# Secrets beyond these are kept without a thought, unless they come to mind.
MOST_SECRETS_WEIGHED = 6


async def converse(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("converse", state, runtime.context), state.get("dialogue")
    if dialogue is None:
        other = state["approaching"] or ""
        business = [each.memory for each in thinker.state.intentions if each.person == other]
        talk = Talk(resident=thinker.name, partner=other, private=_is_secret(thinker, business))
        thinker.effects.talks.append(talk)
    elif thinker.context.controlled:
        await say(thinker, dialogue.dictated)
    elif not dialogue.is_over:
        recalled = thinker.in_order(state["hearing"].recalled)
        if dialogue.is_resumed or (len(dialogue.lines) < 2 and not dialogue.group):
            thinker.state.withheld = await _to_keep_quiet(thinker, dialogue, recalled)
        await say(thinker, await _next_line(thinker, dialogue, recalled))
    return thinker.update()


async def say(thinker: Thinker, utterance: Utterance | None) -> None:
    if utterance:
        thinker.effects.said.append(utterance)
        await remember_speech(thinker, utterance)


async def _next_line(thinker: Thinker, dialogue: Dialogue, recalled: list[Memory]) -> Utterance:
    """One who has a secret in mind, and is willing to tell it, speaks privately."""
    withheld = thinker.state.withheld
    memories = [m for m in recalled if not thinker.rests_on(m.id, withheld)]
    if not dialogue.lines:
        # With its own old lines in sight, a small model opens with one of them again.
        memories = [m for m in memories if m.kind != "dialogue" or m.hearsay]
    if _is_secret(thinker, [m.id for m in [*thinker.story(), *memories] if m.id not in withheld]):
        dialogue = dialogue.model_copy(update={"private": True})
    if dialogue.group:
        return await groups.speak(thinker, dialogue, dialogue.group, memories)
    return await _speak(thinker, dialogue, memories)


def _is_secret(thinker: Thinker, memories: list[str]) -> bool:
    return any(thinker.rests_on(each, thinker.state.secrets) for each in memories)


async def _speak(thinker: Thinker, dialogue: Dialogue, memories: list[Memory]) -> Utterance:
    other, withheld = dialogue.partner, thinker.state.withheld
    header = thinker.header([other], withheld)
    spoken = await thinker.ask(
        Speak(
            header=header,
            memories=thinker.memos(memories),
            other=thinker.short(other),
            purpose=_purpose(thinker, dialogue),
            lines=thinker.lines(dialogue),
            turns_left=dialogue.turns_left,
            luck=thinker.luck(dialogue.id, len(dialogue.lines)),
        )
    )
    facts = [m for m in thinker.story() if m.id not in withheld] if header.facts else []
    cited = [[*facts, *memories][number - 1].id for number in spoken.because]
    thinker.share(cited, other)
    return dialogue.next_line(thinker.name, spoken.line, cited, parting=spoken.talk == WRAPS_UP)


async def _to_keep_quiet(thinker: Thinker, dialogue: Dialogue, recalled: list[Memory]) -> list[str]:
    """A secret that is in the prompt gets said, so the mind decides on them before it speaks."""
    other, others, state = dialogue.partner, dialogue.others, thinker.state
    untold = [s for s in state.secrets if not set(others) <= set(state.shared.get(s, ()))]
    at_hand = {memory.id for memory in [*thinker.story(), *recalled]}
    weighed = [thinker.memory(s) for s in untold if s in at_hand][-MOST_SECRETS_WEIGHED:]
    if not weighed:
        return untold
    openly = thinker.memos(m for m in thinker.story() if m.id not in untold)
    question = Confide(
        header=thinker.header([other]).model_copy(update={"about": openly}),
        secrets=thinker.memos(weighed),
        listener=thinker.short(other) if len(others) == 1 else "everyone here",
        purpose=_purpose(thinker, dialogue),
        lines=thinker.lines(dialogue),
    )
    told = {weighed[place].id for place in question.told(await thinker.ask(question))}
    return [secret for secret in untold if secret not in told]


def _purpose(thinker: Thinker, dialogue: Dialogue) -> str:
    """Someone who was spoken to first answers first."""
    opening, lines = thinker.state.opening, dialogue.lines
    came_over = opening and opening.person == dialogue.partner
    is_free = not lines or lines[0].speaker == thinker.name or len(lines) > 1
    return opening.purpose if opening and came_over and is_free else ""
