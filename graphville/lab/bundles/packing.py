"""Packs a folder into a bundle. Only files that Graphville knows go in, and each is redacted."""

import platform
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from graphville import __version__
from graphville.errors import InputError
from graphville.files import written_whole
from graphville.lab.bundles import archive, logs, methods, tables
from graphville.lab.bundles.archive import FORMAT, Kind, Manifest, inside
from graphville.lab.bundles.redaction import (
    Redactor,
    drop_from_table,
    held_out_in,
    is_by,
    keys_in_reach,
)
from graphville.lab.bundles.reproducing import Reproduction, reproduce
from graphville.lab.experiments import results
from graphville.lab.experiments.blinding import KEYS
from graphville.lab.experiments.folder import BY_MEASURE, PLOTS, STUDY, SUMMARY, TABLES
from graphville.lab.experiments.study import Study, study_in
from graphville.lab.surveys.panel import ANSWERS
from graphville.lab.validation.records import PEOPLE, PLOT, RECORD, SCORES, Record
from graphville.progress import Progress
from graphville.runs.records import Setup
from graphville.runs.storage.account import MARKER, RUNS, is_experiment
from graphville.runs.storage.damage import SYMPTOMS
from graphville.runs.storage.inbox import INBOX_NAME
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.runs.storage.measures import MEASURES, line_of, read_calls
from graphville.runs.storage.migration import stored_settings
from graphville.scenario.json_file import read_json
from graphville.scenario.selection import hint_among
from graphville.scenario.tables.table import listing

# The held-out columns that are to go in. None stands for all.
Wanted = set[str] | None
METHODS = "methods.md"
_LOGS = (LOG_NAME, "team.sqlite")
_RECORDS = (f"{MEASURES}/**/*.json", f"{MEASURES}/**/*.jsonl", f"{INBOX_NAME}/*.json")
# Before 0.5.0 these were kept beside a run, with every attribute in them.
_CACHES = "cell-*.json"
_LIBRARIES = (
    "langgraph", "langchain-openai", "chromadb", "networkx", "numpy", "scipy", "pydantic",
    "onnxruntime", "xllamacpp",
)  # fmt: skip


@dataclass(frozen=True)
class Packed:
    """`check` is what `reproduce` makes of the new file."""

    files: list[str]
    bytes: int
    check: Reproduction


def bundle(folder: Path, out: Path, include: Collection[str] | None, progress: Progress) -> Packed:
    """`include` names the held-out columns that are wanted. With None, all are."""
    if out.exists():
        raise InputError(f"{out} is already there. Remove it, or choose another --out.")
    kind = _kind_of(folder)
    wanted = None if include is None else {name.strip().lower() for name in include}
    with TemporaryDirectory(prefix="graphville-") as scratch:
        staged = Path(scratch)
        redactor = _STAGERS[kind](folder, staged, wanted, progress)
        _add_tables(kind, staged, redactor.left_out)
        text = methods.written(kind, staged, redactor, versions := _versions())
        (staged / METHODS).write_text(text, "utf-8")
        manifest = Manifest(
            format=FORMAT,
            kind=kind,
            versions=versions,
            left_out=redactor.left_out,
            files=archive.digests(staged),
        )
        out.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(out) as draft:
            archive.write(staged, manifest, draft)
            try:
                check = reproduce(draft, progress)
            except InputError as error:
                raise InputError(str(error).replace(str(draft), f"A bundle of {folder}")) from None
    if redactor.aimed_by:
        progress.note(
            f"Some residents were chosen by {listing(sorted(redactor.aimed_by))}. The bundle "
            "shows who they were, but not which column or value chose them."
        )
    return Packed([archive.MANIFEST, *manifest.files], out.stat().st_size, check)


def _kind_of(folder: Path) -> Kind:
    if (folder / LOG_NAME).is_file():
        return "run"
    if (folder / RECORD).is_file():
        return "validation"
    if not is_experiment(folder):
        raise InputError(
            f"{folder} is not the folder of a town's run, an experiment or a finished validation."
        )
    if not (folder / SUMMARY).is_file():
        raise InputError(f"The experiment in {folder} is not finished. Run its file, to go on.")
    return "experiment"


def _stage_run(run: Path, staged: Path, wanted: Wanted, progress: Progress) -> Redactor:
    redactor = _stage_runs([run], run, staged, wanted, progress)
    with RunLog.open(staged) as log:
        _write_yaml(staged / "scenario.yaml", log.get("scenario"))
        _write_yaml(staged / "settings.yaml", log.get("settings"))
    return redactor


def _stage_experiment(folder: Path, staged: Path, wanted: Wanted, progress: Progress) -> Redactor:
    redactor = _stage_runs(_runs_in(folder), folder, staged, wanted, progress)
    _copy(folder, staged, (MARKER, STUDY, KEYS, *TABLES, *PLOTS), redactor)
    # A rater may have been shown an earlier run, whose residents knew what is now held out.
    _copy_journals(folder, staged, redactor, () if wanted is None else ("prompt",))
    for table in filter(Path.is_file, (staged / name for name in TABLES)):
        drop_from_table(table, redactor.left_out)
    for name, content in study.files.items() if (study := study_in(staged)) else ():
        _write_yaml(inside(staged, name).with_suffix(".yaml"), content)
    if study and (whole := study_in(folder)):
        measures = {measure for cell in whole.cells for measure in cell.figures}
        if any(is_by(measure, redactor.left_out) for measure in measures):
            _redraw(study, staged)
    return redactor


