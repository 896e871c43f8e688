"""What a plug-in's rule may see of the world. This is public API."""

from datetime import datetime

from graphville.world.rules import Situation
from graphville.world.state import IDLE


class Scene:
    """It counts the proposals accepted so far in this tick."""

    def __init__(self, situation: Situation) -> None:
        self._situation, self._world = situation, situation.world
        self.now: datetime = situation.start

    def headcount(self, area: str) -> int:
        """How many are in a place or a room, or on their way to it."""
        return self._situation.headcount[area]

    def address_of(self, resident: str) -> str:
        """The room that someone is in; empty in the street."""
        return self._world.area_of(resident)

    def home_of(self, resident: str) -> str:
        return self._world.bodies[resident].home

    def state_of(self, address: str) -> str:
        thing = self._world.objects.get(address)
        return thing.state if thing else IDLE
