"""The commands experiment, blind and rate."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

if TYPE_CHECKING:
    from graphville.lab.experiments.runner import Results

Rows = list[dict[str, Any]]
Folder = Annotated[
    Path,
    Argument(
        help="Give an experiment's folder, or that of a run whose answers.jsonl holds interviews."
    ),
]
Added = Annotated[
    list[str] | None,
    Option(
        "--add",
        metavar="NAME=FILE",
        help="Add answers that people wrote as one more condition, such as people=answers.csv.",
    ),
]


def experiment(
    file: Annotated[
        Path,
        Argument(
            help="Give the experiment's YAML file, name a bundled study, or give the folder of a "
            "finished experiment to see its results again."
        ),
    ],
    out: Annotated[
        Path | None, Option(help="Write the results in this folder.  [default: runs/FILE]")
    ] = None,
    seeds: o.Seeds = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    concurrency: o.Concurrency = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Run an experiment and compare its conditions.

    Every condition of the town or team runs on the same seeds. If the experiment stops, repeat the
    command to continue it.
    """
    given = o.settings_given(locals())

    from graphville.commands.output import counted, say, say_json
    from graphville.lab.experiments.bundled import bundled, find_experiment
    from graphville.lab.experiments.results import stored_tables
    from graphville.runs.storage.account import is_experiment

    if is_experiment(file) and str(file).casefold() not in bundled():
        tables = stored_tables(file)
        if as_json:
            return say_json(tables)
        return _say_sweep(tables["sweep"]) if "sweep" in tables else _say_summary(**tables)
    file = find_experiment(file)
    out = out or Path("runs") / file.stem
    try:
        results = _run(file, out, given, seeds)
    except (RunStopped, KeyboardInterrupt) as stop:
        raise o.stopped(stop) from None
    if as_json:
        cells = [cell.row() | {"figures": cell.values} for cell in results.cells]
        return say_json(vars(results) | {"cells": cells})
    _say_summary(results.summary, results.contrasts, results.subgroups, results.published)
    if (spent := results.model)["calls"]:
        tokens = counted(spent["prompt_tokens"] + spent["completion_tokens"], "token")
        cost = f", ${spent['cost_usd']:.4f}" if spent["cost_usd"] else ""
        say(f"\nSpent in all: {counted(spent['calls'], 'call')}, {tokens}{cost}.")
    names = ", ".join(path.name for path in results.files)
    say(f"\nSeeds: {len({cell.seed for cell in results.cells})}. Wrote {names} in {out}.")


def _run(file: Path, out: Path, given: dict[str, Any], seeds: int | None) -> "Results":
    import asyncio
    from contextlib import ExitStack

    from graphville.commands.team_output import TeamTerminal
    from graphville.commands.terminal import Terminal
    from graphville.lab.estimate import cautions
    from graphville.lab.experiments.runner import run_experiment
    from graphville.lab.experiments.schema import load_experiment
    from graphville.lab.experiments.towns import Towns
    from graphville.minds.servers import keeping_servers
    from graphville.scenario.yaml_file import read_yaml
    from graphville.teams.sweep_file import load_sweep

    if "tasks" in read_yaml(file).data:
        teams = load_sweep(file, given, seeds)
        first = next(iter(teams.setups.values()))
        work = run_experiment(teams, out, TeamTerminal(first, narrate=False))
        return asyncio.run(keeping_servers(work))
    towns = Towns(*load_experiment(file, given, seeds))
    with ExitStack() as stack:
        terminal = Terminal(stack, narrate=False)
        for caution in cautions(towns.setup(next(iter(towns.baselines)))):
            terminal.note(f"Of each run: {caution}")
        return asyncio.run(keeping_servers(run_experiment(towns, out, terminal)))


def _say_summary(summary: Rows, contrasts: Rows, subgroups: Rows, published: Rows) -> None:
    from graphville.commands.output import say, say_table
    from graphville.lab.intervals import ENOUGH_SEEDS

    rows = [
        [
            row["measure"],
            row["condition"],
            row["mind"],
            f"{row['median']:.3g}",
            _with_interval(row, "mean", ""),
            _with_interval(row, "difference", "difference_"),
            _with_interval(row, "effect", "effect_", 1),
        ]
        for row in summary
    ]
    say_table(
        [
            "measure",
            "condition",
            "mind",
            "median",
            "mean [95%]",
            "paired difference [95%]",
            "effect [95%]",
        ],
        rows,
    )
    if contrasts:
        _say_effects(contrasts, ["measure", "contrast"], "effect", "effect [95%]")
    if subgroups:
        named = [row | {"subgroup": "{attribute}: {subgroup}".format(**row)} for row in subgroups]
        _say_effects(named, ["measure", "contrast", "subgroup"], "gap", "gap from the first [95%]")
    if published:
        _say_published(published)
    if any(row["too_few_seeds"] for row in (*summary, *contrasts, *subgroups)):
        say(
            f"\nToo few seeds: the unit is the run, and some figures rest on fewer than "
            f"{ENOUGH_SEEDS}. Treat them as a trial, and raise `seeds` before you conclude.",
            "yellow",
        )


def _say_effects(rows: Rows, names: list[str], last: str, heading: str) -> None:
    from graphville.commands.output import say, say_table

    say()
    say_table(
        [*names, "difference [95%]", heading],
        [
            [row[name] for name in names]
            + [_with_interval(row, key, f"{key}_") for key in ("difference", last)]
            for row in rows
        ],
    )


