"""The folder of a stream that belongs to no town. Its SQLite file is the whole record."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from graphville.errors import InputError
from graphville.files import FileIdentity
from graphville.memory.records import Embed, Memory, Vectors, position_of

FILE_NAME, LOCK_NAME, FORMAT = "memories.sqlite", "memories.lock", 1
_TABLES = f"""
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE words (word TEXT PRIMARY KEY, vector BLOB);
CREATE TABLE memories (position INTEGER PRIMARY KEY, memory TEXT, item TEXT, vector BLOB);
CREATE TABLE accesses (position INTEGER PRIMARY KEY, time TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True, slots=True)
class Record:
    """A memory as an item of a LangGraph store. A forgotten one has no text and no `value`.
    `first_put` is when its key was first given a value, if this is a later one."""

    memory: Memory
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any] | None
    first_put: str | None = None

    @property
    def row(self) -> int:
        return position_of(self.memory.id)

    def blanked(self) -> "Record":
        return replace(self, memory=self.memory.model_copy(update={"text": ""}), value=None)


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self._explaining(), ExitStack() as stack:
            _check_suitable(folder)
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / LOCK_NAME, timeout=0.5, thread_local=False))
            self._db = db = sqlite3.connect(folder / FILE_NAME, check_same_thread=False)
            stack.callback(db.close)
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise InputError(f"{folder} is from a later version of Graphville. Upgrade it.")
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not version:
                db.executescript(_TABLES)
            self._file = FileIdentity(folder / FILE_NAME)
            self.close = stack.pop_all().close

    def embedder(self) -> str | None:
        """The name of the one that made the vectors."""
        with self._explaining():
            row = self._db.execute("SELECT value FROM meta WHERE key = 'embedder'").fetchone()
        return row[0] if row else None

    def records(self) -> Iterator[tuple[Record, Vectors, datetime | None]]:
        """Each with its vector, which is empty if it has no text, and its last recall."""
        query = "SELECT * FROM memories LEFT JOIN accesses USING (position) ORDER BY position"
        with self._explaining():
            for _, memory, item, vector, accessed in self._db.execute(query):
                namespace, *rest = json.loads(item)
                record = Record(Memory.model_validate_json(memory), tuple(namespace), *rest)
                recalled = datetime.fromisoformat(accessed) if accessed else None
                yield record, np.frombuffer(vector, "<f4"), recalled

    def write(self, rows: Iterable[tuple[Record, Vectors | None]], embedder: str) -> None:
        """All of them or none."""
        with self._writing():
            self._db.execute("INSERT OR IGNORE INTO meta VALUES ('embedder', ?)", [embedder])
            for record, vector in rows:
                item = json.dumps([record.namespace, record.key, record.value, record.first_put])
                packed = b"" if vector is None else vector.astype("<f4").tobytes()
                row = record.row, record.memory.model_dump_json(), item, packed
                self._db.execute("INSERT OR REPLACE INTO memories VALUES (?, ?, ?, ?)", row)

    def touch(self, ids: Iterable[str], now: datetime) -> None:
        rows = [(position_of(memory), now.isoformat()) for memory in ids]
        with self._writing():
            self._db.executemany("INSERT OR REPLACE INTO accesses VALUES (?, ?)", rows)

    def word_vectors(self, embed: Embed, words: Sequence[str]) -> Vectors:
        """Each word is embedded only once."""
        with self._writing():
            query = "SELECT * FROM words WHERE word IN (SELECT value FROM json_each(?))"
            known = dict(self._db.execute(query, [json.dumps(list(words))]))
            if new := [word for word in words if word not in known]:
                packed = (vector.astype("<f4").tobytes() for vector in embed(new))
                fresh = dict(zip(new, packed, strict=True))
                self._db.executemany("INSERT INTO words VALUES (?, ?)", fresh.items())
                known |= fresh
        return np.array([np.frombuffer(known[word], "<f4") for word in words])

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if self._file.is_gone():
            raise InputError(f"{self.folder} was deleted or moved while open. Open it again.")
        with self._explaining(), self._db:
            yield

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise InputError(
                f"The memories in {self.folder} are already open, in this or another process. "
                "Close them there first. Threads can share one MemoryStream."
            ) from None
        except (OSError, sqlite3.OperationalError) as error:
            raise InputError(f"Cannot use the memories in {self.folder}: {error}.") from None
        except (sqlite3.DatabaseError, ValueError):
            raise InputError(f"{self.folder / FILE_NAME} is damaged. Restore a copy.") from None


def _check_suitable(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a new or empty folder for the memories.")
    names = {path.name for path in folder.glob("[!.]*")} - {LOCK_NAME}
    if names and FILE_NAME not in names:
        raise InputError(f"{folder} holds other files. Give a new or empty folder for memories.")
