"""The part of the kernel that keeps the books of things: it settles deeds and regrows stock."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from pydantic import ValidationError

from graphville.chance import number
from graphville.text.phrases import worded
from graphville.world.actions import ACTIONS, Action, Deal, Gift, Refusal, hand_over
from graphville.world.kernel import Kernel
from graphville.world.proposals import Event, Rejection
from graphville.world.state import World
from graphville.world.things import Deed, Move, Offer, Result, amount, amounts


class Dealer:
    """Every change of a holding after the start is a move in a `deal` event."""

    def __init__(self, world: World, kernel: Kernel, seed: int, start: datetime) -> None:
        self._world, self._kernel, self._seed = world, kernel, seed
        self._start = self._now = start
        self.more_actions: Callable[[str], Mapping[str, Action]] = lambda resident: {}
        self._tick = self._deals = 0

    def endow(self, name: str, has: Mapping[str, int]) -> None:
        """What a resident has at the start."""
        if has:
            result = Result(text=worded("{} had {} at the start", name, amounts(has)))
            self._update(name, has=dict(has), results=(result,))

    def begin(self, tick: int, now: datetime) -> None:
        """Stock grows and old offers lapse, before anything else happens in a tick."""
        if tick != self._tick:
            self._tick, self._now, self._deals = tick, now, 0
        for name, body in self._world.bodies.items():
            if any(offer.until < now for offer in body.offers):
                self._update(name, offers=tuple(o for o in body.offers if o.until >= now))
        for address, lots in self._world.goods.terms.items():
            for item in lots:
                self._grow(address, item)

    def observed(self, names: Iterable[str]) -> None:
        """These have been handed their results."""
        for name in names:
            if self._world.bodies[name].results:
                self._update(name, results=())

    def settle(self, deeds: Iterable[Deed]) -> None:
        """Answers to offers first, then by resident in an order shuffled anew each tick."""

        def precedence(deed: Deed) -> tuple[bool, int, str]:
            is_answer = deed.action in ("accept", "refuse")
            return not is_answer, number(self._seed, self._now, deed.resident), deed.resident

        for deed in sorted(deeds, key=precedence):
            self._try(deed, {**self.more_actions(deed.resident), **ACTIONS}[deed.action])

    def give(self, giver: str, to: str, item: str, count: int, cause: str) -> None:
        """By an intervention, which needs no meeting."""
        arguments = {"to": to, "item": item, "count": count}
        deed = Deed(resident=giver, action="give", arguments=arguments, because=(cause,))
        self._try(deed, Action(Gift, hand_over))

    def arrive(self, name: str, has: Mapping[str, int], cause: str) -> None:
        if moves := [Move(item=item, count=count, to=name) for item, count in has.items() if count]:
            text = worded("{} came to town with {}", name, amounts(has))
            deal = self._record("arrive", name, text, moves, [cause])
            self._notify(name, Result(text=text, deal=deal))

    def leave(self, name: str, cause: str) -> None:
        if has := self._world.bodies[name].has:
            moves = [Move(item=item, count=count, source=name) for item, count in has.items()]
            text = worded("{} left town with {}", name, amounts(has))
            self._record("leave", name, text, moves, [cause])

    def _try(self, deed: Deed, action: Action) -> None:
        name, deal = deed.resident, Deal(self._world, deed.resident, self._now)
        try:
            action.rule(_arguments(deed, action), deal)
        except Refusal as refusal:
            rejection = Rejection(rule=deed.action, reason=str(refusal))
            self._kernel.record(Event(kind="rejection", resident=name, data=rejection.model_dump()))
            text = worded("{} tried to {}, but {}", name, worded(deed.action), refusal)
            self._notify(name, Result(text=text))
        else:
            self._carry_out(deed, deal)
        if deal.answers:
            offers = self._world.bodies[name].offers
            self._update(name, offers=tuple(offer for offer in offers if offer != deal.answers))

    def _carry_out(self, deed: Deed, deal: Deal) -> None:
        world, name = self._world, deed.resident
        because = [*deed.because, *([deal.answers.id] if deal.answers else [])]
        done = self._record(deed.action, name, deal.text, deal.moves, because, deal.offer)
        for address, state in deal.states.items():
            self._kernel.set_state(address, state, done, by=name)
        if deal.turn:
            address, item = deal.turn
            served = world.stocks[address].served
            self._restock(address, served=served | {item: (*served.get(item, ()), name)})
        if deal.offer and deal.other:
            others = (offer for offer in world.bodies[deal.other].offers if offer.by != name)
            self._update(deal.other, offers=(*others, deal.offer.model_copy(update={"id": done})))
        parties = {name, deal.other, *(h for move in deal.moves for h in (move.source, move.to))}
        here = world.area_of(name)
        for other, body in world.bodies.items():
            if other in parties or (here and world.area_of(other) == here and not body.asleep):
                gained = tuple(move.item for move in deal.moves if move.to == other)
                self._notify(other, Result(text=deal.text, deal=done, by=name, gained=gained))

    def _grow(self, address: str, item: str) -> None:
        stock, growth = self._world.stocks[address], self._world.goods.terms[address][item].growth
        rounds = (self._now - self._start) // timedelta(minutes=growth.every) if growth else 0
        if not growth or rounds == stock.rounds.get(item, 0):
            return
        count = before = stock.has.get(item, 0)
        for _ in range(stock.rounds.get(item, 0), rounds):
            count = growth.after(count)
        self._restock(
            address, rounds=stock.rounds | {item: rounds}, served=stock.served | {item: ()}
        )
        if count > before:
            text = worded("{} has {} now", address, amount(item, count))
            self._record(
                "grow", None, text, [Move(item=item, count=count - before, to=address)], []
            )

    def _record(
        self,
        action: str,
        by: str | None,
        text: str,
        moves: list[Move],
        because: list[str],
        offer: Offer | None = None,
    ) -> str:
        """Makes the moves, and returns the deal's id."""
        for move in moves:
            self._add(move.source, move.item, -move.count)
            self._add(move.to, move.item, move.count)
        deal, self._deals = f"deal {self._tick}.{self._deals}", self._deals + 1
        moved = [move.model_dump() for move in moves]
        data = {"id": deal, "action": action, "text": text, "moves": moved, "because": because}
        if offer:
            data["if_accepted"] = [move.model_dump() for move in offer.if_accepted]
        self._kernel.record(Event(kind="deal", resident=by, data=data))
        return deal

    def _add(self, holder: str | None, item: str, count: int) -> None:
        if holder is not None:
            before = self._world.held_by(holder)
            after = before | {item: before.get(item, 0) + count}
            change = self._restock if holder in self._world.stocks else self._update
            change(holder, has={item: count for item, count in after.items() if count})

    def _notify(self, name: str, result: Result) -> None:
        self._update(name, results=(*self._world.bodies[name].results, result))

    def _update(self, name: str, /, **changes: Any) -> None:
        self._world.bodies[name] = self._world.bodies[name].model_copy(update=changes)

    def _restock(self, address: str, /, **changes: Any) -> None:
        self._world.stocks[address] = self._world.stocks[address].model_copy(update=changes)


def _arguments(deed: Deed, action: Action) -> Any:
    try:
        return action.arguments.model_validate(deed.arguments)
    except ValidationError as error:
        wrong = ", ".join(str(part) for fault in error.errors() for part in fault["loc"][:1])
        raise Refusal(worded("the details make no sense ({})", wrong)) from None
