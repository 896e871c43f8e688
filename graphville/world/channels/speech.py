"""Speech reaches those in the talk at once, and then the nearest few who are free to overhear."""

from collections import defaultdict
from collections.abc import Iterable

from graphville.text.phrases import worded
from graphville.world.channels.channel import Channel, Delivery
from graphville.world.state import World
from graphville.world.tiles import distance


class Speech(Channel):
    is_personal = True

    def remembered(self, delivery: Delivery) -> str:
        """All remember it in the same words, so it is embedded once."""
        phrase = '{a} said to {b}: "{words}"'
        return worded(phrase, a=delivery.sender, b=delivery.to, words=delivery.text)


class Earshot:
    """Each of those who are `free` overhears one talk at most."""

    def __init__(self, world: World, free: Iterable[str], reach: int) -> None:
        self._world, self._reach = world, reach
        self._idle: dict[str, list[str]] = defaultdict(list)
        for name in free:
            if world.bodies[name].arrived and not world.bodies[name].asleep:
                self._idle[world.area_of(name)].append(name)

    def nearest(self, speaker: str, most: int) -> list[str]:
        bodies, idle = self._world.bodies, self._idle[self._world.area_of(speaker)]
        apart = {name: distance(bodies[speaker].tile, bodies[name].tile) for name in idle}
        near = sorted((name for name in idle if apart[name] <= self._reach), key=apart.__getitem__)
        for name in near[:most]:
            idle.remove(name)
        return near[:most]