def _redraw(study: Study, staged: Path) -> None:
    """The plots that have a panel for each measure."""
    writers = results.writers(study.cells, results.tables(study))
    for name in BY_MEASURE:
        (staged / name).unlink(missing_ok=True)
        if name in writers:
            writers[name](staged / name)


def _stage_validation(folder: Path, staged: Path, wanted: Wanted, progress: Progress) -> Redactor:
    record = read_json(folder / RECORD, Record)
    redactor = Redactor(keys_in_reach([stored_settings(record.settings)]), None)
    tags = [tag.lower() for tag in record.tags.values()]
    if wanted and wanted != set(tags):
        raise InputError(f"The scores need every held-out answer: --include {','.join(tags)}")
    is_whole = wanted is None or bool(wanted)
    _copy(folder, staged, (RECORD, SCORES, PLOT, *(PEOPLE, ANSWERS) * is_whole), redactor)
    # The journal may have served an earlier validation, which held other questions out.
    _copy_journals(folder, staged, redactor, () if wanted is None else ("prompt", "reply"))
    redactor.held.update([] if is_whole else tags)
    return redactor


_STAGERS = {"run": _stage_run, "experiment": _stage_experiment, "validation": _stage_validation}


def _stage_runs(
    runs: list[Path], folder: Path, staged: Path, wanted: Wanted, progress: Progress
) -> Redactor:
    """A column that any of the runs holds out is left out of all."""
    setups = [_setup(run) for run in runs if (run / LOG_NAME).is_file()]
    held = sorted({key for setup in setups for key in held_out_in(setup.scenario)})
    for name in sorted((wanted or set()).difference(held)):
        raise InputError(
            f"--include: no held-out column is called '{name}'.{hint_among(name, held)}"
        )
    redactor = Redactor(keys_in_reach(setup.settings for setup in setups), wanted)
    for setup in setups:
        redactor.read(setup.scenario)
    for town in (setup.scenario for setup in setups):
        told = {key for each in town.residents for key in each.attributes}
        if known := sorted(redactor.held & told - {*town.hold_out, *town.groups}):
            raise InputError(
                f"One scenario holds out {listing(known)}, but another's residents know it, so "
                f"it is in their logs. To share it all the same: --include {','.join(known)}"
            )
    with progress.task("Packing") as advance:
        for done, run in enumerate(runs, 1):
            target = staged / run.relative_to(folder)
            for log in filter(Path.is_file, (run / name for name in _LOGS)):
                try:
                    logs.copy_log(log, target / log.name, redactor)
                except SYMPTOMS as error:
                    raise InputError(f"Cannot copy the log {log}: {error}.") from None
            _copy(run, target, _RECORDS, redactor)
            advance(done, len(runs))
    return redactor


def _runs_in(folder: Path) -> list[Path]:
    """Those that its tables rest on, with their common pasts."""
    if not (study := study_in(folder)):
        return sorted({log.parent for name in _LOGS for log in (folder / RUNS).glob(f"*/{name}")})
    runs = {inside(folder, cell.run) for cell in study.cells}
    for run in sorted(runs):
        if not any((run / name).is_file() for name in _LOGS):
            raise InputError(f"{run} is gone. Run the experiment's file again, to bring it back.")
        if (run / LOG_NAME).is_file():
            with RunLog.open(run) as log:
                parent = Path((log.get("forked") or {}).get("parent", run.name)).name
            runs |= (
                {run.with_name(parent)} if (run.with_name(parent) / LOG_NAME).is_file() else set()
            )
    return sorted(runs)


def _setup(run: Path) -> Setup:
    with RunLog.open(run) as log:
        return log.setup


def _add_tables(kind: Kind, staged: Path, left_out: list[str]) -> None:
    """Only those that the folder does not hold. The others are checked as the user has them."""
    if not any((staged / name).is_file() for name in (STUDY, PEOPLE)):
        tables.compute(kind, staged, staged, left_out)


def _copy_journals(folder: Path, staged: Path, redactor: Redactor, blank: Collection[str]) -> None:
    blanks: dict[str, Any] = dict.fromkeys(blank, "")
    for path in _own_files(folder, [f"{MEASURES}/calls-*.jsonl"]):
        (staged / MEASURES).mkdir(exist_ok=True)
        with path.open("rb") as lines, (staged / MEASURES / path.name).open("wb") as copy:
            for call in read_calls(lines):
                copy.write(redactor.text(line_of(replace(call, **blanks)).decode()).encode())


def _copy(folder: Path, staged: Path, patterns: Collection[str], redactor: Redactor) -> None:
    for path in _own_files(folder, patterns):
        try:
            redactor.copy(path, staged / path.relative_to(folder))
        except ValueError:
            raise InputError(f"{path} is damaged. Restore it or remove it.") from None


def _own_files(folder: Path, patterns: Collection[str]) -> Iterator[Path]:
    """A link may lead to anything of the user's."""
    for path in (path for pattern in patterns for path in sorted(folder.glob(pattern))):
        is_own = path.resolve() == folder.resolve() / path.relative_to(folder)
        if is_own and path.is_file() and not path.match(_CACHES) and path.name[0] != ".":
            yield path


def _write_yaml(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    path.write_text(yaml.dump(content, Dumper=dumper, allow_unicode=True, sort_keys=False), "utf-8")


def _versions() -> dict[str, str]:
    found = {"graphville": __version__, "python": platform.python_version()}
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
