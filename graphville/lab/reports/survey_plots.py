"""A picture of each survey: over time, and by each attribute."""

import math
import textwrap
from datetime import datetime
from pathlib import Path
from typing import Any

import matplotlib

from graphville.lab.past import Past
from graphville.lab.reports import surveys
from graphville.lab.reports.plots import drawing, file_names, time_axis

MOST_ATTRIBUTES, MOST_BARS, COLUMNS = 8, 40, 3
# For each group, the time and the figures of each wave in which some of it answered.
Groups = dict[str, list[tuple[str, dict[str, Any]]]]


def plot_surveys(past: Past, folder: Path) -> list[Path]:
    """Free text has no picture. That of a ranking is of its first places."""
    taken = {
        name: survey | {"choices": survey["choices"] or survey["several"] or survey["rank"]}
        for name, survey in surveys.figures(past).items()
        if survey["waves"] and not survey["text"]
    }
    paths = {name: folder / f"survey-{stem}.png" for name, stem in file_names(taken).items()}
    for name, path in paths.items():
        _plot(name, taken[name], path)
    return list(paths.values())


def _plot(name: str, survey: dict[str, Any], path: Path) -> None:
    waves, panels = survey["waves"], _panels(survey["waves"])
    columns, lines = min(COLUMNS, len(panels)), math.ceil(len(panels) / COLUMNS)
    bars = min(MOST_BARS, max(sum(map(len, groups.values())) for groups in panels.values()))
    height = 1 + 0.3 * bars if survey["choices"] else 3
    minds = " and ".join(dict.fromkeys(wave["mind"] for wave in waves))
    asked, answered = (sum(wave[key] for wave in waves) for key in ("asked", "answered"))
    with drawing(path, 2 + 4 * columns, 1.2 + lines * height) as figure:
        question = textwrap.fill(f"{name}: {survey['ask']}", 20 + 35 * columns)
        figure.suptitle(f"{question}\n{minds} mind; {asked - answered} of {asked} answers missing")
        grid: Any = figure.subplots(lines, columns, squeeze=False).flatten()
        for axes in grid[len(panels) :]:
            axes.axis("off")
        for axes, (title, groups) in zip(grid, panels.items(), strict=False):
            axes.set_title(title)
            (_shares if survey["choices"] else _means)(axes, groups, survey)
        if survey["choices"]:
            handles = grid[0].containers
            figure.legend(handles, survey["choices"], loc="outside lower center", ncols=2 * columns)


def _panels(waves: list[dict[str, Any]]) -> dict[str, Groups]:
    panels: dict[str, Groups] = {"Everyone": {"": []}}
    for wave in waves:
        panels["Everyone"][""] += [(wave["time"], wave)] * bool(wave["answered"])
        for attribute, groups in list(wave["by"].items())[:MOST_ATTRIBUTES]:
            for value, own in groups.items():
                points = panels.setdefault(f"By {attribute}", {}).setdefault(value, [])
                points += [(wave["time"], own)] * bool(own["answered"])
    return panels


def _means(axes: Any, groups: Groups, survey: dict[str, Any]) -> None:
    times = [wave["time"] for wave in survey["waves"]]
    is_once, lines = len(times) == 1, []
    for value, points in groups.items():
        x = [value if is_once else datetime.fromisoformat(time) for time, _ in points]
        lines += axes.plot(x, [own["mean"] for _, own in points], "o-", lw=2, alpha=0.85)
    low, high = survey["scale"] or survey["number"]
    axes.set(ylabel="mean answer", ylim=(low - (high - low) / 20, high + (high - low) / 20))
    axes.margins(x=0.3 if is_once else 0.06)
    if is_once:
        axes.set_xlabel(times[0])
    elif any(groups.values()):
        time_axis(axes)
    if any(groups) and not is_once:
        axes.legend(lines, list(groups))


def _shares(axes: Any, groups: Groups, survey: dict[str, Any]) -> None:
    rows = [
        (f"{value}, {time[5:]}".removeprefix(", "), own)
        for value, points in groups.items()
        for time, own in points
    ]
    rows, colours = (
        rows[-MOST_BARS:],
        matplotlib.colormaps["tab10" if len(survey["choices"]) <= 10 else "tab20"],
    )
    left = [0.0] * len(rows)
    for number, choice in enumerate(survey["choices"]):
        widths = [own["shares"][choice] for _, own in rows]
        axes.barh(range(len(rows)), widths, left=left, color=colours(number % colours.N))
        left = [start + width for start, width in zip(left, widths, strict=True)]
    axes.set_yticks(range(len(rows)), [f"{label} (n={own['answered']})" for label, own in rows])
    label = "share of first places" if survey["rank"] else "share of answers"
    axes.set(xlim=(0, max([1, *left])), xlabel=label)
    axes.invert_yaxis()
