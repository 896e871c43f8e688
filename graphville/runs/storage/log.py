"""The run log: one SQLite file, one transaction a tick. Any process may read it."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from graphville.errors import InputError
from graphville.graphs.plugin_set import PluginSet
from graphville.graphs.wiring import Wiring
from graphville.memory.records import Memory
from graphville.nodes.state import Visit
from graphville.runs.records import History, Job, Setup, StateKey, StepTrace, TickRecord
from graphville.runs.storage.damage import SYMPTOMS, find_damage, may_be_damage
from graphville.runs.storage.migration import stored_job, stored_settings
from graphville.scenario.schema import Intervention, Scenario
from graphville.settings import Settings
from graphville.world.proposals import Event
from graphville.world.tiles import TileMap

FORMAT_VERSION = 4
LOG_NAME = "run.sqlite"
EVERY_TICK = 2**62
_MEMORY_FIELDS = list(Memory.model_fields)
_VISITS = TypeAdapter(list[Visit])
_LISTS = ("evidence", "people")


class RunLog:
    """Methods that take `before` look only at the ticks before that one."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db

    @classmethod
    def open(cls, folder: Path, write: bool = False) -> Self:
        """A reader sees the run as it stood on opening, however long it takes."""
        path = folder / LOG_NAME
        if not path.is_file() and (folder / "team.sqlite").is_file():
            raise InputError(f"{folder} holds a team, not a town. `graphville team` carries it on.")
        if not path.is_file():
            raise InputError(f"There is no run in {folder}. `graphville run --out` makes one.")
        try:
            log = cls(folder, _connect(path, write))
        except (sqlite3.DatabaseError, UnicodeError) as error:
            raise _unusable(path, error) from None
        try:
            if log.db.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(f"{folder} was made by a later Graphville. Upgrade to open it.")
            log.setup, log.planned_ticks, log.ticks  # noqa: B018
        except BaseException as error:
            log.close()
            if isinstance(error, SYMPTOMS):
                raise _damaged(path, "its set-up") from None
            raise
        return log

    @classmethod
    def create(cls, path: Path) -> Self:
        db = sqlite3.connect(path, isolation_level=None)
        schema = (Path(__file__).parent / "log.sql").read_text("utf-8")
        db.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
        return cls(path.parent, db)

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            self.explain(error)
        finally:
            self.close()

    def explain(self, error: BaseException | None) -> None:
        """Raises a plain message in place of an error that the log itself has caused."""
        is_made = (self.folder / LOG_NAME).exists()
        if is_made and may_be_damage(error) and (part := find_damage(self)):
            raise _damaged(self.folder / LOG_NAME, part) from None
        if isinstance(error, sqlite3.DatabaseError):
            raise _unusable(self.folder / LOG_NAME, error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    def get(self, key: str) -> Any:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, **values: Any) -> None:
        rows = [(key, json.dumps(value, ensure_ascii=False)) for key, value in values.items()]
        self.db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)
        self.__dict__.pop("setup", None)

    @cached_property
    def setup(self) -> Setup:
        return Setup(
            Scenario.model_validate(self.get("scenario")),
            TileMap.model_validate(self.get("map")),
            stored_settings(self.get("settings")),
        )

    def settings_at(self, tick: int) -> Settings:
        """A fork in an experiment has a past that was lived under its parent's settings."""
        earlier = (
            settings for until, settings in self.get("earlier_settings") or () if tick < until
        )
        found = next(earlier, None)
        return stored_settings(found) if found else self.setup.settings

    @property
    def planned_ticks(self) -> int:
        return int(self.get("planned_ticks"))

    @property
    def ticks(self) -> int:
        """How many are done, which is also the number of the open one."""
        return int(self.db.execute("SELECT coalesce(max(tick) + 1, 0) FROM ticks").fetchone()[0])

    def ticks_until(self, moment: datetime | None) -> int:
        """How many ticks came before a past moment, or before now."""
        clock = self.setup.clock
        if moment is None:
            return self.ticks
        if not clock.start <= moment <= clock.at(self.ticks):
            first, last = (f"{t:%Y-%m-%d %H:%M}" for t in (clock.start, clock.at(self.ticks)))
            raise InputError(f"The run covers {first} to {last}. Give a time within that.")
        return self.setup.tick_of(moment)

    def digest(self, before: int = EVERY_TICK) -> str:
        query = "SELECT digest FROM ticks WHERE tick < ? ORDER BY tick DESC LIMIT 1"
        row = self.db.execute(query, [before]).fetchone()
        return str(row[0]) if row else ""

    def commit(self, record: TickRecord) -> None:
        """Call inside a transaction."""
        self.preview(record)
        self.db.execute("INSERT INTO ticks VALUES (?, ?)", [record.tick, record.digest])
        # A fork holds its parent's until it has its own.
        self.db.execute("DELETE FROM late WHERE tick = ?", [record.tick])
        late = [(record.tick, n, job.model_dump_json()) for n, job in enumerate(record.late)]
        self._insert("late", late)

    def preview(self, record: TickRecord) -> None:
        """Shows readers what a player's talk has done in the open tick. A run never reads it back:
        it does the tick's interventions again, from the journal. Call inside a transaction."""
        tick, history = record.tick, record.history
        if list(self.events(since=tick)):
            for table in ("events", "steps", "memories", "states"):
                self.db.execute(f"DELETE FROM {table} WHERE tick = ?", [tick])
        # An earlier version must not open what it cannot read.
        self.db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        events = [(e.kind, e.resident, _json(e.data)) for e in history.events]
        self._insert("events", [(tick, n, *event) for n, event in enumerate(events)])
        steps = [
            (s.resident, _VISITS.dump_json(s.visits, exclude_defaults=True).decode(), s.began)
            for s in history.steps
            if s.visits
        ]
        self._insert("steps", [(tick, n, *step) for n, step in enumerate(steps)])
        self._insert("memories", [(tick, *_memory_row(memory)) for memory in history.memories])
        states = [
            (*key, tick, zlib.compress(state.model_dump_json(exclude_defaults=True).encode(), 1))
            for key, state in record.states.items()
        ]
        self._insert("states", states)

    def done_early(self) -> list[Intervention]:
        """Those of the open tick's interventions that its preview shows."""
        tick = self.ticks
        if not any(each.talk for each in self.interventions(tick)):
            return []
        done = len(list(self.events("intervention", since=tick))) - len(self.setup.scheduled(tick))
        return self.interventions(tick)[: max(0, done)]

    def late(self, tick: int) -> list[Job]:
        rows = self.db.execute("SELECT errand FROM late WHERE tick = ? ORDER BY n", [tick])
        return [stored_job(job) for (job,) in rows]

    def arrivals(self, tick: int) -> set[str] | None:
        """The ids of a tick's late jobs, if this run or the one it was forked from lived it."""
        is_known = tick < max(self.ticks, self.get("arrivals_until") or 0)
        return {job.id for job in self.late(tick)} if is_known else None

    @property
    def plugins(self) -> list[str]:
        return list(self.get("plugins") or ())

    def wiring(self, resident: str | None = None, talk: bool = False) -> Wiring:
        """The shape of a resident's step, or of its `talk`; with none, of the most common one."""
        graphs, key = self.get("graphs") or [{"residents": []}], "talk" if talk else "wiring"
        graph = max(graphs, key=lambda g: (resident in g["residents"], len(g["residents"])))
        return Wiring.model_validate(graph.get(key) or PluginSet().wirings()[key])

    def states(self, before: int = EVERY_TICK) -> dict[StateKey, bytes]:
        query = "SELECT kind, name, data, max(tick) FROM states WHERE tick < ? GROUP BY kind, name"
        rows = self.db.execute(query, [before])
        return {(kind, name): zlib.decompress(data) for kind, name, data, _ in rows}

    def events(
        self, *kinds: str, since: int = 0, before: int = EVERY_TICK
    ) -> Iterator[tuple[int, Event]]:
        of_kind = f"AND kind IN ({', '.join('?' * len(kinds))})" if kinds else ""
        query = f"SELECT * FROM events WHERE tick >= ? AND tick < ? {of_kind} ORDER BY tick, n"
        for tick, _, kind, resident, data in self.db.execute(query, [since, before, *kinds]):
            yield tick, Event(kind=kind, resident=resident, data=json.loads(data))

    def memories(
        self, resident: str | None = None, since: int = 0, before: int = EVERY_TICK
    ) -> Iterator[Memory]:
        which = "tick >= ? AND tick < ? AND coalesce(?, resident) = resident"
        query = f"SELECT * FROM memories WHERE {which} ORDER BY tick, rowid"
        for _, *row in self.db.execute(query, [since, before, resident]):
            fields = dict(zip(_MEMORY_FIELDS, row, strict=True))
            yield Memory.model_validate(fields | {key: json.loads(fields[key]) for key in _LISTS})

    def steps(
        self, resident: str | None = None, before: int = EVERY_TICK, since: int = 0
    ) -> Iterator[tuple[int, StepTrace]]:
        which = "tick >= ? AND tick < ? AND coalesce(?, resident) = resident"
        query = f"SELECT * FROM steps WHERE {which} ORDER BY tick, n"
        for tick, _, name, visits, began in self.db.execute(query, [since, before, resident]):
            yield tick, StepTrace(name, _VISITS.validate_json(visits), began)

    def last_accesses(
        self, resident: str | None = None, before: int = EVERY_TICK
    ) -> dict[str, datetime]:
        at = self.setup.clock.at
        return {
            m: at(step.began) for _, step in self.steps(resident, before) for m in step.accessed
        }

    def history(self, tick: int) -> History:
        events = [event for _, event in self.events(since=tick, before=tick + 1)]
        return History(events, list(self.memories(since=tick, before=tick + 1)))

    def interventions(self, tick: int) -> list[Intervention]:
        """Those given from outside. The scenario holds the scheduled ones."""
        query = "SELECT data FROM interventions WHERE tick = ? ORDER BY rowid"
        return [
            Intervention.model_validate_json(data) for (data,) in self.db.execute(query, [tick])
        ]

    def _insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self.db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )


