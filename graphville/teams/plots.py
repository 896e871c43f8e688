"""Learning curves, and team size against time."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from matplotlib.ticker import MaxNLocator

from graphville.lab.reports.plots import BLUE, GREY, ORANGE, drawing
from graphville.teams.metrics import mean, running_means, shown

Report = Mapping[str, Any]
# Lines often coincide, and a broken one lets the other show.
_DASHES = ("-", "-.", "-", "--")


def plot_learning(report: Report, path: Path) -> Path:
    curves, tasks = report["curves"], range(1, report["tasks"] + 1)
    compared = report["memory"] != "none" and curves["cma"] is not None
    with drawing(path, 10 if compared else 6.5, 3.8) as figure:
        figure.suptitle(f"{report['stream']}: {report['mind']} mind, seed {report['seed']}")
        grid: Any = figure.subplots(1, 1 + compared, squeeze=False)[0]
        grid[0].plot(tasks, curves["score"], ".", color=BLUE, alpha=0.35, label="each task")
        label = "no memory" if report["memory"] == "none" else f"{report['memory']} memory"
        grid[0].plot(
            tasks, curves["as"], color=BLUE, lw=2, label=f"{label}: AAS {shown(report['aas'])}"
        )
        if compared:
            label = f"no memory: AAS {shown(report['baseline_aas'])}"
            grid[0].plot(tasks, curves["baseline_as"], color=GREY, lw=2, label=label)
            grid[1].axhline(0, color=GREY, lw=0.8)
            grid[1].plot(tasks, curves["cma"], color=ORANGE, lw=2)
            grid[1].set(title="Summed gain over no memory (CMA)", ylabel="points")
        grid[0].set(title="Running mean score (AS)", ylabel="score", ylim=(-3, 103))
        for axes in grid:
            axes.set_xlabel("tasks")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        figure.legend(loc="outside lower center", ncols=3)
    return path


def plot_size_against_time(reports: Sequence[Report], caption: str, path: Path) -> Path:
    """A panel for each topology and a line for each size: where a small team's line passes the
    level at which a large one starts, experience has made up for size."""
    topologies = list(dict.fromkeys(report["memory"] for report in reports))
    sizes = list(dict.fromkeys(report["size"] for report in reports))
    with drawing(path, 1.5 + 3.2 * len(topologies), 6.6) as figure:
        figure.suptitle(f"Team size against time ({caption})")
        grid: Any = figure.subplots(2, len(topologies), squeeze=False, sharex=True, sharey=True)
        for (above, below), topology in zip(grid.T, topologies, strict=True):
            for size, dashes in zip(sizes, cycle(_DASHES)):
                own = [r for r in reports if (r["memory"], r["size"]) == (topology, size)]
                scores = list(map(mean, zip(*(r["curves"]["score"] for r in own), strict=True)))
                tasks, window = range(1, len(scores) + 1), max(1, len(scores) // 6)
                recent = [mean(scores[max(0, end - window) : end]) for end in tasks]
                above.plot(tasks, running_means(scores), dashes, lw=2, label=_team_of(size))
                below.plot(tasks, recent, dashes, lw=2)
            above.set(title=_memory(topology), ylim=(0, 103))
            below.set_xlabel("tasks")
            below.xaxis.set_major_locator(MaxNLocator(integer=True))
        grid[0, 0].set_ylabel("running mean score (AS)")
        grid[1, 0].set_ylabel(f"mean of the last {window} tasks")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
    return path


def plot_consolidation(reports: Sequence[Report], caption: str, path: Path) -> Path:
    remembering = [report for report in reports if report["consolidate_every"]]
    every = sorted({report["consolidate_every"] for report in remembering})
    with drawing(path, 9, 3.6) as figure:
        figure.suptitle(f"Consolidating every N episodes ({caption})")
        grid: Any = figure.subplots(1, 2)
        titles = {"aas": "AAS", "memory_tokens": "Tokens of memory in a prompt"}
        for axes, (measure, title) in zip(grid, titles.items(), strict=True):
            topologies = dict.fromkeys(report["memory"] for report in remembering)
            for topology, style in zip(topologies, ("o-", "s-.", "x--"), strict=False):
                own = [report for report in remembering if report["memory"] == topology]
                means = [
                    mean(r[measure] for r in own if r["consolidate_every"] == n) for n in every
                ]
                axes.plot(list(map(str, every)), means, style, label=_memory(topology))
            axes.set(title=title, xlabel="N", ylim=(0, 1.15 * axes.get_ylim()[1] or 1))
        grid[0].legend(loc="lower left")
    return path


def _memory(topology: str) -> str:
    return "no memory" if topology == "none" else f"{topology} memory"


def _team_of(size: int | None) -> str:
    return f"team of {size}" if size else "the tasks' own teams"
