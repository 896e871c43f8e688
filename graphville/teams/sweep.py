"""Runs teams of each size with each kind of memory, and compares them with no memory."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args

from graphville.lab.experiments.results import interval
from graphville.lab.experiments.runner import claim
from graphville.lab.reports.tables import Row, write_csv
from graphville.runs.run import disk_faults_stop
from graphville.runs.storage.folder import owning
from graphville.teams import metrics, plots
from graphville.teams.identity import default_folder
from graphville.teams.log import open_log
from graphville.teams.loop import TeamWatcher, run_team
from graphville.teams.memory.records import Topology
from graphville.teams.report import team_report
from graphville.teams.setup import TeamSetup
from graphville.teams.signals import sigterm_stops

FACTORS = ("size", "memory", "consolidate_every", "recall")
MEASURES = (
    "ts", "cs", "as", "aas", "late", "gain", "cma", "tokens", "memory_tokens", "chance",
    "fallbacks",
)  # fmt: skip


async def run_sweep(setups: Sequence[TeamSetup], out: Path, watcher: TeamWatcher) -> list[Row]:
    """Each team's run without memory comes just before its runs with memory."""
    claim(out, [])
    cells: list[Row] = []
    with sigterm_stops(), owning(out), watcher.task(f"Running {len(setups)} teams") as advance:
        for setup in setups:
            folder = default_folder(out / "runs", setup)
            await run_team(folder, setup, watcher)
            with open_log(folder) as log:
                report = team_report(log, setup)
            scores = report["curves"]["score"]
            if setup.options.memory == "none":
                plain = scores
            if setup.options.memory not in get_args(Topology):
                report |= {"consolidate_every": None, "recall": None}
            compared = {
                "run": f"runs/{folder.name}",
                "fallbacks": report["model"]["fallbacks"],
                "late": fmean(scores[-max(1, len(scores) // 4) :]),
                "gain": report["aas"] - metrics.aas(plain),
                "cma": metrics.cumulative_gain(scores, plain)[-1],
            }
            cells.append(report | compared)
            advance(len(cells), len(setups))
    return cells


def figures(cell: Row) -> Row:
    return {key: cell[key] for key in (*FACTORS, "seed", "mind", "judge", "run", *MEASURES)}


def summarise(cells: Sequence[Row]) -> list[Row]:
    """Means over the seeds. AAS, and its paired gain over no memory, have 95% intervals."""
    groups = defaultdict(list)
    for cell in cells:
        groups[tuple(cell[factor] for factor in FACTORS)].append(cell)
    rows = []
    for levels, own in groups.items():
        row: Row = dict(zip(FACTORS, levels, strict=True))
        row |= {"mind": own[0]["mind"], "seeds": len(own)}
        for measure in MEASURES:
            values = [cell[measure] for cell in own if cell[measure] is not None]
            row[measure], low, high = interval(values) if values else (None, None, None)
            if measure in ("aas", "gain"):
                row |= {f"{measure}_low": low, f"{measure}_high": high}
        rows.append(row)
    return rows


def write_results(cells: Sequence[Row], summary: Sequence[Row], out: Path) -> list[Path]:
    paths, rows = [out / "summary.csv", out / "results.csv"], list(map(figures, cells))
    with disk_faults_stop():
        write_csv(paths[0], summary, list(summary[0]))
        write_csv(paths[1], rows, list(rows[0]))
        title = caption(cells)
        paths.append(plots.plot_size_against_time(cells, title, out / "size-against-time.png"))
        if len({cell["consolidate_every"] for cell in cells} - {None}) > 1:
            paths.append(plots.plot_consolidation(cells, title, out / "consolidation.png"))
    return paths


def caption(cells: Sequence[Row]) -> str:
    seeds = len({cell["seed"] for cell in cells})
    averaged = f"mean of {seeds} seeds" if seeds > 1 else "one seed"
    return f"{cells[0]['stream']}, {cells[0]['mind']} mind, {averaged}"
