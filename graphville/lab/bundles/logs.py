"""Copies a log into a bundle without what can be rebuilt, and opens one that came out of one."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from graphville import keys
from graphville.errors import InputError
from graphville.lab.bundles.archive import MEGABYTE, MOST_BYTES
from graphville.lab.bundles.redaction import Redactor
from graphville.lab.past import Past
from graphville.minds.embedders.embedder import LEXICAL
from graphville.runs.storage.log import LOG_NAME, RunLog, _connect

# Like rows side by side pack best. Nothing reads these tables in the order that they were written,
# but for one resident's calls.
_ORDER = {"states": "kind, name, tick", "calls": "resident, rowid"}
# A row that spills out of its page is stored away from its neighbours.
_LARGE_PAGE, _LARGE_LOG = 65536, 4 * MEGABYTE
_SCHEMA = "SELECT type, name, sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY rowid"


def copy_log(source: Path, target: Path, redactor: Redactor) -> None:
    """Row by row into a new file, so that nothing deleted or left out lingers in its pages."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with closing(_connect(source, write=False)) as old, closing(sqlite3.connect(target)) as new:
        _check_tables(old, source.name)
        if source.stat().st_size > _LARGE_LOG:
            new.execute(f"PRAGMA page_size = {_LARGE_PAGE}")
        new.execute(f"PRAGMA user_version = {old.execute('PRAGMA user_version').fetchone()[0]}")
        new.execute("BEGIN")
        log, is_town = RunLog(source.parent, old), source.name == LOG_NAME
        # Vectors that a server was paid for cannot be had again for nothing.
        rebuilt = {"vectors"} if is_town and not log.setup.settings.embedder_url else set()
        is_changed = False
        for kind, name, sql in old.execute(_SCHEMA).fetchall():
            new.execute(sql)
            if kind == "table" and name not in rebuilt:
                rows = old.execute(f'SELECT * FROM "{name}" ORDER BY {_ORDER.get(name, "NULL")}')
                insert = f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(rows.description))})'
                for row in rows:
                    new.execute(insert, clean := _redacted(name, row, redactor))
                    is_changed |= name in ("events", "memories") and clean != row
        if is_changed:
            if (tick := first_altered_tick(log)) is not None:
                raise InputError(f"The log {source} is damaged, in tick {tick}.")
            chain = [
                (digest, tick) for tick, digest in enumerate(_chain(RunLog(target.parent, new)))
            ]
            new.executemany("UPDATE ticks SET digest = ? WHERE tick = ?", chain)
        new.commit()


def _redacted(table: str, row: tuple[Any, ...], redactor: Redactor) -> tuple[Any, ...]:
    *first, last = row = tuple(redactor.text(v) if isinstance(v, str) else v for v in row)
    if table == "states":
        # Compressed one at a time, states are most of a log. Stored plain, the ZIP file finds
        # how little each differs from the last.
        return (*first, zlib.compress(redactor.text(zlib.decompress(last).decode()).encode(), 0))
    if table == "meta" and first == ["user"]:
        # Wherever it is opened, it is then a run that was sent.
        return (*first, "null")
    if table == "meta" and first == ["forked"]:
        forked = json.loads(last)
        return (
            *first,
            json.dumps(forked | {"parent": PurePosixPath(forked.get("parent", "")).name}),
        )
    if table in ("meta", "interventions") or (table == "events" and row[2] == "intervention"):
        return (*first, redactor.json(last))
    if table in ("calls", "inherited"):
        # 0.1.0 kept a probe's address, and what a server echoed, as they were.
        return tuple(keys.scrub(v, "") if n in (0, 10) and v else v for n, v in enumerate(row))
    return row


def first_altered_tick(log: RunLog) -> int | None:
    return next((t for t, digest in enumerate(_chain(log)) if digest != log.digest(t + 1)), None)


def _chain(log: RunLog) -> Iterator[str]:
    digest = ""
    for tick in range(log.ticks):
        yield (digest := log.history(tick).digest(digest))


def check_inert(path: Path, name: str) -> None:
    """A stranger's log could otherwise keep its reader busy for ever, or fill its memory."""
    with closing(_connect(path, write=False)) as db:
        _check_tables(db, name)
        if db.execute("SELECT coalesce(max(tick) + 1, 0) != count(*) FROM ticks").fetchone()[0]:
            raise InputError(f"{name} is damaged: some of its ticks are missing.")
        room = MOST_BYTES
        for (data,) in db.execute("SELECT data FROM states"):
            most = max(MEGABYTE, 2 * len(data))
            room -= (size := len(zlib.decompressobj().decompress(data, most)))
            if size == most or room < 0:
                raise InputError(f"It is too large: a state in {name} unpacks past the limit.")


def _check_tables(db: sqlite3.Connection, name: str) -> None:
    """A view, a trigger, a virtual table or a computed column is a program."""
    computed = "SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden"
    for kind, table, sql in db.execute(_SCHEMA).fetchall():
        is_plain = sql.startswith(("CREATE TABLE", "CREATE INDEX", "CREATE UNIQUE INDEX"))
        is_plain = is_plain and kind in ("table", "index") and table.isidentifier()
        if not is_plain or db.execute(computed, [table]).fetchone():
            raise InputError(f"{name} holds SQL that no run writes. It was not opened.")


@contextmanager
def offline(run: Path) -> Iterator[Past]:
    """A run as it ended. No table depends on a vector, so the embedder that the run names is never
    fetched or called."""
    with RunLog.open(run) as log:
        local = {"embedder": LEXICAL, "embedder_url": None}
        log.setup = replace(log.setup, settings=log.setup.settings.model_copy(update=local))
        yield Past(log)
