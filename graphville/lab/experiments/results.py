"""Turns an experiment's cells into a table with confidence intervals, files and plots."""

import math
import statistics
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special, stats

from graphville.files import written_together
from graphville.lab.experiments.runner import Cell
from graphville.lab.experiments.schema import Published
from graphville.lab.reports.plots import BLUE, GREY, drawing, file_names
from graphville.lab.reports.tables import Row, write_csv, write_jsonl

ANSWERS, SURVEYED, PUBLISHED = "answers.jsonl", "survey-answers.csv", "published.csv"
ENOUGH_SEEDS = 5


def interval(values: Sequence[float]) -> tuple[float, float | None, float | None]:
    """The mean and its 95% confidence interval, by Student's t. One value has no interval."""
    mean = statistics.fmean(values)
    if len(values) < 2:
        return mean, None, None
    half = (
        float(stats.t.ppf(0.975, len(values) - 1))
        * statistics.stdev(values)
        / math.sqrt(len(values))
    )
    return mean, mean - half, mean + half


def effect_size(gaps: Sequence[float]) -> tuple[float | None, float | None, float | None]:
    """Cohen's d for pairs, and its 95% interval by the noncentral t. Without any spread among the
    differences there is none."""
    if len(gaps) < 2 or (spread := statistics.stdev(gaps)) < 1e-9:
        return None, None, None
    size, root = statistics.fmean(gaps) / spread, math.sqrt(len(gaps))
    ends = (float(special.nctdtrinc(len(gaps) - 1, p, size * root)) / root for p in (0.975, 0.025))
    low, high = (end if math.isfinite(end) else None for end in ends)
    return (size, low, high) if None not in (low, high) else (size, None, None)


def summarise(cells: list[Cell]) -> list[Row]:
    """Differences are from the first condition, seed by seed."""
    conditions, rows = _by_condition(cells), []
    baseline = {cell.seed: cell.figures for cell in next(iter(conditions.values()))}
    for measure in dict.fromkeys(key for cell in cells for key in cell.figures):
        for number, (name, own) in enumerate(conditions.items()):
            values = {cell.seed: cell.figures[measure] for cell in own if measure in cell.figures}
            if not values:
                continue
            gaps = [
                v - baseline[seed][measure]
                for seed, v in values.items()
                if measure in baseline[seed]
            ]
            paired = interval(gaps) if number and gaps else (None, None, None)
            rows.append(
                {"measure": measure, "condition": name, "mind": own[0].mind, "seeds": len(values)}
                | {"median": statistics.median(values.values())}
                | dict(zip(("mean", "low", "high"), interval(list(values.values())), strict=True))
                | dict(
                    zip(("difference", "difference_low", "difference_high"), paired, strict=True)
                )
                | dict(
                    zip(
                        ("effect", "effect_low", "effect_high"),
                        effect_size(gaps if number else []),
                        strict=True,
                    )
                )
                | {"too_few_seeds": (len(gaps) if number else len(values)) < ENOUGH_SEEDS}
            )
    return rows


def beside_published(summary: list[Row], published: list[Published]) -> list[Row]:
    """A published figure stands beside every condition, unless it names one. If no run gave its
    measure, its row has no figure of ours."""
    rows = []
    for each in published:
        ours = [
            row
            for row in summary
            if row["measure"].casefold() == each.measure.casefold()
            and each.condition in (None, row["condition"])
        ]
        for row in ours or [{"measure": each.measure, "condition": each.condition, "seeds": 0}]:
            keys = ("measure", "condition", "mind", "seeds", "mean", "low", "high")
            rows.append(
                {key: row.get(key) for key in keys}
                | {"published": each.value, "source": each.source}
            )
    return rows


