"""The mind of a `MemoryStream`, which is started when it is first needed and then kept."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from itertools import count
from typing import TypeVar

from graphville.api.engine import LoggingWatcher
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.mind import Mind, prepare
from graphville.minds.question import A, Question
from graphville.settings import Settings
from graphville.text.phrases import speaking

T = TypeVar("T")


class Thinking:
    """It has a thread of its own, so that it also works inside a running event loop. The caps on
    calls, tokens and dollars cover all that it does."""

    def __init__(self, settings: Settings, embed: Embedder, language: str) -> None:
        self.watcher = LoggingWatcher()
        self._settings, self._embed, self._language = settings, embed, language
        self._mind: Mind | None = None
        self._journal, self._askings, self._at_work = Scratch(), count(), 0
        self._starting, self._loop = threading.Lock(), asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def ask(self, question: Question[A], name: str) -> A:
        """Raises `Unanswered` if the model's replies are unusable."""
        origin = Origin(next(self._askings), name, measured=True)
        return self.run(lambda mind: mind.ask(question, origin))

    def run(self, work: Callable[[Mind], Awaitable[T]]) -> T:
        done = asyncio.run_coroutine_threadsafe(self._do(work, self._ready()), self._loop)
        try:
            return done.result()
        finally:
            done.cancel()

    def close(self) -> None:
        with self._starting:
            self._stop_mind()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _do(self, work: Callable[[Mind], Awaitable[T]], mind: Mind) -> T:
        self._at_work += 1
        try:
            with speaking(self._language):
                return await work(mind)
        finally:
            self._at_work -= 1
            # Nothing is replayed, and a reply may quote what will be forgotten.
            if not self._at_work:
                self._journal.recorded.clear()

    def _ready(self) -> Mind:
        """A mind that has stopped stays so, but its server may be back by now."""
        with self._starting:
            if not self._mind or self._mind.ledger.stop:
                self._stop_mind()
                prepare(self._settings, self.watcher)
                spent = self._mind.ledger.budget.spent if self._mind else None
                self._mind = Mind(self._settings, self._journal, self._embed, spent)
                self._mind.on_fallback = self.watcher.fallback
            return self._mind

    def _stop_mind(self) -> None:
        if self._mind:
            asyncio.run_coroutine_threadsafe(self._mind.close(), self._loop).result()
