"""Converse: walk up to someone, or take one turn in a conversation."""

from dataclasses import dataclass, field

from langgraph.runtime import Runtime

from graphville.language import cues
from graphville.language.gatherings import Gathering
from graphville.language.person import as_spoken
from graphville.memory.records import Utterance
from graphville.nodes import listening, news
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, FollowUp, Hearing, News, Role, Step
from graphville.nodes.thinker import Thinker
from graphville.questions.routine import STUDYING
from graphville.questions.rsvp import Rsvp
from graphville.questions.speak import JUST_NOW, Aim, Speak
from graphville.text import times
from graphville.text.phrases import worded
from graphville.text.words import is_question, overlap
from graphville.world.proposals import Talk
from graphville.world.tree import place_of

# A line draws on a recalled memory if it repeats this share of the memory's words.
DRAWN_ON = 0.4


@dataclass
class Point:
    """What the speaker means to get across."""

    aim: Aim
    words: str = ""
    memory: str | None = None
    details: list[str] = field(default_factory=list)


async def converse(state: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("converse", state, runtime.context)
    dialogue = state.get("dialogue")
    if dialogue is None:
        me.effects.talks.append(Talk(resident=me.name, partner=state["approaching"] or ""))
        return me.update()

    controlled, other = me.context.controlled, dialogue.partner
    utterance = dialogue.dictated if controlled else await _turn(me, dialogue, state["hearing"])
    if utterance:
        me.effects.said.append(utterance)
        await listening.hear_oneself(me, utterance)
    if len(dialogue.lines) < 2:
        me.retie(other, talks=me.tie(other).talks + 1, last_talk=me.now)
    return me.update()


async def _turn(me: Thinker, dialogue: Dialogue, hearing: Hearing) -> Utterance | None:
    """None ends the conversation."""
    lines = dialogue.lines
    invitation = next((n for n in me.state.news if n.memory == hearing.invitation), None)
    said_goodbye = lines and (
        lines[-1].parting or (len(lines) > 2 and cues.FAREWELL.search(lines[-1].text))
    )
    if not dialogue.turns_left or (said_goodbye and not invitation):
        return None
    if invitation:
        parting, (text, evidence) = False, await _reply(me, dialogue, hearing, invitation)
    else:
        point = _point(me, dialogue, hearing)
        parting, (text, evidence) = point.aim == "part", await _speak(me, dialogue, hearing, point)
    return dialogue.next_line(me.name, text, evidence, parting)


async def _speak(
    me: Thinker, dialogue: Dialogue, hearing: Hearing, point: Point
) -> tuple[str, list[str]]:
    other, recalled = dialogue.partner, hearing.recalled
    question = Speak(
        who=me.persona,
        other=me.commons.people.short(other),
        strangers=news.closeness(me, other) == 0,
        place=place_of(me.context.area),
        doing=me.context.body.act.activity,
        memories=me.texts(recalled),
        lines=_lines(me, dialogue),
        heard=hearing.heard,
        aim=point.aim,
        point=point.words,
        details=point.details,
        luck=me.luck(dialogue.id, len(dialogue.lines)),
    )
    line = (await me.ask(question)).line
    just_heard = [m.id for m in me.latest(1) if m.conversation == dialogue.id]
    drawn_on = [m for m in [*recalled, *just_heard] if overlap(me.memory(m).text, line) >= DRAWN_ON]
    return line, [point.memory, *drawn_on] if point.memory else drawn_on


def _point(me: Thinker, dialogue: Dialogue, hearing: Hearing) -> Point:
    """News first, then what they last spoke of, then one's own affairs, then goodbye."""
    other, lines, min_turns = dialogue.partner, dialogue.lines, me.settings.talk.min_turns
    if dialogue.turns_left == 1:
        return Point("part")
    untold, follow_up = news.worth_telling(me, other), me.tie(other).follow_up
    if untold and untold[0].worth >= cues.NEWS:
        return _tell(me, untold[0], other)
    was_asked = hearing.heard in ("other", "true") and is_question(lines[-1].text)
    if was_asked and len(lines) <= min_turns:
        act = me.context.body.act
        doing = Point(
            "mention", worded(JUST_NOW, doing=act.activity), next(iter(act.because), None)
        )
        return _tell(me, untold[0], other) if untold else doing
    if len(lines) + 1 >= min_turns:
        return Point("part")
    if (
        follow_up
        and me.now < follow_up.until
        and me.memory(follow_up.memory).conversation != dialogue.id
    ):
        me.retie(other, follow_up=None)
        return Point("follow_up", follow_up.question, follow_up.memory)
    if untold and lines:
        return _tell(me, untold[0], other)
    return Point("chat", me.state.seen.get(f"person {other}", "here"))


def _tell(me: Thinker, item: News, other: str) -> Point:
    news.shared_with(me, item, other)
    people, today, gathering = me.commons.people, me.now.date(), item.gathering
    others = bool(set(people.find(item.statement)) - {me.name, other})
    statement, places = times.relate_dates(item.statement, today), me.commons.places
    words = as_spoken(
        statement, people.forms(me.name), people.forms(other), others, places.find(statement)
    )
    for name in people.find(words):
        words = words.replace(name, people.short(name)) if news.closeness(me, name) > 1 else words
    if not gathering:
        return Point("tell" if item.worth >= cues.NEWS else "mention", words, item.memory)
    day = worded("on {day}", day=times.say_date(gathering.start))
    day = times.relate_dates(day, today).removeprefix("on ")
    clock = times.say_clock(gathering.start)
    ranged = f"from {clock}" in words
    details = [gathering.place.removeprefix("The "), *([] if ranged else [clock])]
    details += [] if day == worded("today") else [day]
    if gathering.host not in (None, me.name, other):
        details.append(people.short(gathering.host or ""))
    needs_help = item.role == "host" and news.closeness(me, other) == 3
    aim: Aim = "ask_help" if needs_help else "invite" if item.promise else "tell"
    return Point(aim, words, item.memory, details)


async def _reply(
    me: Thinker, dialogue: Dialogue, hearing: Hearing, invitation: News
) -> tuple[str, list[str]]:
    gathering, other = invitation.gathering, dialogue.partner
    assert gathering
    promised = [
        n.gathering.told("at the {what}")
        for n in me.state.news
        if n.promise and n.gathering
        and n.gathering.start < gathering.end and gathering.start < n.gathering.end
    ]  # fmt: skip
    question = Rsvp(
        who=me.persona,
        other=me.commons.people.short(other),
        what=gathering.what,
        helping=bool(cues.ASKING_FOR_HELP.search(dialogue.lines[-1].text)),
        closeness=min(3, max(news.closeness(me, gathering.host), news.closeness(me, other) - 1))
        if news.closeness(me, gathering.host) >= 0
        else -1,
        clash=promised[0] if promised else _usually_doing(me, gathering),
        promised=bool(promised),
        memories=me.texts(hearing.recalled),
        lines=_lines(me, dialogue),
        luck=me.luck(gathering.place, gathering.start),
    )
    reply = await me.ask(question)
    role: Role = "declined" if not reply.accepts else "helper" if question.helping else "guest"
    decision = await news.decide(me, invitation, role)
    if reply.accepts:
        all_set = gathering.told("Are you all set for the {what}?")
        me.retie(
            other,
            follow_up=FollowUp(question=all_set, memory=invitation.memory, until=gathering.start),
        )
    return reply.line, [decision]


def _usually_doing(me: Thinker, gathering: Gathering) -> str | None:
    """Going by today's plan, whatever day the gathering is on."""
    start = times.minute_of(gathering.start)
    awake = me.context.identity.awake
    if (start - awake.opens) % times.DAY >= awake.minutes:
        return "asleep"
    studies = STUDYING.search(me.persona.role)
    for item in me.state.agenda:
        is_elsewhere = item.purpose == "work" and item.where != gathering.place and not studies
        if is_elsewhere and (start - times.minute_of(item.start)) % times.DAY < item.minutes - 30:
            return "working"
    return None


def _lines(me: Thinker, dialogue: Dialogue) -> list[tuple[str, str]]:
    return [(me.commons.people.short(line.speaker), line.text) for line in dialogue.lines]
