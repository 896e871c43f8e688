"""Words that reach a resident from afar: announcements, notices, invitations and messages."""

from collections import defaultdict
from datetime import datetime
from typing import Literal

from graphville.world.proposals import Frozen
from graphville.world.rules import areas
from graphville.world.state import World


class Delivery(Frozen):
    """`cause` is the id of the intervention, meeting or message. `place` is where a notice hangs,
    or where a meeting is held from `start` to `end`."""

    kind: Literal["announcement", "notice", "invitation", "message"]
    text: str
    cause: str
    sender: str = ""
    place: str = ""
    start: datetime | None = None
    end: datetime | None = None


class Mailbox(Frozen):
    """What awaits a resident, and the notices that it has read."""

    waiting: tuple[Delivery, ...] = ()
    read: tuple[str, ...] = ()


class Post:
    """Only those who were ever sent something have a mailbox."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.mailboxes: dict[str, Mailbox] = {}
        self._notices: dict[str, list[Delivery]] = defaultdict(list)

    def send(self, resident: str, delivery: Delivery) -> None:
        box = self.mailboxes.get(resident) or Mailbox()
        self.mailboxes[resident] = Mailbox(waiting=(*box.waiting, delivery), read=box.read)

    def put_up(self, text: str, area: str, cause: str) -> None:
        self._notices[area].append(Delivery(kind="notice", text=text, cause=cause, place=area))

    def collect(self, resident: str) -> list[Delivery]:
        """Only an announcement reaches a sleeper. The rest waits until it wakes."""
        if not (self._notices or resident in self.mailboxes):
            return []
        box = self.mailboxes.get(resident) or Mailbox()
        is_awake = not self._world.bodies[resident].asleep
        here = areas(self._world.area_of(resident)) if is_awake else ()
        notices = [n for area in here for n in self._notices.get(area, ())]
        unread = [notice for notice in notices if notice.cause not in box.read]
        due = [each for each in box.waiting if is_awake or each.kind == "announcement"]
        if due or unread:
            self.mailboxes[resident] = Mailbox(
                waiting=tuple(each for each in box.waiting if each not in due),
                read=(*box.read, *(notice.cause for notice in unread)),
            )
        return due + unread
