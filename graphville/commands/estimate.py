"""The command estimate."""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError


def estimate(
    scenario: Annotated[
        str,
        Argument(
            help="Give a scenario, an experiment's file, or the name of a bundled town or study. "
            "Or give a finished experiment's folder, to use it as a pilot."
        ),
    ] = "cafe",
    hours: o.Hours = None,
    start: o.Start = None,
    stride: o.Stride = None,
    seed: o.Seed = None,
    seeds: o.Seeds = None,
    effect: Annotated[
        list[str] | None,
        Option(
            metavar="MEASURE=SIZE",
            help="For a pilot, give the smallest difference that matters, such as "
            "'trust: mean=0.5'.  [default: the differences that the pilot showed]",
        ),
    ] = None,
    power: Annotated[
        float | None,
        Option(
            min=0.5,
            max=0.999,
            help="For a pilot, give the chance of finding the effect.  [default: 0.8]",
        ),
    ] = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    profile: o.Profile = None,
    without: o.Without = None,
    plugins: o.Plugins = None,
    concurrency: o.Concurrency = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Predict the model calls, tokens, cost and time of a run or an experiment.

    For the folder of a small, finished experiment, it says how many seeds an effect needs. The
    estimate itself costs nothing.
    """
    arguments = dict(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, counted, say_json
    from graphville.runs.storage.account import is_experiment

    if is_experiment(Path(scenario)):
        return _advise(Path(scenario), effect or [], power, as_json)
    if effect or power:
        raise InputError(
            "--effect and --power need a pilot. Run `graphville experiment FILE --seeds 5 --out "
            "FOLDER`, and give that folder."
        )
    if file := _experiment_file(scenario):
        from graphville.lab.experiments.estimating import estimate_experiment
        from graphville.lab.experiments.schema import load_experiment
        from graphville.lab.experiments.towns import Towns

        flags = {"hours": hours, "start": start, "seed": seed, "plugin": plugins}
        o.refuse(flags, "is for a scenario. An experiment has that in its file")
        towns = Towns(*load_experiment(file, o.settings_given(arguments), seeds))
        found = asyncio.run(estimate_experiment(towns, ShownProgress()))
        sizes = (counted(found[f"{noun}s"], noun) for noun in ("condition", "seed", "run"))
        title = f"{file.stem}: {', '.join(sizes)}"
    elif seeds:
        raise InputError(f"--seeds is for an experiment, and {scenario} is a scenario.")
    else:
        from graphville.lab.estimate import estimate

        setup = o.setup_given(arguments, o.run_options_given(arguments))
        found = asyncio.run(estimate(setup, ShownProgress()))
        title = f"{setup.scenario.name}, " + "{hours:g} h on {model} ({profile})".format(**found)
    return say_json(found) if as_json else _say_estimate(title, found)


def _experiment_file(source: str) -> Path | None:
    from graphville.lab.experiments.bundled import bundled, find_experiment
    from graphville.scenario import reader
    from graphville.scenario.yaml_file import read_yaml_with_faults

    path = Path(source)
    if not path.is_file():
        is_study = source.casefold() in {*bundled()} - {*reader.bundled()}
        return find_experiment(path) if is_study else None
    reader.refuse_other_formats(path)
    keys = set(map(str.lower, read_yaml_with_faults(path).data))
    if "tasks" in keys:
        raise InputError(
            f"{path} is an experiment on a team, whose cost depends on its answers. Run it with "
            "--seeds 1 and --max-usd or --max-calls, and it says what it spent."
        )
    return path if keys & {"scenario", "conditions", "factors"} else None


def _say_estimate(title: str, found: dict[str, Any]) -> None:
    from graphville.commands.output import duration, say, say_table

    cost = found["cost_usd"]
    money = "unknown: give --prices" if cost is None else f"${cost:.4f}" if cost else "none"
    say(title, "bold")
    say(f"  Calls   about {found['calls']:,}")
    say(f"  Tokens  about {found['prompt_tokens']:,} in and {found['completion_tokens']:,} out")
    say(f"  Money   {money}")
    say(f"  Time    {', at '.join(['about ' + duration(found['seconds']), *found['speed']])}")
    for part in ("condition", "question") if found["calls"] else ():
        if rows := found.get(f"by_{part}"):
            say()
            say_table(
                [part, "calls", "tokens"], [[k, u["calls"], u["tokens"]] for k, u in rows.items()]
            )


def _advise(folder: Path, effects: list[str], power: float | None, as_json: bool) -> None:
    from graphville.commands.output import say, say_json, say_table
    from graphville.lab.experiments.cells import minds_of
    from graphville.lab.experiments.pilot import POWER, advice
    from graphville.lab.experiments.study import study_in

    if not (study := study_in(folder)):
        raise InputError(
            f"The experiment in {folder} is unfinished, or from an earlier version. Run its file "
            "again, with this folder as --out."
        )
    power, mind = power or POWER, minds_of(study.cells)
    rows = advice(study, dict(map(_effect, effects)), power)
    if as_json:
        return say_json({"mind": mind, "power": power, "effects": rows})
    say(f"Seeds needed to find each effect with {power:.0%} power ({mind} mind)\n", "bold")
    say_table(
        ["measure", "contrast", "in the pilot", "to be found", "seeds"],
        [
            [
                row["measure"],
                row["contrast"],
                f"{row['pilot_difference']:.3g}",
                f"{row['effect']:.3g}",
                row["seeds"] or "cannot tell",
            ]
            for row in rows
        ],
    )
    if not all(row["seeds"] for row in rows):
        say("\nIt cannot tell if the effect is nil, or if every seed gave the same difference.")
    if not effects:
        say(
            "\nA pilot's own differences are partly luck. Name the smallest that matters, as in "
            f'--effect "{rows[0]["measure"] if rows else "MEASURE"}=0.5".',
            "yellow",
        )


def _effect(given: str) -> tuple[str, float]:
    measure, _, size = given.rpartition("=")
    try:
        if measure.strip() and math.isfinite(float(size)) and float(size):
            return measure.strip(), float(size)
    except ValueError:
        pass
    raise InputError(
        "--effect takes a measure and a difference other than 0, like 'trust: mean=0.5'."
    )
