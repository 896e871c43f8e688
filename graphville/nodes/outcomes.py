"""When an intention's time is over, the mind says what came of it, from what the books have."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from graphville.memory.records import Kind
from graphville.nodes import intentions
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Intention
from graphville.questions.outcome import STILL_TO_DO, Outcome
from graphville.text.words import unstopped

# One with no day is looked back on after this long.
KEPT_FOR, MOST_OPEN = timedelta(days=3), 10
MOST_SEEN = 12
# The share of `retrieval.top` for what happened meanwhile.
FOR_AN_OUTCOME = 0.6
_ENDINGS: dict[str, intentions.Ending] = {"done": "done", "given up": "dropped", "missed": "missed"}


async def take_stock(thinker: Thinker, in_sight: Sequence[str]) -> None:
    state, now = thinker.state, thinker.now
    for each in list(state.intentions):
        is_there = each.place == thinker.place and (each.start or now) <= now
        is_the_day = each.start or each.day in (None, now.date())
        is_at_it = not each.place and thinker.context.body.act.intention == each.id
        if (is_there and is_the_day) or is_at_it:
            seen = [*state.met.get(each.memory, ()), *in_sight]
            state.met[each.memory] = list(dict.fromkeys(seen))[:MOST_SEEN]
        if now >= _lapses(thinker, each) or _has_moved_on(thinker, each):
            await look_back(thinker, each)
    while len(state.intentions) > MOST_OPEN:
        oldest = min(state.intentions, key=lambda each: bool(each.day))
        await look_back(thinker, oldest, may_stay_open=False)


async def look_back(thinker: Thinker, meant: Intention, may_stay_open: bool = True) -> None:
    made, met = thinker.memory(meant.memory).created, thinker.state.met.get(meant.memory)
    since, last_talk = meant.start or made, thinker.tie(meant.person or "").last_talk
    await thinker.ready_to_recall([meant.what])
    meanwhile = thinker.recall(
        meant.what,
        FOR_AN_OUTCOME * thinker.room_in(Outcome),
        lambda m: m.created >= since and m.kind != "plan" and thinker.adds_to_header(m),
    )
    # What it says may be told to anyone, unless it is of a secret itself.
    withheld = [] if thinker.is_secret([meant.memory]) else thinker.state.secrets
    # A small model would work its story into what happened, and make a mishap of an empty room.
    is_small = thinker.is_propped(Outcome)
    grounds = filter(thinker.adds_to_header, thinker.in_order(() if is_small else meant.because))
    shown = thinker.in_order(m.id for m in [*grounds, *meanwhile])
    shown = [memory for memory in shown if not thinker.rests_on(memory.id, withheld)]
    # The talk in which it was agreed does not count.
    talked = bool(last_talk and last_talk > made and last_talk >= since - thinker.stride)
    reason, refused_at = thinker.state.refused or ("", made)
    was_refused = refused_at >= made and meant.place in thinker.commons.places.named(reason)
    header = thinker.header(withheld=withheld)
    header = header.without_story() if is_small else header
    question = Outcome(
        header=header.model_copy(update={"intentions": [], "doing": "", "place": ""}),
        memories=thinker.memos(shown),
        intention=thinker.with_short_name(meant),
        was_there=met is not None if meant.place or met is not None else None,
        saw=list(map(thinker.short, met or ())) if met or meant.person or not is_small else None,
        refusal=reason * was_refused,
        talked=talked if meant.person else None,
        may_stay_open=may_stay_open,
    )
    result = await thinker.ask(question)
    because = [meant.memory, *(memory.id for memory in shown)]
    happened = unstopped(result.happened)
    # One who lives without observation remembers only what became of its plan.
    kind: Kind = "episode" if thinker.can("observation") else "plan"
    memory = await thinker.remember(happened, kind, "intention", "memories", because)
    if result.fate == STILL_TO_DO:
        await intentions.put_off(thinker, meant, memory)
    else:
        intentions.close(thinker, meant, _ENDINGS[result.fate], memory)


def _lapses(thinker: Thinker, intention: Intention) -> datetime:
    is_a_word = intention.person and not intention.place
    if intention.day and (is_a_word or not intention.end):
        # By that day's bedtime, so that the night's review knows what came of it.
        agenda, midnight = thinker.state.agenda, datetime.combine(intention.day, time.max)
        is_the_day = len(agenda) > 1 and agenda[0].start.date() == intention.day
        return min(agenda[-1].start, midnight) if is_the_day else midnight
    return intention.end or thinker.memory(intention.memory).created + KEPT_FOR


def _has_moved_on(thinker: Thinker, intention: Intention) -> bool:
    """It has been there, and something else has the rest of that time in its plan."""
    state, memory = thinker.state, intention.memory
    if memory not in state.met or memory not in state.scheduled:
        return False
    return not any(item.because == (memory,) and item.end > thinker.now for item in state.agenda)
