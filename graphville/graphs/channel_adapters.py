"""Wraps a plug-in's channels and rankings, so that a fault stops the run with their name."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from graphville.graphs.adapters import Function, blaming, check_signature
from graphville.text.words import one_line
from graphville.world.channels.channel import Channel, Delivery
from graphville.world.feeds.board import Entry
from graphville.world.feeds.rankings import FeedView, Ranking
from graphville.world.proposals import Event
from graphville.world.scene import Scene

_PART = "channel's method"


class Checked(Channel):
    def __init__(self, plugin: str, given: Channel) -> None:
        self._plugin, self._given = plugin, given
        self.minutes, self.is_personal = given.minutes, given.is_personal
        # The events that a memory could cite.
        self._causes: set[str] = set()

    def anew(self) -> Channel:
        return Checked(self._plugin, self._given.anew())

    def note(self, event: Event, now: datetime) -> None:
        self._causes.update([event.data["id"]] if "id" in event.data else [])
        with blaming(_PART, self._plugin, self._given.note, event.resident or "the town"):
            self._given.note(event.model_copy(deep=True), now)

    def broadcast(self, scene: Scene) -> list[str]:
        texts = self._call(self._given.broadcast, "the town", scene)
        return list(filter(None, map(one_line, texts)))

    def deliver(self, resident: str, waiting: list[Delivery], scene: Scene) -> list[Delivery]:
        arguments = resident, list(waiting), scene
        wanted = "some of `waiting`", waiting.__contains__
        return self._call(self._given.deliver, resident, *arguments, wanted=wanted)

    def show(self, resident: str, scene: Scene) -> list[Delivery]:
        def is_sound(each: object) -> bool:
            is_own = isinstance(each, Delivery) and each.kind == self._given.name
            return is_own and getattr(each, "cause", "") in self._causes

        wanted = "deliveries of its own `kind`, whose `cause` is a noted event's id", is_sound
        return self._call(self._given.show, resident, resident, scene, wanted=wanted)

    def remembered(self, delivery: Delivery) -> str:
        texts = self._call(self._given.remembered, delivery.to, delivery)
        return one_line(" ".join(texts)) or delivery.text

    def _call(
        self,
        method: Function,
        whom: str,
        *arguments: Any,
        wanted: tuple[str, Callable[[Any], bool]] = ("text", lambda each: isinstance(each, str)),
    ) -> list[Any]:
        with blaming(_PART, self._plugin, method, whom):
            found = method(*arguments) or []
            found = list(dict.fromkeys([found] if isinstance(found, str | Delivery) else found))
            if not all(map(wanted[1], found)):
                raise TypeError(f"it must return {wanted[0]}")
            return found


def ranking(plugin: str, function: Function) -> Ranking:
    check_signature(function, "feed", waits=False)

    def rank(feed: FeedView) -> Iterator[Entry]:
        with blaming("ranking", plugin, function, feed.reader):
            for post in function(feed):
                if not isinstance(post, Entry):
                    raise TypeError("a ranking returns posts, such as those of feed.followed()")
                yield post

    return rank
