"""Deal: when there are grounds, the mind chooses what to do with things. The kernel settles it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from langgraph.runtime import Runtime

from graphville.memory.records import Memory, memory_id
from graphville.minds.mind import Unanswered
from graphville.nodes.context import Context
from graphville.nodes.state import Step, Weighed
from graphville.nodes.thinker import Thinker
from graphville.questions.deal import NOTHING, Deal, Details, Option
from graphville.text.phrases import worded
from graphville.text.words import clip
from graphville.world.channels.channel import Delivery
from graphville.world.rules import areas
from graphville.world.things import Deed, Lot, Offer, amounts, described

# Choices worsen as options grow. Those just heard from, and the items just named, come first.
MOST_PEOPLE, MOST_ITEMS, MOST_NEW, LONGEST_NEW = 3, 6, 10, 400
# The share of `retrieval.top` for what bears on the choice.
FOR_A_DEAL = 0.4


async def deal(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("deal", state, runtime.context)
    # Deals are results, so the rules never make one in a model's place.
    with suppress(Unanswered):
        await _weigh(thinker, state)
    decisions = (event.data for event in thinker.effects.events if event.kind == "decision")
    return thinker.update({"dealt": [_in_words(thinker, decision) for decision in decisions]})


def _in_words(thinker: Thinker, decision: dict[str, Any]) -> str:
    """The outcome is seen only in the next step. Until then, words must not belie the deed."""
    count = f" ({decision['count']})" if "count" in decision else ""
    return worded(
        "{name} has just chosen, and it is settled: {choice}. {thought}",
        name=thinker.persona.short,
        choice=decision["choice"] + count,
        thought=decision["thought"],
    )


async def _weigh(thinker: Thinker, state: Step) -> None:
    context, before = thinker.context, thinker.state.weighed
    count = len(context.stream) + len(thinker.unstored())
    since = thinker.in_order(memory_id(thinker.name, n) for n in range(before.memories, count))
    thinker.state.weighed = Weighed(memories=count, area=context.area)
    if context.controlled or context.body.asleep:
        return

    seen = [n.memory for n in state["noticed"] if n.percept.kind in ("deal", "stock")]
    told = _told(thinker, since, state.get("deliveries", ()))
    new = [memory for memory in since if memory in told or memory.id in seen][-MOST_NEW:]
    lots = [lot for percept in state["percepts"] for lot in percept.lots]
    if context.body.offers:
        await _answer(thinker, context.body.offers[0], new)
        return

    gains = [result for result in context.body.results if result.gained]
    is_fresh = (
        any(memory.speaker != thinker.name for memory in told)
        or any(result.by != thinker.name for result in gains)
        or any(_most(thinker, lot) for n in state["noticed"] for lot in n.percept.lots)
        or _has_come_to_an_action(thinker, before.area)
    )
    if is_fresh or gains:
        # What it got by its own deed is grounds to go on, though not to do the same again.
        done = () if is_fresh else before.done
        near = [percept.subject for percept in state["percepts"] if percept.kind == "person"]
        options = [o for o in _options(thinker, near, lots, new) if str(o) not in done]
        if options and (chosen := await _choose(thinker, options, new, lots, near)):
            thinker.state.weighed = Weighed(memories=count, area=context.area, done=(*done, chosen))


def _told(thinker: Thinker, memories: list[Memory], deliveries: Sequence[Delivery]) -> list[Memory]:
    """Whispers, deliveries and its own talks. Not what it overheard, or a talk would cost a call
    for each bystander."""

    def took_part(line: Memory) -> bool:
        last_talk = thinker.tie(line.speaker or "").last_talk
        return line.speaker == thinker.name or bool(last_talk and last_talk >= line.created)

    talks = {m.conversation for m in memories if m.source == "utterance" and took_part(m)}
    delivered = {delivery.cause for delivery in deliveries}
    return [
        memory
        for memory in memories
        if (memory.source == "utterance" and memory.conversation in talks)
        or memory.source == "intervention"
        or delivered.intersection(memory.evidence)
    ]


def _has_come_to_an_action(thinker: Thinker, was_in: str) -> bool:
    entered = set(areas(thinker.context.area)) - set(areas(was_in))
    return any(each.offered and each.at in entered for each in thinker.context.actions.values())


async def _answer(thinker: Thinker, offer: Offer, new: list[Memory]) -> None:
    """One offer at a time. One that the resident cannot pay for needs no thought."""
    name, has, other = thinker.name, thinker.context.body.has, thinker.short(offer.by)
    owed = {move.item: move.count for move in offer.if_accepted if move.source == name}
    gets = {move.item: move.count for move in offer.if_accepted if move.to == name}
    thinker.state.stirred |= len(thinker.context.body.offers) > 1
    if any(has.get(item, 0) < count for item, count in owed.items()):
        return _propose(thinker, "refuse", {"to": offer.by}, [])
    terms = f"lose {amounts(owed) or 'nothing'}, get {amounts(gets) or 'nothing'}"
    options = [
        Option(action="accept", person=other, about=terms),
        Option(action="refuse", person=other),
    ]
    said = worded("{} offered {} {}", offer.by, thinker.name, offer.text)
    await _choose(thinker, options, [m for m in new if m.text != said], [], [offer.by], said)
    return None


def _options(
    thinker: Thinker, near: list[str], lots: list[Lot], new: list[Memory]
) -> Iterator[Option]:
    context, has = thinker.context, thinker.context.body.has
    speakers, named = {memory.speaker for memory in new}, _named(list(has), new)
    people = [thinker.short(p) for p in sorted(near, key=lambda p: p not in speakers)[:MOST_PEOPLE]]
    people = people if context.area else []
    for item in sorted(has, key=lambda item: item not in named)[:MOST_ITEMS]:
        yield Option(action="use", item=item, most=has[item])
        for action in ("give", "offer"):
            yield from (Option(action=action, item=item, person=p, most=has[item]) for p in people)
    for lot in lots:
        if lot.action == "split" and lot.count:
            for person in people:
                about = f"say how many {person} gets, and keep the rest"
                yield Option(
                    action="split",
                    item=lot.item,
                    person=person,
                    least=0,
                    most=lot.count,
                    about=about,
                )
        elif lot.action and (most := _most(thinker, lot)):
            yield Option(action=lot.action, item=lot.item, most=most)
    for name, each in context.actions.items():
        if each.offered and each.at in (None, *areas(context.area)):
            yield Option(action=name, about=each.about)


def _most(thinker: Thinker, lot: Lot) -> int:
    """How many of a lot the resident can have."""
    has, price = thinker.context.body.has, lot.price if lot.action == "buy" else {}
    affordable = (has.get(item, 0) // each for item, each in price.items())
    return min([lot.count, *affordable]) if lot.action else 0


async def _choose(
    thinker: Thinker,
    options: list[Option],
    new: list[Memory],
    lots: list[Lot],
    near: list[str],
    offer: str = "",
) -> str | None:
    """Proposes what the mind chooses, and returns it in words."""
    people = {thinker.short(name): name for name in near}
    present = list(dict.fromkeys(people[option.person] for option in options if option.person))
    noticed = [clip(memory.text, LONGEST_NEW) for memory in new] + [offer] * bool(offer)
    query = " ".join([*noticed[-2:], *dict.fromkeys(o.item or o.action for o in options)])
    await thinker.ready_to_recall([query])
    recalled = thinker.recall(
        query, FOR_A_DEAL, lambda m: m not in new and thinker.adds_to_header(m)
    )
    recalled = [memory for memory in recalled if memory.text != offer]
    known = [*thinker.facts(), *recalled, *new]
    wanted = [*thinker.context.body.has, *(i for lot in lots for i in (lot.item, *lot.price))]
    question = Deal(
        header=thinker.header(present),
        memories=thinker.memos(thinker.in_order(m.id for m in recalled)),
        noticed=noticed,
        here=list(map(described, lots)),
        options=options if offer else [*options, _nothing(thinker)],
        wanted=list(dict.fromkeys([*wanted, *_named(thinker.commons.items, known)])),
    )
    answer = await thinker.ask(question, measured=True)
    thinker.report("decision", on=noticed, **answer.model_dump(exclude_none=True))
    option = question.chosen(answer)
    if option.action == NOTHING:
        return None
    arguments = answer.model_dump(exclude={"thought", "choice"}, exclude_none=True)
    arguments |= {"item": option.item} if option.item else {}
    arguments |= {"to": people[option.person]} if option.person else {}
    if (action := thinker.context.actions.get(option.action)) and action.arguments.model_fields:
        details = Details(
            header=question.header,
            noticed=noticed,
            thought=answer.thought,
            option=option,
            arguments=action.arguments,
        )
        arguments = (await thinker.ask(details, measured=True)).model_dump(mode="json")
    grounds = [memory for memory in new if memory.speaker != thinker.name]
    because = thinker.nearest(f"{option}: {answer.thought}", grounds)
    _propose(thinker, option.action, arguments, because)
    return str(option)


def _nothing(thinker: Thinker) -> Option:
    """Unless told, a small model that means to keep a thing chooses to use it."""
    has = thinker.context.body.has
    return Option(action=NOTHING, about=f"keep {amounts(has)}" if has else "")


def _propose(thinker: Thinker, action: str, arguments: dict[str, Any], because: list[str]) -> None:
    deed = Deed(resident=thinker.name, action=action, arguments=arguments, because=tuple(because))
    thinker.effects.deeds.append(deed)


def _named(items: Sequence[str], memories: list[Memory]) -> list[str]:
    """A resident knows of an item whose name it has come across."""
    text = " ".join(memory.text for memory in memories).casefold()
    return [item for item in items if item.casefold() in text]
