"""Ticks and the town's time."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Clock:
    start: datetime
    stride: timedelta

    def at(self, tick: int) -> datetime:
        return self.start + tick * self.stride

    def ticks_in(self, span: timedelta) -> int:
        """Rounds up."""
        return math.ceil(span / self.stride)


def stamp(moment: datetime) -> str:
    return moment.isoformat(" ", "minutes")
