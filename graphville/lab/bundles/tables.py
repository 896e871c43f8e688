"""Computes the tables of an unpacked bundle from its records, with no model and no network."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from graphville.lab.bundles.archive import Kind, inside
from graphville.lab.bundles.logs import offline
from graphville.lab.bundles.redaction import drop_from_table
from graphville.lab.experiments import results
from graphville.lab.experiments.cells import Cell
from graphville.lab.experiments.folder import RESULTS, TABLES
from graphville.lab.experiments.measuring import cell_of
from graphville.lab.experiments.results import write_table
from graphville.lab.experiments.study import study_in
from graphville.lab.reports.export import history_tables
from graphville.lab.reports.report import report
from graphville.lab.reports.tables import write_csv
from graphville.lab.surveys.panel import ANSWERS
from graphville.lab.validation import records
from graphville.lab.validation.records import PEOPLE, RECORD, SCORES, Person, Record
from graphville.lab.validation.scores import scores
from graphville.lab.validation.validating import answer_rows
from graphville.runs.storage.account import RUNS
from graphville.runs.storage.log import LOG_NAME
from graphville.scenario.json_file import read_json

# Where a bundle has the tables that its folder did not hold.
COMPUTED = "tables"
# These would only repeat the log.
_OF_THE_LOG = ("events", "memories", "calls")
_TOO_OLD = "before 0.5.0, an experiment kept no record of what it compared"
_HELD_OUT = "it needs the people's held-out answers, which `bundle --include-all` puts in"
_OF_A_TEAM = "a team's figures rest on its tasks and its scorer, which are not in the bundle"


def compute(kind: Kind, folder: Path, out: Path, left_out: Collection[str]) -> dict[str, str]:
    """Writes them in `out`, under their names in the bundle. Returns those that the bundle's
    records are not enough for, each with the reason."""
    (out / COMPUTED).mkdir(parents=True, exist_ok=True)
    if kind == "run":
        return _of_a_run(folder, out / COMPUTED)
    if kind == "validation":
        return _of_a_validation(folder, out)
    return _of_an_experiment(folder, out, left_out)


def is_a_table(name: str) -> bool:
    return name in (*TABLES, SCORES, ANSWERS) or name.startswith(f"{COMPUTED}/")


def _of_a_run(run: Path, out: Path) -> dict[str, str]:
    with offline(run) as past:
        _write_json(out / "report.json", report(past))
        for name, (rows, columns) in history_tables(past).items():
            if name not in _OF_THE_LOG:
                write_csv(out / f"{name}.csv", rows, columns)
    return {}


def _of_an_experiment(folder: Path, out: Path, left_out: Collection[str]) -> dict[str, str]:
    if not (study := study_in(folder)):
        for log in sorted((folder / RUNS).glob(f"*/{LOG_NAME}")):
            with offline(log.parent) as past:
                _write_json(out / COMPUTED / f"{log.parent.name}.json", report(past))
        return {name: _TOO_OLD for name in TABLES if (folder / name).is_file()}

    def again(cell: Cell) -> Cell:
        if not cell.observed:
            return cell
        inside(folder, cell.observed)
        by = [key for key in cell.subgroups if key not in left_out]
        with offline(inside(folder, cell.run)) as past:
            return cell_of(past, cell.observed, cell.condition, cell.factors, by)

    given = {} if all(cell.observed for cell in study.cells) else {RESULTS: _OF_A_TEAM}
    for name, rows in results.tables(replace(study, cells=list(map(again, study.cells)))).items():
        if rows and name in TABLES:
            write_table(rows, out / name)
            drop_from_table(out / name, left_out)
    return given


def _of_a_validation(folder: Path, out: Path) -> dict[str, str]:
    if (folder / PEOPLE).is_file():
        record, people = records.read(folder)
        _write_json(out / SCORES, scores(record, people))
        write_table(list(answer_rows(record, people)), out / ANSWERS)
        return {}
    record = read_json(folder / RECORD, Record)
    silent = [Person(row=each.row, answers={}, predicted={}) for each in record.residents]
    questions = scores(record, silent)["questions"]
    _write_json(
        out / COMPUTED / "residents.json", {q: s["residents"] for q, s in questions.items()}
    )
    return {SCORES: _HELD_OUT}


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False, default=str), "utf-8")


def order(name: str) -> tuple[int, str]:
    """The tables that a paper quotes come first."""
    quoted = (*TABLES, SCORES, f"{COMPUTED}/report.json")
    return quoted.index(name) if name in quoted else len(quoted), name
