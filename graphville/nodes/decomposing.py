"""Refines the item under way into steps, each at a room or an object, just in time."""

import math
from collections.abc import Sequence
from datetime import timedelta

from graphville.nodes.thinker import Thinker
from graphville.questions.decompose import Decompose, Part
from graphville.questions.locate import NO_OBJECT, Locate
from graphville.questions.timetable import Item, replaced, under_way
from graphville.world.clock import stamp
from graphville.world.tree import is_object, join, name_of, place_of, room_of

# In minutes. A block is what one question turns into steps; batching makes it longer.
LONGEST_STEP, BLOCK, BATCHED_BLOCK = 15, 60, 180
USUAL_STEPS_KEPT, MOST_SPOTS = 24, 30


async def refine(thinker: Thinker) -> None:
    state, now = thinker.state, thinker.now
    state.agenda = [item.but(parts=()) if item.end <= now else item for item in state.agenda]
    while not (current := under_way(state.agenda, now))[-1].located:
        item = current[-1]
        if _needs_no_steps(thinker, item) and len(current) == 1:
            refined = item.but(where=_main_room(thinker, item), located=True)
        elif item.minutes > 1.5 * _block(thinker):
            refined = await _in_blocks(thinker, item)
        else:
            refined = await _in_steps(thinker, item, current[0])
        state.agenda = replaced(state.agenda, item, refined)


async def as_one_step(thinker: Thinker, item: Item) -> Item:
    """The item at its spot, and not broken down into other activities."""
    spots = {} if item.purpose == "sleep" or is_object(item.where) else _spots(thinker, item)
    if not spots:
        is_at_home = item.purpose == "sleep" and item.where == thinker.context.identity.home
        return item.but(
            where=thinker.context.identity.bed if is_at_home else item.where, located=True
        )
    part, *_ = (await thinker.ask(_question(thinker, item, 1, spots, []))).steps
    where = await _locate(thinker, item, part, spots)
    return item.but(where=where, located=True, emoji=part.emoji, object_state=part.state)


def report(
    thinker: Thinker, level: str, items: Sequence[Item], whole: Item | None = None, **more: bool
) -> None:
    rows = [
        {"start": stamp(i.start), "end": stamp(i.end), "activity": i.activity, "where": i.where}
        for i in items
    ]
    of = {"of": whole.activity, "purpose": whole.purpose} if whole else {}
    thinker.report("plan", level=level, items=rows, **of, **more)


def _needs_no_steps(thinker: Thinker, item: Item) -> bool:
    is_brief = item.minutes <= (1.5 * BLOCK if item.purpose == "gathering" else LONGEST_STEP)
    return is_brief or item.purpose in ("sleep", "reaction") or not thinker.can("planning")


def _block(thinker: Thinker) -> int:
    settings = thinker.settings
    return BATCHED_BLOCK if settings.batching and settings.profile == "thrifty" else BLOCK


async def _in_blocks(thinker: Thinker, item: Item) -> Item:
    """The paper's profile has the mind name each hour."""
    count = max(2, round(item.minutes / _block(thinker)))
    if thinker.settings.profile != "paper":
        return item.split([item.activity] * count)
    hours = await thinker.ask(_question(thinker, item, count, {}, []))
    refined = item.split([hours.steps[n % len(hours.steps)].step for n in range(count)])
    report(thinker, "hours", refined.parts, item)
    return refined


async def _in_steps(thinker: Thinker, item: Item, whole: Item) -> Item:
    """Unless it batches, the thrifty profile does again what it did last time."""
    state, spots = thinker.state, _spots(thinker, item)
    count, key = math.ceil(item.minutes / LONGEST_STEP), f"{item.activity} | {item.where}"
    reuses = thinker.settings.profile == "thrifty" and not thinker.settings.batching
    parts = state.usual_steps.get(key, []) if reuses else []
    if not parts or abs(len(parts) - count) > 2:
        done = [step.activity for block in whole.parts for step in block.parts][-count:]
        parts = (await thinker.ask(_question(thinker, item, count, spots, done))).steps
        kept = [*state.usual_steps.items(), (key, parts)] if reuses else []
        state.usual_steps = dict(kept[-USUAL_STEPS_KEPT:])
    steps = [
        step.but(
            where=await _locate(thinker, step, part, spots),
            located=True,
            emoji=part.emoji,
            object_state=part.state,
        )
        for step, part in zip(item.split([p.step for p in parts]).parts, parts, strict=False)
    ]
    report(thinker, "steps", steps, item)
    return item.but(parts=tuple(steps))


