"""The command report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from graphville.commands import options as o
from graphville.commands.survey import say_surveys
from graphville.errors import RunStopped

if TYPE_CHECKING:
    from graphville.lab.past import Past
    from graphville.lab.reports.measures import Knowledge

MOST_HOLDERS = 30


def report(
    run: o.Run,
    ask: Annotated[
        bool,
        Option(
            "--ask",
            help="Interview every resident to measure who knows each topic and who knows whom. "
            "This calls the model.",
        ),
    ] = False,
    judge: Annotated[
        bool,
        Option(
            "--judge",
            help="Have a model judge who knows each topic, if it has not yet. --ask does this too.",
        ),
    ] = False,
    plots: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Draw each topic, each survey and the social network in this folder.",
        ),
    ] = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    plugins: o.Plugins = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Summarize a run, whether or not it has finished.

    This calls no model unless you give --judge or --ask. Who knows each topic is judged when a
    run finishes, and the verdicts are stored with it.
    """
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import say, say_json, say_table
    from graphville.graphs.plugin_loader import load
    from graphville.lab.past import Past
    from graphville.lab.reports.measures import knowledge_as_stored
    from graphville.lab.reports.report import report
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        past = Past(log, given=given, plugin_set=load(plugins or ()))
        if judge or ask:
            knowledge, more = asyncio.run(_judged(past, ask))
        else:
            knowledge, more = knowledge_as_stored(past, log.setup.scenario.topics), {}
        summary = report(past, knowledge) | more
        if plots:
            from graphville.lab.reports.network.plots import plot_network
            from graphville.lab.reports.plots import plot_run
            from graphville.lab.reports.survey_plots import plot_surveys

            drawn = [*plot_run(past, knowledge, plots), *plot_surveys(past, plots)]
            drawn += plot_network(past, summary["network"], plots)
            summary["plots"] = list(map(str, drawn))
    if as_json:
        return say_json(summary)
    say_report(summary)
    columns = ["calls", "prompt_tokens", "completion_tokens", "retries", "errors", "fallbacks"]
    if kinds := summary["model"]["by_question"]:
        say()
        headings = ["question", *(column.replace("_", " ") for column in columns)]
        say_table(headings, [[kind, *(row[c] for c in columns)] for kind, row in kinds.items()])
    for path in summary.get("plots", ()):
        say(f"Drew {path}")
    for problem, times in summary["model"]["problems"].items():
        say(f"{times} \u00d7 {problem}", "yellow")


async def _judged(past: "Past", ask: bool) -> "tuple[Knowledge, dict[str, Any]]":
    from graphville.commands.output import ShownProgress
    from graphville.lab.questioning.inquiry import inquiring
    from graphville.lab.reports.interviewed import by_interview, check_size
    from graphville.lab.reports.measures import knowledge_as_judged
    from graphville.lab.reports.report import usage

    progress, topics = ShownProgress(), past.log.setup.scenario.topics
    if ask:
        check_size(past)
    past.note_missing_plugins(progress)
    past.load_seed_memories()
    try:
        async with inquiring(past, progress) as inquiry:
            knowledge = await knowledge_as_judged(past, topics, inquiry, progress)
            more = await by_interview(past, knowledge, inquiry, progress) if ask else {}
    except RunStopped as stop:
        raise o.stopped(stop) from None
    return knowledge, more | {"measuring": usage(inquiry.journal.recorded)}


