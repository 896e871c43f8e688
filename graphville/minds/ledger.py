"""The books that a run's models share: journal, budget, and the reason to stop."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Protocol

from graphville.errors import RunStopped
from graphville.minds.budget import Budget, Cost
from graphville.minds.journal import Journal
from graphville.settings import Settings


class UnusableReplies(RunStopped):
    """The model answers, but with nothing that can be used."""


class Shared(Protocol):
    """An account that others spend from too."""

    def turn(self, ledger: "Ledger") -> AbstractAsyncContextManager[None]:
        """Inside it nobody else spends, and the budget knows all that was spent before."""


@dataclass
class Ledger:
    settings: Settings
    journal: Journal
    budget: Budget
    account: Shared | None = None
    stop: RunStopped | None = None
    stopping: asyncio.Event = field(default_factory=asyncio.Event)
    _under_way: int = 0

    def __post_init__(self) -> None:
        # Prices may be given only on resume, and the cap covers the whole run.
        for model in (self.settings, *self.settings.models.values()):
            if model.prices:
                self.budget.spent += Cost(usd=self.journal.price(model.name, model.prices))

    def halt(self, reason: RunStopped) -> RunStopped:
        """Lets calls in flight land in the journal, and starts no more. The first reason stands."""
        self.stop = self.stop or reason
        self.stopping.set()
        return self.stop

    @asynccontextmanager
    async def spending(self) -> AsyncIterator[None]:
        """Surrounds the requests for one question. Where SIGTERM would end the process and lose
        their replies, it halts instead."""
        async with self.account.turn(self) if self.account else nullcontext():
            is_main = threading.current_thread() is threading.main_thread()
            if is_main and not self.stop and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
                signal.signal(signal.SIGTERM, self._terminated)
            self._under_way += 1
            try:
                yield
            except OSError as error:
                # The next reply could not be kept either.
                raise self.halt(cannot_write(error)) from None
            finally:
                self._under_way -= 1
                if not self._under_way and signal.getsignal(signal.SIGTERM) == self._terminated:
                    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def _terminated(self, *_: object) -> None:
        # A second signal ends the process on the spot.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        asyncio.get_running_loop().call_soon_threadsafe(self.halt, RunStopped("Interrupted."))


def cannot_write(error: Exception) -> RunStopped:
    return RunStopped(
        f"Cannot write to the run's folder ({error}). If the disk is full, free some space."
    )
