"""Debrief: as the resident leaves a talk, the mind says what it takes away."""

from datetime import datetime

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes import appointments, meetings, outcomes, scheduling
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.takeaways import Said, take_away
from graphville.nodes.talk.speak import MOST_NAMED
from graphville.nodes.thinker import Thinker
from graphville.questions.decide import CHANCES_TO_TELL, Decide
from graphville.questions.importance import URGENT

LINES_LOOKED_BACK_ON, TALKS_KEPT_IN_MIND = 40, 2
# A line is one memory, but plug-ins add more, and a meeting spans ticks in which more is noticed.
MEMORIES_A_LINE, MEMORIES_BESIDES = 10, 200


async def debrief(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("debrief", state, runtime.context), state["dialogue"]
    me, spoken = thinker.state, remembered_lines(thinker, dialogue)
    if any(line.parting and line.speaker == thinker.name for line in dialogue.lines[-1:]):
        meetings.walk_out(thinker, dialogue.id)
    speakers = (memory.speaker or "" for memory in spoken if memory.hearsay)
    company = list(dict.fromkeys([*speakers, *dialogue.others[:MOST_NAMED]]))
    unanswered = [] if any(memory.hearsay for memory in spoken) else appointments.due(thinker)
    settled = await _look_back(thinker, dialogue, spoken)
    notes = [memory for memory in thinker.effects.memories if memory.kind == "note"]
    for other in company:
        tie = thinker.tie(other)
        thinker.share([note.id for note in notes], other)
        thinker.retie(
            other,
            talks=tie.talks + 1,
            last_talk=thinker.now,
            settled=(*tie.settled, *settled)[-TALKS_KEPT_IN_MIND:],
            considered=thinker.now,
            learnt=me.learnt,
            # Having just talked, they have no more to say than if they had let each other be.
            passed_over=1,
        )
    if thinker.is_small(Decide):
        _rest(thinker, company)
    # With no answer there is nothing to take away, but it has said what it came to say.
    for meant in (each for each in unanswered if each.person in company and spoken):
        await outcomes.look_back(thinker, meant)
    me.withheld, me.covered, me.telling, me.cover, me.stirred = [], [], [], "", True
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


def _rest(thinker: Thinker, company: list[str]) -> None:
    """A small model finds something to say to everyone, so in a full room each talk would start
    another. Those who were in sight wait their turn, unless the resident has news for them."""
    opening, seen = thinker.state.opening, thinker.state.seen
    for other in [key.removeprefix("person ") for key in seen if key.startswith("person ")]:
        if opening and opening.person == other:
            continue
        if _has_news_for(thinker, other):
            thinker.retie(other, considered=None)
        elif other not in company:
            thinker.retie(other, considered=thinker.now, learnt=thinker.state.learnt)


def _has_news_for(thinker: Thinker, other: str) -> bool:
    """It is urgent or the resident's own, and has not had its chance to come up."""
    me, tie = thinker.state, thinker.tie(other)
    own = [
        fact for fact in thinker.facts() if tie.talks < CHANCES_TO_TELL and fact.id in me.notable
    ]
    fresh = (m for m in thinker.on_the_mind(other) if m.created > (tie.last_talk or datetime.min))
    urgent = [memory for memory in fresh if memory.importance >= URGENT]
    return any(
        other not in me.shared.get(news.id, ()) and not thinker.is_secret([news.id])
        for news in [*own, *urgent]
    )


async def _look_back(thinker: Thinker, dialogue: Dialogue, spoken: list[Memory]) -> list[str]:
    """Returns the memory of what was settled, if anything was."""
    kept = {memory.evidence[0]: memory for memory in spoken}
    lines = (line for line in dialogue.lines[-LINES_LOOKED_BACK_ON:] if line.id in kept)
    said = [Said(line.speaker, line.text, kept[line.id]) for line in lines]
    if not (heard := [each.memory for each in said if each.memory.hearsay]):
        return []
    if not (settled := (await take_away(thinker, said)).settled):
        return []
    thinker.report("decision", on=[dialogue.partner], thought=settled, choice="intend")
    because = [*thinker.nearest(settled, heard), *thinker.nearest(settled, spoken)]
    memory = await thinker.remember(
        settled, "episode", "occasion", "memories", because, conversation=dialogue.id
    )
    return [memory.id]
