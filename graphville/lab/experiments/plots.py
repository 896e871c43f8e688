"""Pictures of an experiment: every measure by condition, and how a topic spread."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from graphville.lab.experiments.cells import Cell, by_condition, minds_of
from graphville.lab.intervals import interval
from graphville.lab.reports.plots import BLUE, GREY, drawing
from graphville.lab.reports.tables import Row

MOST_CONDITIONS_DRAWN, LONGEST_LABEL = 60, 120


def caption(cells: Sequence[Cell]) -> str:
    seeds = len({cell.seed for cell in cells})
    return f"{minds_of(cells)} mind, " + (f"mean of {seeds} seeds" if seeds > 1 else "one seed")


def plot_measures(cells: Sequence[Cell], summary: Sequence[Row], path: Path) -> None:
    conditions = by_condition(cells)
    with _panels(path, cells, summary, "condition") as panels:
        for axes, row, y in panels:
            own, measure = conditions[row["condition"]], row["measure"]
            values = [cell.figures[measure].value for cell in own if measure in cell.figures]
            axes.plot(values, [y - 0.2] * len(values), ".", color=GREY, alpha=0.6)
            _draw_estimate(axes, y, row["mean"], row["low"], row["high"])


def plot_contrasts(cells: Sequence[Cell], contrasts: Sequence[Row], path: Path) -> None:
    with _panels(path, cells, contrasts, "contrast") as panels:
        for axes, row, y in panels:
            axes.axvline(0, color=GREY, lw=0.8)
            _draw_estimate(
                axes, y, row["difference"], row["difference_low"], row["difference_high"]
            )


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


@contextmanager
def _panels(
    path: Path, cells: Sequence[Cell], rows: Sequence[Row], label: str
) -> Iterator[list[tuple[Any, Row, int]]]:
    """A panel for each measure, with a line for each `label`. Yields where each row goes."""
    measures, labels = (list(dict.fromkeys(row[key] for row in rows)) for key in ("measure", label))
    order = [name for name in by_condition(cells) if name in labels] or labels
    heights = {name: -n for n, name in enumerate(order[:MOST_CONDITIONS_DRAWN])}
    columns = min(3, len(measures))
    lines = math.ceil(len(measures) / columns)
    shown = [textwrap.shorten(name, LONGEST_LABEL, placeholder="…") for name in heights]
    width = max(2, 0.08 * max(map(len, shown))) + 3 * columns
    with drawing(path, width, 0.5 + lines * (0.9 + 0.32 * len(heights))) as figure:
        figure.suptitle(_with_intervals(cells).capitalize())
        grid: Any = figure.subplots(lines, columns, squeeze=False, sharey=True).flatten()
        for axes in grid[len(measures) :]:
            axes.axis("off")
        panels = dict(zip(measures, grid, strict=False))
        for measure, axes in panels.items():
            axes.set(title=textwrap.fill(measure, 28), ylim=(0.4 - len(heights), 0.6))
            axes.set_yticks(list(heights.values()), shown)
        yield [(panels[r["measure"]], r, heights[r[label]]) for r in rows if r[label] in heights]


def _draw_estimate(axes: Any, y: int, value: float, low: float | None, high: float | None) -> None:
    if low is not None:
        axes.plot([low, high], [y, y], "|-", color=BLUE)
    axes.plot(value, y, "o", color=BLUE)
