"""An experiment's folder, in which no result that was paid for is ever written over."""

import json
import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from graphville import __version__
from graphville.errors import InputError
from graphville.files import write_whole, written_together
from graphville.lab.experiments.cells import Writers
from graphville.lab.reports.tables import read_csv
from graphville.progress import Progress
from graphville.runs.storage.account import MARKER, RUNS, is_experiment

RESULTS, SUMMARY, PUBLISHED = "results.csv", "summary.csv", "published.csv"
ANSWERS, SURVEYED = "answers.jsonl", "survey-answers.csv"
CONTRASTS, SUBGROUPS, STUDY = "contrasts.csv", "subgroups.csv", "study.json"
TABLES = (SUMMARY, CONTRASTS, SUBGROUPS, RESULTS, PUBLISHED, ANSWERS, SURVEYED)
BY_MEASURE = ("measures.png", "contrasts.png")
PLOTS = (*BY_MEASURE, "spread-*.png", "size-against-time.png", "consolidation.png")
# It did not write its number in the marker.
FIRST_VERSION = "0.1.0"


def claim(out: Path, uses_a_model: bool, progress: Progress) -> None:
    if not is_experiment(out):
        if out.exists() and (out.is_file() or any(out.iterdir())):
            raise InputError(
                f"{out} holds something other than an experiment. Choose another --out."
            )
        out.mkdir(parents=True, exist_ok=True)
        _mark(out)
    if not uses_a_model and _models_in(out):
        raise InputError(
            f"{out} holds a model's results, which the rules' would replace. Choose another "
            f"--out. To see those results, with no endpoint: graphville experiment {out}"
        )
    if (version := version_of(out)) != __version__:
        progress.note(
            f"{out} was made by Graphville {version}, which may behave differently. None of its "
            "runs or answers is reused: every condition is run again. Its runs stay in "
            f"{out / RUNS}. To see its results: graphville experiment {out}"
        )


def replace_results(out: Path, writers: Writers, progress: Progress) -> list[Path]:
    """The files replace the earlier ones together, so that they never tell of two experiments.
    Those that cannot be had again for nothing are saved first."""
    paths = [out / name for name in writers]
    earlier = [path for name in (*TABLES, *PLOTS, STUDY) for path in out.glob(name)]
    with written_together(paths) as drafts:
        for write, draft in zip(writers.values(), drafts, strict=True):
            write(draft)
        new = dict(zip(paths, drafts, strict=True))
        is_changed = any(
            path not in new or path.read_bytes() != new[path].read_bytes()
            for path in earlier
            if path.name in TABLES
        )
        if is_changed and (_models_in(out) != set() or version_of(out) != __version__):
            progress.note(f"The earlier results are saved in {_save(out, earlier)}.")
    for outdated in set(earlier) - set(paths):
        outdated.unlink()
    _mark(out)
    return paths


def results_of(out: Path, version: str) -> Path:
    """Where the first results that a version wrote are saved."""
    return out / f"results-{re.sub(r'[^0-9A-Za-z.]', '', version)}"


def _save(out: Path, files: list[Path]) -> Path:
    first = results_of(out, version_of(out))
    names = (Path(f"{first}-{number}") if number > 1 else first for number in count(1))
    saved = next(name for name in names if not name.exists())
    saved.mkdir()
    with written_together(saved / file.name for file in files) as drafts:
        for file, draft in zip(files, drafts, strict=True):
            shutil.copyfile(file, draft)
    return saved


def _models_in(out: Path) -> set[str] | None:
    """The minds, other than the rules, behind its results. None if those cannot be read."""
    with suppress(InputError):
        rows = (row for _, row in read_csv(out / RESULTS, ["mind"]))
        minds = {row.get(key, "") for row in rows for key in ("mind", "judge", "judged_by")}
        return minds - {"rules", ""}
    return None


def _mark(out: Path) -> None:
    write_whole(out / MARKER, json.dumps({"made_by": __version__}))


def version_of(out: Path) -> str:
    return str(json.loads((out / MARKER).read_bytes()).get("made_by", FIRST_VERSION))
