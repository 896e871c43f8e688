"""One picture of a validation: each measure for each question, and any treatment effects."""

from pathlib import Path
from typing import Any

from graphville.lab.reports.plots import BLUE, GREY, ORANGE, drawing
from graphville.lab.validation.agreement import MEASURES
from graphville.text.words import clip

MOST_ROWS = 40
_PERFECT = {"correlation": 0, "spread": 1}
_SERIES = {
    "residents": ("Residents", BLUE, "o"),
    "expected": ("Residents, expected values", "#8fb3f2", "o"),
    "told_nothing": ("Told nothing", GREY, "s"),
    "statistical_model": ("Statistical model", ORANGE, "D"),
    "people": ("People", "#222222", "^"),
}


def plot_scores(scores: dict[str, Any], path: Path) -> None:
    rows = [("Overall", scores), *scores["questions"].items()][:MOST_ROWS]
    effects = scores["effects"][:MOST_ROWS]
    heights = [0.8 + 0.55 * len(each) for each in (rows, effects) if each]
    with drawing(path, 11, 1.2 + sum(heights)) as figure:
        figure.suptitle(f"{scores['mind']} mind, {scores['rows']:,} people: {scores['scored']}")
        layout: Any = [list(MEASURES), *[["effect"] * len(MEASURES)] * bool(effects)]
        panels = figure.subplot_mosaic(layout, height_ratios=heights)
        for measure in MEASURES:
            marks = [
                {
                    who: (own[measure], own["intervals"][measure])
                    for who, own in {
                        "residents": row,
                        "expected": row["expected"],
                        **row["baselines"],
                    }.items()
                    if own
                }
                for _, row in rows
            ]
            labels = [name * (measure == MEASURES[0]) for name, _ in rows]
            _dots(panels[measure], measure.capitalize(), labels, marks, _PERFECT.get(measure))
        if effects:
            labels = [
                " ".join(filter(None, [e["question"], e["option"]])) + f"\n{e['arm']}"
                for e in effects
            ]
            marks = [
                {who: (own["effect"], own["interval"]) for who in _SERIES if (own := each.get(who))}
                for each in effects
            ]
            _dots(panels["effect"], "Treatment effect, against the first arm", labels, marks, 0)
        drawn = {line.get_label(): line for axes in panels.values() for line in axes.lines}
        shown = [label for label, *_ in _SERIES.values() if label in drawn]
        figure.legend([drawn[s] for s in shown], shown, loc="outside lower center", ncols=5)


def _dots(axes: Any, title: str, labels: list[str], marks: list[Any], line: float | None) -> None:
    for row, own in enumerate(marks):
        for place, (who, (value, interval)) in enumerate(own.items()):
            label, colour, marker = _SERIES[who]
            y = row + 0.18 * (place - (len(own) - 1) / 2)
            if interval:
                axes.plot(interval, [y, y], color=colour, lw=1.2)
            if value is not None:
                axes.plot(value, y, marker, color=colour, ms=5, label=label)
    if line is not None:
        axes.axvline(line, color=GREY, lw=0.8, ls=":", zorder=0)
    axes.set_yticks(range(len(labels)), [clip(label, 70) for label in labels])
    axes.set(title=title, ylim=(len(labels) - 0.5, -0.5))