def _question(
    thinker: Thinker, item: Item, count: int, spots: dict[str, str], earlier: list[str]
) -> Decompose:
    # Steps are seen by others. With its intentions in sight, a small model writes steps in
    # which they all come true.
    header = thinker.header(withheld=thinker.state.secrets).model_copy(
        update={"doing": "", "place": "", "intentions": []}
    )
    return Decompose(
        header=header,
        activity=item.activity,
        purpose=item.purpose,
        place=place_of(item.where),
        spots=spots,
        earlier=earlier,
        minutes=item.minutes,
        count=count,
        luck=thinker.luck(item.start, item.minutes),
    )


async def _locate(thinker: Thinker, step: Item, part: Part, spots: dict[str, str]) -> str:
    """The paper's profile descends the resident's known subtree, a question to a level."""
    if not (thinker.asks_apart(Locate) and spots):
        return spots.get(part.spot or "") or _main_room(thinker, step)
    known, place = thinker.known, place_of(step.where)
    rooms = {name_of(r): [name_of(t) for t in known.objects(r)] for r in rooms_for(thinker, step)}
    room = await _choose(thinker, step.activity, place, rooms)
    things: dict[str, list[str]] = {thing: [] for thing in [NO_OBJECT, *rooms[room]]}
    thing = await _choose(thinker, step.activity, room, things)
    return join(place, room, "" if thing == NO_OBJECT else thing)


async def _choose(
    thinker: Thinker, activity: str, within: str, options: dict[str, list[str]]
) -> str:
    if len(options) == 1:
        return next(iter(options))
    return (await thinker.ask(Locate(activity=activity, within=within, options=options))).choice


def _spots(thinker: Thinker, item: Item) -> dict[str, str]:
    """Of two objects with one name, the one in the likelier room is meant."""
    spots: dict[str, str] = {}
    for room in rooms_for(thinker, item):
        for address in thinker.known.objects(room) or [room]:
            spots.setdefault(name_of(address), address)
    return dict(list(spots.items())[:MOST_SPOTS])


def _main_room(thinker: Thinker, item: Item) -> str:
    """With only the place named, the kernel leads everyone to the same room."""
    is_own_room = item.purpose in ("work", "routine", "habit", "leisure")
    rooms = rooms_for(thinker, item) if is_own_room and item.where == place_of(item.where) else []
    return rooms[0] if rooms else item.where


def rooms_for(thinker: Thinker, item: Item) -> list[str]:
    """The known rooms of an item's place that the resident may use, the likeliest first. An
    intention keeps to one room, where the others will be."""
    identity, place, known = thinker.context.identity, place_of(item.where), thinker.known
    if item.where != place:
        return [room_of(item.where)]
    soon = thinker.now + timedelta(minutes=thinker.settings.stride)

    def is_usable(room: str) -> bool:
        rules = known.rules(room)
        is_open = thinker.name in rules.keyholders or rules.open.cover(thinker.now, soon)
        is_anothers = rules.private and place == thinker.home and room != identity.home
        return is_open and known.is_open_to(thinker.name, room) and not is_anothers

    def unlikeliness(room: str) -> tuple[bool, ...]:
        rules, is_workroom = known.rules(room), room == room_of(identity.work or "")
        # Housemates spread over the rooms for one that they have.
        is_second = rules.capacity == 1 and thinker.luck(room) % 2 == 0
        return (
            not (item.purpose == "work" and is_workroom),
            rules.capacity == 1,
            rules.private,
            is_second,
        )

    rooms = sorted(filter(is_usable, known.rooms(place)), key=unlikeliness)
    return rooms[:1] if item.purpose == "gathering" else rooms
