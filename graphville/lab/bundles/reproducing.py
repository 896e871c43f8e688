"""Computes a bundle's tables again, and finds the first difference from those that it holds."""

import csv
import json
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from graphville import __version__
from graphville.errors import InputError
from graphville.lab.bundles import archive, logs, tables
from graphville.lab.bundles.archive import Manifest
from graphville.progress import Progress
from graphville.runs.storage.damage import SYMPTOMS
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.text.words import clip

# Another processor or library may round the last digits otherwise.
TOLERANCE, LONGEST_SHOWN = 1e-9, 200
_NAMES_OF_A_ROW = ("measure", "condition", "contrast", "subgroup", "seed", "survey", "resident")
NOTHING = "(nothing)"


@dataclass(frozen=True)
class Difference:
    file: str
    where: str
    bundled: Any
    computed: Any


@dataclass(frozen=True)
class Reproduction:
    """`as_given` are the tables that the bundle's records are not enough for, and why."""

    kind: str
    made_by: str
    tables: list[str]
    as_given: dict[str, str]
    left_out: list[str]
    difference: Difference | None


@contextmanager
def unpacked(file: Path) -> Iterator[tuple[Path, Manifest]]:
    """In a temporary folder. Whatever goes wrong in reading it is put down to the bundle."""
    with TemporaryDirectory(prefix="graphville-") as scratch:
        folder = Path(scratch) / "bundle"
        try:
            try:
                manifest = archive.unpack(file, folder)
                for name in (name for name in manifest.files if name.endswith(".sqlite")):
                    logs.check_inert(folder / name, name)
                yield folder, manifest
            except (*SYMPTOMS, RecursionError, csv.Error) as error:
                problem = f"its records cannot be read ({type(error).__name__})"
                raise archive.damaged(problem) from None
        except InputError as error:
            problem = str(error).replace(str(folder), file.name)
            raise InputError(f"{file} cannot be used. {problem}") from None


def reproduce(file: Path, progress: Progress, keep: Path | None = None) -> Reproduction:
    """`keep` is a new folder to leave the bundle in, unpacked."""
    if keep and keep.exists() and (keep.is_file() or any(keep.iterdir())):
        raise InputError(f"{keep} is not an empty folder. Choose another --out.")
    with unpacked(file) as (folder, manifest), progress.task("Computing the tables again"):
        made_by, digests = manifest.versions["graphville"], archive.digests(folder)
        out = folder.with_name("computed")
        as_given = tables.compute(manifest.kind, folder, out, manifest.left_out)
        computed, is_strict = archive.digests(out), made_by == __version__
        # A later version may have more tables, and more columns in them.
        names = [name for name in manifest.files if tables.is_a_table(name)]
        names += [name for name in computed if name not in names and is_strict]
        names = sorted(set(names) - set(as_given), key=tables.order)
        differences = chain(
            *(_in_table(name, folder / name, out / name, is_strict) for name in names),
            _in_logs(folder, manifest),
            (
                Difference(name, "its SHA-256", digest, digests.get(name, NOTHING))
                for name, digest in manifest.files.items()
                if digests.get(name) != digest
            ),
        )
        first = next(differences, None)
        if keep:
            shutil.copytree(folder, keep, dirs_exist_ok=True)
    return Reproduction(manifest.kind, made_by, names, as_given, manifest.left_out, first)


def _in_logs(folder: Path, manifest: Manifest) -> Iterator[Difference]:
    for name in (name for name in manifest.files if Path(name).name == LOG_NAME):
        with RunLog.open((folder / name).parent) as log:
            tick = logs.first_altered_tick(log)
            if tick is not None:
                computed = log.history(tick).digest(log.digest(tick))
                where = f"the digest of the events and memories of tick {tick}"
                yield Difference(name, where, log.digest(tick + 1), computed)


def _in_table(name: str, bundled: Path, computed: Path, is_strict: bool) -> Iterator[Difference]:
    if not (bundled.is_file() and computed.is_file()):
        there = ("a table" if path.is_file() else NOTHING for path in (bundled, computed))
        yield Difference(name, "the whole file", *there)
        return
    for number, (was, now) in enumerate(zip_longest(_rows(bundled), _rows(computed)), 1):
        row = next((each for each in (was, now) if isinstance(each, dict)), {})
        named = ", ".join(str(row[key]) for key in _NAMES_OF_A_ROW if key in row)
        place = [] if bundled.suffix == ".json" else [f"row {number}" + f" ({named})" * bool(named)]
        for path, *values in _unlike(was, now, place, is_strict):
            shown = (clip(str(value), LONGEST_SHOWN) for value in values)
            yield Difference(name, clip(", ".join(path), 2 * LONGEST_SHOWN), *shown)


def _rows(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".json":
            yield json.load(file)
        else:
            yield from csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file)


def _unlike(
    was: Any, now: Any, path: list[str], is_strict: bool
) -> Iterator[tuple[list[str], Any, Any]]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now if is_strict else was:
            pair = was.get(key, NOTHING), now.get(key, NOTHING)
            yield from _unlike(*pair, [*path, str(key)], is_strict)
    elif isinstance(was, list) and isinstance(now, list):
        for number, pair in enumerate(zip_longest(was, now, fillvalue=NOTHING), 1):
            yield from _unlike(*pair, [*path, f"item {number}"], is_strict)
    elif was != now and not _are_close(was, now):
        yield path, NOTHING if was is None else was, NOTHING if now is None else now


def _are_close(was: Any, now: Any) -> bool:
    try:
        one, other = float(was), float(now)
    except (TypeError, ValueError):
        return False
    is_rounded = not (one.is_integer() and other.is_integer())
    return is_rounded and math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE**1.5)
