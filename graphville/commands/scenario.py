"""The commands new, import and check, which write or check a scenario file."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

Out = Annotated[Path, Option(metavar="FILE", help="Write the scenario to this file.")]


def new(
    description: Annotated[
        str | None,
        Argument(
            help="Describe the town in one line, and a model will invent it. Leave this out to "
            "get a stock town with no model."
        ),
    ] = None,
    residents: Annotated[int, Option(help="Create this many residents.")] = 6,
    out: Out = Path("town.yaml"),
    seed: Annotated[int, Option(help="Set the seed for random choices.")] = 0,
    population: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Give residents attributes, by the shares in this YAML file or by sampling the "
            "rows of this CSV file.",
        ),
    ] = None,
    biographies: Annotated[
        bool,
        Option("--biographies", help="Have the model write a short life story for each resident."),
    ] = False,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    timeout: o.Timeout = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Write a new scenario file that is ready to run."""
    arguments = dict(locals())

    from graphville.lab.authoring.generator import MOST_MADE, make_town
    from graphville.lab.authoring.population import draw_population
    from graphville.scenario.text_file import check_unused

    if not 1 <= residents <= MOST_MADE:
        raise InputError(f"--residents should be from 1 to {MOST_MADE:,}.")
    check_unused(out)
    sketch, heading = None, f"Made by: graphville new --residents {residents} --seed {seed}"
    drawn = draw_population(population, residents, seed) if population else []
    heading += f" --population {population.name}" if population else ""
    if description and description.strip():
        import asyncio

        from graphville.commands.output import ShownProgress
        from graphville.lab.authoring.town_sketch import sketch_town
        from graphville.runs.starting import settings_from

        settings, progress = settings_from(o.settings_given(arguments)), ShownProgress()
        if settings.mind == "rules":
            progress.note("Only a model can read the description, so this is a stock town.")
        else:
            sketch = asyncio.run(sketch_town(description, residents, settings, progress))
            heading = f"Thought up by {settings.name} from: {description}"
    town = make_town(residents, seed, sketch, drawn)
    if not biographies:
        return _save(town, heading, out, as_json)
    kept = out.with_name(f"{out.name}.calls.jsonl")
    author = _add_biographies(town, o.settings_given(arguments), kept)
    _save(town, f"{heading} (biographies by {author})", out, as_json)
    kept.unlink()


def _add_biographies(town: dict[str, Any], given: dict[str, Any], kept: Path) -> str:
    import asyncio

    from graphville.commands.output import ShownProgress
    from graphville.lab.authoring.biographies import add_biographies
    from graphville.runs.starting import settings_from

    settings = settings_from(given)
    try:
        asyncio.run(add_biographies(town["residents"], settings, kept, ShownProgress()))
    except RunStopped as stop:
        raise o.stopped(stop) from None
    return settings.name


def import_(
    path: Annotated[
        Path,
        Argument(
            help="Give the folder of a Stanford simulation or of GenerativeAgentsCN, or a Tiled "
            "map file."
        ),
    ],
    out: Out = Path("town.yaml"),
    history: Annotated[
        Path | None,
        Option(
            metavar="CSV",
            help="Add earlier memories from this CSV file, which has the columns Name and Whisper.",
        ),
    ] = None,
    maze: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Read Stanford's map from this folder, if it is not in its usual place.",
        ),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Convert another tool's town or map into a scenario."""
    from graphville.commands.output import say
    from graphville.lab.authoring.importing.detect import import_town
    from graphville.scenario.text_file import check_unused

    check_unused(out)
    imported = import_town(path, history, maze)
    for note in imported.notes:
        say(note, "yellow", stderr=True)
    _save(imported.scenario, f"Imported from {imported.source}.", out, as_json)


def check(
    scenario: Annotated[
        str | None, Argument(help="Give a scenario file, or name a bundled town.")
    ] = None,
    schema: Annotated[
        bool, Option("--schema", help="Print the JSON Schema of scenarios, for an editor.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Check a scenario, and list each error with its line."""
    from graphville.commands.output import say, say_json
    from graphville.lab.authoring.check import cautions, count_contents
    from graphville.scenario.json_schema import json_schema
    from graphville.scenario.reader import load_scenario
    from graphville.scenario.yaml_file import Refusal

    if schema:
        return say_json(json_schema())
    if scenario is None:
        raise InputError("Name the scenario to check, as in: graphville check town.yaml")
    try:
        town = load_scenario(scenario)
    except InputError as error:
        if as_json:
            faults = error.faults if isinstance(error, Refusal) else [(scenario, None, str(error))]
            keys = ("file", "line", "problem")
            say_json({"ok": False, "faults": [dict(zip(keys, f, strict=True)) for f in faults]})
        raise
    counts, notes = count_contents(town), cautions(town)
    if as_json:
        return say_json({"ok": True, "faults": [], "cautions": notes, **counts})
    say(f"{town.name} is ready to run: {_in_words(counts)}.", "green")
    for note in notes:
        say(f"  Note: {note}", "yellow")


def _save(town: dict[str, Any], heading: str, out: Path, as_json: bool) -> None:
    """Reads back what it wrote, so that any faults come with lines to go and mend."""
    from graphville.commands.output import say, say_json
    from graphville.lab.authoring.check import count_contents
    from graphville.scenario.reader import load_scenario
    from graphville.scenario.text_file import write_new
    from graphville.scenario.writer import as_yaml

    write_new(out, as_yaml(town, heading))
    try:
        counts = count_contents(load_scenario(out))
    except InputError as error:
        raise InputError(f"Wrote {out}, but it needs mending before it can run. {error}") from None
    if as_json:
        return say_json({"file": out, **counts})
    say(f"Wrote {out}: {town['name']}, with {_in_words(counts)}.")
    say(f"To simulate it: graphville run {shlex.quote(str(out))}")


def _in_words(counts: dict[str, int]) -> str:
    singular = {"memories": "memory"}
    return ", ".join(
        f"{count:,} {noun if count > 1 else singular.get(noun, noun[:-1])}"
        for noun, count in counts.items()
        if count
    )
