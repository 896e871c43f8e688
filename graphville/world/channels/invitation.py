"""An invitation to a meeting is read on waking."""

from graphville.text.phrases import worded
from graphville.text.times import say_clock, say_date
from graphville.world.channels.channel import Channel, Delivery


class Invitation(Channel):
    def remembered(self, delivery: Delivery) -> str:
        assert delivery.start
        return worded(
            "{name} is asked to a meeting at {place} on {day} at {clock}, about: {matter}",
            name=delivery.to,
            place=delivery.place,
            day=say_date(delivery.start),
            clock=say_clock(delivery.start),
            matter=delivery.text,
        )
