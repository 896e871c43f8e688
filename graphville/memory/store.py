"""The Chroma store: every memory with its text, vector and scoring metadata.

A store that was killed in mid-write can hang whoever opens it, and one from elsewhere can name
code to load. So a store is opened only if it bears the seal that this machine put on it when it
was last closed. Any other is thrown away, and its owner fills a new one from the run log.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from graphville.files import FileIdentity
from graphville.memory import leftovers
from graphville.memory.records import Memory, Vectors, position_of

BATCH = 5000
Row = tuple[Memory, Vectors, datetime]
# Chroma gives everyone in a process the same client for a path, until the last has closed it.
_OPEN: dict[Path, "Sealed"] = {}


class Sealed:
    """A Chroma collection that is thrown away unless it was closed cleanly."""

    # A town's streams are scored exactly, so its approximate index is built as cheaply as can be.
    GRAPH: ClassVar[dict[str, int]] = {"ef_construction": 32, "max_neighbors": 8}

    def __init__(self, folder: Path, version: str) -> None:
        """`version` names the point in the run's history that the store should have reached."""
        # Slow to import, and commands that only read a run never open its store.
        import chromadb
        from chromadb.config import Settings

        self._folder = folder = folder.parent.resolve() / folder.name
        if earlier := _OPEN.get(folder):
            # Only one owner can hold a run, so that store's folder must have been deleted.
            earlier.close(None)
        self._seal = folder.with_suffix(".seal")
        sealed = self._seal.is_file() and self._seal.read_bytes() == self._fingerprint(version)
        self._seal.unlink(missing_ok=True)
        if folder.is_symlink() or folder.is_file():
            folder.unlink()
        elif folder.exists() and not sealed:
            shutil.rmtree(folder)
        self.intact = sealed
        settings = Settings(anonymized_telemetry=False, _env_file=None)
        self._client = chromadb.PersistentClient(folder, settings)
        configuration: Any = {"hnsw": {"space": "ip", **self.GRAPH}}
        self._collection = self._client.get_or_create_collection(
            "memories", configuration=configuration, embedding_function=None
        )
        self._database = FileIdentity(folder / "chroma.sqlite3")
        _OPEN[folder] = self

    @property
    def _is_gone(self) -> bool:
        """Then what is at its path is not its own, and must be left alone."""
        return _OPEN.get(self._folder) is not self or self._database.is_gone()

    def close(self, version: str | None) -> None:
        """Seals the store as having reached `version`; with None, it will be rebuilt."""
        if _OPEN.get(self._folder) is not self:
            return
        del _OPEN[self._folder]
        self._client.close()  # type: ignore[attr-defined]
        if version is not None and not self._database.is_gone():
            leftovers.wipe(self._folder)
            self._seal.write_bytes(self._fingerprint(version))

    def _add(self, **columns: Any) -> None:
        self._collection.add(**columns)
        leftovers.wipe(self._folder)

    def _fingerprint(self, version: str) -> bytes:
        """Inodes and change times cannot be copied or set, so any touch breaks the seal."""
        stats = [(path.name, path.lstat()) for path in sorted(self._folder.rglob("*"))]
        files = [(name, stat.st_ino, stat.st_size, stat.st_ctime_ns) for name, stat in stats]
        return hashlib.sha256(repr((version, files)).encode()).hexdigest().encode()


class Store(Sealed):
    def add(self, rows: Sequence[Row]) -> None:
        if self._is_gone:
            return
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            self._add(
                ids=[memory.id for memory, _, _ in batch],
                documents=[memory.text for memory, _, _ in batch],
                embeddings=np.stack([vector for _, vector, _ in batch]),
                metadatas=[_metadata(memory, accessed) for memory, _, accessed in batch],
            )

    def touch(self, accessed: Mapping[str, datetime]) -> None:
        ids = [] if self._is_gone else list(accessed)
        for start in range(0, len(ids), BATCH):
            batch = ids[start : start + BATCH]
            times = [{"last_access": accessed[memory].isoformat()} for memory in batch]
            self._collection.update(ids=batch, metadatas=list(times))
            leftovers.wipe(self._folder)

    def rows(self) -> list[Row]:
        """Everything, each resident's memories in their order."""
        return sorted(self._read(), key=lambda row: position_of(row[0].id))

    def _read(self) -> Iterator[Row]:
        for offset in range(0, self._collection.count(), BATCH):
            page: Any = self._collection.get(
                limit=BATCH, offset=offset, include=["documents", "embeddings", "metadatas"]
            )
            columns = page["ids"], page["documents"], page["embeddings"], page["metadatas"]
            for memory_id, text, vector, metadata in zip(*columns, strict=True):
                lists = {key: json.loads(metadata[key]) for key in ("evidence", "people")}
                memory = Memory.model_validate({**metadata, **lists, "id": memory_id, "text": text})
                accessed = datetime.fromisoformat(metadata["last_access"])
                yield memory, vector.astype(np.float32), accessed


def _metadata(memory: Memory, accessed: datetime) -> dict[str, Any]:
    fields = memory.model_dump(mode="json", exclude={"id", "text"}, exclude_none=True)
    lists = {key: json.dumps(fields[key]) for key in ("evidence", "people")}
    return {**fields, **lists, "last_access": accessed.isoformat()}
