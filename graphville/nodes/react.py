"""React: on anything new, the mind decides to carry on, to talk to someone, or to change course."""

from datetime import datetime, timedelta

from langgraph.runtime import Runtime

from graphville.chance import number
from graphville.nodes import appointments
from graphville.nodes.acting import carry_on
from graphville.nodes.context import Context
from graphville.nodes.state import Noticed, Opening, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.decide import DO, TALK_TO, Decide, DecideOnEvent, DecideOnPeople, Decision
from graphville.questions.header import Intention
from graphville.questions.timetable import Item, under_way
from graphville.text.phrases import worded
from graphville.text.words import unstopped
from graphville.world.proposals import Rejection
from graphville.world.senses import Percept
from graphville.world.tree import name_of, place_of, room_of

# For how long a resident tries for a talk, and puts up with a refusal before it thinks again.
PATIENCE = timedelta(minutes=30)
MOST_CONSIDERED = 4
# In cooldowns.
LONGEST_WAIT = 4


async def react(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, noticed = Thinker("react", state, runtime.context), state["noticed"]
    if not under_way(thinker.state.agenda, thinker.now):
        # Only a plug-in's edge can lead here with no plan.
        return thinker.update()
    for done, event in enumerate(noticed, 1):
        if change := await _on_event(thinker, event, state["percepts"]):
            people = [other for other in noticed[:done] if other.percept.kind == "person"]
            return thinker.update({"change": change, "noticed": people + noticed[done:]})
    if change := await _on_intention(thinker):
        return thinker.update({"change": change, "noticed": []})
    appointments.look_around(thinker, {percept.subject for percept in state["percepts"]})
    current = under_way(thinker.state.agenda, thinker.now)
    in_reach = _in_reach(thinker, state["percepts"], current[0], current[-1])
    for meant in reversed(appointments.due(thinker)):
        if meant.person and any(percept.subject == meant.person for percept in in_reach):
            _open(thinker, meant.person, meant.what)
    if not _approaching(thinker, in_reach) and (
        change := await _on_people(thinker, in_reach, noticed, state.get("dealt", []))
    ):
        return thinker.update({"change": change, "noticed": []})
    approaching = _approaching(thinker, in_reach)
    # A step in the next room waits for the talk.
    if not approaching or _is_in_this_room(thinker, current[-1]):
        await carry_on(thinker, current[0], current[-1])
    return thinker.update({"approaching": approaching})


async def _on_event(
    thinker: Thinker, event: Noticed, percepts: list[Percept]
) -> Item | Rejection | None:
    """A rejection that comes back is one that the resident puts up with."""
    percept, state = event.percept, thinker.state
    whole = under_way(state.agenda, thinker.now)[0]
    refused = (
        r for r in thinker.context.body.rejections if r.address and r.reason == percept.state
    )
    rejection = next(refused, None) if percept.kind == "rejection" else None
    if rejection:
        reason, since = state.refused or ("", thinker.now)
        is_moot = place_of(whole.where) != place_of(rejection.address or "")
        if is_moot or (reason == rejection.reason and thinker.now - since < PATIENCE):
            return None if is_moot else rejection
        state.refused = rejection.reason, thinker.now
    # A state that a resident left behind is the end of a problem, not the start of one.
    elif percept.kind != "object" or not percept.cause or not event.memory:
        return None
    elif whole.leaves_object:
        # One thing at a time: forgetting this one makes it new again when the first is done.
        state.seen.pop(f"object {percept.subject}", None)
        return None
    sights = [percept for percept in percepts if percept.approachable][:MOST_CONSIDERED]
    people = [sight.subject for sight in sights]
    question = DecideOnEvent(
        header=thinker.header(people),
        memories=thinker.memos(thinker.in_order(event.recalled)),
        noticed=[percept.text, *[_hindered(thinker, whole)] * bool(rejection)],
        around=[sight.text for sight in sights],
        people=list(map(thinker.short, people)),
        places=_places(thinker),
        thing="" if rejection else name_of(percept.subject),
        state=percept.state,
        rejection=rejection,
        planned=whole.activity,
        minutes_lost=_minutes_lost(thinker, rejection, whole) if rejection else 0,
    )
    thing = None if rejection else percept
    return await _decide(thinker, question, [event.memory], thing) or rejection


async def _on_intention(thinker: Thinker) -> Item | None:
    """One that has a place and no time is seen to now, or else waits for the next plan."""
    memory, thinker.state.undecided = thinker.state.undecided, None
    intention = next((each for each in thinker.state.intentions if each.memory == memory), None)
    if not (intention and intention.place):
        return None
    question = DecideOnEvent(
        header=thinker.header(),
        memories=thinker.memos(thinker.in_order(intention.because[:1])),
        noticed=[worded("{name} intends: {it}", name=thinker.persona.short, it=intention.what)],
        places=[intention.place],
        is_intention=True,
    )
    return await _decide(thinker, question, [intention.memory])


async def _on_people(
    thinker: Thinker, in_reach: list[Percept], noticed: list[Noticed], dealt: list[str]
) -> Item | None:
    sights = [p for p in in_reach if _is_worth_a_thought(thinker, p.subject)][:MOST_CONSIDERED]
    people = [sight.subject for sight in sights]
    if not people:
        thinker.state.has_waited = False
    if not people or _lets_them_go_first(thinker, people):
        return None
    seen = [each for each in noticed if each.percept.subject in people]
    recalled = [memory for each in seen for memory in each.recalled]
    recalled += [m.id for other in people for m in thinker.on_the_mind(other)]
    question = DecideOnPeople(
        header=thinker.header(people),
        memories=thinker.memos(thinker.in_order(recalled)),
        noticed=[*(sight.text for sight in sights), *dealt],
        people=list(map(thinker.short, people)),
        places=_places(thinker),
        luck=thinker.luck(thinker.now),
    )
    change = await _decide(thinker, question, [each.memory for each in seen])
    opening = thinker.state.opening
    # Those passed over for someone else get their turn afterwards.
    for other in [opening.person] if opening and opening.person in people else people:
        passed_over = 0 if opening else thinker.tie(other).passed_over + 1
        thinker.retie(
            other, considered=thinker.now, learnt=thinker.state.learnt, passed_over=passed_over
        )
    return change


async def _decide(
    thinker: Thinker, question: Decide, because: list[str], thing: Percept | None = None
) -> Item | None:
    """Returns what the resident does instead of its plan. A talk is noted as its `opening`."""
    decision = await thinker.ask(question)
    thinker.report("decision", on=question.noticed, **decision.model_dump(exclude_none=True))
    for standing in question.header.present:
        if decision.choice == TALK_TO + standing.short:
            # The thought need not name what has happened.
            matter = [f"{thing.text}."] if thing else []
            _open(thinker, standing.name, " ".join([*matter, decision.thought]))
    if decision.choice != DO:
        return None
    return _detour(thinker, decision, list(filter(None, because)), thing)


def _open(thinker: Thinker, person: str, purpose: str) -> None:
    thinker.state.opening = Opening(person=person, purpose=purpose, until=thinker.now + PATIENCE)


def _detour(
    thinker: Thinker, decision: Decision, because: list[str], thing: Percept | None
) -> Item:
    assert decision.activity and decision.place and decision.minutes
    item = Item(
        start=thinker.now,
        end=thinker.now + timedelta(minutes=decision.minutes),
        activity=unstopped(decision.activity),
        where=decision.place,
        purpose="reaction",
        because=tuple(because),
    )
    if not (thing and decision.object_becomes and place_of(thing.subject) == decision.place):
        return item
    becomes = unstopped(decision.object_becomes)
    return item.but(where=thing.subject, found_object=thing.state, leaves_object=becomes)


def _in_reach(thinker: Thinker, percepts: list[Percept], whole: Item, step: Item) -> list[Percept]:
    """Nobody is, for one who is leaving, asleep or has its hands full. To go from room to room in
    the course of one activity is not to leave. Those whom it has business with come first."""
    is_at_it = thinker.context.body.act.activity == whole.activity and step is not whole
    is_about = is_at_it and place_of(step.where) == thinker.place
    is_staying = is_about or _is_in_this_room(thinker, step)
    if not is_staying or step.purpose == "sleep" or step.leaves_object:
        return []
    sought = {intention.person for intention in thinker.state.intentions}
    return sorted((p for p in percepts if p.approachable), key=lambda p: p.subject not in sought)


def _is_in_this_room(thinker: Thinker, step: Item) -> bool:
    area = thinker.context.area
    return bool(area) and room_of(step.where) in (area, thinker.place)


def _is_worth_a_thought(thinker: Thinker, other: str) -> bool:
    """Not if the resident has just thought about them, and has learnt nothing since. Each time
    that it carries on, it waits longer."""
    tie, state = thinker.tie(other), thinker.state
    if tie.considered is None:
        return True
    cooldown = timedelta(minutes=thinker.settings.talk.cooldown)
    if tie.learnt != state.learnt:
        return tie.last_talk is None or thinker.now - tie.last_talk >= min(cooldown, thinker.stride)
    is_sought = any(each.person == other and _is_ripe(thinker, each) for each in state.intentions)
    waits = 1 / 3 if is_sought else min(1 + tie.passed_over, LONGEST_WAIT)
    return thinker.now - tie.considered >= cooldown * waits


def _is_ripe(thinker: Thinker, meant: Intention) -> bool:
    """Its time has come. One with no time, which came of their last talk, was left for later. A
    small model also leaves open what that talk dealt with."""
    if meant.start:
        return meant.start <= thinker.now
    made, today = thinker.memory(meant.memory).created, thinker.now.date()
    talked = thinker.tie(meant.person or "").last_talk or datetime.min
    came_up = made <= talked if thinker.is_small(Decide) else made == talked
    return (meant.day or today) <= today and not (came_up and talked.date() == today)


def _lets_them_go_first(thinker: Thinker, people: list[str]) -> bool:
    """Two who see each other would both be asked, and one talk serves both. So whoever comes later
    in the tick's order waits one tick, unless it has business with them or is about to leave."""
    state, first = thinker.state, people[0]
    has_waited, state.has_waited = state.has_waited, False
    whole, step = (under_way(state.agenda, thinker.now)[level] for level in (0, -1))
    is_passing = whole.purpose == "reaction" or whole.end <= thinker.now + thinker.stride
    is_passing |= not _is_in_this_room(thinker, step)
    has_business = any(each.person in people for each in state.intentions)
    if has_waited or is_passing or has_business or first not in thinker.commons.homes:
        return False
    own, theirs = (number(thinker.settings.seed, thinker.now, n) for n in (thinker.name, first))
    state.has_waited = theirs < own
    state.stirred |= state.has_waited
    return state.has_waited


def _approaching(thinker: Thinker, in_reach: list[Percept]) -> str | None:
    opening = thinker.state.opening
    if opening and opening.until <= thinker.now:
        opening = thinker.state.opening = None
    return next((p.subject for p in in_reach if opening and p.subject == opening.person), None)


def _places(thinker: Thinker) -> list[str]:
    return list(dict.fromkeys(filter(None, [thinker.place, *thinker.open_places()])))


def _hindered(thinker: Thinker, whole: Item) -> str:
    return worded(
        "{name} meant to be {doing} there", name=thinker.persona.short, doing=whole.activity
    )


def _minutes_lost(thinker: Thinker, rejection: Rejection, whole: Item) -> int:
    opens = thinker.commons.tree.rules(place_of(whole.where)).open.next_opening(thinker.now)
    until = (
        min(whole.end, opens) if rejection.rule == "closed" and opens > thinker.now else whole.end
    )
    return (until - thinker.now) // timedelta(minutes=1)
