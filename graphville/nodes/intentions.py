"""The mind makes, changes and drops intentions. This keeps their books."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal

from graphville.memory.records import Kind, Memory
from graphville.nodes.copied_times import as_in_the_story
from graphville.nodes.thinker import RELATED, Thinker
from graphville.questions.changes import CHANGE, DONE, DROP, NEW, AfterATalk, Change, Resolving
from graphville.questions.header import Intention
from graphville.questions.intend import Intend
from graphville.questions.review import Review
from graphville.scenario.feeds import ONLINE
from graphville.text.phrases import worded
from graphville.text.times import say_clock, say_date
from graphville.text.words import unstopped
from graphville.world.tree import place_of

# How long one lasts whose end is not given: at a set time, or at once.
USUAL_LENGTH, USUAL_ERRAND = timedelta(hours=1), timedelta(minutes=30)

# How many of its housemates, workmates and the like it can name unprompted.
MOST_AT_HAND = 12
_NO_TIME = {"day": None, "start": None, "end": None}

Ending = Literal["done", "dropped", "missed"]


async def form(
    thinker: Thinker, sources: Sequence[Memory], is_story: bool = False, aside: Collection[str] = ()
) -> None:
    """Asks what the resident intends, given its story, a whisper, some news or an insight. No
    intention comes of the sources that are `aside`."""
    if not thinker.can("planning"):
        return
    joint = "; " if sources[0].kind == "reflection" else " "
    header, is_helped = thinker.header(), is_story and thinker.is_propped(Intend)
    if is_helped:
        # Told where it is and what else it does, a small model makes an errand of that.
        header = header.model_copy(update={"about": thinker.memos(sources), "place": ""})
    question = Intend(
        header=header,
        **options(thinker, sources, [], is_story),
        story=[memory.text for memory in sources] if is_story and thinker.state.summary else [],
        whisper="" if is_story else joint.join(memory.text for memory in sources),
        is_news=not is_story and sources[0].kind not in ("seed", "reflection"),
    )
    resolve = await thinker.ask(question)
    if not is_story:
        thinker.report("decision", on=[sources[0].text], thought=resolve.thought, choice="intend")
    grounds = [each for each in sources if each.id not in aside]
    changes = as_in_the_story(thinker, resolve, grounds) if is_helped else resolve.intentions
    if is_story:
        changes = [_left_to_the_plan(each, thinker.now) for each in changes]
    await apply(thinker, question, changes, grounds)


def _left_to_the_plan(change: Change, now: datetime) -> Change:
    """The day is still to be planned, so nothing in a story is for this very minute."""
    is_at_once = change.when(now)[1:] == (now, None)
    return change.model_copy(update={"time": None}) if is_at_once else change


def options(
    thinker: Thinker, sources: Sequence[Memory], present: Sequence[str], is_story: bool = False
) -> dict[str, Any]:
    """The places and the people that a `Resolving` question may name."""
    named = [name for memory in [*sources, *thinker.facts()] for name in memory.people]
    named += [each.person for each in thinker.state.intentions if each.person]
    named += list(thinker.identity.acquainted)[:MOST_AT_HAND]
    has_places = thinker.home != ONLINE
    return {
        "places": _places(thinker, sources, present, is_story) if has_places else {},
        "further_places": thinker.open_places() if is_story and has_places else [],
        "people": {thinker.short(name): name for name in [*present, *named]},
    }


async def apply(
    thinker: Thinker,
    question: Resolving[Any],
    changes: Sequence[Change],
    sources: Sequence[Memory],
    by_line: bool = False,
    how: str = "",
) -> None:
    """With `by_line`, a change's `line` counts through the `sources`. `how` is the mind's own
    account, for the memory of any that ends."""
    told = (sources if isinstance(question, Review) else _told(sources)) or thinker.latest(1)
    for change in changes if thinker.can("planning") else ():
        verb, _, letter = change.change.partition(" ")
        old = _find(thinker, question.header.lettered[letter].id) if letter else None
        has_lines = by_line and 0 < (change.line or 0) <= len(sources)
        grounds = [sources[(change.line or 0) - 1]] if has_lines else told
        if verb in (DONE, DROP) and old:
            await _end(thinker, old, "done" if verb == DONE else "dropped", grounds, how)
        elif verb == NEW or (old and verb == CHANGE):
            person = _person(thinker, question, change)
            if has_lines and grounds[0].speaker == thinker.name:
                # What it agreed to came of the other's words.
                asked = [each for each in sources[: change.line] if each.speaker == person]
                grounds = asked[-1:] if person and asked else grounds
            change = change.model_copy(update={"place": _place(thinker, question, change)})
            await _take_up(thinker, change, person, old, grounds, question)


async def add(thinker: Thinker, what: str, person: str, sources: Sequence[Memory]) -> None:
    """For something to take up with a person, whenever they meet."""
    await _take_up(thinker, Change(change=NEW, what=what), person, None, sources)


async def put_off(thinker: Thinker, old: Intention, because: Memory) -> None:
    """It stays open, with no time."""
    await _hold(thinker, old.model_copy(update=_NO_TIME), old, [because.id])
    thinker.state.learnt += 1


def close(thinker: Thinker, intention: Intention, ending: Ending, memory: Memory) -> None:
    """The `memory` of how it ended stands beside the fact that it came from, unless that is mere
    news and no day hung on it."""
    _forget(thinker, intention)
    status = "done" if ending == "done" else "dropped"
    report(thinker, intention.model_copy(update={"status": status}), ending, outcome=memory.text)
    state, sources = thinker.state, thinker.memory(intention.id).evidence
    # One line can tell of several things.
    alongside = [m for m in map(thinker.memory, state.notable) if set(sources) & set(m.evidence)]
    notes = thinker.nearest(intention.what, [m for m in alongside if m != memory], RELATED)
    is_only_a_word = intention.person and not (intention.start or intention.place)
    kinds = "seed", "observation", *["note"] * bool(intention.day and not is_only_a_word)
    for source in map(thinker.memory, [*sources, *notes]):
        if source.kind in kinds and source.id not in state.outdated:
            state.corrections[source.id] = memory.id
        elif source.id in state.retold:
            state.corrections[state.retold[source.id]] = memory.id


def lose(thinker: Thinker, intention: Intention) -> None:
    """For one whose memory is gone: it is dropped with no memory of dropping it."""
    _forget(thinker, intention)
    report(thinker, intention.model_copy(update={"status": "dropped"}), "dropped")


def report(
    thinker: Thinker, intention: Intention, change: Literal["made", "changed"] | Ending, **more: str
) -> None:
    thinker.report("intention", **intention.model_dump(mode="json"), change=change, **more)


def _person(thinker: Thinker, question: Resolving[Any], change: Change) -> str | None:
    """A name in the activity counts if it was not on offer, or if a small model left a blank."""
    offered = () if thinker.is_propped(type(question)) else question.people.values()
    named = thinker.commons.people.find(change.what or "")
    unlisted = (name for name in named if name not in (thinker.name, *offered))
    return question.people.get(change.person or "") or next(unlisted, None)


def _place(thinker: Thinker, question: Resolving[Any], change: Change) -> str | None:
    """A small model may name the place in the activity alone. Without a time, it may be no goal."""
    is_blank = change.time and not change.place and thinker.is_propped(type(question))
    named = thinker.commons.places.mentioned(change.what or "") if is_blank else ()
    return change.place or next((place for place in named if place in question.places), None)


async def _take_up(
    thinker: Thinker,
    change: Change,
    person: str | None,
    old: Intention | None,
    sources: Sequence[Memory],
    question: Resolving[Any] | None = None,
) -> None:
    day, start, end = change.when(thinker.now)
    place = change.place or (old.place if old else None)
    if start == thinker.now and place in (None, thinker.place) and person:
        # There is nowhere to go: it waits for the person to be in sight.
        start = end = None
    elif start == thinker.now:
        # A talk takes up the tick.
        in_talk = isinstance(question, AfterATalk)
        end = end or start + thinker.stride * in_talk + USUAL_ERRAND
    elif old and old.start and old.end and not (start and change.day):
        day = day if change.day else old.day
        length = end - start if start and end else old.end - old.start
        start = datetime.combine(day or old.start.date(), (start or old.start).time())
        end = start + length
    elif start:
        end = end or start + USUAL_LENGTH
    if not old and question and thinker.is_propped(type(question)):
        old = _at_the_same_time(thinker, place, start, person)
        if old and old.start:
            # In other words, it may turn a host into a guest.
            return
    person = person or (old.person if old else None)
    fields = {"person": person, "place": place, "day": day, "start": start, "end": end}
    what = unstopped(change.what or (old.what if old else ""))
    is_known = old and all(getattr(old, key) == fields[key] for key in fields if key != "end")
    is_held = any(
        (each.what, each.day) == (what, day) and start in (None, thinker.now, each.start)
        for each in thinker.state.intentions
    )
    is_past = end <= thinker.now if end else day and day < thinker.now.date()
    if is_past or (is_known if old else is_held):
        return
    draft = Intention.model_validate({"id": "", "memory": "", "what": what, **fields})
    await _hold(thinker, draft, old, thinker.nearest(what, sources))
    thinker.state.secrets += [thinker.state.intentions[-1].memory] * change.is_secret
    thinker.state.learnt += 1
    is_due = not start and day in (None, thinker.now.date())
    if thinker.state.agenda and is_due and place not in (None, thinker.place):
        thinker.state.undecided = thinker.state.intentions[-1].memory
    thinker.learn_of(*filter(None, [place]))


async def _hold(
    thinker: Thinker, draft: Intention, old: Intention | None, grounds: Sequence[str]
) -> None:
    because = (*grounds, *([old.memory] if old else []))
    text = worded("{name} intends: {it}", name=thinker.name, it=described(draft))
    memory = await thinker.remember(text, "plan", "intention", "memories", because)
    ids = {"id": old.id if old else memory.id, "memory": memory.id, "because": because}
    _forget(thinker, old)
    thinker.state.intentions.append(intention := draft.model_copy(update=ids))
    report(thinker, intention, "changed" if old else "made")


async def _end(
    thinker: Thinker, intention: Intention, ending: Ending, sources: Sequence[Memory], how: str
) -> None:
    phrase = "{name} gave up: {it}" if ending == "dropped" else "{name} has done this: {it}"
    text = worded(phrase, name=thinker.name, it=described(intention)) + f" ({how})" * bool(how)
    because = [*thinker.nearest(intention.what, sources), intention.memory]
    kind: Kind = "episode" if how else "plan"
    memory = await thinker.remember(text, kind, "intention", "memories", because)
    close(thinker, intention, ending, memory)


def _forget(thinker: Thinker, intention: Intention | None) -> None:
    if intention:
        state = thinker.state
        state.intentions.remove(intention)
        thinker.outdate(intention.memory)
        state.scheduled = [memory for memory in state.scheduled if memory != intention.memory]
        state.met.pop(intention.memory, None)


def _find(thinker: Thinker, wanted: str) -> Intention | None:
    return next((each for each in thinker.state.intentions if each.id == wanted), None)


def _at_the_same_time(
    thinker: Thinker, place: str | None, start: datetime | None, person: str | None
) -> Intention | None:
    """Asked twice to one party, a small model lists it anew, where it should keep or move it."""
    if not (place and start):
        return None
    there = (each for each in thinker.state.intentions if each.place == place)
    there = (each for each in there if not (person and each.person) or each.person == person)
    same = (
        each
        for each in there
        if each.start == start or (not each.start and each.day == start.date() > thinker.now.date())
    )
    return next(same, None)


def _told(sources: Sequence[Memory]) -> Sequence[Memory]:
    """Of a talk, what the other said."""
    return [memory for memory in sources if memory.hearsay] or sources


def _places(
    thinker: Thinker, sources: Sequence[Memory], present: Sequence[str], is_story: bool
) -> dict[str, str]:
    """Those that it knows, those just named, and the homes of the people concerned. A small model
    that reads its story is not shown the rest of the town, or it makes up visits to it."""
    commons = thinker.commons
    named = [place for memory in sources for place in commons.places.mentioned(memory.text)]
    held = [each.place for each in thinker.state.intentions if each.place]
    work = place_of(thinker.context.identity.work or "")
    is_spared = is_story and thinker.is_propped(Intend)
    known = [place for place in thinker.open_places() if place == work or not is_spared]
    places = dict.fromkeys([*known, *named, *held], "")
    people = [*(name for memory in sources for name in memory.people), *present, thinker.name]
    homes = {commons.homes[name]: thinker.short(name) for name in people if name in commons.homes}
    if work in places:
        hours = commons.tree.rules(work).open
        places[work] = f"{thinker.persona.short}'s work" + f", open {hours}" * (not hours.is_always)
    return places | {home: f"{name}'s home" for home, name in homes.items()}


def described(intention: Intention) -> str:
    day, start = intention.day, intention.start
    person = intention.person and worded("with {name}", name=intention.person)
    details = [
        person,
        intention.place,
        say_date(day) if day else None,
        say_clock(start) if start else None,
    ]
    return worded(", ").join([intention.what, *filter(None, details)])
