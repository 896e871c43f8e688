"""What a channel is: it says who gets which words and when, and how they are remembered."""

from collections.abc import Iterable
from datetime import datetime

from graphville.text.words import snake_case
from graphville.world.channels.screen import Screen
from graphville.world.proposals import Event, Frozen
from graphville.world.scene import Scene

# The kinds of event that channels are told of.
NOTED = ("intervention", "message", "looks", "exposure", "reaction")


class Delivery(Frozen):
    """Words on their way. `kind` names the channel, and `cause` is the id of the logged event that
    they came from, which memories of them cite. `to` is whom they were meant for. `place` is where
    a notice hangs, or where a meeting is held from `start` to `end`. A feed's has a `screen` of
    posts in place of a text. This is public API."""

    kind: str
    text: str
    cause: str
    sender: str = ""
    to: str = ""
    place: str = ""
    start: datetime | None = None
    end: datetime | None = None
    screen: Screen | None = None


class Channel:
    """Only `note` may change its state, so that a run can be resumed and forked. This is
    public API."""

    # For how long what is sent to nobody in particular can still be delivered. None is for ever.
    minutes: float | None = 60
    # Whether it is remembered as its sender's own words, and not as news.
    is_personal: bool = False

    @property
    def name(self) -> str:
        return snake_case(type(self).__name__)

    def anew(self) -> "Channel":
        """One that has noted nothing, for a run to have to itself."""
        return type(self)()

    def note(self, event: Event, now: datetime) -> None:
        """Takes each event of the `NOTED` kinds in order, and all of them again after a stop."""

    def broadcast(self, scene: Scene) -> Iterable[str]:
        """What it sends of its own accord in this tick."""
        return ()

    def deliver(self, resident: str, waiting: list[Delivery], scene: Scene) -> Iterable[Delivery]:
        """Which of those that the resident has not had yet reach it now. The rest wait."""
        return [] if scene.is_asleep(resident) else waiting

    def show(self, resident: str, scene: Scene) -> Iterable[Delivery]:
        """What it picks for the resident now from its own books. Each is logged as an exposure."""
        return ()

    def remembered(self, delivery: Delivery) -> str:
        """The text of the memory."""
        way = "" if delivery.sender == self.name else f" ({self.name})"
        return f"{delivery.sender}{way}: {delivery.text}"
