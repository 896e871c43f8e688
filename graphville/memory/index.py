"""Chroma's approximate search, for a stream too long to compare a query with every vector."""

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
            self._collection.add(ids=ids, embeddings=batch)
            self.count += len(batch)

    def rows(self, vector: Vectors, count: int) -> Rows:
        found = self._collection.query(query_embeddings=vector[None], n_results=count, include=[])
        return np.array(found["ids"][0], np.intp)


class Index:
    """It only saves time. If it is lost, search is exact until later additions have rebuilt it."""

    def __init__(self, folder: Path, stream: Stream, version: str) -> None:
        self._folder, self._stream = folder, stream
        self._nearest = Nearest(folder, version) if len(stream) >= LONG else None

    def catch_up(self, added: int) -> None:
        """Does a batch, or work in proportion to what was added, so that no call waits long."""
        if len(self._stream) >= LONG:
            nearest = self._nearest = self._nearest or Nearest(self._folder, "")
            behind = self._stream.vectors()[nearest.count :]
            if len(behind) >= ROWS_A_BATCH:
                nearest.extend(behind[: max(ROWS_A_BATCH, 4 * added)])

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
        if self._nearest:
            self._nearest.close(version)
