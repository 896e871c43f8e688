"""An announcement reaches its hearers at once, even in their sleep."""

from graphville.text.phrases import worded
from graphville.world.channels.channel import Channel, Delivery
from graphville.world.scene import Scene

ANNOUNCED = "It was announced: {text}"


class Announcement(Channel):
    def deliver(self, resident: str, waiting: list[Delivery], scene: Scene) -> list[Delivery]:
        return waiting

    def remembered(self, delivery: Delivery) -> str:
        return worded(ANNOUNCED, text=delivery.text)
