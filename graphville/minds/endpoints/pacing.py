"""How hard to press an endpoint, how long to wait for it, and when to give up on it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

SHORTEST_TIMEOUT, UNMEASURED_TIMEOUT = 10.0, 120.0
LONGEST_BACK_OFF = 8.0
FAILURES_BEFORE_GIVING_UP = 3


class Pacing:
    """Wall time decides only when requests go out, never what a run makes of their replies."""

    def __init__(self, concurrency: int, patience: float, timeout: float | None) -> None:
        self._most = concurrency
        self._patience = patience
        self._fixed_timeout = timeout
        self._slowest = 0.0
        self._limit = float(min(2, concurrency))
        self._strained = False
        self._in_flight = 0
        self._freed = asyncio.Condition()
        self._failing_since: float | None = None
        self._failures = 0
        self._not_before = 0.0
        self.unmeasured = False

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self._freed:
            await self._freed.wait_for(lambda: self._in_flight < int(self._limit))
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            async with self._freed:
                self._freed.notify_all()

    def pause(self) -> float:
        """Seconds until the server wants to hear from anyone again."""
        return max(0.0, self._not_before - time.monotonic())

    def timeout(self) -> float:
        """Six times the slowest reply so far, and longer while requests keep failing."""
        if self._fixed_timeout:
            return self._fixed_timeout
        usual = max(UNMEASURED_TIMEOUT if self.unmeasured else SHORTEST_TIMEOUT, 6 * self._slowest)
        patience_left = self._patience + 5 - self._failing_for()
        return max(usual, min(usual * 1.5 ** min(self._failures, 5), patience_left))

    def replied(self, seconds: float) -> None:
        """Concurrency doubles until the first sign of strain, and creeps up after it."""
        self._slowest, self.unmeasured = max(self._slowest, seconds), False
        self._limit = min(self._most, self._limit + (1 / self._limit if self._strained else 1))

    def recovered(self) -> None:
        self._failing_since, self._failures = None, 0

    def failed(self, seconds: float, overloaded: bool, retry_after: float | None) -> bool:
        """Says whether to give up: nothing usable has come for longer than our patience."""
        if self._failing_since is None:
            self._failing_since = time.monotonic() - seconds
        self._failures += 1
        if overloaded:
            self._limit, self._strained = max(1.0, self._limit / 2), True
        back_off = min(LONGEST_BACK_OFF, 0.125 * 2 ** min(self._failures, 10))
        back_off = min(back_off, max(0.0, self._patience - self._failing_for()))
        self._not_before = max(self._not_before, time.monotonic() + max(back_off, retry_after or 0))
        enough_tries = self._failures >= FAILURES_BEFORE_GIVING_UP
        return enough_tries and self._failing_for() >= self._patience

    def _failing_for(self) -> float:
        return 0.0 if self._failing_since is None else time.monotonic() - self._failing_since
