"""Holds what has been sent, until its channel delivers it."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from graphville.world.channels.channel import Channel, Delivery
from graphville.world.proposals import Frozen
from graphville.world.scene import Scene


class Mailbox(Frozen):
    """What awaits a resident, and what it has had of that which is up for anyone."""

    waiting: tuple[Delivery, ...] = ()
    read: tuple[str, ...] = ()


class Post:
    """Only those who were ever sent something have a mailbox."""

    def __init__(self, channels: Mapping[str, Channel]) -> None:
        self._channels = channels
        self.mailboxes: dict[str, Mailbox] = {}
        self._up: list[tuple[Delivery, datetime]] = []

    def send(self, resident: str, delivery: Delivery) -> None:
        box = self.mailboxes.get(resident) or Mailbox()
        self.mailboxes[resident] = Mailbox(waiting=(*box.waiting, delivery), read=box.read)

    def put_up(self, delivery: Delivery, since: datetime) -> None:
        """For anyone whom its channel reaches."""
        minutes = self._channels[delivery.kind].minutes
        self._up.append(
            (delivery, datetime.max if minutes is None else since + timedelta(minutes=minutes))
        )

    def take_down(self, now: datetime) -> None:
        self._up = [(delivery, until) for delivery, until in self._up if now < until]

    def collect(
        self, resident: str, channels: Mapping[str, Channel], scene: Scene
    ) -> list[Delivery]:
        """What reaches a resident now, by the `channels` that it has."""
        if not (self._up or resident in self.mailboxes):
            return []
        box, up = self.mailboxes.get(resident) or Mailbox(), {d.cause: d for d, _ in self._up}
        unread = (d for d in up.values() if d.cause not in box.read and d.sender != resident)
        waiting: dict[str, list[Delivery]] = defaultdict(list)
        for delivery in [*box.waiting, *unread]:
            waiting[delivery.kind].append(delivery)
        due = [
            delivery
            for kind, theirs in waiting.items()
            if kind in channels
            for delivery in channels[kind].deliver(resident, theirs, scene)
        ]
        if due:
            self.mailboxes[resident] = Mailbox(
                waiting=tuple(each for each in box.waiting if each not in due),
                read=tuple(c for c in [*box.read, *(each.cause for each in due)] if c in up),
            )
        return due
