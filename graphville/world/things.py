"""What people and places hold, the terms on which stock is had, and what is done with things."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from graphville.text.phrases import worded
from graphville.world.proposals import Frozen

MOST_THINGS = 1_000_000_000


class Deed(Frozen):
    """A proposal to do an action at once, such as `give`. `because` are the resident's memories."""

    resident: str
    action: str
    arguments: dict[str, Any] = {}
    because: tuple[str, ...] = ()


class Move(Frozen):
    """Between people or stocks. With no `source` things are made; with no `to`, they are gone."""

    item: str
    count: int
    source: str | None = None
    to: str | None = None


class Offer(Frozen):
    """`id` is the deal that made it."""

    id: str = ""
    by: str
    text: str
    until: datetime
    if_accepted: tuple[Move, ...]
    if_refused: tuple[Move, ...] = ()


class Result(Frozen):
    """A deal or a refusal that a resident has yet to observe. `gained` are the items it got."""

    text: str
    deal: str | None = None
    by: str | None = None
    gained: tuple[str, ...] = ()


class Growth(NamedTuple):
    every: int
    by: int
    times: float
    up_to: int
    needs: int

    def after(self, count: int) -> int:
        if not self.needs <= count < self.up_to:
            return count
        return min(self.up_to, int(count * Fraction(str(self.times))) + self.by)


class Terms(NamedTuple):
    price: dict[str, int]
    owner: str | None
    once: bool
    split: bool
    growth: Growth | None


class Stock(Frozen):
    """What a place or room holds. By item: its rounds of growth, and who has had a turn since."""

    has: dict[str, int] = {}
    rounds: dict[str, int] = {}
    served: dict[str, tuple[str, ...]] = {}


class Lot(Frozen):
    """One item of a stock as someone finds it. `action` is how they can have it, if they can."""

    item: str
    count: int
    price: dict[str, int] = {}
    action: str | None = None


@dataclass(frozen=True)
class Goods:
    """What the scenario fixes: each item with whether use uses it up, and each stock's terms."""

    items: dict[str, bool] = field(default_factory=dict)
    terms: dict[str, dict[str, Terms]] = field(default_factory=dict)

    def lot(self, address: str, stock: Stock, item: str, resident: str) -> Lot:
        terms = self.terms[address][item]
        is_theirs = terms.owner in (None, resident)
        action: str | None = "take" if is_theirs else None
        if terms.split:
            action = "split" if is_theirs else None
        elif terms.price and terms.owner != resident:
            action = "buy"
        if resident in stock.served.get(item, ()):
            action = None
        return Lot(item=item, count=stock.has.get(item, 0), price=terms.price, action=action)


def amount(item: str, count: int) -> str:
    return worded("{count} {item}", count=count, item=item)


def amounts(has: Mapping[str, int]) -> str:
    return worded(", ").join(amount(item, count) for item, count in has.items())


def described(lot: Lot) -> str:
    there = amount(lot.item, lot.count)
    return worded("{} for {} each", there, amounts(lot.price)) if lot.price else there
