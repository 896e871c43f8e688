"""What a plug-in's rule, action or channel may see of the world. This is public API."""

from collections import Counter
from datetime import datetime

from graphville.text.phrases import worded
from graphville.text.words import one_line
from graphville.world.actions import Deal, Refusal
from graphville.world.rules import areas
from graphville.world.state import IDLE, World
from graphville.world.tree import is_object


class Scene:
    """It counts the proposals accepted so far in this tick."""

    def __init__(self, world: World, now: datetime, headcount: Counter[str] | None = None) -> None:
        self._world, self._headcount = world, headcount
        self.now: datetime = now

    def headcount(self, area: str) -> int:
        """How many are in a place or a room, or on their way to it."""
        if self._headcount is None:
            acts = (body.act for body in self._world.bodies.values())
            self._headcount = Counter(each for act in acts for each in areas(act.address))
        return self._headcount[area]

    def is_asleep(self, resident: str) -> bool:
        return self._world.bodies[resident].asleep

    def address_of(self, resident: str) -> str:
        """The room that someone is in; empty in the street."""
        return self._world.area_of(resident)

    def home_of(self, resident: str) -> str:
        return self._world.bodies[resident].home

    def state_of(self, address: str) -> str:
        thing = self._world.objects.get(address)
        return thing.state if thing else IDLE

    def has(self, holder: str) -> dict[str, int]:
        """What a person holds, or the stock at an address."""
        return dict(self._world.held_by(holder))


class ActionScene(Scene):
    """What an action changes takes effect together, and only if nothing refuses it."""

    def __init__(self, deal: Deal) -> None:
        super().__init__(deal.world, deal.now)
        self._deal = deal
        self.resident: str = deal.resident

    def has(self, holder: str) -> dict[str, int]:
        return self._deal.has(holder)

    def move(self, item: str, count: int, source: str | None = None, to: str | None = None) -> None:
        """With no `source` the things are made, and with no `to` they are used up."""
        self._deal.move(item, count, source, to)

    def set_state(self, address: str, state: str) -> None:
        if not (is_object(address) and address in self._world.tree):
            raise Refusal(worded("there is no '{address}'", address=address))
        self._deal.states[address] = one_line(state)

    def tell(self, text: str) -> None:
        """What those present observe."""
        self._deal.text = one_line(text)
