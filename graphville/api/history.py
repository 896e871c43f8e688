"""The Python twins of the commands that read or copy a run. None of them changes it."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphville.api.engine import LoggingWatcher
from graphville.errors import InputError
from graphville.graphs.plugin_set import PluginSet
from graphville.lab.past import Past
from graphville.lab.questioning.why import why_as_best_judged
from graphville.lab.reports.export import history_tables
from graphville.lab.reports.measures import judge_topics
from graphville.lab.reports.report import report
from graphville.memory.records import Memory
from graphville.memory.scoring import Hit
from graphville.runs.fork import fork
from graphville.runs.starting import Layer
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import parse_time

if TYPE_CHECKING:
    from pandas import DataFrame

Moment = datetime | str | None
_TIMES = ("time", "created", "last_access")


class History:
    """A run as it is now or, with `at`, as it was then. It can be read while the run goes on."""

    def __init__(self, folder: Path, plugin_set: PluginSet, given: Layer) -> None:
        self._folder, self._plugin_set, self._given = folder, plugin_set, given

    @property
    def folder(self) -> Path:
        return self._folder

    def report(self, *, judge: bool = False) -> dict[str, Any]:
        """What `graphville report --json` prints. With `judge`, the run's model first judges who
        knows each topic, if it has not yet, within the run's caps."""

        def summed_up() -> dict[str, Any]:
            with self._past(None) as past:
                if judge:
                    asyncio.run(judge_topics(past, LoggingWatcher()))
                return report(past)

        return _in_a_thread(summed_up)

    def memories(self, name: str, *, at: Moment = None) -> list[Memory]:
        """All that a resident remembers, the oldest first."""
        with self._past(at) as past:
            past.load_seed_memories()
            return past.remembered(past.find(name))

    def recall(
        self, name: str, query: str, top: int = 10, *, at: Moment = None, daily: bool = False
    ) -> list[Hit]:
        """The memories that a query retrieves, each with the parts of its score."""
        if not isinstance(top, int) or top < 1:
            raise InputError(f"`top` is a whole number, 1 or more, not {top!r}.")
        with self._past(at) as past:
            past.note_missing_plugins(LoggingWatcher())
            past.load_seed_memories()
            return past.recall(past.find(name), query, top, daily=daily)

    def why(self, name: str, belief: str, *, at: Moment = None) -> dict[str, Any]:
        """What `graphville why --json` prints."""

        def trace() -> dict[str, Any]:
            with self._past(at) as past:
                return why_as_best_judged(past, past.find(name), belief, LoggingWatcher())

        found = _in_a_thread(trace)
        return found | {key: list(map(vars, found[key])) for key in ("tree", "origins")}

    def table(self, name: str, *, at: Moment = None) -> "DataFrame":
        """One of the tables of `graphville export`, as a pandas data frame."""
        if not find_spec("pandas"):
            raise InputError('Data frames need pandas: pip install ".[pandas]" in your checkout.')
        import pandas

        with self._past(at) as past:
            tables = history_tables(past)
            if name not in tables:
                raise InputError(
                    f"There is no table '{name}'. The tables are: {', '.join(tables)}."
                )
            rows, columns = tables[name]
            frame = pandas.DataFrame(list(rows), columns=columns)
        return frame.assign(
            **{key: pandas.to_datetime(frame[key]) for key in _TIMES if key in frame}
        )

    def fork(self, out: str | Path, *, at: Moment = None, fresh: bool = False) -> Path:
        """Copies the run as it stood into the new folder `out`, which `load` can carry on."""
        fork(self._folder, Path(out), _moment(at), fresh)
        return Path(out)

    def __repr__(self) -> str:
        return f"<History of the run in {self._folder}>"

    @contextmanager
    def _past(self, at: Moment) -> Iterator[Past]:
        with RunLog.open(self._folder) as log:
            yield Past(log, _moment(at), self._given, self._plugin_set)


def _in_a_thread(work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The caller's thread may have an event loop running already."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()


def _moment(at: Moment) -> datetime | None:
    try:
        return None if at is None else parse_time(at)
    except ValueError as error:
        raise InputError(f"at: {error}") from None
