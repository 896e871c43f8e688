"""Gives each question the server's slot that has already read the most of it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from os.path import commonprefix

from graphville.minds.journal import Chat

# In characters. So much in common means the same resident, whose header opens its prompts.
WORTH_KEEPING = 80


@dataclass(frozen=True)
class Text:
    """`prefix` is a question's instruction and examples."""

    prefix: Chat = ()
    prompt: str = ""

    def shared_with(self, other: "Text") -> int:
        length = len(commonprefix([self.prompt, other.prompt]))  # noqa: RUF071  Not paths.
        return length if self.prefix == other.prefix and length >= WORTH_KEEPING else 0


@dataclass(eq=False)
class Slot:
    number: int
    holds: Text = field(default_factory=Text)


class Slots:
    def __init__(self, count: int) -> None:
        self._count, self._next = count, 0
        self._free = [Slot(number) for number in range(count)]
        self._waiting: dict[asyncio.Future[Slot], Text] = {}

    @asynccontextmanager
    async def take(self, text: Text) -> AsyncIterator[Slot]:
        """The slot still `holds` its last text, and holds this one afterwards."""
        given: asyncio.Future[Slot] = asyncio.get_running_loop().create_future()
        self._waiting[given] = text
        try:
            self._hand_out()
            slot = await asyncio.shield(given)
            yield slot
            slot.holds = text
        finally:
            self._waiting.pop(given, None)
            if given.done():
                self._free.append(given.result())
                self._hand_out()

    def _hand_out(self) -> None:
        """With nothing in common, the longest wait gets the next slot round. That overwrites the
        oldest text, and keeps busy slots side by side, as llama.cpp needs them for one batch."""
        while self._free and self._waiting:
            self._free.sort(key=lambda slot: (slot.number - self._next) % self._count)
            given, slot = max(
                ((given, slot) for given in self._waiting for slot in self._free),
                key=lambda pair: self._waiting[pair[0]].shared_with(pair[1].holds),
            )
            if not self._waiting.pop(given).shared_with(slot.holds):
                self._next = slot.number + 1
            self._free.remove(slot)
            given.set_result(slot)
