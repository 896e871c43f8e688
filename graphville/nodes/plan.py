"""Plan: the day in broad strokes each morning, changes as they arise, and detail just in time."""

from datetime import datetime, timedelta

from langgraph.runtime import Runtime

from graphville.language import everyday, habits
from graphville.nodes import refining, replanning
from graphville.nodes.context import Context
from graphville.nodes.state import ResidentState, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.day_plan import DayPlan
from graphville.questions.routine import Routine, Venue
from graphville.questions.summary import Summary
from graphville.questions.timetable import Item, under_way
from graphville.text import times
from graphville.text.phrases import worded
from graphville.text.words import clip
from graphville.world.tree import name_of, place_of

MOST_VENUES = 14


def plan_is_due(me: ResidentState, now: datetime) -> bool:
    current = under_way(me.agenda, now)
    return not (current and current[-1].located) or replanning.promises_have_changed(me, now)


async def plan(state: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("plan", state, runtime.context)
    if not under_way(me.state.agenda, me.now):
        await _plan_the_day(me)
    replanning.keep_promises(me)
    if change := state.get("change"):
        await replanning.change_course(me, change)
    if not state.get("dialogue"):
        await refining.refine(me)
    return me.update({"change": None})


async def _plan_the_day(me: Thinker) -> None:
    """A day runs from one waking to the next, wherever midnight falls in it."""
    identity = me.context.identity
    statements, (waking, bedtime) = identity.statements, identity.awake
    tomorrow = times.next_at(waking, me.now + timedelta(minutes=1))
    wakes = tomorrow - timedelta(days=1)
    bed = times.next_at(bedtime, wakes)
    sleep = Item(
        start=bed, end=tomorrow, activity=worded("sleeping"), where=identity.home, purpose="sleep"
    )
    if me.now >= bed:
        me.state.agenda = [sleep]
        return

    routine = Routine(
        wakes=wakes,
        bed=bed,
        home=me.home,
        work=_venue(me, place_of(identity.work)) if identity.work else None,
        venues=_venues(me),
        statements=statements,
        lonely=bool(me.state.agenda[1:]) and me.silent_for() > timedelta(days=1),
        can_eat_at_home=bool(everyday.FOR_EATING.search(_contents(me, me.home, 200))),
        habits=[h for text in statements for h in habits.read_habits(text, me.commons.places)],
        luck=me.luck(wakes),
    )
    usual = routine.day(me.commons.mind.embed)
    items = await _think_the_day_through(me, routine, usual) if me.can("planning") else usual
    me.state.agenda = [*items, sleep]
    refining.report(me, "day", me.state.agenda)


async def _think_the_day_through(me: Thinker, routine: Routine, usual: list[Item]) -> list[Item]:
    wakes = routine.wakes
    me_lately = worded("What {name} does, enjoys and is busy with", name=me.persona.short)
    day = times.say_date(wakes)
    today = worded("{name}'s plans for {day}", name=me.persona.short, day=day)
    await me.ready_to_recall([me_lately, today])
    traits = me.recall(me_lately, 0.6, lambda m: m.kind in ("seed", "reflection") and not m.people)
    sketch = await me.ask(Summary(who=me.persona, memories=[memory.text for memory in traits]))
    matters = me.recall(
        today, 0.4, lambda m: m.source not in ("seed", "utterance") and m.importance > 4
    )
    question = DayPlan(
        who=me.persona,
        summary=clip(sketch.summary, 600),
        yesterday=list(dict.fromkeys(_notable(me.state.agenda))),
        memories=[memory.text for memory in matters],
        home=me.home,
        work=routine.work.name if routine.work else None,
        venues=routine.venues,
        usual=usual,
        occasions=[news.gathering.what for news in me.state.news if news.gathering],
    )
    items = question.items(await me.ask(question))
    outline = worded(", ").join(
        worded(
            "{doing} at {place} at {clock}",
            doing=i.activity,
            place=i.where,
            clock=times.say_clock(i.start),
        )
        for i in items
        if i.purpose != "routine"
    )
    outline = outline or worded("a quiet day")
    text = worded("{name}'s plan for {day}: {outline}", name=me.name, day=day, outline=outline)
    evidence = [memory.id for memory in [*traits, *matters] or me.latest(1)]
    memory = await me.remember(text, "plan", "plan", "memories", evidence)
    return [item.but(because=(memory.id,)) for item in items]


def _notable(agenda: list[Item]) -> list[str]:
    return [item.activity for item in agenda if item.purpose not in ("routine", "sleep")]


def _venues(me: Thinker) -> list[Venue]:
    """Choices worsen as options grow, so only the first places known are offered."""
    places = [p for p in me.known.places() if p != me.home and me.known.is_open_to(me.name, p)]
    return [_venue(me, place) for place in places[:MOST_VENUES]]


def _venue(me: Thinker, place: str) -> Venue:
    return Venue(name=place, hours=me.known.rules(place).hours, contents=_contents(me, place, 8))


def _contents(me: Thinker, place: str, most: int) -> str:
    things = [name_of(thing) for room in me.known.rooms(place) for thing in me.known.objects(room)]
    return ", ".join(things[:most])
