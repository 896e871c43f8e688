"""Runs an experiment's conditions on each seed. A second call does only what is left."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from graphville.lab.experiments import results
from graphville.lab.experiments.cells import Cell, Design
from graphville.lab.experiments.folder import STUDY, claim, replace_results
from graphville.lab.experiments.study import Study
from graphville.lab.reports.report import usage
from graphville.lab.reports.tables import Row
from graphville.minds.mind import models_in_use
from graphville.progress import Progress
from graphville.runs.run import full_disk_stops
from graphville.runs.storage.account import calls_paid_by
from graphville.runs.storage.folder import owning

W = TypeVar("W", bound=Progress)


@dataclass(frozen=True)
class Results:
    """`model` is the usage of all that the experiment's folder has paid for."""

    cells: list[Cell]
    summary: list[Row]
    contrasts: list[Row]
    subgroups: list[Row]
    published: list[Row]
    model: Row
    files: list[Path]


async def run_experiment(design: Design[W], out: Path, watcher: W) -> Results:
    plan, settings = design.plan, list(map(design.settings, design.baselines))
    with full_disk_stops():
        claim(out, any(map(models_in_use, settings)), watcher)
        with owning(out):
            cells = [
                await design.cell(condition, seed, out, watcher)
                for seed in plan.seeds
                for condition in design.baselines
            ]
            baselines = dict(design.baselines)
            study = Study(
                baselines, plan.comparisons(baselines), plan.published, cells, plan.files()
            )
            tables = results.tables(study)
            writers = results.writers(cells, tables) | design.plots(cells) | {STUDY: study.write}
            files = replace_results(out, writers, watcher)
            shown = {key: tables[name] for key, name in results.SHOWN.items()}
            spent = usage(calls_paid_by(out, settings[0]))
            return Results(cells, **shown, model=spent, files=files)
