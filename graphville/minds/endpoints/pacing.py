"""How hard to press an endpoint, how long to wait for it, and when to give up on it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from graphville.minds.endpoints.failures import Failure

SHORTEST_TIMEOUT, UNMEASURED_TIMEOUT = 10.0, 120.0
LONGEST_BACK_OFF = 8.0
FAILURES_BEFORE_GIVING_UP = 3
# A rate limit shows that the server is alive, so it is borne this many times longer than a fault.
RATE_LIMIT_PATIENCE = 20
# A wait that the server asks for is always granted up to this length.
SHORT_WAIT = 120.0


class Pacing:
    """Wall time decides only when requests go out, never what a run makes of their replies.

    A retry library such as tenacity paces each request alone. Here all the requests to an endpoint
    share one back-off, one patience and one limit on concurrency.
    """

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
        self._limited_since: float | None = None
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

    def at_most(self, slots: int) -> None:
        """For a server that says how many requests it can work on at once."""
        self._most = min(self._most, slots)
        self._limit = min(self._limit, self._most)

    def without_ramp(self) -> None:
        """For a server of our own, whose requests queue on our side."""
        self._limit = self._most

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
        self._limited_since = None
        self._limit = min(self._most, self._limit + (1 / self._limit if self._strained else 1))

    def recovered(self) -> None:
        self._failing_since, self._limited_since, self._failures = None, None, 0

    def failed(self, failure: Failure, seconds: float) -> None:
        """Plans the next try, or raises a fatal failure when our patience is used up."""
        self._failures += 1
        if failure.overloaded:
            self._limit, self._strained = max(1.0, self._limit / 2), True
        now, asked = time.monotonic(), failure.retry_after or 0.0
        if failure.nature == "limited":
            self._failing_since, self._limited_since = None, self._limited_since or now
            patience_left = self._limited_since + RATE_LIMIT_PATIENCE * self._patience - now
            verdict = "its rate limit does not lift"
            remedy = "Resume later, or with a higher --patience"
        else:
            if self._failing_since is None:
                self._failing_since = now - seconds
            patience_left = self._patience - self._failing_for()
            verdict = "it keeps failing"
            remedy = "Resume when it is back, or with another --base-url or a higher --patience"
        if asked > max(SHORT_WAIT, RATE_LIMIT_PATIENCE * self._patience):
            verdict = f"it asks for a wait of {asked / 60:.0f} minutes"
        elif patience_left > 0 or self._failures < FAILURES_BEFORE_GIVING_UP:
            back_off = min(LONGEST_BACK_OFF, 0.125 * 2 ** min(self._failures, 10), patience_left)
            self._not_before = max(self._not_before, now + max(back_off, asked))
            return
        raise Failure("fatal", f"{verdict}: {failure.problem}. {remedy}")

    def _failing_for(self) -> float:
        return 0.0 if self._failing_since is None else time.monotonic() - self._failing_since
