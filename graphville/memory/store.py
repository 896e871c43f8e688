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
from typing import Any

import numpy as np

from graphville.memory.records import Memory, Vectors, position_of

BATCH = 5000
Row = tuple[Memory, Vectors, datetime]


class Store:
    def __init__(self, folder: Path, version: str) -> None:
        """`version` names the point in the run's history that the store should have reached."""
        # Slow to import, and commands that only read a run never open its store.
        import chromadb
        from chromadb.config import Settings

        self._folder = folder
        self._seal = folder.with_suffix(".seal")
        sealed = self._seal.is_file() and self._seal.read_bytes() == self._fingerprint(version)
        self._seal.unlink(missing_ok=True)
        if folder.is_symlink() or folder.is_file():
            folder.unlink()
        elif folder.exists() and not sealed:
            shutil.rmtree(folder)
        self.intact = sealed
        settings = Settings(anonymized_telemetry=False, _env_file=None)
        # Chroma shares clients by path, so one relative path must not stand for two folders.
        self._client = chromadb.PersistentClient(folder.resolve(), settings)
        # Streams are scored exactly, so the approximate index is built as cheaply as it can be.
        self._collection = self._client.get_or_create_collection(
            "memories",
            configuration={"hnsw": {"space": "ip", "ef_construction": 32, "max_neighbors": 8}},
            embedding_function=None,
        )

    def add(self, rows: Sequence[Row]) -> None:
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            self._collection.add(
                ids=[memory.id for memory, _, _ in batch],
                documents=[memory.text for memory, _, _ in batch],
                embeddings=np.stack([vector for _, vector, _ in batch]),
                metadatas=[_metadata(memory, accessed) for memory, _, accessed in batch],
            )

    def touch(self, accessed: Mapping[str, datetime]) -> None:
        ids = list(accessed)
        for start in range(0, len(ids), BATCH):
            batch = ids[start : start + BATCH]
            times = [{"last_access": accessed[memory].isoformat()} for memory in batch]
            self._collection.update(ids=batch, metadatas=list(times))

    def rows(self) -> list[Row]:
        """Everything, each resident's memories in their order."""
        return sorted(self._read(), key=lambda row: position_of(row[0].id))

    def close(self, version: str | None) -> None:
        """Seals the store as having reached `version`; with None, it will be rebuilt."""
        self._client.close()  # type: ignore[attr-defined]
        if version is not None:
            self._seal.write_bytes(self._fingerprint(version))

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

    def _fingerprint(self, version: str) -> bytes:
        """Inodes and change times cannot be copied or set, so any touch breaks the seal."""
        stats = [(path.name, path.lstat()) for path in sorted(self._folder.rglob("*"))]
        files = [(name, stat.st_ino, stat.st_size, stat.st_ctime_ns) for name, stat in stats]
        return hashlib.sha256(repr((version, files)).encode()).hexdigest().encode()


def _metadata(memory: Memory, accessed: datetime) -> dict[str, Any]:
    fields = memory.model_dump(mode="json", exclude={"id", "text"}, exclude_none=True)
    lists = {key: json.dumps(fields[key]) for key in ("evidence", "people")}
    return {**fields, **lists, "last_access": accessed.isoformat()}
