"""React: carry on with the plan, change course, or go and talk to someone."""

from datetime import timedelta

from langgraph.runtime import Runtime

from graphville.language import cues, everyday
from graphville.nodes import news
from graphville.nodes.context import Context
from graphville.nodes.state import News, Noticed, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.approach import Approach
from graphville.questions.object_use import ObjectUse, emoji
from graphville.questions.react import React
from graphville.questions.timetable import Item, under_way
from graphville.text import times
from graphville.text.phrases import worded
from graphville.world.proposals import Act, Rejection
from graphville.world.senses import Percept
from graphville.world.tree import is_object, name_of, place_of, room_of

MENDING, ERRAND = timedelta(minutes=10), timedelta(hours=1)
REST_AFTER_TALK = timedelta(minutes=30)
MOST_CONSIDERED = 3


async def react(state: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("react", state, runtime.context)
    noticed = state["noticed"]
    for done, item in enumerate(noticed, 1):
        if change := await _reaction(me, item):
            people = [other for other in noticed[:done] if other.percept.kind == "person"]
            return me.update({"change": change, "noticed": people + noticed[done:]})
    current = under_way(me.state.agenda, me.now)
    await carry_on(me, current[0], current[-1])
    return me.update({"approaching": await _someone_to_talk_to(me, state, current[-1])})


async def _reaction(me: Thinker, noticed: Noticed) -> Item | Rejection | None:
    percept, because = noticed.percept, (noticed.memory,)
    if percept.kind == "rejection":
        refused = (r for r in me.context.body.rejections if r.reason == percept.state)
        return next((rejection for rejection in refused if rejection.address), None)
    if percept.kind == "whisper" and cues.URGING.search(percept.text):
        is_for_later = any(n.memory == noticed.memory for n in me.state.news)
        for place in [] if is_for_later else me.commons.places.find(percept.text)[:1]:
            me.learn_of(place)
            activity = everyday.outing_at(place) or worded("dropping in")
            span = times.read_span(percept.text)
            start = times.next_at(span[0], me.now) if span else me.now
            return Item(
                start=start,
                end=start + ERRAND,
                activity=activity,
                where=place,
                purpose="leisure",
                because=because,
            )
    # A state that a resident left behind is the end of a problem, not the start of one.
    if percept.kind != "object" or not percept.cause or not noticed.memory:
        return None
    if under_way(me.state.agenda, me.now)[0].leaves_object:
        # One thing at a time: forgetting this one makes it new again when the first is done.
        me.state.seen.pop(f"object {percept.subject}", None)
        return None
    thing = name_of(percept.subject)
    memories = [text for text in me.texts(noticed.recalled) if thing in text]
    reaction = await me.ask(
        React(who=me.persona, thing=thing, state=percept.state, memories=memories)
    )
    if not reaction.problem:
        return None
    return Item(
        start=me.now,
        end=me.now + MENDING,
        activity=reaction.action,
        where=percept.subject,
        purpose="reaction",
        because=because,
        leaves_object=reaction.state_after,
    )


async def carry_on(me: Thinker, whole: Item, step: Item) -> None:
    """Proposes the plan's present step, unless the resident is at it already."""
    doing = me.context.body.act
    same_spot = step.where in (doing.address, place_of(doing.address))
    if same_spot and (doing.activity, doing.step, doing.until) == (
        whole.activity,
        step.activity,
        step.end,
    ):
        return
    look, state = emoji(step.activity, whole.activity), None
    if is_object(step.where) and not step.leaves_object:
        thing = name_of(step.where)
        use = ObjectUse(
            resident=me.persona.short, step=step.activity, activity=whole.activity, thing=thing
        )
        answer = await me.ask(use)
        look, state = answer.emoji, answer.state
    me.effects.acts.append(
        Act(
            resident=me.name,
            activity=whole.activity,
            step=step.activity,
            emoji=look,
            address=step.where,
            until=step.end,
            asleep=whole.purpose == "sleep",
            welcomes_guests=whole.purpose == "gathering" and place_of(step.where) == me.home,
            object_state=state,
            leaves_object=step.leaves_object,
            because=whole.because,
        )
    )


async def _someone_to_talk_to(me: Thinker, state: Step, doing: Item) -> str | None:
    area, at_gathering = me.context.area, doing.purpose == "gathering"
    staying = bool(area) and room_of(doing.where) in (area, place_of(area))
    rested = at_gathering or me.silent_for() >= REST_AFTER_TALK
    if not (staying and rested) or doing.purpose in ("sleep", "reaction"):
        return None
    recalled = {item.percept.subject: item.recalled for item in state["noticed"]}
    for percept, untold in _candidates(me, state["percepts"])[:MOST_CONSIDERED]:
        other = percept.subject
        question = Approach(
            who=me.persona,
            doing=doing.activity,
            other=me.commons.people.short(other),
            other_doing=percept.state,
            closeness=news.closeness(me, other),
            has_news=bool(untold),
            own_news=any(item.first_hand for item in untold),
            at_gathering=at_gathering,
            hours_alone=min(me.silent_for(), timedelta(days=1)) / timedelta(hours=1),
            memories=me.texts(recalled.get(other, [])),
            luck=me.luck(me.now, other),
        )
        if (await me.ask(question)).talks:
            return other
    return None


def _candidates(me: Thinker, percepts: list[Percept]) -> list[tuple[Percept, list[News]]]:
    """Those in reach, each with the news that there is for them; the likeliest first."""
    cooldown, found = timedelta(minutes=me.settings.talk.cooldown), []
    for percept in percepts:
        if percept.approachable:
            last = me.tie(percept.subject).last_talk
            untold = [n for n in news.worth_telling(me, percept.subject) if n.worth >= cues.NEWS]
            if last is None or me.now - last >= (cooldown / 3 if untold else cooldown):
                found.append((percept, untold))
    return sorted(found, key=lambda pair: (not pair[1], -news.closeness(me, pair[0].subject)))
