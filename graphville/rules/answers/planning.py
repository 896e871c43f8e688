"""The day, the steps of each activity, and where each step is done."""

from collections import defaultdict

from graphville.chance import chance, pick
from graphville.minds.question import Embed
from graphville.questions.day_plan import Day, DayPlan, Replan, day_of
from graphville.questions.decompose import Decompose, Part, Parts
from graphville.questions.locate import NO_OBJECT, Locate, Spot
from graphville.questions.object_use import Look, ObjectUse
from graphville.questions.timetable import Item, painted
from graphville.rules import everyday, habits
from graphville.rules.affinity import affinities
from graphville.rules.emoji import emoji_for
from graphville.rules.gatherings import HELPING, PREPARING
from graphville.rules.reader import Reader
from graphville.rules.routine import FREE, HOUR, STUDYING, Routine
from graphville.rules.uses import seated, use_of
from graphville.text.phrases import reads_as, worded
from graphville.text.words import is_chinese, overlap
from graphville.world.tree import is_object, name_of, room_of

RELATED_USE, RELATED_SPOT = 0.45, 0.4
_SETTING_UP = ("tidying the room", "setting things out", "making the last arrangements")
_MINGLING = ("greeting people", "talking with people")

Rooms = dict[str, list[str]]


def day_plan(asked: DayPlan, reader: Reader) -> Day:
    return _from_now(asked, _usual_day(asked, reader))


def replan(asked: Replan, reader: Reader) -> Day:
    """The usual day, with the last meal first if that was missed."""
    plan, now = _usual_day(asked, reader), asked.header.now
    had = set(map(everyday.meal_in, asked.done))
    due = [item for item in plan if item.start <= now and everyday.meal_in(item.activity)]
    for meal in due[1:][-1:]:
        if everyday.meal_in(meal.activity) not in had and meal.end < now + HOUR / 2:
            plan = painted(plan, meal.but(start=now, end=now + HOUR / 2, where=asked.header.home))
    return _from_now(asked, plan)


def decompose(asked: Decompose, reader: Reader) -> Parts:
    rooms: Rooms = defaultdict(list)
    for name, address in asked.spots.items():
        rooms[name_of(room_of(address))] += [name] * is_object(address)
    at_home = asked.place == asked.header.home
    front = {room: things for room, things in rooms.items() if not everyday.BACK_ROOM.search(room)}
    rooms = front if front and not at_home and asked.purpose != "work" else dict(rooms)
    meal = everyday.meal_in(asked.activity) if asked.purpose == "routine" else None

    def part(step: str) -> Part:
        around = worded("{doing}, around {meal}", doing=step, meal=worded(meal or ""))
        doing = around if meal and worded(meal) not in step else step
        room = _best(doing, rooms, reader.embed) if rooms else ""
        things: Rooms = {thing: [] for thing in [NO_OBJECT, *rooms.get(room, ())]}
        thing = _best(doing, things, reader.embed)
        look = _emoji(step, asked.activity)
        if thing == NO_OBJECT:
            return Part(step=step, spot=room if room in asked.spots else None, emoji=look)
        return Part(step=step, spot=thing, state=use_of(thing).state, emoji=look)

    is_routine = asked.purpose != "gathering" and asked.spots and asked.count > 1
    steps = everyday.routine_steps(asked.activity, at_home) if is_routine else None
    return Parts(steps=[part(step) for step in steps or _steps(asked, rooms, reader.embed)])


def locate(asked: Locate, reader: Reader) -> Spot:
    return Spot(choice=_best(asked.activity, asked.options, reader.embed))


def object_use(asked: ObjectUse, reader: Reader) -> Look:
    return Look(state=use_of(asked.thing).state, emoji=_emoji(asked.step, asked.activity))


def _usual_day(asked: DayPlan, reader: Reader) -> list[Item]:
    (home, *venues), statements = asked.venues, reader.statements(asked.header)
    return Routine(
        wakes=asked.wakes,
        bed=asked.bed,
        home=home.name,
        work=next((venue for venue in asked.venues if venue.name == asked.header.work), None),
        venues=venues,
        statements=statements or [asked.header.name],
        can_eat_at_home=bool(everyday.FOR_EATING.search(home.contents)),
        habits=[h for text in statements for h in habits.read_habits(text, reader.town.places)],
        luck=asked.luck,
    ).day(reader.embed)


def _from_now(asked: DayPlan, plan: list[Item]) -> Day:
    ahead = (piece for item in plan for piece in item.within(asked.header.now, asked.bed))
    return day_of(*((f"{i.start:%H:%M}", i.activity, i.where, i.purpose) for i in ahead))


def _steps(asked: Decompose, rooms: Rooms, embed: Embed) -> list[str]:
    options = _options(asked, rooms, embed)
    turn = 0 if asked.purpose == "gathering" else pick(range(len(options)), asked.luck)
    steps = [options[(turn + i) % len(options)] for i in range(asked.count)]
    if asked.purpose != "gathering" and asked.activity != worded("working"):
        # The activity itself takes up every other step.
        steps[::2] = [asked.activity] * len(steps[::2])
    return steps


def _options(asked: Decompose, rooms: Rooms, embed: Embed) -> list[str]:
    if asked.purpose == "gathering":
        is_early = any(reads_as(part, asked.activity) for part in (PREPARING, HELPING))
        return list(map(worded, _SETTING_UP if is_early else _MINGLING))
    main, *others = [t for room, t in rooms.items() if not everyday.BATHROOM.search(room)] or [[]]
    objects = [*main, *(thing for things in others for thing in things)]
    if asked.purpose == "work" and not STUDYING.search(asked.header.who.role):
        # The main room's first objects are in use all day; the rest get a look now and then.
        things = [t for t in objects if t in main[:3] or chance(asked.luck, t) < 0.3]
        return [use_of(thing).at_work for thing in things] or [asked.activity]
    uses = [use for thing in objects if (use := use_of(thing).at_leisure)]
    if asked.activity in (worded(FREE), worded("passing the time")) or not uses:
        return uses or [asked.activity]
    fits = affinities(asked.activity, uses, embed)
    related = [use for use, fit in zip(uses, fits, strict=True) if fit >= RELATED_USE]
    seats = list(filter(None, (seated(asked.activity, use) for use in uses[: len(main)])))
    return [*(seats or [asked.activity]), *related, worded("taking a short break")]


def _best(activity: str, options: Rooms, embed: Embed) -> str:
    """The first option is where the resident would be by default."""
    labels = {name: [name, *things] for name, things in options.items() if name != NO_OBJECT}
    needs = next((needs for doing, needs in everyday.NEEDS if doing.search(activity)), [])
    for need in needs:
        for name, things in labels.items():
            if any(map(need.search, things)):
                return name
    candidates = [(name, thing) for name, things in labels.items() for thing in things]
    for name, thing in candidates:
        if overlap(thing, activity) == 1 or (is_chinese(thing) and thing in activity):
            return name
    # Similarity alone would send lunch to the bathroom, and reading to bed.
    candidates = [(n, t) for n, t in candidates if use_of(t).at_leisure]
    candidates = [(n, t) for n, t in candidates if not everyday.BATHROOM.search(n)]
    if candidates and len(options) > 1:
        fits = [round(fit, 3) for fit in affinities(activity, [t for _, t in candidates], embed)]
        if max(fits) >= RELATED_SPOT:
            return candidates[fits.index(max(fits))][0]
    return next(iter(options))


def _emoji(step: str, activity: str) -> str:
    return emoji_for(step) or emoji_for(activity) or "🙂"
