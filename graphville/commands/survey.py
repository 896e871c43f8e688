"""The command survey. It does not change the run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

MOST_LISTED = 30
Draw = Annotated[
    bool | None,
    Option(
        "--draw/--no-draw",
        help="Draw each answer from the model's probabilities, or ask for one answer with its "
        "reason. People from a table are drawn by default.",
    ),
]
Remember = Annotated[
    bool | None,
    Option(
        "--remember/--no-remember",
        help="Show each resident the answers that it has given so far, or do not.",
    ),
]
Include = Annotated[
    list[str] | None,
    Option(metavar="COLUMNS", help="Let residents know these columns, which are kept from them."),
]
Temperature = Annotated[
    float | None, Option(help="Set the model's temperature, from 0 to 2, for every question.")
]


def survey(
    run: Annotated[
        Path, Argument(help="Give a run's folder, a scenario file, or a table of people.")
    ],
    question: Annotated[
        str | None, Argument(help="Give the question. Leave it out to take the scenario's surveys.")
    ] = None,
    scale: Annotated[
        str | None, Option(metavar="LOW,HIGH", help="Ask for a whole number, such as 1,7.")
    ] = None,
    choices: Annotated[
        str | None, Option(metavar="A,B,...", help="Ask for one of these, such as yes,no.")
    ] = None,
    number: Annotated[
        str | None, Option(metavar="LOW,HIGH", help="Ask for any number within these bounds.")
    ] = None,
    several: Annotated[
        str | None, Option(metavar="A,B,...", help="Ask for all of these that apply.")
    ] = None,
    rank: Annotated[str | None, Option(metavar="A,B,...", help="Ask for these in order.")] = None,
    text: Annotated[bool, Option("--text", help="Ask for an answer in free text.")] = False,
    questionnaire: Annotated[
        Path | None,
        Option(metavar="FILE", help="Put this questionnaire, from YAML or a Qualtrics .qsf file."),
    ] = None,
    draw: Draw = None,
    remember: Remember = None,
    labels: Annotated[
        str | None,
        Option(metavar="LOW,HIGH", help="Say what the two ends mean, such as never,always."),
    ] = None,
    at: Annotated[
        list[str] | None,
        Option(metavar="TIME", help="Ask at this past time. You can repeat this.  [default: now]"),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="NAMES", help="Ask only these residents, such as Ann,Bob.")
    ] = None,
    among: Annotated[
        list[str] | None,
        Option(
            metavar="ATTRIBUTE=VALUE",
            help="Ask only those with this attribute. You can repeat this.",
        ),
    ] = None,
    share: Annotated[
        str | None,
        Option(metavar="FRACTION", help="Ask only this share of them, drawn by the seed."),
    ] = None,
    name: Annotated[
        str | None,
        Option(help="Name the survey. With no question, this picks one that the run has."),
    ] = None,
    hold_out: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Keep these columns of a table from the residents."),
    ] = None,
    include: Include = None,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Ask only the first N people of a table.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Keep the answers of a scenario's or a table's people in this folder.  [default: "
            "one under runs]",
        ),
    ] = None,
    seed: o.Seed = None,
    temperature: Temperature = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    concurrency: o.Concurrency = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    plugins: o.Plugins = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Put a question or a questionnaire to residents, at any past time or before their first.

    The answers are saved for report and export. If it stops, repeat the command to continue.
    """
    given = o.settings_given(locals())
    keys = {"ask": question, "scale": scale, "choices": choices, "number": number, "labels": labels}
    keys |= {"several": several, "rank": rank}
    limits = {"at": at or None, "to": to, "among": _attributes(among or []), "share": share}

    import asyncio

    from graphville.commands.output import ShownProgress, say_json
    from graphville.graphs.plugin_loader import load
    from graphville.lab.past import Past
    from graphville.lab.reports.surveys import figures
    from graphville.lab.surveys.panel import folder_for
    from graphville.lab.surveys.taking import survey_on_request, unlived_run
    from graphville.runs.storage.log import RunLog
    from graphville.scenario.questionnaire_file import is_qsf
    from graphville.scenario.tables.table import SUFFIXES

    asked = _asked(keys | {"text": text or None}, questionnaire, draw, remember)
    name = name or (questionnaire.stem if questionnaire else None)
    try:
        if run.suffix.lower() in SUFFIXES and not run.is_dir():
            o.refuse(
                limits | {"plugin": plugins}, "is for a run or a scenario, and not for a table"
            )
            folder = out or folder_for("survey", run)
            qsf = questionnaire if questionnaire and is_qsf(questionnaire) else None
            choice = hold_out, include, limit, qsf
            return _of_a_table(run, name, asked, given, folder, as_json, *choice)
        o.refuse({"hold-out": hold_out, "include": include, "limit": limit}, "is for a table")
        plugin_set = load(plugins or ())
        if run.is_file():
            folder = out or folder_for(f"survey-{given.get('seed', 0)}", run)
            run = unlived_run(run, folder, given, plugin_set, ShownProgress())
        else:
            o.refuse({"out": out, "seed": seed}, "is for a table or a scenario. A run has its own")
        with RunLog.open(run) as log:
            past = Past(log, given=given, plugin_set=plugin_set)
            waves = asyncio.run(survey_on_request(past, name, asked | limits, ShownProgress()))
            found = figures(past, waves if question or name else None)
    except (RunStopped, KeyboardInterrupt) as stop:
        raise o.stopped(stop) from None
    rows = [row for wave in waves for row in wave.rows()]
    if as_json:
        return say_json({"surveys": found, "answers": rows})
    _say_answers(rows, [*["survey"] * (len(found) > 1), "time", "resident"])
    say_surveys(found)


