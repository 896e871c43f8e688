"""Caps on calls, tokens and money, which count the calls still in flight."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from graphville.errors import RunStopped
from graphville.settings import Settings


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    tokens: int = 0
    usd: float = 0.0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.calls + other.calls, self.tokens + other.tokens, self.usd + other.usd)


class Budget:
    def __init__(self, settings: Settings, spent: Cost) -> None:
        self.spent = spent
        # Of a call in earlier sittings.
        self.usual_tokens = spent.tokens // max(1, spent.calls)
        self._settings = settings
        self._in_flight: list[Callable[[], Cost]] = []
        self._landed = asyncio.Condition()

    @asynccontextmanager
    async def reserve(
        self, most_now: Callable[[], Cost], worst_now: Callable[[], Cost]
    ) -> AsyncIterator[None]:
        """A call goes out alone if the most that it should cost fits, and beside others only if
        the worst fits for them all. Any reply may revise both. Add the true cost to `spent`."""
        async with self._landed:
            # Calls in flight usually cost less than they reserved, so wait before giving up.
            await self._landed.wait_for(
                lambda: not (self._in_flight and self._overrun(worst_now()))
            )
            if overrun := self._overrun(most_now()):
                raise RunStopped(overrun)
            self._in_flight.append(worst_now)
        try:
            yield
        finally:
            self._in_flight.remove(worst_now)
            async with self._landed:
                self._landed.notify_all()

    def _overrun(self, most: Cost) -> str | None:
        caps = self._settings
        if (caps.max_calls, caps.max_tokens, caps.max_usd) == (None, None, None):
            return None
        total = sum((worst_now() for worst_now in self._in_flight), self.spent + most)
        for flag, cap, needed, spent in (
            ("--max-calls", caps.max_calls, total.calls, f"{self.spent.calls:,} calls"),
            ("--max-tokens", caps.max_tokens, total.tokens, f"{self.spent.tokens:,} tokens"),
            ("--max-usd", caps.max_usd, total.usd, f"${self.spent.usd:.4f}"),
        ):
            if cap is not None and needed > cap:
                return (
                    f"The budget is spent: {spent} so far, and the next call could pass "
                    f"{flag} {cap}. Resume with a higher {flag}."
                )
        return None
