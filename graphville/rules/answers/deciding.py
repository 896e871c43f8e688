"""Whom to talk to, and what to do about trouble or a refusal."""

from graphville.chance import chance
from graphville.questions.carries import Carries, Reach
from graphville.questions.decide import (
    CARRY_ON,
    DO,
    LONGEST_DETOUR,
    TALK_TO,
    DecideOnEvent,
    DecideOnPeople,
    Decision,
)
from graphville.rules import cues, everyday
from graphville.rules.answers.dealing import to_ask_for
from graphville.rules.gatherings import is_taking_part
from graphville.rules.reader import Reader
from graphville.rules.routine import FREE
from graphville.text.phrases import worded
from graphville.text.words import any_of, the
from graphville.world.rules import is_about_the_place

# The chance of approaching someone on thinking of it, by how close they are.
BY_CLOSENESS = {-1: 0.02, 0: 0.2, 1: 0.35, 2: 0.45, 3: 0.55}
WITH_NEWS, WITH_OWN_NEWS, AT_A_GATHERING = 2.0, 2.5, 2.0
MENDING_MINUTES, RETRY_MINUTES = 10, 15
_REMEDIES = (
    (
        any_of("fire, burning, ablaze, flames, smoking, smoke, 火, 烧, 烟"),
        "putting out the fire on {}",
        "safe",
    ),
    (
        any_of("leak\\w*, flood\\w*, overflowing, dripping, burst, 漏, 淹, 溢, 滴水"),
        "stopping the leak in {}",
        "mended",
    ),
    (any_of("dirty, filthy, spil\\w+, mouldy, rotten, 脏, 洒了, 霉, 烂"), "cleaning {}", "clean"),
    (any_of("empty, 空"), "refilling {}", "full"),
)


def on_people(asked: DecideOnPeople, reader: Reader) -> Decision:
    header, sought = asked.header, {each.person for each in asked.header.intentions}
    for other in header.present:
        untold = reader.news_for(header, asked.memories, other.name)
        news = [each for each in untold if each.worth >= cues.NEWS]
        odds = BY_CLOSENESS[reader.closeness(header, other.name)]
        odds *= 1.4 ** cues.sociability(header.who.traits)
        odds *= WITH_NEWS ** bool(news) * WITH_OWN_NEWS ** any(each.first_hand for each in news)
        odds *= AT_A_GATHERING ** is_taking_part(header.doing)
        is_sought = other.short in sought or to_ask_for(header, other.short, reader)
        if is_sought or chance(asked.luck, other.name) < odds:
            thought = (
                "{name} has news for {other}" if news else "{name} would like a word with {other}"
            )
            thought = worded(thought, name=header.name, other=other.short)
            return Decision(thought=thought, choice=TALK_TO + other.short)
    return _carry_on()


def on_event(asked: DecideOnEvent, reader: Reader) -> Decision:
    if asked.rejection:
        return _go_home_instead(asked) if is_about_the_place(asked.rejection) else _carry_on()
    if not cues.is_trouble(asked.state):
        return _carry_on()
    remedies = (remedy for signs, *remedy in _REMEDIES if signs.search(asked.state))
    action, after = next(remedies, ("seeing to {}", "in order"))
    return Decision(
        thought=asked.noticed[0],
        choice=DO,
        activity=worded(action, the(asked.thing)),
        place=asked.places[0],
        minutes=MENDING_MINUTES,
        object_becomes=worded(after),
    )


def carries(asked: Carries, reader: Reader) -> Reach:
    return Reach(carries=cues.is_alarming(asked.state))


def _go_home_instead(asked: DecideOnEvent) -> Decision:
    """Until the place opens, or for a while if it is full or its host isn't there yet."""
    rule, is_gathering = asked.rejection and asked.rejection.rule, is_taking_part(asked.planned)
    is_meal = everyday.meal_in(asked.planned) and not is_gathering
    is_passing = not is_meal and (rule == "full" or (rule == "private" and is_gathering))
    return Decision(
        thought=asked.noticed[0],
        choice=DO,
        activity=asked.planned if is_meal else worded(FREE),
        place=asked.header.home,
        minutes=max(1, min(asked.minutes_lost, RETRY_MINUTES if is_passing else LONGEST_DETOUR)),
    )


def _carry_on() -> Decision:
    return Decision(thought=worded("carrying on"), choice=CARRY_ON)
