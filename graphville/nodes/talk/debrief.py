"""Debrief: as the resident leaves a talk, the mind says what it takes away."""

from typing import Any

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes import intentions, meetings, scheduling
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.talk.speak import MOST_KNOWN, MOST_NAMED
from graphville.nodes.thinker import Thinker
from graphville.questions.debrief import Debrief, DebriefInGroup, Learnt
from graphville.text.words import clip, unstopped

LONGEST_FEELING, LINES_LOOKED_BACK_ON = 120, 40
# A line is one memory, but plug-ins add more, and a meeting spans ticks in which more is noticed.
MEMORIES_A_LINE, MEMORIES_BESIDES = 10, 200
# The share of `retrieval.top` for the memories that one speaker's words might replace.
FOR_A_DEBRIEF = 0.6
# The cosine similarity to a line from which a memory is offered for correction.
RELATED = 0.4


async def debrief(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("debrief", state, runtime.context), state["dialogue"]
    me, spoken = thinker.state, remembered_lines(thinker, dialogue)
    if any(line.parting and line.speaker == thinker.name for line in dialogue.lines[-1:]):
        meetings.walk_out(thinker, dialogue.id)
    heard = [memory for memory in spoken if memory.hearsay]
    company = [*(memory.speaker or "" for memory in heard), *dialogue.others[:MOST_NAMED]]
    company = list(dict.fromkeys(company))
    if heard:
        recent = dialogue.model_copy(update={"lines": dialogue.lines[-LINES_LOOKED_BACK_ON:]})
        await intentions.form(thinker, spoken, recent)
        await _take_away(thinker, recent, heard, company)
    for other in company:
        talks, now = thinker.tie(other).talks + 1, thinker.now
        thinker.retie(other, talks=talks, last_talk=now, considered=now, learnt=me.learnt)
    me.withheld, me.stirred = [], True
    if me.opening and me.opening.person in company:
        me.opening = None
    return thinker.update()


async def make_time(state: Step, runtime: Runtime[Context]) -> Step:
    """What was agreed goes into the plan at once."""
    thinker = Thinker("make_time", state, runtime.context)
    scheduling.make_time(thinker)
    return thinker.update()


def remembered_lines(thinker: Thinker, dialogue: Dialogue) -> list[Memory]:
    latest = thinker.latest(MEMORIES_A_LINE * len(dialogue.lines) + MEMORIES_BESIDES)
    return [m for m in latest if m.kind == "dialogue" and m.conversation == dialogue.id]


async def _take_away(
    thinker: Thinker, dialogue: Dialogue, heard: list[Memory], company: list[str]
) -> None:
    speakers = {thinker.short(m.speaker or ""): m.speaker or "" for m in heard}
    lines, story = thinker.lines(dialogue), thinker.story()
    said = (" ".join(text for who, text in lines if who == speaker) for speaker in speakers)
    doubted = await _open_to_correction(thinker, list(filter(None, said)), heard)
    is_one = len(speakers) == 1 and not dialogue.meeting
    known = [name for name in speakers.values() if is_one or thinker.tie(name).feeling]
    # With its story and its plans in sight, a small model lists those as what it heard.
    bare = {"is_brief": True, "summary": "", "intentions": []}
    inputs: dict[str, Any] = {
        "header": thinker.header(known[:MOST_KNOWN]).model_copy(update=bare),
        "memories": thinker.memos(doubted),
        "other": next(iter(speakers)),
        "lines": lines,
    }
    question = Debrief(**inputs) if is_one else DebriefInGroup(**inputs, others=list(speakers))
    takeaway = await thinker.ask(question)
    for other, feeling in question.feelings(takeaway).items():
        thinker.retie(speakers[other], feeling=clip(unstopped(feeling), LONGEST_FEELING))
    held, by_number = {memory.text for memory in [*doubted, *story]}, dict(enumerate(doubted, 1))
    for learnt in takeaway.learnt:
        if unstopped(learnt.fact) not in held:
            held.add(unstopped(learnt.fact))
            note = await _note(thinker, learnt, heard, by_number.get(learnt.replaces or 0))
            for other in company:
                thinker.share([note.id], other)


async def _open_to_correction(
    thinker: Thinker, said: list[str], heard: list[Memory]
) -> list[Memory]:
    """A shortlist, since a small model corrects whatever it is shown."""
    story, withheld = thinker.story(), thinker.state.withheld

    def is_a_belief(memory: Memory) -> bool:
        is_fact = memory.kind not in ("dialogue", "plan") and thinker.adds_to_header(memory)
        return (is_fact or memory in story) and not thinker.rests_on(memory.id, withheld)

    await thinker.ready_to_recall(said)
    recalled = (m for words in said for m in thinker.recall(words, FOR_A_DEBRIEF, is_a_belief))
    found = list(dict.fromkeys(recalled))
    vectors = thinker.commons.mind.embed([*(m.text for m in [*found, *heard]), *said])
    fits = (vectors[: len(found)] @ vectors[len(found) :].T).max(axis=1).round(4)
    best = (-fits).argsort(kind="stable")[: thinker.settings.retrieval.top]
    return [found[row] for row in sorted(best) if fits[row] >= RELATED]


async def _note(
    thinker: Thinker, learnt: Learnt, heard: list[Memory], old: Memory | None
) -> Memory:
    state, fact = thinker.state, unstopped(learnt.fact)
    line = thinker.memory(*thinker.nearest(fact, heard))
    told = {"speaker": line.speaker, "conversation": line.conversation}
    note = await thinker.remember(
        fact, "note", "speech", "memories", [line.id], learnt.importance, **told
    )
    thinker.learn_of(*thinker.commons.places.mentioned(fact))
    state.learnt += note.id in state.notable
    if learnt.privacy == "secret":
        state.secrets.append(note.id)
    if old and old not in thinker.story():
        thinker.outdate(old.id)
    elif old and note.id not in state.secrets:
        state.corrections[old.id] = note.id
    return note