def say_report(summary: dict[str, Any]) -> None:
    from graphville.commands.output import counted, say
    from graphville.commands.report_network import say_network

    model, memories = summary["model"], summary["memories"]
    span = f"{summary['start']} to {summary['now']}"
    say(f"{summary['name']}: {counted(summary['residents'], 'resident')}, {span}", "bold")
    if not summary["finished"]:
        say(f"  Unfinished: it is planned to end at {summary['end']}.", "yellow")
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in memories.items() if count)
    cost = f", ${model['cost_usd']:.4f}" if model["cost_usd"] else ""
    models = ", ".join(model["by_model"]) or model["name"]
    named = "no language model" if summary["minds"] == "rules" else models
    tokens = "{prompt_tokens:,} prompt and {completion_tokens:,} completion tokens".format(**model)
    talk = (counted(summary[f"{noun}s"], noun) for noun in ("conversation", "utterance"))
    lines = {
        "Mind": "{minds} ({named}), {profile} profile, seed {seed}".format(named=named, **summary),
        "Talk": ", ".join(talk),
        "Memories": kinds,
        "Kernel": counted(summary["rejected_proposals"], "rejected proposal"),
        "Usage": f"{counted(model['calls'], 'call')}, {tokens}{cost}",
        "Faults": "{retries} retried, {errors} failed, {fallbacks} with no usable reply".format(
            **model
        ),
        "Digest": summary["digest"],
    }
    idle = () if model["calls"] else ("Usage", "Faults")
    for label, line in lines.items():
        if label not in (*idle, *(("Talk", "Kernel") if summary["feed_alone"] else ())):
            say(f"  {label:<9}{line}")
    for name, meeting in summary["meetings"].items():
        _say_meeting(name, meeting)
    if summary["holdings"]:
        _say_holdings(summary)
    _say_topics(summary)
    start, end = summary["density"]["start"], summary["density"]["end"]
    now = "not measured" if end is None else f"{end:.0%}"
    say(f"  Pairs who know of each other: {start:.0%} at first, {now} now")
    if invented := summary.get("invented_acquaintance"):
        say("  Invented acquaintance: {invented} of {answers} answers".format(**invented))
    say_surveys(summary["surveys"])
    if summary["network"]:
        say_network(summary["network"])


def _say_topics(summary: dict[str, Any]) -> None:
    from graphville.commands.output import say

    how = (
        "by interview, checked against memory" if "interviews" in summary else "from memories alone"
    )
    judge = summary["judged_by"]
    say(f"Who knows what ({how}{f'; judged by {judge}' if judge else ''})", "bold")
    if judge:
        say(f"  Matched by {summary['matched_by']}.", "dim")
    if judge == "rules":
        say("  That misses other wordings. `report --judge --mind embedded` asks a model.", "dim")
    for name, topic in summary["topics"].items():
        came = "" if topic["attended"] is None else f", {topic['attended']} came"
        unsupported = f", {topic['unsupported']} more say so" if topic["unsupported"] else ""
        say(f"  {name}: {_counts(topic, summary['residents'])}{unsupported}{came}")
        if missing := len(topic["missing"]):
            say(f"    The model gave no usable reply for {missing} of them.", "yellow")
    if not all(topic["judged_by"] for topic in summary["topics"].values()):
        say("  To have the model judge now, run `graphville report` with --judge.", "yellow")


def _counts(topic: dict[str, Any], residents: int) -> str:
    if not topic["judged_by"]:
        return "not judged yet"
    if topic["knowers"] is None:
        return f"not fully judged{f', but at least {n} know' if (n := len(topic['who'])) else ''}"
    believers = topic["believers"]
    still = f", {believers} still believe it" if believers is not None and topic["knowers"] else ""
    return f"{topic['knowers']} of {residents} know of it{still}"


def _say_holdings(summary: dict[str, Any]) -> None:
    from graphville.commands.output import say

    deals = ", ".join(f"{count:,} {action}" for action, count in summary["deals"].items())
    say(f"Who has what (deals: {deals or 'none'})", "bold")
    held = [(name, has) for key in ("stock", "holdings") for name, has in summary[key].items()]
    for name, has in held[:MOST_HOLDERS]:
        say(f"  {name}: {', '.join(f'{n:,} {item}' for item, n in has.items()) or 'nothing'}")
    if len(held) > MOST_HOLDERS:
        say(f"  And {len(held) - MOST_HOLDERS:,} more, which --json shows.")


def _say_meeting(name: str, meeting: dict[str, Any]) -> None:
    from graphville.commands.output import say

    asked = f"of the {len(meeting['asked']):,} who were asked"
    if place := meeting["place"]:
        heading, came = f"Meeting '{name}' at {place}", f"{len(meeting['came']):,} {asked} came."
    else:
        heading, came = f"Poll '{name}'", f"{len(meeting['votes']):,} {asked} voted."
    say(f"{heading}, {meeting['at']}: {meeting['matter']}", "bold")
    say(f"  {came if meeting['held'] else 'It is not over yet.'}")
    if tally := meeting["tally"]:
        counts = ", ".join(f"{choice} {count}" for choice, count in tally.items())
        say(f"  {'Secret' if meeting['secret'] else 'Open'} vote: {counts}")
    if fallbacks := meeting["fallbacks"]:
        say(f"  Votes missing, for want of a usable reply: {fallbacks}", "yellow")
