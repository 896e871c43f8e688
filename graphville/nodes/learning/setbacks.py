"""Learns when the kernel refuses what, and what worked instead; and acts on that beforehand."""

from datetime import datetime, timedelta

from graphville.memory.reliability import FEWEST_SUCCESSES, LEAST_RELIABILITY
from graphville.nodes import decomposing, scheduling
from graphville.nodes.learning.knowhow import Knowhow, Setback
from graphville.nodes.state import Noticed
from graphville.nodes.thinker import Thinker
from graphville.questions.timetable import under_way
from graphville.text import times
from graphville.text.phrases import worded
from graphville.world.proposals import Rejection
from graphville.world.rules import areas, closed, described, is_about_the_place
from graphville.world.tree import place_of, room_of

# Keeping away shows nothing new, so after this long the resident tries again.
TRUSTED_FOR = timedelta(days=7)
# People are less punctual than doors.
SLACK_FOR_PEOPLE = timedelta(minutes=30)
MOST_KEPT = 40
EPISODE_IMPORTANCE, PROCEDURE_IMPORTANCE = 3, 6
# Refusals that say nothing of another day.
_ONE_OFF = ("taken", "unknown")
# A promise or an emergency is worth a try, whatever happened before.
_ALWAYS_TRIED = ("gathering", "reaction", "sleep")


async def take_stock(thinker: Thinker, knowhow: Knowhow, noticed: list[Noticed]) -> None:
    reasons = {item.percept.state: item.memory for item in noticed if item.memory}
    for rejection in thinker.context.body.rejections:
        if rejection.reason in reasons and rejection.rule not in _ONE_OFF:
            _note(thinker, knowhow, rejection, reasons[rejection.reason])
    live = [setback for setback in knowhow.setbacks if thinker.now - setback.end < TRUSTED_FOR]
    knowhow.setbacks = live[-MOST_KEPT:]
    for setback in knowhow.setbacks:
        # A tick after the wait, word of another refusal would have come.
        if setback.waiting_until and thinker.now > setback.waiting_until + thinker.stride:
            await _it_worked(thinker, setback)


async def keep_away(thinker: Thinker, knowhow: Knowhow) -> None:
    """Changes course as it would on being refused, but without going there to find out."""
    if not (setback := _in_the_way(thinker, knowhow)):
        return
    _follow(thinker, setback)
    # The step that it turns to first may need the same room.
    for may_swap in (True, False):
        address = under_way(thinker.state.agenda, thinker.now)[-1].where
        rejection = setback.rejection.model_copy(update={"address": address})
        scheduling.put_up_with(thinker, rejection, setback.waiting_until, may_swap)
        await decomposing.refine(thinker)
        if not _in_the_way(thinker, knowhow):
            return


def leaves_alone(thinker: Thinker, knowhow: Knowhow, person: str) -> bool:
    """Whether the person could not be had at about this time on two days. One is chance."""
    for setback in knowhow.setbacks:
        if (
            setback.target == person
            and setback.days > 1
            and _applies(thinker, setback, SLACK_FOR_PEOPLE)
        ):
            _follow(thinker, setback)
            return True
    return False


def _note(thinker: Thinker, knowhow: Knowhow, rejection: Rejection, memory: str) -> None:
    """A refusal on the heels of another, or of a wait, makes that setback longer."""
    tick, target = thinker.stride, _target(thinker, rejection)
    start, slack = thinker.now - tick, 2 * tick if rejection.address else SLACK_FOR_PEOPLE
    for setback in knowhow.setbacks:
        if setback.target == target and (began := _began(thinker, setback, start, slack)):
            is_new_day = began != setback.start
            setback.days += is_new_day
            setback.failures += is_new_day and setback.waiting_until is not None
            setback.end = max(began + (setback.end - setback.start), thinker.now)
            setback.start, setback.memory = min(began, start), memory
            setback.waiting_until = setback.end if rejection.address else None
            return
    if target:
        setback = Setback(
            target=target, rejection=rejection, start=start, end=thinker.now, memory=memory
        )
        setback.waiting_until = thinker.now if rejection.address else None
        knowhow.setbacks.append(setback)


def _target(thinker: Thinker, rejection: Rejection) -> str:
    if rejection.address:
        return (place_of if is_about_the_place(rejection) else room_of)(rejection.address)
    return next((n for n in thinker.commons.people.find(rejection.reason) if n != thinker.name), "")


async def _it_worked(thinker: Thinker, setback: Setback) -> None:
    setback.successes, setback.waiting_until = setback.successes + 1, None
    if setback.procedure:
        return
    fields = {
        "name": thinker.name,
        "target": described(setback.target) if setback.rejection.address else setback.target,
        "start": times.say_clock(setback.start),
        "end": times.say_clock(setback.end),
    }
    text = worded("{name} did well to keep away from {target} from {start} until {end}", **fields)
    episode = await thinker.remember(
        text, "episode", "insight", "memories", [setback.memory], importance=EPISODE_IMPORTANCE
    )
    setback.sources.append(episode.id)
    if len(setback.sources) >= FEWEST_SUCCESSES:
        text = worded("{name} has learnt not to try {target} between {start} and {end}", **fields)
        # The reason has the days on which the lesson does not hold.
        text += f" ({setback.rejection.reason})" * (setback.rejection.rule == closed.__name__)
        procedure = await thinker.remember(
            text,
            "procedure",
            "insight",
            "memories",
            setback.sources,
            importance=PROCEDURE_IMPORTANCE,
        )
        setback.procedure = procedure.id


def _in_the_way(thinker: Thinker, knowhow: Knowhow) -> Setback | None:
    current = under_way(thinker.state.agenda, thinker.now)
    if not current or current[0].purpose in _ALWAYS_TRIED:
        return None
    wanted, inside = set(areas(current[-1].where)), set(areas(thinker.context.body.act.address))
    for setback in knowhow.setbacks:
        has_it = setback.rejection.rule == "full" and setback.target in inside
        if setback.target in wanted and not has_it and _applies(thinker, setback):
            return setback
    return None


def _applies(thinker: Thinker, setback: Setback, slack: timedelta = timedelta()) -> bool:
    """One bad day is not held against a way of coping; a bad record is."""
    began, reliability = _began(thinker, setback, thinker.now, slack), setback.reliability
    is_doubted = setback.failures > 1 and (reliability or 0) < LEAST_RELIABILITY
    return began is not None and began != setback.start and not is_doubted


def _began(thinker: Thinker, setback: Setback, now: datetime, slack: timedelta) -> datetime | None:
    """A closed door shows its hours, so it says nothing of a day on which they differ."""
    began = setback.began(now, slack)
    if not began or setback.rejection.rule != closed.__name__:
        return began
    week, span = thinker.commons.tree.rules(setback.target).open, setback.end - setback.start
    then, today = (
        [(opens - start, closes - start) for opens, closes in week.within(start, start + span)]
        for start in (setback.start, began)
    )
    return began if then == today else None


def _follow(thinker: Thinker, setback: Setback) -> None:
    """Procedure first; the episode, or the bare refusal, only for want of one."""
    thinker.effects.accessed.append(setback.procedure or [setback.memory, *setback.sources][-1])
    began = setback.began(thinker.now) or thinker.now
    setback.waiting_until = began + (setback.end - setback.start)