def _unusable(path: Path, error: Exception) -> InputError:
    if isinstance(error, sqlite3.OperationalError):
        return InputError(f"Cannot use the run log {path}: {error}.")
    return _damaged(path, "the database file")


def _damaged(path: Path, part: str) -> InputError:
    return InputError(
        f"Cannot open the run log {path}: it is damaged, in {part}. If the run was copied, copy "
        "its whole folder again while nothing is running it. Otherwise restore a backup, or start "
        "a new run."
    )


def _connect(path: Path, write: bool) -> sqlite3.Connection:
    def attempt(options: str) -> sqlite3.Connection:
        db = sqlite3.connect(
            f"{path.resolve().as_uri()}?{options}", 30, uri=True, isolation_level=None
        )
        db.execute("PRAGMA trusted_schema = OFF")
        if write:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
        else:
            db.execute("PRAGMA query_only = ON")
            db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_schema").fetchall()
        return db

    try:
        # Even a reader opens it for writing if it can, so that it may tidy SQLite's scratch files.
        return attempt("mode=rw")
    except sqlite3.OperationalError:
        # Reading a WAL database needs a scratch file, which a read-only folder cannot take.
        wal = path.with_name(f"{path.name}-wal")
        if write or (wal.exists() and wal.stat().st_size):
            raise
        return attempt("immutable=1")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _memory_row(memory: Memory) -> list[Any]:
    fields = memory.model_dump(mode="json")
    return [_json(fields[key]) if key in _LISTS else fields[key] for key in _MEMORY_FIELDS]
