"""Chroma's approximate search, for a stream too long to compare a query with every vector."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import ClassVar

import numpy as np

from graphville.memory.answering import SHORTLIST
from graphville.memory.records import Vectors
from graphville.memory.store import BATCH, Sealed
from graphville.memory.stream import Mask, Rows, Stream

# From so many memories on, Chroma finds the nearest sooner: see `benchmarks/long_stream.py`.
LONG = 50_000
# Chroma costs less by the row in batches. Rows that it lacks so far are compared exactly.
ROWS_A_BATCH = 500


class Nearest(Sealed):
    """The vectors of a stream's first `count` rows, and nothing else."""

    GRAPH: ClassVar[dict[str, int]] = {"ef_construction": 64, "max_neighbors": 16}

    def __init__(self, folder: Path, version: str) -> None:
        super().__init__(folder, version)
        self.count = self._collection.count()

    def extend(self, vectors: Vectors) -> None:
        for start in range(0, len(vectors), BATCH):
            batch = vectors[start : start + BATCH]
            ids = [str(row) for row in range(self.count, self.count + len(batch))]
            self._add(ids=ids, embeddings=batch)
            self.count += len(batch)

    def rows(self, vector: Vectors, count: int) -> Rows:
        found = self._collection.query(query_embeddings=vector[None], n_results=count, include=[])
        return np.array(found["ids"][0], np.intp)


class Index:
    """It only saves time. If it is lost, search is exact until later additions have rebuilt it."""

    def __init__(self, folder: Path, stream: Stream, version: str) -> None:
        self._folder, self._stream = folder, stream
        self._nearest: Nearest | None = None
        if len(stream) >= LONG:
            with self._dispensable():
                self._nearest = Nearest(folder, version)

    def catch_up(self, added: int) -> None:
        """Does a batch, or work in proportion to what was added, so that no call waits long."""
        if len(self._stream) >= LONG:
            with self._dispensable():
                nearest = self._nearest = self._nearest or Nearest(self._folder, "")
                behind = self._stream.vectors()[nearest.count :]
                if len(behind) >= ROWS_A_BATCH:
                    nearest.extend(behind[: max(ROWS_A_BATCH, 4 * added)])

    def discard(self) -> None:
        """Chroma only marks a vector as deleted, and much of a text can be read from its vector."""
        self.close(None)
        if self._folder.is_symlink():
            self._folder.unlink()
        elif self._folder.is_dir():
            shutil.rmtree(self._folder)

    def shortlist(self, vector: Vectors, allowed: Mask) -> Rows | None:
        """Chroma's own filters are slower than asking it for more and dropping the unwanted."""
        nearest = self._nearest
        if not nearest or (wanted := np.count_nonzero(allowed[: nearest.count])) < LONG // 2:
            return None
        if 2 * nearest.count < len(allowed):
            return None
        found = nearest.rows(vector, SHORTLIST * nearest.count // int(wanted))
        return np.concatenate([found, np.arange(nearest.count, len(allowed))])

    def close(self, version: str | None) -> None:
        nearest, self._nearest = self._nearest, None
        # With no room for the seal, it is rebuilt.
        with suppress(OSError):
            if nearest:
                nearest.close(version)

    @contextmanager
    def _dispensable(self) -> Iterator[None]:
        """A full disk must not stop a search, nor fail a write that is already safe."""
        from chromadb.errors import ChromaError

        try:
            yield
        except (OSError, ChromaError):
            self.close(None)