def _asked(
    keys: dict[str, Any], file: Path | None, draw: bool | None, remember: bool | None
) -> dict[str, Any]:
    """The keys of the survey that the flags describe."""
    from graphville.scenario.questionnaire_file import read_questionnaire

    flags = keys | {"draw": draw, "remember": remember}
    flags = {key: value for key, value in flags.items() if value is not None}
    if not file:
        return flags
    if any(keys.values()):
        raise InputError("Give either a question or --questionnaire, and not both.")
    questionnaire, lost = read_questionnaire(file)
    say_lost(lost)
    return questionnaire.model_dump(exclude_defaults=True) | flags


def _of_a_table(
    table: Path,
    name: str | None,
    asked: dict[str, Any],
    given: dict[str, Any],
    folder: Path,
    as_json: bool,
    hold_out: list[str] | None,
    include: list[str] | None,
    limit: int | None,
    qsf: Path | None,
) -> None:
    import asyncio

    from graphville.commands.output import ShownProgress, say, say_json
    from graphville.lab.reports.surveys import summary
    from graphville.lab.surveys.panel import ANSWERS, survey_a_table
    from graphville.lab.surveys.taking import survey_of
    from graphville.runs.starting import settings_from
    from graphville.scenario.questionnaire import questions_in

    questionnaire = survey_of(asked).questionnaire((name or "answer").lower())
    settings, choice = settings_from(given), (hold_out or (), include or (), limit, qsf)
    rows, mind = asyncio.run(
        survey_a_table(table, questionnaire, settings, folder, ShownProgress(), *choice)
    )
    found = {}
    for key, question in questions_in(questionnaire.questions).items():
        own = [row for row in rows if row["question"] == key]
        missing = Counter(row["missing"] for row in own if row["missing"])
        wave = {"time": "", "mind": mind, "asked": len(own), "missing": dict(missing)}
        wave |= summary(question, [row["answer"] for row in own if not row["missing"]])
        found[key] = {"ask": question.ask, "waves": [wave], "pending": []}
    if as_json:
        return say_json({"surveys": found, "answers": rows, "folder": folder})
    _say_answers(rows, ["row", "question"])
    say_surveys(found)
    say(f"The answers are in {folder / ANSWERS}.")


def _say_answers(rows: list[dict[str, Any]], columns: list[str]) -> None:
    from graphville.commands.output import say_table

    if 0 < len(rows) <= MOST_LISTED:
        cells = [
            [
                *(row[column] for column in columns),
                f"({row['missing']})" if row["missing"] else row["answer"],
                row["reason"] or "",
            ]
            for row in rows
        ]
        say_table([*columns, "answer", "reason"], cells)


def say_lost(lost: Sequence[str]) -> None:
    from graphville.commands.output import say

    for line in [*["Not carried over from Qualtrics:"] * bool(lost), *(f"  {s}" for s in lost)]:
        say(line, "yellow", stderr=True)


def _attributes(pairs: list[str]) -> dict[str, list[str]] | None:
    found: dict[str, list[str]] = {}
    for attribute, is_pair, value in (pair.partition("=") for pair in pairs):
        if not is_pair:
            raise InputError("--among takes an attribute and its value, like party=green.")
        found.setdefault(attribute, []).append(value)
    return found or None


def say_surveys(surveys: dict[str, Any]) -> None:
    from graphville.commands.output import say

    for name, found in surveys.items():
        say(f"Survey {name}: {found['ask']}", "bold")
        for wave in found["waves"]:
            results = [f"{choice} {share:.0%}" for choice, share in wave.get("shares", {}).items()]
            if ranks := wave.get("ranks"):
                results = [f"{choice} {rank:.1f}" for choice, rank in ranks.items()]
                results[0] = f"mean rank: {results[0]}"
            results += [] if wave.get("mean") is None else [f"mean {wave['mean']:,.2f}"]
            counts = [f"{wave['answered']:,} of {wave['asked']:,} answered"]
            counts += [f"{count:,} {why}" for why, count in wave["missing"].items()]
            said = ", ".join(results) or ("free text" if wave["answered"] else "no answers")
            line = f"{wave['time']}  {said} ({', '.join(counts)}; {wave['mind']} mind)"
            say(f"  {line.strip()}", "yellow" if wave["missing"] else "")
        if pending := found["pending"]:
            later = "`graphville survey RUN` takes those that the run has reached."
            say(f"  Not yet taken: {', '.join(pending)}. {later}", "dim")
