"""A bundle's ZIP file and its manifest. One that is being read is a stranger's, and not trusted."""

import hashlib
import re
import shutil
import zlib
from pathlib import Path
from typing import Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, ValidationError

from graphville.errors import InputError
from graphville.text.words import clip

MANIFEST, FORMAT = "bundle.json", 1
MEGABYTE = 1_000_000
MOST_BYTES, MOST_FILES, MOST_MANIFEST_BYTES = 4000 * MEGABYTE, 100_000, 30 * MEGABYTE
# Past this size, no real bundle is packed as tightly as this.
ANY_PACKING_UP_TO, TIGHTEST_PACKING = 100 * MEGABYTE, 200
# Only data, so that no checkpoint, pickle, plug-in or Chroma store is ever unpacked.
_DATA = re.compile(r"(?:.*/)?(?:run|team)\.sqlite|.*\.(?:jsonl?|csv|png|md|yaml)")
_LEAVES_THE_FOLDER = re.compile(r"^/|[\\:\x00-\x1f]|(?:^|/)\.\.?(?:/|$)")
Kind = Literal["run", "experiment", "validation"]


class _Format(BaseModel):
    format: int


class Manifest(_Format):
    """`files` has each file's SHA-256. `left_out` names the columns that were held back."""

    kind: Kind
    versions: dict[str, str]
    left_out: list[str]
    files: dict[str, str]


def inside(folder: Path, name: str) -> Path:
    if _LEAVES_THE_FOLDER.search(name):
        raise InputError(f"It names a path that leaves its folder: {clip(name, 200)}")
    return folder / name


def digests(folder: Path) -> dict[str, str]:
    found = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        found[path.relative_to(folder).as_posix()] = digest
    return found


def write(folder: Path, manifest: Manifest, file: Path) -> None:
    """With no dates, so that the same folder gives the same bytes."""
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=1), "utf-8")
    with ZipFile(file, "w") as archive:
        for name in (MANIFEST, *manifest.files):
            entry = ZipInfo(name)
            entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
            entry.file_size = (folder / name).stat().st_size
            with (folder / name).open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


def unpack(file: Path, folder: Path) -> Manifest:
    """Writes only the files that the manifest lists, and none until all are found fit."""
    if not file.is_file():
        what = "It is a folder" if file.is_dir() else "There is no such file"
        raise InputError(f"{what}. Give a file that `graphville bundle` wrote.")
    _check_limits(0, file.stat().st_size, file)
    try:
        with ZipFile(file) as archive:
            entries = archive.infolist()
            _check_limits(len(entries), sum(entry.file_size for entry in entries), file)
            for entry in entries:
                inside(folder, entry.filename.removeprefix("./") or "_")
                # The other methods can take any amount of memory for one small read.
                if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise InputError("It is encrypted, or packed by another method than Deflate.")
            manifest, top = _manifest_in(archive)
            present = set(archive.namelist())
            for name in manifest.files:
                if not _DATA.fullmatch(inside(Path(), name).as_posix()):
                    raise InputError(f"It lists {clip(name, 200)}, which is no file of a bundle's.")
                if top + name not in present:
                    raise damaged(f"{clip(name, 200)} is missing")
            for name in (MANIFEST, *manifest.files):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(top + name) as source, (folder / name).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise damaged("it is not a whole ZIP file") from None
    return manifest


def damaged(problem: str) -> InputError:
    return InputError(f"It is damaged: {problem}. Download it again, or ask for another copy.")


def _check_limits(files: int, size: int, file: Path) -> None:
    most = min(MOST_BYTES, max(ANY_PACKING_UP_TO, TIGHTEST_PACKING * file.stat().st_size))
    if files > MOST_FILES:
        raise InputError(
            f"It is too large: it has {files:,} files, and the limit is {MOST_FILES:,}."
        )
    if size > most:
        raise InputError(
            f"It is too large: it would unpack to {size / MEGABYTE:,.0f} MB. The limit is "
            f"{MOST_BYTES // MEGABYTE:,} MB, and {TIGHTEST_PACKING} times the file's own size."
        )


def _manifest_in(archive: ZipFile) -> tuple[Manifest, str]:
    """With the folder that it is in, since one that was packed again by hand may have one."""
    found = [e for e in archive.infolist() if e.filename.rpartition("/")[2] == MANIFEST]
    if not found:
        raise InputError(
            f"It is not a bundle: it has no {MANIFEST}. `graphville bundle` makes one."
        )
    entry = min(found, key=lambda each: len(each.filename))
    if entry.file_size > MOST_MANIFEST_BYTES:
        raise InputError(f"It is too large: {MANIFEST} is over {MOST_MANIFEST_BYTES:,} bytes.")
    with archive.open(entry) as source:
        text = source.read(MOST_MANIFEST_BYTES)
    try:
        if _Format.model_validate_json(text).format > FORMAT:
            raise InputError("It was made by a later Graphville. Upgrade to open it.")
        return Manifest.model_validate_json(text), entry.filename.removesuffix(MANIFEST)
    except ValidationError:
        raise damaged(f"{MANIFEST} cannot be read") from None
