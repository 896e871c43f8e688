"""The mind makes, changes and drops intentions. This keeps their books."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from graphville.memory.records import Memory
from graphville.nodes.state import Dialogue
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Intention
from graphville.questions.intend import CHANGE, DONE, DROP, NEW, Change, Intend, IntendAfterTalk
from graphville.text.phrases import worded
from graphville.text.times import say_clock, say_date
from graphville.text.words import unstopped
from graphville.world.tree import ALWAYS, place_of

# How long one lasts whose end is not given: at a set time, or at once.
USUAL_LENGTH, USUAL_ERRAND = timedelta(hours=1), timedelta(minutes=30)
# One with no day lapses after this long.
KEPT_FOR, MOST_OPEN = timedelta(days=3), 10

Outcome = Literal["made", "changed", "done", "dropped", "missed"]


async def form(
    thinker: Thinker,
    sources: Sequence[Memory],
    dialogue: Dialogue | None = None,
    is_story: bool = False,
) -> None:
    """Asks what the resident intends, given its story, a talk, or else a whisper."""
    if not thinker.can("planning"):
        return
    present = [dialogue.partner] if dialogue else []
    named = [name for memory in [*sources, *thinker.story()] for name in memory.people]
    named += [each.person for each in thinker.state.intentions if each.person]
    people = {thinker.short(name): name for name in [*present, *named]}
    question = (IntendAfterTalk if dialogue else Intend)(
        header=thinker.header(present),
        places=_places(thinker, sources, present, is_story),
        further_places=thinker.open_places() if is_story else [],
        people=list(people),
        story=[memory.text for memory in sources] if is_story and thinker.state.summary else [],
        whisper="" if dialogue or is_story else " ".join(memory.text for memory in sources),
        is_news=not (dialogue or is_story) and sources[0].kind != "seed",
        lines=thinker.lines(dialogue) if dialogue else [],
    )
    resolve = await thinker.ask(question)
    if not is_story:
        about = dialogue.partner if dialogue else sources[0].text
        thinker.report("decision", on=[about], thought=resolve.thought, choice="intend")
    for change in resolve.intentions:
        verb, _, letter = change.change.partition(" ")
        old = _find(thinker, question.header.lettered[letter].id) if letter else None
        if verb in (DONE, DROP) and old:
            await _close(thinker, old, "done" if verb == DONE else "dropped", sources)
        elif verb == NEW or (old and verb == CHANGE):
            named = [n for n in thinker.commons.people.find(change.what or "") if n != thinker.name]
            person = people.get(change.person or "") or next(iter(named), None)
            if is_story and change.when(thinker.now)[1:] == (thinker.now, None):
                # The day is still to be planned, and the plan will say when.
                change = change.model_copy(update={"time": None})
            await _take_up(thinker, change, person, old, sources, in_talk=bool(dialogue))


async def take_stock(thinker: Thinker) -> None:
    """A timed intention is done if it took the resident there, and else is missed."""
    state, now = thinker.state, thinker.now
    for each in list(state.intentions):
        is_there = each.place in (None, thinker.place) and each.start and each.start <= now
        if is_there and each.memory in state.scheduled and each.memory not in state.arrived:
            state.arrived.append(each.memory)
        if now >= _lapses(thinker, each):
            await _close(thinker, each, "done" if each.memory in state.arrived else "missed")


async def add(thinker: Thinker, what: str, person: str, sources: Sequence[Memory]) -> None:
    """For something to take up with a person, whenever they meet."""
    await _take_up(thinker, Change(change=NEW, what=what), person, None, sources, in_talk=False)


def lose(thinker: Thinker, intention: Intention) -> None:
    """For one whose memory is gone: it is dropped with no memory of dropping it."""
    _forget(thinker, intention)
    report(thinker, intention.model_copy(update={"status": "dropped"}), "dropped")


def report(thinker: Thinker, intention: Intention, outcome: Outcome) -> None:
    thinker.report("intention", **intention.model_dump(mode="json"), change=outcome)


async def _take_up(
    thinker: Thinker,
    change: Change,
    person: str | None,
    old: Intention | None,
    sources: Sequence[Memory],
    in_talk: bool,
) -> None:
    day, start, end = change.when(thinker.now)
    place = change.place or (old.place if old else None)
    if start == thinker.now and place in (None, thinker.place) and person:
        # There is nowhere to go: it waits for the person to be in sight.
        start = end = None
    elif start == thinker.now:
        # A talk takes up the tick.
        end = end or start + thinker.stride * in_talk + USUAL_ERRAND
    elif old and old.start and old.end and not (start and change.day):
        day = day if change.day else old.day
        length = end - start if start and end else old.end - old.start
        start = datetime.combine(day or old.start.date(), (start or old.start).time())
        end = start + length
    elif start:
        end = end or start + USUAL_LENGTH
    old = old or _at_the_same_time(thinker, place, start)
    person = person or (old.person if old else None)
    fields = {"person": person, "place": place, "day": day, "start": start, "end": end}
    what = unstopped(change.what or (old.what if old else ""))
    is_known = old and all(getattr(old, name) == fields[name] for name in ("place", "day", "start"))
    is_held = any(
        (each.what, each.day) == (what, day) and start in (None, thinker.now, each.start)
        for each in thinker.state.intentions
    )
    is_past = end <= thinker.now if end else day and day < thinker.now.date()
    if is_past or (is_known if old else is_held):
        return
    draft = Intention.model_validate({"id": "", "memory": "", "what": what, **fields})
    because = [*thinker.nearest(what, _told(sources)), *([old.memory] if old else [])]
    text = worded("{name} intends: {it}", name=thinker.name, it=_described(draft))
    memory = await thinker.remember(text, "plan", "intention", "memories", because)
    ids = {"id": old.id if old else memory.id, "memory": memory.id, "because": tuple(because)}
    intention = draft.model_copy(update=ids)
    _forget(thinker, old)
    thinker.state.intentions.append(intention)
    thinker.state.learnt += 1
    is_due = not start and day in (None, thinker.now.date())
    if thinker.state.agenda and is_due and place not in (None, thinker.place):
        thinker.state.undecided = memory.id
    thinker.learn_of(*filter(None, [place]))
    report(thinker, intention, "changed" if old else "made")
    if len(thinker.state.intentions) > MOST_OPEN:
        await _close(thinker, min(thinker.state.intentions, key=lambda i: bool(i.day)), "missed")


async def _close(
    thinker: Thinker, intention: Intention, outcome: Outcome, sources: Sequence[Memory] = ()
) -> None:
    _forget(thinker, intention)
    status = "done" if outcome == "done" else "dropped"
    report(thinker, intention.model_copy(update={"status": status}), outcome)
    if outcome != "missed":
        phrase = "{name} gave up: {it}" if outcome == "dropped" else "{name} has done this: {it}"
        text = worded(phrase, name=thinker.name, it=_described(intention))
        because = [*thinker.nearest(intention.what, _told(sources)), intention.memory]
        await thinker.remember(text, "plan", "intention", "memories", because)


def _forget(thinker: Thinker, intention: Intention | None) -> None:
    if intention:
        state = thinker.state
        state.intentions.remove(intention)
        thinker.outdate(intention.memory)
        state.scheduled = [memory for memory in state.scheduled if memory != intention.memory]
        state.arrived = [memory for memory in state.arrived if memory != intention.memory]


def _find(thinker: Thinker, wanted: str) -> Intention | None:
    return next((each for each in thinker.state.intentions if each.id == wanted), None)


def _at_the_same_time(
    thinker: Thinker, place: str | None, start: datetime | None
) -> Intention | None:
    """Being asked twice to one party makes one intention, even if only its day was known."""
    if not (place and start):
        return None
    there = (each for each in thinker.state.intentions if each.place == place)
    same = (
        each
        for each in there
        if each.start == start or (not each.start and each.day == start.date() > thinker.now.date())
    )
    return next(same, None)


def _lapses(thinker: Thinker, intention: Intention) -> datetime:
    is_a_word = intention.person and not intention.place
    if intention.day and (is_a_word or not intention.end):
        return datetime.combine(intention.day, datetime.max.time())
    return intention.end or thinker.memory(intention.memory).created + KEPT_FOR


def _told(sources: Sequence[Memory]) -> Sequence[Memory]:
    """Of a talk, what the other said."""
    return [memory for memory in sources if memory.hearsay] or sources


def _places(
    thinker: Thinker, sources: Sequence[Memory], present: list[str], is_story: bool
) -> dict[str, str]:
    """Those that it knows, those just named, and the homes of the people concerned. For its story,
    the rest of the town is left out, or a small model makes up visits to it."""
    commons = thinker.commons
    named = [place for memory in sources for place in commons.places.mentioned(memory.text)]
    held = [each.place for each in thinker.state.intentions if each.place]
    work = place_of(thinker.context.identity.work or "")
    known = [place for place in thinker.open_places() if place == work or not is_story]
    places = dict.fromkeys([*known, *named, *held], "")
    people = [*(name for memory in sources for name in memory.people), *present, thinker.name]
    homes = {commons.homes[name]: thinker.short(name) for name in people if name in commons.homes}
    if work in places:
        hours = commons.tree.rules(work).hours
        places[work] = f"{thinker.persona.short}'s work" + f", open {hours}" * (hours != ALWAYS)
    return places | {home: f"{name}'s home" for home, name in homes.items()}


def _described(intention: Intention) -> str:
    day, start = intention.day, intention.start
    person = intention.person and worded("with {name}", name=intention.person)
    details = [
        person,
        intention.place,
        say_date(day) if day else None,
        say_clock(start) if start else None,
    ]
    return worded(", ").join([intention.what, *filter(None, details)])
