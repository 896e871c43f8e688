"""The actions on things. Each has typed arguments, and a rule that drafts a deal or refuses."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import BaseModel, Field

from graphville.text.phrases import worded
from graphville.world.rules import areas
from graphville.world.state import World
from graphville.world.things import MOST_THINGS, Lot, Move, Offer, amount, amounts

OFFER_STANDS_FOR = timedelta(hours=1)
Count = Annotated[int, Field(ge=1, le=MOST_THINGS)]


class Refusal(Exception):
    """Its message is the reason, which the resident observes."""


@dataclass
class Deal:
    """All that one deed changes. It happens whole or not at all."""

    world: World
    resident: str
    now: datetime
    text: str = ""
    moves: list[Move] = field(default_factory=list)
    states: dict[str, str] = field(default_factory=dict)
    # The other party, with the offer that is made to them or the one of theirs that is answered.
    other: str | None = None
    offer: Offer | None = None
    answers: Offer | None = None
    # The stock and the item at which the resident uses its turn.
    turn: tuple[str, str] | None = None

    def has(self, holder: str) -> dict[str, int]:
        """As it will be after the moves so far."""
        has = dict(self.world.held_by(holder))
        for move in self.moves:
            change = move.count * ((move.to == holder) - (move.source == holder))
            has[move.item] = has.get(move.item, 0) + change
        return {item: count for item, count in has.items() if count}

    def move(self, item: str, count: int, source: str | None, to: str | None) -> None:
        """The one way in which holdings change, so nothing is ever owed or comes from nowhere."""
        self.check_item(item)
        if not 0 <= count <= MOST_THINGS:
            raise Refusal(worded("{} is not a possible number of things", count))
        for holder in (source, to):
            if holder not in self.world.bodies and holder not in (None, *self.world.stocks):
                raise Refusal(worded("{} is not here", holder))
        if source is not None:
            self.check_has(source, item, count)
        self.moves += [Move(item=item, count=count, source=source, to=to)] * bool(count)

    def check_item(self, item: str) -> None:
        if item not in self.world.goods.items:
            raise Refusal(worded("there is no '{address}'", address=item))

    def check_has(self, holder: str, item: str, count: int) -> None:
        if not (held := self.has(holder).get(item, 0)) and count:
            raise Refusal(worded("{} has no {}", holder, item))
        if held < count:
            raise Refusal(worded("{} has only {}", holder, amount(item, held)))

    def meet(self, other: str) -> None:
        world, name = self.world, self.resident
        here = world.area_of(name)
        if other == name or other not in world.bodies or not here or world.area_of(other) != here:
            raise Refusal(worded("{} is not here", other))
        self.other = other


@dataclass(frozen=True)
class Action:
    """A plug-in's is described to the mind by `about` where it is `offered`, which is only `at` a
    place or a room if that is given."""

    arguments: type[BaseModel]
    rule: Callable[[Any, Deal], None]
    about: str = ""
    offered: bool = False
    at: str | None = None


class Some(BaseModel, extra="forbid"):
    item: str
    count: Count = 1


class Gift(Some):
    to: str


class Trade(Gift):
    wants: str | None = None
    wants_count: Count = 1


class Share(Gift):
    count: int = Field(ge=0, le=MOST_THINGS)


class Reply(BaseModel, extra="forbid"):
    to: str


def give(gift: Gift, deal: Deal) -> None:
    deal.meet(gift.to)
    hand_over(gift, deal)


def hand_over(gift: Gift, deal: Deal) -> None:
    deal.move(gift.item, gift.count, deal.resident, gift.to)
    deal.other = gift.to
    deal.text = worded("{} gave {} {}", deal.resident, gift.to, amount(gift.item, gift.count))


def use(some: Some, deal: Deal) -> None:
    deal.check_has(deal.resident, some.item, some.count)
    if deal.world.goods.items[some.item]:
        deal.move(some.item, some.count, deal.resident, None)
    deal.text = worded("{} used {}", deal.resident, amount(some.item, some.count))


def take(some: Some, deal: Deal) -> None:
    """Whoever reaches for more than is left gets what is left."""
    address, lot = _reach(deal, some.item, "take")
    count = min(some.count, lot.count)
    deal.move(some.item, count, address, deal.resident)
    deal.text = worded("{} took {} at {}", deal.resident, amount(some.item, count), address)


def buy(some: Some, deal: Deal) -> None:
    address, lot = _reach(deal, some.item, "buy")
    count, owner = min(some.count, lot.count), deal.world.goods.terms[address][some.item].owner
    cost = {item: each * count for item, each in lot.price.items()}
    deal.other = owner if owner in deal.world.bodies else None
    for item, total in cost.items():
        deal.move(item, total, deal.resident, deal.other or address)
    deal.move(some.item, count, address, deal.resident)
    bought = amount(some.item, count)
    deal.text = worded("{} bought {} at {} for {}", deal.resident, bought, address, amounts(cost))


def offer(trade: Trade, deal: Deal) -> None:
    """Nothing is set aside, so an offer can fail when it is accepted."""
    name, moves = deal.resident, []
    deal.meet(trade.to)
    deal.check_has(name, trade.item, trade.count)
    moves.append(Move(item=trade.item, count=trade.count, source=name, to=trade.to))
    terms = amount(trade.item, trade.count)
    if trade.wants:
        deal.check_item(trade.wants)
        moves.append(Move(item=trade.wants, count=trade.wants_count, source=trade.to, to=name))
        terms = worded("{} for {}", terms, amount(trade.wants, trade.wants_count))
    _put(deal, terms, moves, [])


def split(share: Share, deal: Deal) -> None:
    deal.meet(share.to)
    address, lot = _reach(deal, share.item, "split")
    deal.check_has(address, share.item, share.count)
    whole = Move(item=share.item, count=lot.count, source=address)
    parts = {share.to: share.count, deal.resident: lot.count - share.count}
    moves = [whole.model_copy(update={"to": to, "count": count}) for to, count in parts.items()]
    terms = worded(
        "{part} out of {all}, with the rest for {name} (if it is refused, neither gets any)",
        part=amount(share.item, share.count),
        all=lot.count,
        name=deal.resident,
    )
    _put(deal, terms, moves, [whole])


def accept(reply: Reply, deal: Deal) -> None:
    made = _answer(reply, deal)
    for move in made.if_accepted:
        deal.move(move.item, move.count, move.source, move.to)
    deal.text = worded("{} accepted {}'s offer of {}", deal.resident, made.by, made.text)


def refuse(reply: Reply, deal: Deal) -> None:
    made = _answer(reply, deal)
    for move in made.if_refused:
        left = deal.has(move.source or "").get(move.item, 0)
        deal.move(move.item, min(move.count, left), move.source, move.to)
    deal.text = worded("{} refused {}'s offer of {}", deal.resident, made.by, made.text)


def _reach(deal: Deal, item: str, action: str) -> tuple[str, Lot]:
    """The room's stock comes before the place's."""
    world, name = deal.world, deal.resident
    near = [a for a in areas(world.area_of(name)) if item in world.goods.terms.get(a, ())]
    lots = [(a, world.goods.lot(a, world.stocks[a], item, name)) for a in reversed(near)]
    if not (lots := [(address, lot) for address, lot in lots if lot.count]):
        raise Refusal(worded("there is no {} left here" if near else "there is no {} here", item))
    address, lot = next((found for found in lots if found[1].action == action), lots[0])
    terms = world.goods.terms[address][item]
    if name in world.stocks[address].served.get(item, ()):
        raise Refusal(worded("{} has had a turn at the {} already", name, item))
    if lot.action == "buy" != action:
        raise Refusal(worded("the {} costs {}", item, amounts(lot.price)))
    if lot.action is None:
        raise Refusal(worded("the {} belongs to {}", item, terms.owner))
    if lot.action != action:
        raise Refusal(worded("the {} cannot be had in that way", item))
    deal.turn = (address, item) if terms.once or terms.split else None
    return address, lot


def _put(deal: Deal, terms: str, if_accepted: list[Move], if_refused: list[Move]) -> None:
    deal.text = worded("{} offered {} {}", deal.resident, deal.other, terms)
    deal.offer = Offer(
        by=deal.resident,
        text=terms,
        until=deal.now + OFFER_STANDS_FOR,
        if_accepted=tuple(if_accepted),
        if_refused=tuple(if_refused),
    )


def _answer(reply: Reply, deal: Deal) -> Offer:
    """An offer is answered once, even if it then cannot be carried out."""
    for made in deal.world.bodies[deal.resident].offers:
        if made.by == reply.to:
            deal.other, deal.answers = made.by, made
            return made
    raise Refusal(worded("there is no offer from {}", reply.to))


ACTIONS = {
    "give": Action(Gift, give),
    "take": Action(Some, take),
    "use": Action(Some, use),
    "buy": Action(Some, buy),
    "offer": Action(Trade, offer),
    "split": Action(Share, split),
    "accept": Action(Reply, accept),
    "refuse": Action(Reply, refuse),
}
