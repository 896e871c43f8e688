"""What the server reads of one run: its readers of the log, and what it has worked out so far."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphville.errors import RunStopped
from graphville.runs.storage import inbox
from graphville.runs.storage.log import RunLog
from graphville.viewer.frames import Frames, check_step
from graphville.viewer.kin import parent_of
from graphville.viewer.resume_process import ResumeProcess
from graphville.viewer.schemas import Comparison, Moment, Society, Status
from graphville.viewer.story import Story

if TYPE_CHECKING:
    from graphville.lab.past import Past
    from graphville.viewer.feeds import Feeds

_importing = threading.Lock()


def import_slow_modules() -> None:
    """Chroma and the model clients take seconds to import, and the first frame needs neither."""
    with _importing:
        for module in ("questioning", "society", "forks", "surveys", "feeds"):
            import_module(f"graphville.viewer.{module}")


class RunReader:
    """`given` are the user's settings for interviews, and `plugins` are for living on."""

    def __init__(self, folder: Path, given: Mapping[str, Any], plugins: Sequence[str]) -> None:
        self.folder = folder
        self.given = given
        self.resuming = ResumeProcess(folder, plugins)
        # Each inquiry may load the embedded model.
        self.one_inquiry = threading.Lock()
        self._reel: Frames | None = None
        self._story: Story | None = None
        self._society: tuple[object, Society] | None = None
        self._feeds: tuple[object, Feeds] | None = None
        self._summing = threading.Lock()

    @contextmanager
    def frames(self) -> Iterator[Frames]:
        """For one thread only. The log stays open, since a large town's set-up is slow to read,
        but each use sees the run afresh and holds nothing up afterwards."""
        self._reel = self._reel or Frames(RunLog.open(self.folder))
        db = self._reel.log.db
        if not db.in_transaction:
            db.execute("BEGIN")
        try:
            yield self._reel
        finally:
            db.rollback()

    @contextmanager
    def past(self, step: int | None) -> "Iterator[Past]":
        import_slow_modules()
        from graphville.lab.past import Past

        with RunLog.open(self.folder) as log:
            check_step(log, step or 0)
            yield Past(log, None if step is None else log.setup.clock.at(step), self.given)

    def status(self) -> Status:
        # Asked first, so that a run which is reported as stopped has all its steps counted.
        is_live = self.resuming.is_live
        with self.frames() as frames:
            log, problem = frames.log, self.resuming.problem
            given = log.interventions(log.ticks)
            done = len(log.done_early())
            try:
                given += inbox.waiting(log).values()
            except RunStopped as spoilt:
                problem = str(spoilt)
            waiting = [i.model_dump(mode="json", exclude_none=True) for i in given]
            roles = frames.roles_at(log.ticks, waiting)
            return {
                "steps": log.ticks,
                "planned": log.planned_ticks,
                "live": is_live,
                "can_stop": self.resuming.is_ours,
                "problem": problem,
                "waiting": waiting[done:],
                "puppets": {name: kind for name, kind in roles.items() if kind != "resident"},
                "revision": _revision(log),
            }

    def story(self, since: int) -> list[Moment]:
        with self.frames() as frames:
            self._story = self._story or Story(frames.log)
            return self._story.moments(since)

    def comparison(self) -> Comparison | None:
        import_slow_modules()
        from graphville.viewer.forks import comparison

        with self._summing, RunLog.open(self.folder) as log:
            return comparison(log)

    def society(self) -> Society:
        with self._summing, self.past(None) as past:
            from graphville.viewer.society import society

            state = past.ticks, len(past.log.done_early()), _measured(self.folder)
            if not self._society or self._society[0] != state:
                self._society = state, society(past)
            return self._society[1]

    def feeds(self) -> "Feeds":
        import_slow_modules()
        from graphville.lab.past import Past
        from graphville.viewer.feeds import Feeds

        with self._summing, RunLog.open(self.folder) as log:
            state = log.ticks, len(log.done_early())
            if not self._feeds or self._feeds[0] != state:
                self._feeds = state, Feeds(Past(log))
            return self._feeds[1]

    def close(self) -> None:
        self.resuming.stop()
        if self._reel:
            self._reel.log.close()


def _revision(log: RunLog) -> str:
    with parent_of(log) as parent:
        of_parent = [parent.ticks, _measured(parent.folder)] if parent else []
    return ".".join(map(str, [_measured(log.folder), *of_parent]))


def _measured(folder: Path) -> int:
    """Files of verdicts only grow."""
    return sum(path.stat().st_size for path in folder.glob("*/knowers-*.json"))
