"""Holds what has been sent, until its channel delivers it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import Any

from graphville.world.channels.channel import NOTED, Channel, Delivery
from graphville.world.channels.screen import Shown
from graphville.world.proposals import Event, Frozen
from graphville.world.scene import Scene


class Mailbox(Frozen):
    """What awaits a resident, and what it has had of that which is up for anyone."""

    waiting: tuple[Delivery, ...] = ()
    read: tuple[str, ...] = ()


class Post:
    """Only those who were ever sent something have a mailbox."""

    def __init__(self, channels: Mapping[str, Channel]) -> None:
        self.channels = channels
        self._showing = {n: c for n, c in channels.items() if type(c).show is not Channel.show}
        self.mailboxes: dict[str, Mailbox] = {}
        # Each with when it comes down and, if it is aimed, at whom.
        self._up: list[tuple[Delivery, datetime, frozenset[str]]] = []

    def send(self, resident: str, delivery: Delivery) -> None:
        box = self.mailboxes.get(resident) or Mailbox()
        self.mailboxes[resident] = Mailbox(waiting=(*box.waiting, delivery), read=box.read)

    def note(self, event: Event, now: datetime, soon: datetime) -> None:
        """Tells the channels, and puts up what is for anyone. What a resident sends is there from
        the next tick on, which is `soon`. After a stop, this takes every logged event again."""
        if event.kind not in NOTED:
            return
        for channel in self.channels.values():
            channel.note(event, now)
        data = event.data
        if event.kind == "message" and not data["listener"]:
            self._put_up(delivery_of(data), soon if event.resident else now, data.get("to"))
        elif event.kind == "intervention" and "notice" in data:
            text, place = data["notice"], data["in"]
            self._put_up(Delivery(kind="notice", text=text, cause=data["id"], place=place), now)

    def _put_up(self, delivery: Delivery, since: datetime, to: list[str] | None = None) -> None:
        if (minutes := self.channels[delivery.kind].minutes) != 0:
            until = datetime.max if minutes is None else since + timedelta(minutes=minutes)
            self._up.append((delivery, until, frozenset(to or ())))

    def take_down(self, now: datetime) -> None:
        self._up = [(delivery, until, to) for delivery, until, to in self._up if now < until]

    def show(self, resident: str, channels: Collection[str], scene: Scene) -> list[Delivery]:
        """What the `channels` that a resident has pick for it now."""
        theirs = (channel for name, channel in self._showing.items() if name in channels)
        return [delivery for channel in theirs for delivery in channel.show(resident, scene)]

    def collect(self, resident: str, channels: Collection[str], scene: Scene) -> list[Delivery]:
        """What reaches a resident now, by the `channels` that it has."""
        if not (self._up or resident in self.mailboxes):
            return []
        box = self.mailboxes.get(resident) or Mailbox()
        up = {d.cause: d for d, _, to in self._up if not to or resident in to}
        unread = (d for d in up.values() if d.cause not in box.read and d.sender != resident)
        waiting: dict[str, list[Delivery]] = defaultdict(list)
        for delivery in [*box.waiting, *unread]:
            waiting[delivery.kind].append(delivery)
        due = [
            delivery
            for kind, theirs in waiting.items()
            if kind in channels
            for delivery in self.channels[kind].deliver(resident, theirs, scene)
        ]
        if due:
            self.mailboxes[resident] = Mailbox(
                waiting=tuple(each for each in box.waiting if each not in due),
                read=tuple(c for c in [*box.read, *(each.cause for each in due)] if c in up),
            )
        return due


def delivery_of(sent: dict[str, Any]) -> Delivery:
    said = {"text": sent["text"], "sender": sent["speaker"], "to": sent["listener"]}
    return Delivery(kind=sent["channel"], cause=sent["id"], **said)


def exposure(resident: str, shown: Delivery) -> Event:
    def seen(post: Shown) -> dict[str, object]:
        quoted = {"quoted_label": post.answers.label} if post.answers and post.answers.label else {}
        return post.model_dump(include={"id", "likes", "dislikes", "label"}) | quoted

    screen = shown.screen
    plain = [{"id": shown.cause, "likes": 0, "dislikes": 0, "label": ""}]
    posts = list(map(seen, screen.posts)) if screen else plain
    data = {"channel": shown.kind, "ranking": screen.ranking if screen else "", "posts": posts}
    return Event(kind="exposure", resident=resident, data=data)
