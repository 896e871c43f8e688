"""Changes the plan from this moment: for a promise, a reaction, or the kernel's refusal."""

from datetime import datetime, timedelta

from graphville.language import everyday
from graphville.language.gatherings import ATTENDING, HELPING, HOSTING, PREPARING
from graphville.nodes import refining
from graphville.nodes.state import News, ResidentState
from graphville.nodes.thinker import Thinker
from graphville.questions.routine import FREE
from graphville.questions.timetable import Item, painted, replaced, spliced, under_way
from graphville.text import times
from graphville.text.phrases import worded
from graphville.text.words import the
from graphville.world.proposals import Rejection
from graphville.world.rules import is_about_the_place
from graphville.world.tree import name_of, place_of, room_of

SETTING_UP = timedelta(hours=1)


def promises_have_changed(me: ResidentState, now: datetime) -> bool:
    return bool(_unplanned(me, now) or _withdrawn(me, now))


def keep_promises(me: Thinker) -> None:
    for item in _withdrawn(me.state, me.now):
        free = item.but(
            activity=worded(FREE), where=me.home, purpose="leisure", because=(), parts=()
        )
        me.state.agenda = painted(me.state.agenda, free.but(start=max(free.start, me.now)))
    for news in _unplanned(me.state, me.now):
        for item in _attendance(news):
            for ahead in item.within(me.now, me.state.agenda[-1].end):
                _splice(me, ahead)
        planned = news.model_copy(update={"planned_until": me.state.agenda[-1].end})
        me.state.news[me.state.news.index(news)] = planned


async def change_course(me: Thinker, change: Item | Rejection) -> None:
    if isinstance(change, Item):
        if me.can("planning"):
            doing, place = change.activity, place_of(change.where)
            text = worded(
                "{name} decided on {doing} at {place}", name=me.name, doing=doing, place=place
            )
            memory = await me.remember(text, "plan", "plan", "memories", change.because)
            change = change.but(because=(memory.id,))
        _splice(me, change)
        return
    current, address = under_way(me.state.agenda, me.now), change.address or ""
    whole = current[0]
    if place_of(whole.where) != place_of(address):
        return
    if change.rule == "taken" and whole.purpose == "reaction":
        clear = worded("keeping clear of {}", the(name_of(address)))
        stand_by = whole.but(activity=clear, where=room_of(address), leaves_object=None)
        me.state.agenda = replaced(me.state.agenda, whole, stand_by)
    elif is_about_the_place(change) or len(current) == 1:
        _go_home_instead(me, whole, change)
    elif current[-1].where == address:
        _do_without_room(me, current[-2], current[-1])


def _splice(me: Thinker, item: Item) -> None:
    me.state.agenda = spliced(me.state.agenda, item, me.now, me.home)
    refining.report(me, "change", [item])


def _unplanned(me: ResidentState, now: datetime) -> list[News]:
    horizon = me.agenda[-1].end if me.agenda else now
    return [
        news
        for news in me.news
        if news.promise and news.gathering and news.planned_until != horizon
        and now < news.gathering.end and news.gathering.start - SETTING_UP < horizon
    ]  # fmt: skip


def _withdrawn(me: ResidentState, now: datetime) -> list[Item]:
    promises = {news.promise for news in me.news}
    gatherings = (item for item in me.agenda if item.purpose == "gathering" and item.end > now)
    return [item for item in gatherings if item.because[0] not in promises]


def _attendance(news: News) -> list[Item]:
    gathering = news.gathering
    assert gathering and news.promise
    hosting = news.role == "host" and not gathering.private
    event = Item(
        start=gathering.start,
        end=gathering.end,
        activity=gathering.told(HOSTING if hosting else ATTENDING),
        where=gathering.place,
        purpose="gathering",
        because=(news.promise,),
    )
    if not hosting and news.role != "helper":
        return [event]
    preparing = gathering.told(PREPARING if hosting else HELPING)
    return [event, event.but(start=event.start - SETTING_UP, end=event.start, activity=preparing)]


def _go_home_instead(me: Thinker, whole: Item, rejection: Rejection) -> None:
    """Until the place opens, or for a while if it is full or its host isn't there yet."""
    hours = me.known.rules(place_of(whole.where)).hours
    retry = whole.end
    if rejection.rule == "closed":
        retry = times.next_at(hours.opens, me.now)
    elif rejection.rule == "full" or (rejection.rule == "private" and whole.purpose == "gathering"):
        retry = me.now + timedelta(minutes=20)
    is_meal = everyday.meal_in(whole.activity) and whole.purpose != "gathering"
    instead = Item(
        start=me.now,
        end=whole.end if is_meal else min(whole.end, retry),
        activity=whole.activity if is_meal else worded(FREE),
        where=me.home,
        purpose="routine" if is_meal else "leisure",
    )
    if instead.start < instead.end:
        me.state.agenda = painted(me.state.agenda, instead)
        refining.report(me, "change", [instead])


def _do_without_room(me: Thinker, block: Item, step: Item) -> None:
    """Gets on with the next step and comes back to this one, or else waits."""
    following = next((part for part in block.parts if part.start == step.end), None)
    if following:
        swapped = [
            following.but(start=me.now, end=step.end),
            step.but(start=step.end, end=following.end),
        ]
    else:
        waiting = worded("waiting for {}", the(name_of(room_of(step.where))))
        soon = min(step.end, me.now + timedelta(minutes=me.settings.stride))
        here = me.context.body.act.address
        swapped = [step.but(start=me.now, end=soon, activity=waiting, where=here)]
    parts = list(block.parts)
    for part in swapped:
        parts = painted(parts, part)
    me.state.agenda = replaced(me.state.agenda, block, block.but(parts=tuple(parts)))
