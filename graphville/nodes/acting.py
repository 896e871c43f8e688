"""Turns the step under way into a proposal to the kernel."""

from graphville.nodes.appointments import is_expected
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Intention
from graphville.questions.object_use import ObjectUse
from graphville.questions.timetable import Item
from graphville.world.proposals import Act
from graphville.world.tree import is_object, name_of, place_of

# For a step that the mind gave no emoji.
_BY_PURPOSE, _PLAIN = {"sleep": "😴", "reaction": "❗", "gathering": "📌"}, "🙂"


async def carry_on(thinker: Thinker, whole: Item, step: Item) -> None:
    """Proposes the plan's present step, unless the resident is at it already."""
    doing = thinker.context.body.act
    is_there = step.where in (doing.address, place_of(doing.address))
    is_at_it = (doing.activity, doing.step, doing.until) == (
        whole.activity,
        step.activity,
        step.end,
    )
    if is_there and is_at_it:
        return
    emoji, state = step.emoji or _BY_PURPOSE.get(whole.purpose, _PLAIN), step.object_state
    is_in_use = is_object(step.where) and not step.leaves_object
    if is_in_use and whole.purpose != "sleep" and thinker.asks_apart(ObjectUse):
        who, thing = thinker.persona.short, name_of(step.where)
        use = ObjectUse(resident=who, step=step.activity, activity=whole.activity, thing=thing)
        look = await thinker.ask(use)
        emoji, state = look.emoji, look.state
    kept = (each for each in thinker.state.intentions if (each.memory,) == whole.because)
    intention = next(kept, None) if whole.purpose == "gathering" else None
    thinker.effects.acts.append(
        Act(
            resident=thinker.name,
            activity=whole.activity,
            step=step.activity,
            emoji=emoji,
            address=step.where,
            until=step.end,
            asleep=whole.purpose == "sleep",
            welcomes_guests=whole.purpose == "gathering" and place_of(step.where) == thinker.home,
            calls_on=intention.person if intention else None,
            object_state=state if is_in_use else None,
            leaves_object=step.leaves_object,
            because=whole.because,
            intention=intention.id if intention else None,
            is_inward=_is_inward(thinker, whole, intention),
        )
    )


def _is_inward(thinker: Thinker, whole: Item, intention: Intention | None) -> bool:
    """Nobody can see what one has come to say to someone unawares, or a purpose that is secret."""
    is_secret = whole.purpose in ("gathering", "reaction") and thinker.is_secret(whole.because)
    is_a_surprise = intention and intention.person and not is_expected(thinker, intention)
    return whole.is_inward or is_secret or bool(is_a_surprise)
