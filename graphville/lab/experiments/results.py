"""Turns an experiment's cells into a table with confidence intervals, and into files."""

import json
import statistics
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.lab.experiments import effects
from graphville.lab.experiments.cells import Cell, Writers, by_condition
from graphville.lab.experiments.folder import CONTRASTS, PUBLISHED, RESULTS, SUBGROUPS, SUMMARY
from graphville.lab.experiments.plots import plot_contrasts, plot_measures
from graphville.lab.experiments.schema import Published
from graphville.lab.experiments.study import Study
from graphville.lab.intervals import ENOUGH_SEEDS, NO_ESTIMATE, difference, effect_size, interval
from graphville.lab.reports.tables import Row, read_csv, write_csv, write_jsonl

ESTIMATES = (
    "mean", "low", "high", "difference", "difference_low", "difference_high",
    "effect", "effect_low", "effect_high",
)  # fmt: skip
_NUMBERS = (*ESTIMATES, *effects.NUMBERS, "seeds", "median", "published", "too_few_seeds")
OWN_COLUMNS = (
    *_NUMBERS, "condition", "seed", "measure", "mind", "run", "model", "surveyed_by", "judged_by",
    "density", "conversations", "rejections", "calls", "fallbacks",
)  # fmt: skip
# The tables that the command prints, by their keys in its JSON.
SHOWN = {"summary": SUMMARY, "contrasts": CONTRASTS, "subgroups": SUBGROUPS, "published": PUBLISHED}


def summarise(cells: Sequence[Cell], baselines: Mapping[str, str]) -> list[Row]:
    """Differences are from each condition's baseline, seed by seed."""
    conditions, rows = by_condition(cells), []
    for measure in dict.fromkeys(key for cell in cells for key in cell.figures):
        figures = {
            name: {cell.seed: cell.figures[measure] for cell in own if measure in cell.figures}
            for name, own in conditions.items()
        }
        for name, own in filter(lambda pair: pair[1], figures.items()):
            is_baseline, base = baselines[name] == name, figures[baselines[name]]
            paired = [] if is_baseline else [seed for seed in own if seed in base]
            ours, theirs = ([each[seed] for seed in paired] for each in (own, base))
            estimates = (
                *interval(list(own.values())),
                *(difference(ours, theirs) if paired else NO_ESTIMATE),
                *effect_size(ours, theirs),
            )
            first = conditions[name][0]
            rows.append(
                {"measure": measure, "condition": name, **first.factors, "mind": first.mind}
                | {"seeds": len(own), "median": statistics.median(f.value for f in own.values())}
                | dict(zip(ESTIMATES, estimates, strict=True))
                | {"too_few_seeds": len(own if is_baseline else paired) < ENOUGH_SEEDS}
            )
    return rows


def beside_published(summary: list[Row], published: list[Published]) -> list[Row]:
    """A published figure stands beside every condition, unless it names one. If no run gave its
    measure, its row has no figure of ours."""
    rows = []
    for each in published:
        given = [row for row in summary if row["measure"].casefold() == each.measure.casefold()]
        ours = [row for row in given if each.condition in (None, row["condition"])]
        if base := each.relative_to:
            mean = next((row["mean"] for row in given if row["condition"] == base), None)
            ours = [_relative(row, base, mean) for row in ours if row["condition"] != base]
        for row in ours or [{"measure": each.measure, "condition": each.condition, "seeds": 0}]:
            keys = ("measure", "condition", "mind", "seeds", "mean", "low", "high")
            rows.append(
                {key: row.get(key) for key in keys}
                | {"published": each.value, "source": each.source}
            )
    return rows


def _relative(row: Row, base: str, mean: float | None) -> Row:
    """A ratio of means has no interval here, and no meaning unless the base is above zero."""
    ratio = row["mean"] / mean if mean and mean > 0 else None
    named = {"condition": f"{row['condition']} / {base}"}
    return row | named | {"mean": ratio, "low": None, "high": None}


def tables(study: Study) -> dict[str, list[Row]]:
    """By the name of its file. Some may be empty."""
    cells, summary = study.cells, summarise(study.cells, study.baselines)
    found = {
        SUMMARY: summary,
        CONTRASTS: effects.overall(cells, study.comparisons),
        SUBGROUPS: effects.by_subgroup(cells, study.compared),
        RESULTS: [cell.row() for cell in cells],
        PUBLISHED: beside_published(summary, study.published),
    }
    for cell in cells:
        for name, rows in cell.tables.items():
            named = {"condition": cell.condition, "seed": cell.seed}
            found.setdefault(name, []).extend(named | row for row in rows)
    return found


def writers(cells: Sequence[Cell], tables: Mapping[str, list[Row]]) -> Writers:
    found: Writers = {name: partial(write_table, rows) for name, rows in tables.items() if rows}
    if contrasts := tables[CONTRASTS]:
        found["contrasts.png"] = partial(plot_contrasts, cells, contrasts)
    return found | {"measures.png": partial(plot_measures, cells, tables[SUMMARY])}


def stored_tables(out: Path) -> dict[str, list[Row]]:
    """The tables that are shown, as any version wrote them."""
    if not (out / SUMMARY).is_file():
        raise InputError(f"The experiment in {out} is not finished. Give its file, to go on.")
    # Up to 0.3, a team's sweep had a column for each measure.
    with suppress(InputError):
        return {"sweep": [row for _, row in read_csv(out / SUMMARY, ["aas", "aas_low"])]}
    paths = {key: out / name for key, name in SHOWN.items()}
    return {
        name: [
            dict.fromkeys(ESTIMATES * (name == "summary"))
            | {key: _typed(key, text) for key, text in row.items()}
            for _, row in (read_csv(path, ["measure"]) if path.is_file() else ())
        ]
        for name, path in paths.items()
    }


def _typed(column: str, text: str) -> Any:
    if column not in _NUMBERS:
        return text
    try:
        return json.loads(text.lower() or "null")
    except ValueError:
        raise InputError(f"A table of results has '{text}' where its {column} should be.") from None


def write_table(rows: list[Row], path: Path) -> None:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    (write_csv if path.suffix == ".csv" else write_jsonl)(path, rows, columns)
