"""Chroma's index saves room that it has allocated and never filled. That room holds whatever the
process had there before, which may be a key or a forgotten memory."""

import struct
from pathlib import Path

# The start of hnswlib's header: its version, and later the rows saved and the bytes in a row.
_HEADER, _VERSION = struct.Struct("<i16xQQ"), 1


def wipe(store: Path) -> None:
    for header in store.glob("*/header.bin"):
        version, rows, width = _HEADER.unpack_from(header.read_bytes())
        if version == _VERSION:
            _zero(header.with_name("data_level0.bin"), rows * width)
            # Only a cosine space sets or reads these lengths.
            _zero(header.with_name("length.bin"), 0)


def _zero(path: Path, start: int) -> None:
    with path.open("r+b") as file:
        file.seek(start)
        if length := len(file.read().rstrip(b"\0")):
            file.seek(start)
            file.write(bytes(length))
