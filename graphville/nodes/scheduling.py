"""The bookkeeping of a plan: makes time for intentions and reactions, and works round a refusal."""

from datetime import datetime, timedelta

from graphville.nodes import decomposing
from graphville.nodes.decomposing import LONGEST_STEP
from graphville.nodes.state import ResidentState
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Intention
from graphville.questions.timetable import Item, painted, replaced, under_way
from graphville.text.phrases import worded
from graphville.text.words import the
from graphville.world.proposals import Rejection
from graphville.world.rules import is_about_the_place
from graphville.world.tree import name_of, place_of, room_of

A_STEP = timedelta(minutes=LONGEST_STEP)


def is_out_of_date(state: ResidentState, now: datetime) -> bool:
    return bool(unscheduled(state)) or calls_for_a_new_plan(state, now)


def unscheduled(state: ResidentState) -> list[Intention]:
    """The timed intentions that fall within the plan, and have no place in it yet."""
    horizon = state.agenda[-1].end if state.agenda else datetime.min
    # A word with someone, at no place, waits for them to be in sight.
    placed = (each for each in state.intentions if each.place or not each.person)
    return [
        intention
        for intention in placed
        if intention.start and intention.start < horizon and intention.memory not in state.scheduled
    ]


def calls_for_a_new_plan(state: ResidentState, now: datetime) -> bool:
    """An intention that had its place is gone, an object has changed before the resident is done
    with it, or a change that displaced the plan is over. The mind waits until then, as it will
    know more."""
    held = {(intention.memory,) for intention in state.intentions}
    changes = [item for item in state.agenda if item.purpose in ("gathering", "reaction")]
    ahead = [item for item in changes if item.start >= now or item.end - now > A_STEP]
    if any(item.purpose == "gathering" and item.because not in held for item in ahead):
        return True
    if any(
        state.seen.get(f"object {i.where}", was) != was for i in ahead if (was := i.found_object)
    ):
        return True
    since = state.planned_at or now
    is_over = any(since < item.end <= now and item.displaces for item in changes)
    return is_over and not any(item.start <= now < item.end for item in changes)


def make_time(thinker: Thinker) -> None:
    state = thinker.state
    for intention in unscheduled(state):
        assert intention.start and intention.end
        state.scheduled.append(intention.memory)
        before = under_way(state.agenda, max(intention.start - thinker.stride, thinker.now))
        coming_from = place_of(before[0].where) if before else thinker.home
        item = Item(
            start=intention.start - _walk(thinker, coming_from, intention.place or coming_from),
            end=intention.end if intention.place else intention.start + A_STEP,
            activity=intention.what,
            where=intention.place or coming_from,
            purpose="gathering",
            because=(intention.memory,),
        )
        for ahead in item.within(thinker.now, state.agenda[-1].end):
            splice(thinker, ahead)


async def change_course(thinker: Thinker, change: Item | Rejection) -> None:
    if isinstance(change, Rejection):
        return put_up_with(thinker, change)
    if (goal := place_of(change.where)) != thinker.place:
        # It sees who is there in the tick after it arrives, so it must not have left by then.
        walk = _walk(thinker, thinker.place or thinker.home, goal)
        change = change.but(end=max(change.end, change.start + walk + 2 * thinker.stride))
    if thinker.can("planning"):
        fields = {"name": thinker.name, "doing": change.activity, "place": place_of(change.where)}
        text = worded("{name} decided on {doing} at {place}", **fields)
        because = change.because or [memory.id for memory in thinker.latest(1)]
        memory = await thinker.remember(text, "plan", "plan", "memories", because)
        change = change.but(because=(memory.id,))
    return splice(thinker, change)


def splice(thinker: Thinker, item: Item) -> None:
    """It displaces the plan if it takes more than a step, elsewhere or in a meal's place."""
    covered = (piece for old in thinker.state.agenda for piece in old.within(item.start, item.end))
    upsets = any(
        old.purpose == "routine" or place_of(old.where) != place_of(item.where) for old in covered
    )
    item = item.but(displaces=upsets and item.minutes > LONGEST_STEP)
    thinker.state.agenda = painted(thinker.state.agenda, item)
    decomposing.report(thinker, "change", [item])


def put_up_with(
    thinker: Thinker, rejection: Rejection, until: datetime | None = None, may_swap: bool = True
) -> None:
    """Gets on with the next step and comes back to this one, or else waits where it is."""
    state, address = thinker.state, rejection.address or ""
    *wholes, step = under_way(state.agenda, thinker.now)
    if place_of(step.where) != place_of(address):
        return
    is_shut_out = is_about_the_place(rejection)
    if (
        not is_shut_out
        and room_of(step.where) != room_of(address)
        and step.where != place_of(address)
    ):
        return
    siblings = wholes[-1].parts if wholes else ()
    following = next((p for p in siblings if p.start == step.end and p.where != step.where), None)
    if following and may_swap and not is_shut_out:
        swapped = painted(siblings, following.but(start=thinker.now, end=step.end))
        swapped = painted(swapped, step.but(start=step.end, end=following.end))
        state.agenda = replaced(state.agenda, wholes[-1], wholes[-1].but(parts=tuple(swapped)))
        return
    refused = place_of(address) if is_shut_out else the(name_of(room_of(address)))
    wait = step.but(
        start=thinker.now,
        end=max(until if until and is_shut_out else thinker.now, thinker.now + thinker.stride),
        activity=worded("waiting for {}", refused),
        where=thinker.context.body.act.address or thinker.home,
        located=True,
        emoji="⏳",
        object_state=None,
        found_object=None,
        leaves_object=None,
    )
    if wholes and not is_shut_out:
        parts = tuple(painted(siblings, wait))
        state.agenda = replaced(state.agenda, wholes[-1], wholes[-1].but(parts=parts))
    else:
        state.agenda = painted(state.agenda, wait.but(purpose="leisure"))


def _walk(thinker: Thinker, start: str, end: str) -> timedelta:
    """The whole ticks that it takes. A shorter walk is over in the tick in which it begins."""
    tiles = thinker.commons.map
    path = tiles.path(*(tiles.tiles(thinker.commons.tree.children(p)[0])[0] for p in (start, end)))
    return len(path) // (thinker.settings.body.speed * thinker.settings.stride) * thinker.stride
