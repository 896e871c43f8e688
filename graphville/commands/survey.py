"""The command survey. It does not change the run."""

from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

MOST_LISTED = 30


def survey(
    run: o.Run,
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
    """Put a survey question to the residents, at any past time.

    The answers are saved for report and export. If it stops, repeat the command to continue.
    """
    given = o.settings_given(locals())
    keys = {"ask": question, "scale": scale, "choices": choices, "number": number, "labels": labels}
    limits = {"at": at or None, "to": to, "among": _attributes(among or []), "share": share}

    import asyncio

    from graphville.commands.output import ShownProgress, say_json, say_table
    from graphville.graphs.plugin_loader import load
    from graphville.lab.past import Past
    from graphville.lab.reports.surveys import figures
    from graphville.lab.surveys.taking import survey_on_request
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        past = Past(log, given=given, plugin_set=load(plugins or ()))
        try:
            waves = asyncio.run(survey_on_request(past, name, keys | limits, ShownProgress()))
        except (RunStopped, KeyboardInterrupt) as stop:
            raise o.stopped(stop) from None
        found = figures(past, waves if question or name else None)
    rows = [row for wave in waves for row in wave.rows()]
    if as_json:
        return say_json({"surveys": found, "answers": rows})
    if 0 < len(rows) <= MOST_LISTED:
        cells = [
            [
                row["time"],
                row["resident"],
                f"({row['missing']})" if row["missing"] else row["answer"],
                row["reason"] or "",
            ]
            for row in rows
        ]
        say_table(["time", "resident", "answer", "reason"], cells)
    say_surveys(found)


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
            results += [] if wave.get("mean") is None else [f"mean {wave['mean']:,.2f}"]
            counts = [f"{wave['answered']:,} of {wave['asked']:,} answered"]
            counts += [f"{count:,} {why}" for why, count in wave["missing"].items()]
            line = (
                f"{', '.join(results) or 'no answers'} ({', '.join(counts)}; {wave['mind']} mind)"
            )
            say(f"  {wave['time']}  {line}", "yellow" if wave["missing"] else "")
        if pending := found["pending"]:
            later = "`graphville survey RUN` takes those that the run has reached."
            say(f"  Not yet taken: {', '.join(pending)}. {later}", "dim")