def write_results(
    cells: list[Cell], summary: list[Row], hours: float, out: Path, published: Sequence[Row] = ()
) -> list[Path]:
    """The files replace the earlier ones together, so that they never tell of two experiments."""
    rows = [
        {"condition": c.condition, "seed": c.seed, "mind": c.mind, "run": c.run, **c.figures}
        | {"model": c.model, "judged_by": c.judged_by}
        for c in cells
    ]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    writers: dict[str, Callable[[Path], None]] = {
        "summary.csv": lambda path: write_csv(path, summary, list(summary[0])),
        "results.csv": lambda path: write_csv(path, rows, columns),
        "measures.png": partial(_plot_measures, cells, summary),
    }
    for topic, name in file_names({t: 0 for c in cells for t in c.spread}).items():
        writers[f"spread-{name}.png"] = partial(_plot_spread, cells, topic, hours)
    if answers := [
        {"condition": c.condition, "seed": c.seed, "run": c.run, **a}
        for c in cells
        for a in c.answers
    ]:
        writers[ANSWERS] = lambda path: write_jsonl(path, answers, ())
    if surveyed := [
        {"condition": c.condition, "seed": c.seed, **row} for c in cells for row in c.surveyed
    ]:
        headings = list(dict.fromkeys(key for row in surveyed for key in row))
        writers[SURVEYED] = lambda path: write_csv(path, surveyed, headings)
    if published:
        writers[PUBLISHED] = lambda path: write_csv(path, published, list(published[0]))
    paths = [out / name for name in writers]
    with written_together(paths) as drafts:
        for write, draft in zip(writers.values(), drafts, strict=True):
            write(draft)
    optional = (out / name for name in (ANSWERS, SURVEYED, PUBLISHED))
    for outdated in {*optional, *out.glob("spread-*.png")} - set(paths):
        outdated.unlink(missing_ok=True)
    return paths


def _by_condition(cells: list[Cell]) -> dict[str, list[Cell]]:
    return {
        name: [c for c in cells if c.condition == name]
        for name in dict.fromkeys(c.condition for c in cells)
    }


def _caption(cells: list[Cell]) -> str:
    minds = " and ".join(dict.fromkeys(mind for c in cells for mind in c.mind.split(" and ")))
    seeds = len({c.seed for c in cells})
    return f"{minds} mind, " + (
        f"mean of {seeds} seeds with 95% interval" if seeds > 1 else "one seed"
    )


def _plot_measures(cells: list[Cell], summary: list[Row], path: Path) -> None:
    names, conditions = list(dict.fromkeys(row["measure"] for row in summary)), _by_condition(cells)
    columns = min(3, len(names))
    lines, heights = (
        math.ceil(len(names) / columns),
        {name: -n for n, name in enumerate(conditions)},
    )
    with drawing(path, 2 + 3 * columns, 0.5 + lines * (0.9 + 0.32 * len(conditions))) as figure:
        figure.suptitle(_caption(cells).capitalize())
        grid: Any = figure.subplots(lines, columns, squeeze=False, sharey=True).flatten()
        for axes in grid[len(names) :]:
            axes.axis("off")
        for axes, measure in zip(grid, names, strict=False):
            for row in (row for row in summary if row["measure"] == measure):
                y, own = heights[row["condition"]], conditions[row["condition"]]
                values = [cell.figures[measure] for cell in own if measure in cell.figures]
                axes.plot(values, [y - 0.2] * len(values), ".", color=GREY, alpha=0.6)
                half = 0 if row["high"] is None else row["high"] - row["mean"]
                axes.errorbar(row["mean"], y, xerr=half, fmt="o", color=BLUE, capsize=3)
            axes.set(title=textwrap.fill(measure, 28), ylim=(0.4 - len(conditions), 0.6))
            axes.set_yticks(list(heights.values()), list(heights))


def _plot_spread(cells: list[Cell], topic: str, hours: float, path: Path) -> None:
    times = np.linspace(0, hours, 200)
    with drawing(path, 8, 4.2) as figure:
        axes = figure.subplots()
        for name, own in _by_condition([c for c in cells if topic in c.spread]).items():
            counts = np.array([np.searchsorted(c.spread[topic], times, side="right") for c in own])
            mean, low, high = zip(*(interval(column.tolist()) for column in counts.T), strict=True)
            axes.plot(times, mean, label=name, lw=2)
            if len(own) > 1:
                axes.fill_between(times, low, high, alpha=0.18, lw=0)
        axes.set(
            title=f"Spread of '{topic}' ({_caption(cells)})",
            xlabel="hours",
            ylabel="residents who know",
        )
        axes.set_ylim(bottom=0)
        axes.legend()
