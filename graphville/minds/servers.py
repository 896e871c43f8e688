"""Passes the embedded server from one phase of a command to the next, as a start is slow."""

from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from graphville.minds.local.server import Server

T = TypeVar("T")
# The servers that no mind is using, each with what stops it.
Idle = dict["Server", AsyncExitStack]
_idle: ContextVar[Idle | None] = ContextVar("idle", default=None)


async def keeping_servers(work: Awaitable[T]) -> T:
    """A mind that closes during `work` leaves its server for the next. All stop at the end."""
    idle: Idle = {}
    token = _idle.set(idle)
    try:
        return await work
    finally:
        _idle.reset(token)
        await _stop(idle)


@asynccontextmanager
async def server_for(weights: Path, context: int) -> AsyncIterator["Server"]:
    # This imports the OpenAI client, which a command on the rules can do without.
    from graphville.minds.local.tuning import fastest_server

    if (idle := _idle.get()) is None:
        async with fastest_server(weights, context) as own:
            yield own
        return
    if fitting := [s for s in idle if (s.weights, s.options.context) == (weights, context)]:
        server, stack = fitting[0], idle.pop(fitting[0])
    else:
        # A study of several models must not hold them all in memory.
        await _stop(idle)
        stack = AsyncExitStack()
        server = await stack.enter_async_context(fastest_server(weights, context))
    try:
        yield server
    finally:
        idle[server] = stack


async def _stop(idle: Idle) -> None:
    while idle:
        await idle.popitem()[1].aclose()
