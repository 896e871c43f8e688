"""A scenario's items: which there are, who starts with them, and the terms of each stock."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from graphville.faults import MOST_LISTED, Fault, did_you_mean
from graphville.scenario.schema import Area, Scenario
from graphville.scenario.stock import Supply
from graphville.scenario.yaml_file import KeyPath
from graphville.world.things import Goods, Growth, Stock, Terms
from graphville.world.tree import join


class Items:
    """An item exists if `items`, a resident, a stock or a scheduled arrival has it. Letter case is
    forgiven, and the first spelling stands."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        arrivals = [event.add.has if event.add else event.has or {} for event in scenario.events]
        stocks = [area.stock for _, area, _ in areas_of(scenario)]
        self._names: dict[str, str] = {}
        for name in chain(scenario.items, *(r.has for r in scenario.residents), *stocks, *arrivals):
            self._names.setdefault(name.casefold(), name)

    def __bool__(self) -> bool:
        return bool(self._names)

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def spelt(self, name: str) -> str:
        return self._names.get(name.casefold(), name)

    def counted(self, has: Mapping[str, int]) -> dict[str, int]:
        return {self.spelt(name): count for name, count in has.items() if count}

    def faults(self, path: KeyPath, *names: str) -> Iterator[Fault]:
        known = self.names
        for name in (name for name in names if name.casefold() not in self._names):
            listed = f" The items are: {', '.join(known)}." if 0 < len(known) <= MOST_LISTED else ""
            hint = did_you_mean(name, known) or listed or " Name it under the scenario's `items`."
            yield Fault(path, f"there is no item called '{name}'.{hint}")

    def goods(self, full_name: Callable[[str], str | None]) -> Goods:
        """`full_name` finds an owner, whom the scenario may call by one word."""
        used_up = {self.spelt(name) for name, item in self._scenario.items.items() if item.used_up}
        terms = {
            address: {self.spelt(name): self._terms(s, full_name) for name, s in area.stock.items()}
            for address, area, _ in areas_of(self._scenario)
            if area.stock
        }
        return Goods({name: name in used_up for name in self._names.values()}, terms)

    def stocks(self) -> dict[str, Stock]:
        return {
            address: Stock(has=self.counted({name: s.count for name, s in area.stock.items()}))
            for address, area, _ in areas_of(self._scenario)
            if area.stock
        }

    def _terms(self, supply: Supply, full_name: Callable[[str], str | None]) -> Terms:
        growth = Growth(**supply.grows.model_dump()) if supply.grows else None
        owner = supply.owner and full_name(supply.owner)
        return Terms(self.counted(supply.price), owner, supply.once, supply.split, growth)


def areas_of(scenario: Scenario) -> Iterator[tuple[str, Area, KeyPath]]:
    for name, place in scenario.places.items():
        yield name, place, ("places", name)
        for room_name, room in place.rooms.items():
            yield join(name, room_name), room, ("places", name, "rooms", room_name)
