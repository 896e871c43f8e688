"""The child process that resumes a run. It takes some steps, or stops if its input closes."""

import asyncio
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from graphville.errors import GraphvilleError, RunStopped
from graphville.graphs.plugin_loader import load
from graphville.runs.run import Run, RunOptions, Watcher, live
from graphville.runs.storage.log import RunLog
from graphville.text.words import one_line

ENOUGH = "The viewer stopped it."


class StopAtTick(Watcher):
    def __init__(self, last: int) -> None:
        self._last = last

    def began(self, run: Run) -> None:
        loop = asyncio.get_running_loop()

        def stop_when_told() -> None:
            os.read(sys.stdin.fileno(), 1)
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(run.stop, ENOUGH)

        threading.Thread(target=stop_when_told, daemon=True).start()

    def ticked(self, run: Run) -> None:
        if run.town.ticks >= self._last:
            run.stop(ENOUGH)


def _main(folder: Path, steps: int, plugins: list[str]) -> None:
    try:
        with RunLog.open(folder) as log:
            last = log.ticks + steps
            beyond = last - log.planned_ticks
            # Hours round up to a tick, so half a tick less is safe from rounding errors.
            hours = (beyond - 0.5) * log.setup.settings.stride / 60 if beyond > 0 else None
        asyncio.run(live(folder, StopAtTick(last), {}, hours, RunOptions(load(plugins))))
    except GraphvilleError as error:
        if not (isinstance(error, RunStopped) and str(error) == ENOUGH):
            sys.exit(one_line(str(error)))


if __name__ == "__main__":
    _main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
