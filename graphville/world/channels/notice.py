"""A notice stays up, and each resident reads it on first being in that place or room."""

from graphville.text.phrases import worded
from graphville.world.channels.channel import Channel, Delivery
from graphville.world.rules import areas
from graphville.world.scene import Scene
from graphville.world.tree import place_of

POSTED = "A notice at {place} says: {text}"


class Notice(Channel):
    minutes = None

    def deliver(self, resident: str, waiting: list[Delivery], scene: Scene) -> list[Delivery]:
        here = () if scene.is_asleep(resident) else areas(scene.address_of(resident))
        return [notice for area in here for notice in waiting if notice.place == area]

    def remembered(self, delivery: Delivery) -> str:
        return worded(POSTED, place=place_of(delivery.place), text=delivery.text)
