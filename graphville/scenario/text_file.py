"""Reads text in whichever encoding it was saved, and writes it without overwriting."""

import codecs
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from graphville.errors import InputError
from graphville.files import written_whole

MOST_BYTES = 50_000_000
_FENCED = re.compile(r"(?s)\A```\w*(\n.*\n)```\s*\Z")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u200e\u200f\ufeff]|\x1a\Z")
# No-break spaces, and full-width digits and letters.
_WIDE = re.compile(r"[\xa0\u202f\u3000\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]")
_WESTERN = re.compile(r"[\xc0-\xd6\xd8-\xf6\xf8-\xfc\xa0£€°«»¿¡\u2013-\u2026\u0152\u0153]{1,3}")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB.")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path} is a workbook or an archive. Save it as CSV or plain text.")
    try:
        return raw.decode(_unicode_encoding(raw)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        if text := _decode_windows_text(raw):
            return text
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8."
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


def _unicode_encoding(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = raw[:400:2].count(0), raw[1:400:2].count(0)
    return "utf-8" if max(even, odd) < 4 else "utf-16-le" if odd > even else "utf-16-be"


def _decode_windows_text(raw: bytes) -> str | None:
    """What Windows saves in China or in the West, if the text is plainly one of the two.

    Libraries guess from statistics, and silently misread English text with a few foreign names:
    charset-normalizer takes "Peña" for Chinese, and chardet takes Chinese names for Western text.
    """
    if re.search(r"[^\x00-\x7f]{2}|[\xc0-\xff\u2013-\u2026]", raw.decode("utf-8", "ignore")):
        # Partly UTF-8. Chinese in GBK can look so by chance, but never for most of its length.
        lost = raw.decode("utf-8", "replace").count("\ufffd")
        if lost < len(re.findall(rb"[\x80-\xff]", raw)) / 4:
            return None
    with suppress(UnicodeDecodeError):
        text = raw.decode("gb18030")
        wide = re.sub(r"[\x00-\x7f]", "", text)
        if len(wide.encode("gb2312", "ignore")) / 2 >= 0.8 * len(wide):
            return text
    with suppress(UnicodeDecodeError):
        text = raw.decode("cp1252")
        if all(map(_WESTERN.fullmatch, re.findall(r"[^\x00-\x7f]+", text))):
            return text
    return None
