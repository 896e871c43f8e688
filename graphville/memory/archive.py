"""The folder of a stream that belongs to no town. Its SQLite file is the whole record."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from graphville.errors import InputError
from graphville.files import FileIdentity
from graphville.memory.records import Embed, Memory, Vectors, position_of

FILE_NAME, LOCK_NAME, FORMAT = "memories.sqlite", "memories.lock", 2
_FIRST_FORMAT = """
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE words (word TEXT PRIMARY KEY, vector BLOB);
CREATE TABLE memories (position INTEGER PRIMARY KEY, memory TEXT, item TEXT, vector BLOB);
CREATE TABLE accesses (position INTEGER PRIMARY KEY, time TEXT);
PRAGMA user_version = 1;
COMMIT;
"""
_MARK_TRACES = "INSERT OR REPLACE INTO meta VALUES ('traces', 'yes')"


@dataclass(frozen=True, slots=True)
class Record:
    """A memory as an item of a LangGraph store. A forgotten one has no text and no `value`."""

    memory: Memory
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any] | None
    # If its key has had another value: when it was first and last put, and in which row first.
    first_put: str | None = None
    last_put: str | None = None
    first_row: int | None = None
    # The ids of memories that were added before it, and that cannot hold together with it.
    conflicts: Sequence[str] = ()
    # Whether a mind drew it from its evidence.
    is_insight: bool = False

    @property
    def row(self) -> int:
        return position_of(self.memory.id)

    def place(self) -> int:
        return self.row if self.first_row is None else self.first_row

    def adds_to(self, old: "Record") -> bool:
        """Whether it has all that the other has."""
        value, text = self.value, old.memory.text
        is_kept = value is not None and (old.value or {}).items() <= value.items()
        return is_kept and text in self.memory.text

    def blanked(self) -> "Record":
        """Only its id, time, importance and links are left. A key or a label may be a name."""
        nothing = {"text": "", "speaker": None, "conversation": None}
        return Record(
            self.memory.model_copy(update=nothing), (), "", None, conflicts=self.conflicts
        )


class Archive:
    """Reading needs no room on the disk. So a folder of the first format is read as it is, and is
    brought up to date with the first write."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._unsaved: dict[int, str] = {}
        with self._explaining(), ExitStack() as stack:
            _check_suitable(folder)
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / LOCK_NAME, timeout=0.5, thread_local=False))
            self._db = db = sqlite3.connect(folder / FILE_NAME, check_same_thread=False)
            stack.callback(db.close)
            # Then no other reader can keep old pages in the write-ahead log, and the log needs no
            # index file, which a full disk would refuse.
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if (version := self._format()) > FORMAT:
                raise InputError(f"{folder} is from a later version of Graphville. Upgrade it.")
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not version:
                db.executescript(_FIRST_FORMAT)
            self._file = FileIdentity(folder / FILE_NAME)
            stack.callback(self._save_accesses)
            self.close = stack.pop_all().close

    def meta(self, key: str) -> str | None:
        """The `embedder` that made the vectors, or the stream's `language`."""
        with self._explaining():
            row = self._db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def records(self) -> Iterator[tuple[Record, Vectors, datetime | None]]:
        """Each with its last recall and its vectors, of which it has none if it has no text."""
        more = "passages" if self._format() > 1 else "NULL"
        query = (
            f"SELECT memory, item, vector, {more}, time "
            "FROM memories LEFT JOIN accesses USING (position) ORDER BY position"
        )
        with self._explaining():
            for memory, item, vector, passages, accessed in self._db.execute(query):
                vectors = np.frombuffer(vector + (passages or b""), "<f4")
                recalled = datetime.fromisoformat(accessed) if accessed else None
                yield _record(memory, item), vectors.reshape(-1, len(vector) // 4 or 1), recalled

    def write(
        self, rows: Iterable[tuple[Record, Vectors]], meta: Mapping[str, str], leaves_traces: bool
    ) -> None:
        """All of them or none."""
        with self._writing():
            self._db.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", meta.items())
            self._put(rows)
            if leaves_traces:
                self._db.execute(_MARK_TRACES)

    def has_traces(self) -> bool:
        """Whether the file may still hold bytes of what was forgotten or overwritten."""
        if self._format() > 1:
            return bool(self.meta("traces"))
        return bool(self._forgotten())

    def erase(self, kept_words: Iterable[str]) -> None:
        """SQLite leaves copies of a row behind when it moves it, so the file is written anew."""
        with self._writing():
            query = "DELETE FROM words WHERE word NOT IN (SELECT value FROM json_each(?))"
            self._db.execute(query, [json.dumps(list(kept_words))])
        with self._writing():
            self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
            self._db.execute("DELETE FROM meta WHERE key = 'traces'")

    def touch(self, ids: Iterable[str], now: datetime) -> None:
        self._check_present()
        self._unsaved |= {position_of(memory): now.isoformat() for memory in ids}
        self._save_accesses()

    def word_vectors(self, embed: Embed, words: Sequence[str]) -> Vectors:
        """Each word is embedded only once, if there is room to keep it."""
        with self._explaining():
            query = "SELECT * FROM words WHERE word IN (SELECT value FROM json_each(?))"
            known = dict(self._db.execute(query, [json.dumps(list(words))]))
        if new := [word for word in words if word not in known]:
            fresh = dict(zip(new, map(_packed, embed(new)), strict=True))
            with suppress(InputError), self._writing():
                self._db.executemany("INSERT INTO words VALUES (?, ?)", fresh.items())
            known |= fresh
        return np.array([np.frombuffer(known[word], "<f4") for word in words])

    def _save_accesses(self) -> None:
        """On a full disk they wait, as a recall is worth more than the note of it."""
        if self._unsaved:
            with suppress(InputError):
                with self._writing():
                    query = "INSERT OR REPLACE INTO accesses VALUES (?, ?)"
                    self._db.executemany(query, self._unsaved.items())
                self._unsaved.clear()

    def _put(self, rows: Iterable[tuple[Record, Vectors]]) -> None:
        for record, vectors in rows:
            item = json.dumps([getattr(record, field.name) for field in fields(Record)[1:]])
            memory = record.memory.model_dump_json()
            row = record.row, memory, item, _packed(vectors[:1]), _packed(vectors[1:])
            self._db.execute("INSERT OR REPLACE INTO memories VALUES (?, ?, ?, ?, ?)", row)

    def _upgrade(self) -> None:
        """The first format kept the speaker and the key of a forgotten memory."""
        self._db.execute("BEGIN")
        self._db.execute("ALTER TABLE memories ADD COLUMN passages BLOB")
        self._db.execute(f"PRAGMA user_version = {FORMAT}")
        if forgotten := self._forgotten():
            self._put((record.blanked(), np.zeros((0, 0), np.float32)) for record in forgotten)
            self._db.execute(_MARK_TRACES)

    def _forgotten(self) -> list[Record]:
        with self._explaining():
            rows = self._db.execute("SELECT memory, item FROM memories WHERE NOT length(vector)")
            return [record for row in rows if (record := _record(*row)).value is None]

    def _format(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _check_present(self) -> None:
        if self._file.is_gone():
            raise InputError(f"{self.folder} was deleted or moved while open. Open it again.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._check_present()
        with self._explaining(), self._db:
            if self._format() < FORMAT:
                self._upgrade()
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


def _record(memory: str, item: str) -> Record:
    namespace, *rest = json.loads(item)
    return Record(Memory.model_validate_json(memory), tuple(namespace), *rest)


def _packed(vectors: Vectors) -> bytes:
    return vectors.astype("<f4").tobytes()


def _check_suitable(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a new or empty folder for the memories.")
    names = {path.name for path in folder.glob("[!.]*")} - {LOCK_NAME}
    if names and FILE_NAME not in names:
        raise InputError(f"{folder} holds other files. Give a new or empty folder for memories.")
