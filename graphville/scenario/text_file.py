"""Reads text that was saved as Unicode, and writes it without overwriting."""

import json
import re
import unicodedata
from pathlib import Path

from graphville.errors import InputError
from graphville.files import written_whole

MOST_BYTES = 50_000_000
_FENCED = re.compile(r"(?s)\A```\w*(\n.*\n)```\s*\Z")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u200e\u200f\ufeff]|\x1a\Z")
# No-break spaces, and full-width digits and letters.
_WIDE = re.compile(r"[\xa0\u202f\u3000\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB.")
    return raw


def read_text(path: Path) -> str:
    raw = read_bytes(path)
    try:
        # It tells Unicode's forms apart by their marks and zero bytes. The libraries that guess at
        # older encodings silently misread English text with a few foreign names.
        return raw.decode(json.detect_encoding(raw)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. It is in an older encoding, such as "
            "Windows-1252 or GBK, or is a workbook or a document. Save it as UTF-8 text; in Excel, "
            "choose 'CSV UTF-8'."
        ) from None


def read_typed(path: Path) -> str:
    """Reads text and removes the invisible characters that pasting adds. Line numbers stay."""
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", read_text(path)))
    text = _INVISIBLE.sub("", _FENCED.sub(r"\1", text))
    return _WIDE.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)


def check_unused(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} is already there. Remove it, or choose another --out.")


def write_new(path: Path, text: str) -> None:
    check_unused(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(path) as draft:
        draft.write_text(text, "utf-8", newline="\n")
