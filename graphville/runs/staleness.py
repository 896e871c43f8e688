"""Consistency: which jobs the town waits for, and which it goes on without."""

import asyncio
import statistics
import time
from collections.abc import Callable, Collection, Sequence

from graphville.minds.mind import Mind
from graphville.runs.jobs import RunningJob

# A phase waits this many times a typical reply's latency before it leaves anyone behind.
LATENCIES_TO_WAIT = 1.5
LOOK_EVERY = 0.02


class Staleness:
    """Wall time decides here, so what it decides is logged, and `logged` can dictate it again."""

    def __init__(self, mind: Mind, staleness: int) -> None:
        self._mind, self._staleness = mind, staleness
        # For a tick, the jobs that were still under way at its end; None if it is new.
        self.logged: Callable[[int], Collection[str] | None] = lambda tick: None

    async def wait(
        self, tick: int, running: Sequence[RunningJob], for_all: bool
    ) -> list[RunningJob]:
        """Returns those that land now, in the order in which they began."""
        logged = () if for_all else self.logged(tick)
        if logged is None:
            late = {work for work in running if tick - work.job.tick < self._staleness}
        else:
            late = {work for work in running if work.job.id in logged}
        began = time.monotonic()
        await asyncio.gather(*(work.task for work in running if work not in late))
        while logged is None and (late := {work for work in late if not work.task.done()}):
            if self._is_time_to_go_on(late, time.monotonic() - began):
                break
            await asyncio.wait([work.task for work in late], timeout=LOOK_EVERY)
        return [work for work in running if work not in late]

    def _is_time_to_go_on(self, late: Collection[RunningJob], waited: float) -> bool:
        """Only a model makes anyone late."""
        latencies, waiting = self._mind.latencies, self._mind.waiting
        if not latencies or waited < LATENCIES_TO_WAIT * statistics.median(latencies):
            return False
        return all(any(waiting[name] for name in work.states) for work in late)
