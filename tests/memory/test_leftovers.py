"""What the process had in its memory does not reach Chroma's files."""

import numpy as np
import pytest

from graphville.memory.index import Nearest

WIDTH = 16


@pytest.mark.parametrize("rows", [3, 1200])
def test_the_index_holds_only_its_rows_and_keeps_those(tmp_path, rows):
    vectors = np.random.default_rng(0).normal(size=(rows, WIDTH)).astype(np.float32)
    nearest = Nearest(tmp_path / "chroma", "")
    nearest.extend(vectors)
    (lengths,) = tmp_path.glob("chroma/*/length.bin")
    unsaved = [lengths, *[lengths.with_name("data_level0.bin")] * (rows < 100)]
    assert not any(any(file.read_bytes()) for file in unsaved)
    # Whether the allocator hands out used memory is luck, so some is put there.
    for file in unsaved:
        with file.open("r+b") as opened:
            opened.write(b"sk-quokka")
    nearest.close("done")
    assert not any(b"quokka" in file.read_bytes() for file in unsaved)
    again = Nearest(tmp_path / "chroma", "done")
    stored = again._collection.get([str(n) for n in range(rows)], include=["embeddings"])
    order = np.argsort(list(map(int, stored["ids"])))
    assert again.intact and np.array_equal(stored["embeddings"][order], vectors)
    again.close(None)
