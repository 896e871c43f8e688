"""Review: at bedtime the mind sums up the day, retires what is over, and looks ahead."""

from datetime import datetime

from langgraph.runtime import Runtime

from graphville.memory.records import Kind, Memory
from graphville.nodes import intentions, self_knowledge, ties
from graphville.nodes.context import Context
from graphville.nodes.state import ResidentState, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import NOTABLE
from graphville.questions.review import Retired, Review
from graphville.text.words import unstopped

MEMORIES_LOOKED_OVER = 600
# How many of the day's memories, of earlier news and of the people met, a small model is shown.
MOST_OF_THE_DAY, MOST_EARLIER, MOST_MET = 6, 2, 3


def review_is_due(state: ResidentState, now: datetime) -> bool:
    """A plan ends with the night's sleep, and with it ends the day."""
    if not state.agenda or state.reviewed == state.agenda[-1].end:
        return False
    # A run that begins in the night has no day behind it, even if something wakes the sleeper.
    had_a_day = any(i.purpose not in ("sleep", "gathering", "reaction") for i in state.agenda)
    return had_a_day and now >= state.agenda[-1].start


async def review(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("review", state, runtime.context)
    me, room, dawn = thinker.state, thinker.room_in(Review), thinker.state.agenda[0].start
    me.reviewed, me.yesterday = me.agenda[-1].end, None
    shown = _to_look_over(thinker, dawn, room)
    met = [name for name, tie in me.ties.items() if tie.last_talk and tie.last_talk >= dawn]
    met = sorted(met, key=lambda name: thinker.tie(name).last_talk or dawn)[-MOST_MET * room :]
    brief = thinker.brief(shown, met)
    question = Review(
        header=brief.header.model_copy(update={"doing": "", "place": ""}),
        memories=brief.memories,
        **intentions.options(thinker, shown, met),
        doings=me.did,
        doubtful=[n for n, memory in enumerate(brief.numbered, 1) if memory.id in me.corrections],
    )
    reckoning = await thinker.ask(question)
    if reckoning.day:
        # It was drawn with the story's secrets in view, and so is kept as they are.
        secrets = (memory for memory in thinker.facts() if memory.id in me.secrets)
        because = [memory.id for memory in [*shown, *secrets] or thinker.latest(1)]
        day = await thinker.remember(reckoning.day, "reflection", "occasion", "memories", because)
        me.yesterday = day.id
    retired = {brief.numbered[each.number - 1]: each for each in reckoning.over}
    for old, each in retired.items():
        await _retire(thinker, old, each)
    await self_knowledge.sum_up(thinker)
    await intentions.apply(thinker, question, reckoning.intentions, brief.numbered)
    ties.adjust(thinker, reckoning.ties, question.people)
    thinker.report("review", day=reckoning.day, retired=[memory.id for memory in retired])
    return thinker.update()


def _to_look_over(thinker: Thinker, dawn: datetime, room: int) -> list[Memory]:
    """The day's weightiest memories, earlier news that may be over now, and what was corrected."""

    def counts(memory: Memory) -> bool:
        is_told = memory.kind not in ("dialogue", "plan")
        return is_told and thinker.holds(memory) and thinker.adds_to_header(memory)

    today = [m for m in thinker.latest(MEMORIES_LOOKED_OVER) if m.created >= dawn and counts(m)]
    news = (thinker.memory(memory) for memory in thinker.state.notable)
    earlier = [memory for memory in news if memory.created < dawn and counts(memory)]
    weightiest = sorted(today, key=lambda memory: memory.importance)[-MOST_OF_THE_DAY * room :]
    corrected = [m for m in map(thinker.memory, thinker.state.corrections) if counts(m)]
    chosen = [*weightiest, *earlier[-MOST_EARLIER * room :], *corrected[-MOST_EARLIER * room :]]
    return thinker.in_order(memory.id for memory in chosen)


async def _retire(thinker: Thinker, old: Memory, retired: Retired) -> None:
    """It is still remembered. In the story, its new wording takes its place."""
    me = thinker.state
    if unstopped(retired.now or "") == unstopped(old.text):
        return
    because = [old.id, *filter(None, [me.corrections.pop(old.id, None)])]
    places = [fact.id for fact in thinker.story() if me.retold.get(fact.id, fact.id) == old.id]
    thinker.outdate(old.id)
    me.summary = "" if places else me.summary
    if not retired.now:
        return
    # It is no news, and so stays off the resident's mind.
    importance = min(old.importance, NOTABLE - 1)
    kind: Kind = "reflection" if old.kind == "reflection" else "note"
    note = await thinker.remember(
        unstopped(retired.now),
        kind,
        "occasion",
        "memories",
        because,
        importance,
        speaker=old.speaker,
        conversation=old.conversation,
    )
    me.retold |= dict.fromkeys(places, note.id)
    me.secrets += [note.id] * thinker.is_secret(because)
    me.shared |= {note.id: me.shared[old.id]} if old.id in me.shared else {}
