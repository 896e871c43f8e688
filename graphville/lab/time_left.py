"""How long the rest of a run will take, as a range: a tick with a talk costs many quiet ones."""

import math
from dataclasses import replace

import numpy as np

from graphville.lab.estimate import SAMPLE_RESIDENTS, waking_hours
from graphville.runs.records import Setup

FEWEST_TICKS = 5
# Standard errors on each side, for a range that holds about nine times in ten.
MARGIN = 1.65


class TimeLeft:
    """Counts in waking hours, as sleepers cost nothing."""

    def __init__(self, setup: Setup, last_tick: int) -> None:
        residents = setup.scenario.residents[:SAMPLE_RESIDENTS]
        scenario = setup.scenario.model_copy(update={"residents": residents})
        self._sample = replace(setup, scenario=scenario)
        self._all_hours = waking_hours(self._sample, last_tick)
        self._last: tuple[float, float] | None = None
        self._ticks: list[tuple[float, float]] = []
        self.seconds: tuple[float, float] | None = None

    def ticked(self, ticks: int, clock: float) -> None:
        """A sitting's first tick is not timed, as it starts the model and may plan every day."""
        hours = waking_hours(self._sample, ticks)
        if self._last and hours > self._last[0]:
            self._ticks.append((hours - self._last[0], clock - self._last[1]))
        self._last = hours, clock
        if (count := len(self._ticks)) >= FEWEST_TICKS:
            lived, seconds = np.array(self._ticks).T
            pace, to_come = seconds.sum() / lived.sum(), (self._all_hours - hours) / lived.mean()
            # Both the ticks to come and the pace so far are uncertain.
            error = np.std(seconds - pace * lived, ddof=1) * math.sqrt(to_come + to_come**2 / count)
            likely = pace * (self._all_hours - hours)
            self.seconds = max(0.0, likely - MARGIN * error), likely + MARGIN * error
