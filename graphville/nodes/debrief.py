"""Speech is remembered word for word. When the talk is over, the mind says what came of it."""

from graphville.memory.records import Memory, Utterance, quotation
from graphville.nodes import intentions
from graphville.nodes.state import Dialogue
from graphville.nodes.thinker import Thinker
from graphville.questions.debrief import Debrief, Learnt
from graphville.text.phrases import worded
from graphville.text.words import clip, unstopped

LONGEST_FEELING = 120
# The share of `retrieval.top` for the memories that a talk might replace.
FOR_A_DEBRIEF = 0.6
# The cosine similarity to a line from which a memory is offered for correction.
RELATED = 0.4


async def remember_speech(
    thinker: Thinker, utterance: Utterance, importance: int | None = None
) -> None:
    if thinker.can("observation"):
        # Both remember it in the same words, so it is embedded once.
        listener = worded("everyone") if utterance.to_all else thinker.short(utterance.listener)
        text = quotation(utterance.speaker, listener, utterance.text)
        await thinker.remember(
            text,
            "dialogue",
            "speech",
            "utterance",
            [utterance.id],
            importance,
            speaker=utterance.speaker,
            conversation=utterance.conversation,
        )


async def debrief(thinker: Thinker, dialogue: Dialogue) -> None:
    state, other = thinker.state, dialogue.partner
    # Plug-ins may have added a few memories to each turn's one.
    latest = thinker.latest(10 * len(dialogue.lines) + 1)
    spoken = [m for m in latest if m.kind == "dialogue" and m.conversation == dialogue.id]
    if heard := [memory for memory in spoken if memory.hearsay]:
        await intentions.form(thinker, spoken, dialogue)
        await _take_away(thinker, dialogue, heard)
    thinker.retie(
        other,
        talks=thinker.tie(other).talks + 1,
        last_talk=thinker.now,
        considered=thinker.now,
        learnt=state.learnt,
    )
    state.withheld, state.stirred = [], True
    if state.opening and state.opening.person == other:
        state.opening = None


async def _take_away(thinker: Thinker, dialogue: Dialogue, heard: list[Memory]) -> None:
    other = dialogue.partner
    query = " ".join(line.text for line in dialogue.lines if line.speaker == other)
    await thinker.ready_to_recall([query])
    story = thinker.story()

    def may_be_corrected(memory: Memory) -> bool:
        is_fact = memory.kind not in ("dialogue", "plan") and thinker.adds_to_header(memory)
        is_hidden = thinker.rests_on(memory.id, thinker.state.withheld)
        return (is_fact or memory in story) and not is_hidden

    recalled = _related(
        thinker,
        thinker.recall(query, FOR_A_DEBRIEF, may_be_corrected),
        [query, *(memory.text for memory in heard)],
    )
    # With its story and its plans in sight, a small model lists those as what it heard.
    header = thinker.header([other]).model_copy(
        update={"is_brief": True, "summary": "", "intentions": []}
    )
    takeaway = await thinker.ask(
        Debrief(
            header=header,
            memories=thinker.memos(recalled),
            other=thinker.short(other),
            lines=thinker.lines(dialogue),
        )
    )
    thinker.retie(other, feeling=clip(unstopped(takeaway.feeling), LONGEST_FEELING))
    by_number = dict(enumerate(recalled, 1))
    held = {memory.text for memory in [*recalled, *story]}
    for learnt in takeaway.learnt:
        if unstopped(learnt.fact) not in held:
            held.add(unstopped(learnt.fact))
            await _note(thinker, dialogue, learnt, heard, by_number.get(learnt.replaces or 0))


def _related(thinker: Thinker, memories: list[Memory], heard: list[str]) -> list[Memory]:
    """A shortlist, since a small model corrects whatever it is shown."""
    vectors = thinker.commons.mind.embed([*(memory.text for memory in memories), *heard])
    fits = (vectors[: len(memories)] @ vectors[len(memories) :].T).max(axis=1).round(4)
    return [memory for memory, fit in zip(memories, fits, strict=True) if fit >= RELATED]


async def _note(
    thinker: Thinker, dialogue: Dialogue, learnt: Learnt, heard: list[Memory], old: Memory | None
) -> None:
    state, fact = thinker.state, unstopped(learnt.fact)
    note = await thinker.remember(
        fact,
        "note",
        "speech",
        "memories",
        thinker.nearest(fact, heard),
        learnt.importance,
        speaker=dialogue.partner,
        conversation=dialogue.id,
    )
    thinker.share([note.id], dialogue.partner)
    thinker.learn_of(*thinker.commons.places.find(fact))
    state.learnt += note.id in state.notable
    if learnt.privacy == "secret":
        state.secrets.append(note.id)
    if old and old not in thinker.story():
        thinker.outdate(old.id)
    elif old and note.id not in state.secrets:
        state.corrections[old.id] = note.id
