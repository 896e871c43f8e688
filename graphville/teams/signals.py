"""Makes SIGTERM stop a team as Ctrl-C does: once the reply or the tool result on its way is in."""

import asyncio
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from graphville.errors import RunStopped


@contextmanager
def sigterm_stops() -> Iterator[None]:
    """For use inside a coroutine. Only the main thread receives signals."""
    task = asyncio.current_task()
    if task is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    received = threading.Event()

    def stop(*_: object) -> None:
        # A second signal ends the process on the spot, which a run also survives.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        received.set()
        task.get_loop().call_soon_threadsafe(task.cancel)

    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    except asyncio.CancelledError:
        if not received.is_set():
            raise
    finally:
        signal.signal(signal.SIGTERM, before)
    if received.is_set():
        raise RunStopped("Interrupted.")
