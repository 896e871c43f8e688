"""A message from one resident to another arrives in the next tick, or on waking."""

from graphville.text.phrases import worded
from graphville.world.channels.channel import Channel, Delivery


class Message(Channel):
    is_personal = True

    def remembered(self, delivery: Delivery) -> str:
        phrase = '{a} wrote to {b}: "{words}"'
        return worded(phrase, a=delivery.sender, b=delivery.to, words=delivery.text)
