"""Refines the item under way: into hours, an hour into steps, and a step down to an object."""

import math
from collections.abc import Sequence
from datetime import timedelta

from graphville.language import everyday
from graphville.nodes.thinker import Thinker
from graphville.questions.decompose import Decompose
from graphville.questions.locate import NO_OBJECT, Locate
from graphville.questions.outline import Outline
from graphville.questions.timetable import Item, replaced, under_way
from graphville.text.phrases import worded
from graphville.world.clock import stamp
from graphville.world.tree import join, name_of, place_of, room_of

LONGEST_STEP, LONGEST_BLOCK, LONGEST_OUTLINED = 15, 90, 8 * 60
BREAKDOWNS_KEPT = 24
MOST_ROOMS = 20


async def refine(me: Thinker) -> None:
    me.state.agenda = [i.but(parts=()) if i.end <= me.now else i for i in me.state.agenda]
    while not (current := under_way(me.state.agenda, me.now))[-1].located:
        item = current[-1]
        if _is_a_step(current) or not me.can("planning"):
            refined = item.but(where=await _locate(me, item, current[0]), located=True)
        else:
            refined = item.split(await _parts(me, item))
            report(me, "hours" if item.minutes > LONGEST_BLOCK else "steps", refined.parts, item)
        me.state.agenda = replaced(me.state.agenda, item, refined)


def _is_a_step(current: list[Item]) -> bool:
    """Whether the last of these items, each a part of the one before, is as fine as plans get."""
    *wholes, item = current
    if item.minutes <= LONGEST_STEP or item.purpose in ("sleep", "reaction"):
        return True
    if len(wholes) != 1:
        return bool(wholes)
    return wholes[0].minutes <= LONGEST_BLOCK or item.purpose == "routine"


def report(me: Thinker, level: str, items: Sequence[Item], whole: Item | None = None) -> None:
    rows = [
        {"start": stamp(i.start), "end": stamp(i.end), "activity": i.activity, "where": i.where}
        for i in items
    ]
    of = {"of": whole.activity, "purpose": whole.purpose} if whole else {}
    me.report("plan", level=level, items=rows, **of)


async def _parts(me: Thinker, item: Item) -> list[str]:
    # The thrifty profile does again what it did last time, rather than pay to ask.
    if parts := me.state.breakdowns.get(_key(item)):
        return parts
    rooms = [room for room in _rooms(me, item) if not everyday.BATHROOM.search(name_of(room))]
    objects = [[name_of(thing) for thing in me.known.objects(room)] for room in rooms]
    question = Decompose(
        who=me.persona,
        activity=item.activity,
        purpose=item.purpose,
        place=place_of(item.where),
        at_home=place_of(item.where) == me.home,
        objects=list(dict.fromkeys(thing for things in objects for thing in things))[:30],
        nearby=len(objects[0]) if objects else 0,
        minutes=item.minutes,
        count=_count(item),
        luck=me.luck(item.start, item.minutes),
    )
    if me.settings.profile != "thrifty" or question.closed():
        return (await me.ask(question)).parts
    if me.settings.batching and LONGEST_BLOCK < item.minutes <= LONGEST_OUTLINED:
        steps = max(map(_count, item.split([item.activity] * question.count).parts))
        hours = (await me.ask(Outline(whole=question, steps=steps))).hours
        parts = [hour.part for hour in hours]
        for hour, part in zip(hours, item.split(parts).parts, strict=False):
            if hour.steps and part.minutes <= LONGEST_BLOCK:
                _keep(me, part, hour.steps[: _count(part)])
    else:
        parts = (await me.ask(question)).parts
    _keep(me, item, parts)
    return parts


def _count(item: Item) -> int:
    is_long = item.minutes > LONGEST_BLOCK
    return max(2, round(item.minutes / 60)) if is_long else math.ceil(item.minutes / LONGEST_STEP)


def _key(item: Item) -> str:
    unit = "hours" if item.minutes > LONGEST_BLOCK else "steps"
    return f"{item.activity} | {item.where} | {_count(item)} {unit}"


def _keep(me: Thinker, item: Item, parts: list[str]) -> None:
    kept = [*me.state.breakdowns.items(), (_key(item), parts)]
    me.state.breakdowns = dict(kept[-BREAKDOWNS_KEPT:])


async def _locate(me: Thinker, step: Item, whole: Item) -> str:
    """Descends the resident's known subtree. A gathering keeps to the room that the place opens
    on, where the others will be."""
    rooms = _rooms(me, step)
    if step.purpose in ("gathering", "reaction") or not rooms:
        return step.where
    activity = step.activity
    if whole.purpose == "routine" and (meal := everyday.meal_in(whole.activity)):
        around = worded("{doing}, around {meal}", doing=activity, meal=worded(meal))
        activity = activity if worded(meal) in activity else around
    contents = {name_of(room): [name_of(t) for t in me.known.objects(room)] for room in rooms}
    room = await _choose(me, activity, place_of(step.where), contents)
    thing = await _choose(me, activity, room, {NO_OBJECT: [], **{t: [] for t in contents[room]}})
    return join(place_of(step.where), room, "" if thing == NO_OBJECT else thing)


async def _choose(me: Thinker, activity: str, within: str, options: dict[str, list[str]]) -> str:
    if len(options) == 1:
        return next(iter(options))
    return (await me.ask(Locate(activity=activity, within=within, options=options))).choice


def _rooms(me: Thinker, item: Item) -> list[str]:
    """The known rooms of an item's place that the resident may use, the likeliest first."""
    identity, place, known = me.context.identity, place_of(item.where), me.known
    if item.where != place:
        return [room_of(item.where)]
    soon = me.now + timedelta(minutes=me.settings.stride)
    workroom = room_of(identity.work or "")
    is_visitor = place != me.home and item.purpose != "work"

    def is_usable(room: str) -> bool:
        rules = known.rules(room)
        is_open = me.name in rules.keyholders or rules.hours.cover(me.now, soon)
        return is_open and known.is_open_to(me.name, room)

    def unlikeliness(room: str) -> tuple[bool, ...]:
        name, is_own = name_of(room), room == identity.home
        return (
            not (item.purpose == "work" and room == workroom),
            bool(everyday.BATHROOM.search(name)),
            known.rules(room).private and not is_own,
            known.rules(room).private,
            bool(everyday.BACK_ROOM.search(name)),
            # Housemates spread over the bathrooms that they have.
            bool(everyday.BATHROOM.search(name)) and me.luck(room) % 2 == 0,
        )

    rooms = sorted(filter(is_usable, known.rooms(place)), key=unlikeliness)
    front = [room for room in rooms if not everyday.BACK_ROOM.search(name_of(room))]
    others_beds = [r for r in rooms if known.rules(r).private and r != identity.home]
    usable = front if is_visitor and front and front[0] == rooms[0] else rooms
    return [room for room in usable if room not in others_beds or place != me.home][:MOST_ROOMS]
