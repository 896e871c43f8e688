"""Pictures of an experiment: every measure by condition, and how a topic spread."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from graphville.lab.experiments.cells import Cell, by_condition
from graphville.lab.intervals import interval
from graphville.lab.reports.plots import BLUE, GREY, drawing
from graphville.lab.reports.tables import Row

MOST_CONDITIONS_DRAWN = 60


def caption(cells: Sequence[Cell]) -> str:
    minds = " and ".join(dict.fromkeys(mind for c in cells for mind in c.mind.split(" and ")))
    seeds = len({cell.seed for cell in cells})
    return f"{minds} mind, " + (f"mean of {seeds} seeds" if seeds > 1 else "one seed")


def plot_measures(cells: Sequence[Cell], summary: Sequence[Row], path: Path) -> None:
    names, conditions = list(dict.fromkeys(row["measure"] for row in summary)), by_condition(cells)
    heights = {name: -n for n, name in enumerate(list(conditions)[:MOST_CONDITIONS_DRAWN])}
    columns = min(3, len(names))
    lines = math.ceil(len(names) / columns)
    with drawing(path, 2 + 3 * columns, 0.5 + lines * (0.9 + 0.32 * len(heights))) as figure:
        figure.suptitle(_with_intervals(cells).capitalize())
        grid: Any = figure.subplots(lines, columns, squeeze=False, sharey=True).flatten()
        for axes in grid[len(names) :]:
            axes.axis("off")
        for axes, measure in zip(grid, names, strict=False):
            for row in (
                r for r in summary if r["measure"] == measure and r["condition"] in heights
            ):
                y, own = heights[row["condition"]], conditions[row["condition"]]
                values = [cell.figures[measure].value for cell in own if measure in cell.figures]
                axes.plot(values, [y - 0.2] * len(values), ".", color=GREY, alpha=0.6)
                if row["low"] is not None:
                    axes.plot([row["low"], row["high"]], [y, y], "|-", color=BLUE)
                axes.plot(row["mean"], y, "o", color=BLUE)
            axes.set(title=textwrap.fill(measure, 28), ylim=(0.4 - len(heights), 0.6))
            axes.set_yticks(list(heights.values()), list(heights))


def plot_spread(cells: Sequence[Cell], topic: str, hours: float, path: Path) -> None:
    """A cell's curve has the hour at which each of its knowers learnt of the topic."""
    times = np.linspace(0, hours, 200)
    with drawing(path, 8, 4.2) as figure:
        axes = figure.subplots()
        for name, own in by_condition([cell for cell in cells if topic in cell.curves]).items():
            finals = [cell.figures[f"{topic}: knowers"] for cell in own]
            counts = np.array([np.searchsorted(c.curves[topic], times, side="right") for c in own])
            estimates = (
                interval([final._replace(value=n) for final, n in zip(finals, column, strict=True)])
                for column in counts.T.tolist()
            )
            mean, low, high = np.array(list(estimates), float).T
            axes.plot(times, mean, label=name, lw=2)
            axes.fill_between(times, low, high, where=mean > 0, alpha=0.18, lw=0)
        title = f"Spread of '{topic}' ({_with_intervals(cells)})"
        axes.set(title=title, xlabel="hours", ylabel="residents who know")
        axes.set_ylim(bottom=0)
        axes.legend()


def _with_intervals(cells: Sequence[Cell]) -> str:
    return caption(cells) + " with 95% interval" * (len({cell.seed for cell in cells}) > 1)
