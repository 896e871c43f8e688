"""The child process that resumes a run. It takes some steps, or stops if its input closes."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from graphville.errors import GraphvilleError, RunStopped
from graphville.graphs.plugin_loader import load
from graphville.graphs.plugin_set import PluginSet
from graphville.lab.surveys.taking import survey_after_run
from graphville.minds.servers import keeping_servers
from graphville.progress import Progress
from graphville.runs.run import Run, RunOptions, Watcher, live
from graphville.runs.storage.log import RunLog
from graphville.text.words import one_line

ENOUGH = "The viewer stopped it."


class StopAtTick(Watcher):
    def __init__(self, last: int) -> None:
        self._last = last

    def began(self, run: Run) -> None:
        loop = asyncio.get_running_loop()
        _when_told(lambda: loop.call_soon_threadsafe(run.stop, ENOUGH))

    def ticked(self, run: Run) -> None:
        if run.town.ticks >= self._last:
            run.stop(ENOUGH)


async def _measure(folder: Path, plugin_set: PluginSet) -> None:
    """What `resume` does at the planned end."""
    loop = asyncio.get_running_loop()
    task = loop.create_task(survey_after_run(folder, {}, plugin_set, Progress()))
    _when_told(lambda: loop.call_soon_threadsafe(task.cancel))
    with suppress(asyncio.CancelledError):
        await task


def _when_told(stop: Callable[[], object]) -> None:
    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        # The event loop may have closed by then.
        with suppress(RuntimeError):
            stop()

    threading.Thread(target=wait, daemon=True).start()


def _main(folder: Path, steps: int, plugins: list[str]) -> None:
    try:
        with RunLog.open(folder) as log:
            last = log.ticks + steps
            beyond = last - log.planned_ticks
            # Hours round up to a tick, so half a tick less is safe from rounding errors.
            hours = (beyond - 0.5) * log.setup.settings.stride / 60 if beyond > 0 else None
        plugin_set = load(plugins)

        async def live_and_measure() -> None:
            await live(folder, StopAtTick(last), {}, hours, RunOptions(plugin_set))
            if beyond == 0:
                await _measure(folder, plugin_set)

        asyncio.run(keeping_servers(live_and_measure()))
    except GraphvilleError as error:
        if not (isinstance(error, RunStopped) and str(error) == ENOUGH):
            sys.exit(one_line(str(error)))


if __name__ == "__main__":
    _main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
