"""A picture of the network's measures over time."""

from datetime import datetime
from pathlib import Path
from typing import Any

from matplotlib.ticker import MaxNLocator

from graphville.lab.past import Past
from graphville.lab.reports.plots import drawing, time_axis
from graphville.text.words import clip

MOST_LINES = 6
Rows = list[dict[str, Any]]
# By label, each line's times and values.
Lines = dict[str, list[tuple[str, float | None]]]


def plot_network(past: Past, figures: dict[str, Any] | None, folder: Path) -> list[Path]:
    charts = {title: lines for title, lines in _charts(figures).items() if lines} if figures else {}
    if not charts:
        return []
    path, columns = folder / "network-measures.png", min(2, len(charts))
    rows = -(-len(charts) // columns)
    with drawing(path, 6 * columns, 3.4 * rows) as figure:
        figure.suptitle(f"{past.log.setup.scenario.name}, {past.minds} mind")
        for number, (title, lines) in enumerate(charts.items(), 1):
            axes: Any = figure.add_subplot(rows, columns, number)
            for label, points in list(lines.items())[:MOST_LINES]:
                _draw(axes, label, points, past.now)
            axes.set(title=title)
            time_axis(axes)
            axes.legend(fontsize=8)
    return [path]


def _draw(axes: Any, label: str, points: list[tuple[str, Any]], now: datetime) -> None:
    """A count holds until it next changes. Anything else is known only where it was measured."""
    times, values = [datetime.fromisoformat(time) for time, _ in points], [v for _, v in points]
    if all(isinstance(value, int) for value in values):
        axes.step([*times, now], [*values, values[-1]], where="post", label=label, lw=2)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    else:
        axes.plot(times, values, "o-", label=label, lw=2)


def _charts(figures: dict[str, Any]) -> dict[str, Lines]:
    cascades = {
        f"{rank}. {c['called'] or clip(c['text'], 40)}": c["over_time"]
        for rank, c in enumerate(figures["cascades"][:MOST_LINES], 1)
    }
    opinions = figures["opinions"]
    return {
        **{
            f"Cascades: {key}": {name: _line(rows, key) for name, rows in cascades.items()}
            for key in ("size", "depth", "breadth")
        },
        "Residents who have heard": {
            f"{topic}, by {route}": _line(heard["over_time"], f"by_{route}")
            for topic, heard in figures["heard"].items()
            for route in ("feed", "mouth")
            if heard["over_time"]
        },
        "Spread of opinion": {name: _line(rows, "spread") for name, rows in opinions.items()},
        "Gap between groups": _within(opinions, "gap", "by"),
        "Assortativity of opinion": _within(opinions, "assortativity", "in"),
        "Assortativity by attribute": _within(figures["links"], "assortativity", "by"),
    }


def _line(rows: Rows, key: str) -> list[tuple[str, float | None]]:
    return [(row["time"], row[key]) for row in rows]


def _within(series: dict[str, Rows], key: str, word: str) -> Lines:
    lines: Lines = {}
    for name, rows in series.items():
        for row in rows:
            for part, value in row[key].items():
                if value is not None:
                    lines.setdefault(f"{name} {word} {part}", []).append((row["time"], value))
    return lines