def _say_sweep(rows: list[dict[str, str]]) -> None:
    """The file is too wide to show as it is, so each of its rows is a table."""
    from graphville.commands.output import say_table

    def shown(cell: str) -> str:
        return f"{float(cell):.4g}" if re.fullmatch(r"-?\d+\.\d+", cell) else cell

    for number, row in enumerate(rows, 1):
        say_table([f"condition {number}", ""], [[key, shown(cell)] for key, cell in row.items()])


def _say_published(published: Rows) -> None:
    from graphville.commands.output import say, say_table

    sources = list(dict.fromkeys(row["source"] for row in published))
    rows = [
        [
            row["measure"],
            row["condition"] or "",
            row["mind"] or "",
            _with_interval(row, "mean", "")
            or ("no ratio" if row["seeds"] else "no run gave this measure"),
            f"{row['published']:g} ({sources.index(row['source']) + 1})",
        ]
        for row in published
    ]
    say()
    say_table(["measure", "condition", "mind", "ours [95%]", "published"], rows)
    for number, source in enumerate(sources, 1):
        say(f"({number}) {source}")


def _with_interval(row: dict[str, Any], value: str, prefix: str, digits: int = 2) -> str:
    figures = (row[key] for key in (value, f"{prefix}low", f"{prefix}high"))
    mean, low, high = ("" if figure is None else f"{figure:.{digits}f}" for figure in figures)
    return f"{mean} [{low}, {high}]" if low else mean


def blind(
    results: Folder,
    out: Annotated[Path, Option(help="Write the sheet for raters to this CSV file.")],
    add: Added = None,
    as_json: o.Json = False,
) -> None:
    """Write an experiment's answers for people to rank.

    The answers are shuffled, and the sheet does not show which condition gave each one.
    """
    from graphville.commands.output import counted, say, say_json
    from graphville.lab.experiments.blinding import write_sheet

    items = write_sheet(results, out, _named_files(add))
    if as_json:
        return say_json({"sheet": out, "items": items})
    say(f"Wrote {counted(items, 'item')} to {out}. Each rater fills in a copy's rank column, 1 for")
    say(f"the most believable answer to an item. Then: graphville rate {results} COPY...")


def rate(
    results: Folder,
    sheets: Annotated[
        list[Path] | None, Argument(help="Give the sheets that raters have filled in.")
    ] = None,
    judge: Annotated[
        bool, Option("--judge", help="Have a model rank the answers instead of people.")
    ] = False,
    add: Added = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Rate an experiment's conditions from ranked answers.

    This also tests whether the differences between conditions are significant.
    """
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say_json
    from graphville.lab.experiments import blinding, judging, rating
    from graphville.runs.starting import settings_from

    if judge and sheets:
        raise InputError(
            "Give either sheets or --judge: people's and a model's rankings don't mix."
        )
    if judge:
        settings, items = settings_from(given), blinding.comparisons(results, _named_files(add))
        try:
            ranked = asyncio.run(judging.judge(results, items, settings, ShownProgress()))
        except (RunStopped, KeyboardInterrupt) as stop:
            raise o.stopped(stop) from None
        rankings, unranked = ranked
        source = {"ranked_by": f"the model {settings.name}", "unranked": unranked}
    else:
        if sheets and len({sheet.resolve() for sheet in sheets}) < len(sheets):
            raise InputError("A sheet is named twice, and would count as two raters. Name it once.")
        rankings = [
            ranks for sheet in sheets or () for ranks in blinding.read_sheet(results, sheet)
        ]
        source = {"ranked_by": "the sheets' raters", "unranked": 0}
    found: dict[str, Any] = source | rating.rate(rankings)
    if as_json:
        return say_json(found)
    _say_ratings(found)


def _say_ratings(found: dict[str, Any]) -> None:
    from graphville.commands.output import say, say_table

    say("{rankings} rankings by {ranked_by}; {unranked} could not be ranked.\n".format(**found))
    verdict = "The conditions differ" if found["friedman"]["p"] < 0.05 else "No difference is shown"
    figures = "chi-squared = {chi2:.2f}, df = {df}, p = {p:.3g}".format(**found["friedman"])
    say(f"Friedman's test: {figures}. {verdict} at the 5% level.\n", "bold")
    counts = ("wins", "losses", "ties")
    pairs = [
        [t["a"], t["b"], *(t[c] for c in counts), f"{t['p_holm']:.3g}"] for t in found["paired"]
    ]
    say_table(["Sign test", "against", *counts, "p (Holm)"], pairs)
    say()
    columns = ("mu", "sigma", "mean_rank")
    say_table(
        ["condition", *columns],
        [[r["condition"], *(f"{r[c]:.2f}" for c in columns)] for r in found["ratings"]],
    )
    say("\n{note}\nKruskal-Wallis: H = {h:.2f}, p = {p:.3g}\n".format(**found["kruskal_wallis"]))
    pairs = [[t["a"], t["b"], f"{t['z']:.2f}", f"{t['p_holm']:.3g}"] for t in found["dunn"]]
    say_table(["Dunn's test", "against", "z", "p (Holm)"], pairs)


def _named_files(given: list[str] | None) -> dict[str, Path]:
    pairs = [text.partition("=") for text in given or ()]
    if not all(name and file for name, _, file in pairs):
        raise InputError("--add takes a name and a file, like people=answers.csv.")
    return {name: Path(file) for name, _, file in pairs}
