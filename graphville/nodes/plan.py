"""Plan: the day in broad strokes on waking, changes as they arise, and detail just in time."""

from datetime import datetime, timedelta

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes import decomposing, scheduling
from graphville.nodes.context import Context
from graphville.nodes.state import ResidentState, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.day_plan import DayPlan, Replan, Venue
from graphville.questions.timetable import Item, under_way
from graphville.text import times
from graphville.text.phrases import worded
from graphville.world.senses import activity_with_place
from graphville.world.tree import name_of, place_of

# The share of `retrieval.top` for what bears on the day.
FOR_A_PLAN = 0.6
MOST_CONTENTS = 30


def plan_is_due(state: ResidentState, now: datetime) -> bool:
    current = under_way(state.agenda, now)
    return not (current and current[-1].located) or scheduling.is_out_of_date(state, now)


async def plan(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("plan", state, runtime.context)
    if not under_way(thinker.state.agenda, thinker.now):
        await _plan_from_now(thinker, DayPlan)
    elif scheduling.calls_for_a_new_plan(thinker.state, thinker.now):
        await _plan_from_now(thinker, Replan)
    scheduling.make_time(thinker)
    if change := state.get("change"):
        await scheduling.change_course(thinker, change)
    await decomposing.refine(thinker)
    return thinker.update({"change": None})


async def _plan_from_now(thinker: Thinker, kind: type[DayPlan]) -> None:
    """A day runs from one waking to the next, wherever midnight falls in it."""
    state, now = thinker.state, thinker.now
    assert state.awake
    tomorrow = times.next_at(state.awake.opens, now + timedelta(minutes=1))
    wakes = tomorrow - timedelta(days=1)
    bed = times.next_at(state.awake.closes, wakes)
    past = [piece for item in state.agenda for piece in item.within(wakes, now)]
    items = await _think_it_through(thinker, kind, wakes, bed) if now < bed else []
    sleep = Item(
        start=max(bed, now),
        end=tomorrow,
        activity=worded("sleeping"),
        where=thinker.context.identity.bed,
        purpose="sleep",
        located=True,
    )
    state.agenda, state.planned_at, state.scheduled = [*past, *items, sleep], now, []
    state.did = state.did if kind is Replan else []
    if items:
        decomposing.report(thinker, "day", [*items, sleep], again=kind is Replan)


async def _think_it_through(
    thinker: Thinker, kind: type[DayPlan], wakes: datetime, bed: datetime
) -> list[Item]:
    """Without the faculty of planning, the day follows from the resident's story alone."""
    plans, day = thinker.can("planning"), times.say_date(wakes)
    query = worded("{name}'s plans for {day}", name=thinker.persona.short, day=day)
    # Others see what is planned, and a small model cannot say what they should not.
    me = thinker.state
    withheld = me.secrets if thinker.is_propped(kind) else []
    kept = (each for each in [me.yesterday] if each and not thinker.rests_on(each, withheld))
    yesterday = thinker.in_order(kept) if plans and kind is DayPlan else []

    def is_of_use(memory: Memory) -> bool:
        is_shown = memory.kind == "dialogue" or memory in yesterday
        is_hidden = thinker.rests_on(memory.id, withheld)
        return not (is_shown or is_hidden) and thinker.adds_to_header(memory)

    await thinker.ready_to_recall([query] * plans)
    matters = (
        thinker.recall(
            query,
            FOR_A_PLAN * thinker.room_in(kind),
            is_of_use,
        )
        if plans
        else []
    )
    # Shown a list of what is done, a small model plans it all again.
    earlier = [day.text for day in yesterday] or ([] if thinker.is_propped(kind) else me.did)
    header = thinker.header(withheld=withheld)
    question = kind(
        header=header.model_copy(update={"doing": "", "place": header.place * (kind is Replan)}),
        memories=thinker.memos(matters, withheld),
        venues=_venues(thinker),
        wakes=wakes,
        bed=bed,
        earlier=earlier if plans else [],
        done=me.did if plans else [],
        habits={
            fact.text: me.habits[fact.id]
            for fact in thinker.facts()
            if fact.id in me.habits and fact.id not in (*withheld, *me.corrections)
        },
        luck=thinker.luck(wakes),
    )
    items = question.items(await thinker.ask(question))
    if not plans:
        return items
    outline = worded(", ").join(map(_outlined, items))
    text = worded("{name}'s plan for {day}: {outline}", name=thinker.name, day=day, outline=outline)
    evidence = [memory.id for memory in [*thinker.facts()[:1], *matters, *yesterday]]
    memory = await thinker.remember(text, "plan", "plan", "memories", evidence)
    return [item.but(because=(memory.id,)) for item in items]


def _outlined(item: Item) -> str:
    doing, clock = activity_with_place(item.activity, item.where), times.say_clock(item.start)
    return worded("{doing} at {clock}", doing=doing, clock=clock)


def _venues(thinker: Thinker) -> list[Venue]:
    known, work = thinker.known, thinker.context.identity.work
    places = dict.fromkeys(
        [*thinker.open_places(), *filter(None, [place_of(work or ""), thinker.place])]
    )
    things = {p: [name_of(t) for r in known.rooms(p) for t in known.objects(r)] for p in places}
    return [
        Venue(name=p, hours=known.rules(p).open, contents=", ".join(things[p][:MOST_CONTENTS]))
        for p in places
    ]
