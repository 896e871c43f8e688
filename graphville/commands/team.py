"""The `team` command."""

import sys
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

if TYPE_CHECKING:
    from graphville.teams.setup import TeamSetup

EVERY_MEMORY = "none,local,shared,hybrid,marble,a-mem"

Tasks = Annotated[
    list[str], Argument(help="helpdesk, or files of tasks in JSON: yours or MultiAgentBench's.")
]
Out = Annotated[Path | None, Option(help="The team's folder.  [default: one in runs/]")]
Size = Annotated[int | None, Option(help="How many members.  [default: 3, or the task's own]")]
Memory = Annotated[
    str | None,
    Option(
        help="none, local (the default), shared, hybrid, marble or a-mem. "
        "To compare them, give several with commas between, or all."
    ),
]
Every = Annotated[
    int | None, Option(metavar="N", help="Draw procedures every N episodes.  [default: 5]")
]
Recall = Annotated[str | None, Option(help="procedures (first; the default), episodes or history.")]
Experience = Annotated[
    Path | None, Option(metavar="DIR", help="Start with this earlier team's memory.")
]
Freeze = Annotated[bool, Option("--freeze", help="Recall, but learn nothing new.")]
Baseline = Annotated[bool, Option("--baseline", help="Also do each task without memory, for CMA.")]
Count = Annotated[int | None, Option(help="How many tasks.  [default: all; 40 of helpdesk]")]
InOrder = Annotated[
    bool, Option("--in-order", help="Keep the file's order; don't shuffle by seed.")
]
Scorer = Annotated[str | None, Option(metavar="FILE[:FUNCTION]", help="Python that marks answers.")]
Judge = Annotated[
    bool, Option("--judge", help="Have teamwork rated, even if no task needs a judge.")
]
JudgeModel = Annotated[str | None, Option(help="The judge.  [default: the team's own model]")]
JudgeUrl = Annotated[str | None, Option(help="The judge's OpenAI-compatible API.")]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="FILE_OR_NAME", help="A plug-in that has tools. Repeatable."),
]
Rounds = Annotated[
    int | None, Option(help="The most tool calls by a member in a task.  [default: 5]")
]
ToolTimeout = Annotated[
    float | None, Option(metavar="SECONDS", help="For one tool call.  [default: 30]")
]
ResultLength = Annotated[
    int | None, Option(metavar="N", help="Characters of a tool's result to show.  [default: 1000]")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Leave out each task's line.")]


def team(
    tasks: Tasks,
    out: Out = None,
    size: Size = None,
    memory: Memory = None,
    consolidate_every: Every = None,
    recall: Recall = None,
    experience: Experience = None,
    freeze: Freeze = False,
    baseline: Baseline = False,
    count: Count = None,
    in_order: InOrder = False,
    scorer: Scorer = None,
    plugins: Plugins = None,
    rounds: Rounds = None,
    tool_timeout: ToolTimeout = None,
    result_length: ResultLength = None,
    judge: Judge = False,
    judge_model: JudgeModel = None,
    judge_url: JudgeUrl = None,
    seed: o.Seed = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    embedder_url: o.EmbedderUrl = None,
    profile: o.Profile = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    patience: o.Patience = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    quiet: Quiet = False,
    as_json: o.Json = False,
) -> None:
    """Take a team through a stream of tasks. Run it again to resume it."""
    arguments = dict(locals())

    import asyncio

    from graphville.commands.output import say_json
    from graphville.commands.team_output import TeamTerminal, say_comparison, say_report
    from graphville.minds.servers import keeping_servers
    from graphville.teams.api import compare, run_and_report

    try:
        # What a tool or a scorer prints must not spoil the JSON.
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            setups = _setups(arguments)
            terminal = TeamTerminal(setups[0], narrate=not (quiet or as_json))
            if len(setups) == 1:
                work = run_and_report(setups[0], terminal, out, experience, baseline)
            elif experience:
                raise InputError("--experience is for one kind of memory, not for a comparison.")
            else:
                work = compare(setups, terminal, out)
            report = asyncio.run(keeping_servers(work))
    except (RunStopped, KeyboardInterrupt) as stop:
        raise o.stopped(stop) from None
    say = say_json if as_json else say_report if len(setups) == 1 else say_comparison
    say(report)


def _setups(arguments: dict[str, Any]) -> list["TeamSetup"]:
    """One for each kind of memory. A comparison begins with no memory."""
    from dataclasses import replace

    from graphville.teams.setup import team_options

    given = "local" if arguments["memory"] is None else arguments["memory"]
    kinds = (EVERY_MEMORY if given.lower() == "all" else given).split(",")
    kinds = ["none", *kinds] if len(kinds) > 1 else kinds
    setup = _setup(arguments | {"memory": kinds[0]})
    options = (team_options(setup.options.model_dump() | {"memory": kind}) for kind in kinds)
    return [replace(setup, options=each) for each in dict.fromkeys(options)]


def _setup(arguments: dict[str, Any]) -> "TeamSetup":
    from graphville.runs.starting import settings_from
    from graphville.teams.options import TeamOptions
    from graphville.teams.setup import set_up_team
    from graphville.teams.tools.loading import load_tools

    options = {
        name: arguments[name] for name in TeamOptions.model_fields if arguments[name] is not None
    }
    layers = [o.settings_given(arguments)]
    name, url = arguments["judge_model"], arguments["judge_url"]
    if name or url:
        own = settings_from(*layers)
        at_hand = own.model_dump(include={"mind", "base_url", "api_key_env"})
        at_hand |= {"mind": "embedded"} if own.mind == "rules" else {}
        judge = {"base_url": url} if url else at_hand
        layers.append({"models": {"judge": judge | {"model": name}}, "routes": {"rate": "judge"}})
        options["judge"] = True
    tools = load_tools(arguments["plugins"] or ())
    return set_up_team(arguments["tasks"], options, *layers, tools=tools)
