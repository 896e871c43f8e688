"""The commands new, import and check, which write or check a scenario file."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

if TYPE_CHECKING:
    from graphville.lab.authoring.population import Population

USUAL_RESIDENTS = 6
Out = Annotated[Path, Option(metavar="FILE", help="Write the scenario to this file.")]


def new(
    description: Annotated[
        str | None,
        Argument(
            help="Describe the town in one line, and a model will invent it. Leave this out to "
            "get a stock town with no model."
        ),
    ] = None,
    residents: Annotated[
        int | None,
        Option(
            help="Create this many residents. The default is 6, or one for each row of a table. "
            "With a table, this draws rows by their weight."
        ),
    ] = None,
    out: Out = Path("town.yaml"),
    seed: Annotated[int, Option(help="Set the seed for random choices.")] = 0,
    population: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Make residents by the shares in this YAML file, or from the rows of this table: "
            "CSV, a Qualtrics export, Excel, SPSS or Stata.",
        ),
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN,COLUMN",
            help="Keep these columns of the population out of every prompt. Exports have them.",
        ),
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN,COLUMN",
            help="Let residents know these columns, though they look like contact details or "
            "identifiers.",
        ),
    ] = None,
    questions: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Take a Qualtrics export's wording from this .qsf file. The default is the one "
            "beside it.",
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

    import asyncio

    from graphville.commands.output import ShownProgress
    from graphville.lab.authoring.generator import MOST_MADE, make_town
    from graphville.scenario.text_file import check_unused

    if residents is not None and not 1 <= residents <= MOST_MADE:
        raise InputError(f"--residents should be from 1 to {MOST_MADE:,}.")
    check_unused(out)
    heading = f"Made by: graphville new --seed {seed}"
    heading += f" --residents {residents}" if residents else ""
    heading += f" --population {population.name}" if population else ""
    is_described = bool(description and description.strip())
    if (hold_out or include or questions) and not population:
        raise InputError("--hold-out, --include and --questions go with --population.")
    if not (population or biographies or is_described):
        return _save(make_town(residents or USUAL_RESIDENTS, seed), heading, out, as_json)

    from graphville.lab.authoring.making import town_of
    from graphville.lab.authoring.town_sketch import sketch_town
    from graphville.minds.servers import keeping_servers
    from graphville.runs.starting import settings_from

    people = _population(population, residents, seed, hold_out or [], include or [], questions)
    if len(people.people) > MOST_MADE:
        raise InputError(f"{population} has over {MOST_MADE:,} rows. Draw some with --residents.")
    given, progress = o.settings_given(arguments), ShownProgress()
    # A table goes to a model only if one is asked for.
    needs_a_model = is_described or biographies or given.keys() & {"mind", "model", "base_url"}
    settings = settings_from(given if needs_a_model else given | {"mind": "rules"})
    if biographies and settings.mind == "rules":
        raise InputError(
            "Only a model can write biographies. Name one, or leave --biographies out."
        )
    idea = description if is_described and settings.mind != "rules" else None
    if idea:
        heading = f"Thought up by {settings.name} from: {idea}"
    elif is_described:
        progress.note("Only a model can read the description, so this is a stock town.")
    kept = out.with_name(f"{out.name}.calls.jsonl")

    async def make() -> dict[str, Any]:
        sketch = await sketch_town(idea, len(people.people), settings, progress) if idea else None
        out.parent.mkdir(parents=True, exist_ok=True)
        return await town_of(people, seed, sketch, biographies, settings, kept, progress)

    try:
        town = asyncio.run(keeping_servers(make()))
    except RunStopped as stop:
        raise o.stopped(stop) from None
    for note in people.notes:
        progress.note(note)
    _save(town, heading + f" (biographies by {settings.name})" * biographies, out, as_json)
    kept.unlink(missing_ok=True)


def _population(
    path: Path | None,
    residents: int | None,
    seed: int,
    hold_out: list[str],
    include: list[str],
    questions: Path | None,
) -> "Population":
    from graphville.lab.authoring.population import SUFFIXES, Population, by_shares
    from graphville.lab.authoring.respondents import by_rows
    from graphville.lab.authoring.stock import Given

    if not path:
        return Population([Given() for _ in range(residents or USUAL_RESIDENTS)])
    if path.suffix.lower() not in SUFFIXES:
        return by_rows(path, residents, seed, hold_out, include, questions)
    if include or questions:
        raise InputError(f"--include and --questions are for a table, and {path} states shares.")
    names = [name.strip() for given in hold_out for name in given.split(",")]
    return by_shares(path, residents or USUAL_RESIDENTS, seed, names)


def import_(
    path: Annotated[
        Path,
        Argument(
            help="Give the folder of a Stanford simulation or of GenerativeAgentsCN, a Tiled "
            "map file, or a Qualtrics .qsf file."
        ),
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write to this file.  [default: town.yaml, or questionnaire.yaml]",
        ),
    ] = None,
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
    """Convert another tool's town or map into a scenario, or its survey into a questionnaire."""
    from graphville.commands.output import say
    from graphville.lab.authoring.importing.detect import import_town
    from graphville.scenario.text_file import check_unused

    if path.suffix.lower() == ".qsf":
        return _import_survey(path, out or Path("questionnaire.yaml"), as_json)
    check_unused(out := out or Path("town.yaml"))
    imported = import_town(path, history, maze)
    for note in imported.notes:
        say(note, "yellow", stderr=True)
    _save(imported.scenario, f"Imported from {imported.source}.", out, as_json)


def _import_survey(path: Path, out: Path, as_json: bool) -> None:
    from graphville.commands.output import counted, say, say_json
    from graphville.commands.survey import say_lost
    from graphville.scenario.questionnaire import questions_in
    from graphville.scenario.questionnaire_file import as_yaml, read_questionnaire
    from graphville.scenario.text_file import write_new

    questionnaire, lost = read_questionnaire(path)
    write_new(out, as_yaml(questionnaire, lost))
    count = len(questions_in(questionnaire.questions))
    if as_json:
        return say_json({"file": out, "questions": count, "not_carried_over": lost})
    say_lost(lost)
    say(f"Wrote {out}, with {counted(count, 'question')}.")
    say(f"To put it: graphville survey RUN --questionnaire {shlex.quote(str(out))}")


def check(
    scenario: Annotated[
        str | None, Argument(help="Give a scenario file, or name a bundled town.")
    ] = None,
    schema: Annotated[
        bool, Option("--schema", help="Print the JSON Schema of scenarios, for an editor.")
    ] = False,
    plugins: o.Plugins = None,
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
    notes: list[str] = []
    try:
        town = load_scenario(scenario, notes)
        if town.feeds or plugins or any(event.channel for event in town.events):
            from graphville.graphs.plugin_loader import load
            from graphville.runs.feeds import check_additions

            check_additions(town, load(plugins or ()))
    except InputError as error:
        if as_json:
            faults = error.faults if isinstance(error, Refusal) else [(scenario, None, str(error))]
            keys = ("file", "line", "problem")
            say_json({"ok": False, "faults": [dict(zip(keys, f, strict=True)) for f in faults]})
        raise
    counts, notes = count_contents(town), [*notes, *cautions(town)]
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
