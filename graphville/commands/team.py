"""team."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import RunStopped

if TYPE_CHECKING:
    from graphville.teams.setup import TeamSetup

Tasks = Annotated[str, Argument(help="helpdesk, or a JSON Lines file: yours or MultiAgentBench's.")]
Out = Annotated[Path | None, Option(help="The team's folder.  [default: one in runs/]")]
Size = Annotated[int | None, Option(help="How many members.  [default: 3, or the task's own]")]
Memory = Annotated[str | None, Option(help="none, local (the default), shared or hybrid.")]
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
    timeout: o.Timeout = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    quiet: Quiet = False,
    as_json: o.Json = False,
) -> None:
    """Take a team through a stream of tasks. Run it again to resume it."""
    setup = _setup(locals())

    import asyncio

    from graphville.commands.output import say_json
    from graphville.commands.team_output import TeamTerminal, say_report
    from graphville.minds.mind import models_in_use
    from graphville.teams.identity import folder_name
    from graphville.teams.log import open_log
    from graphville.teams.loop import run_team
    from graphville.teams.plots import plot_learning
    from graphville.teams.report import team_report, write_records

    out = out or Path("runs") / folder_name(setup, experience)
    terminal = TeamTerminal(setup, narrate=not (quiet or as_json))
    is_free = not models_in_use(setup.settings)
    try:
        asyncio.run(run_team(out, setup, terminal, experience, baseline or is_free))
    except (RunStopped, KeyboardInterrupt) as stop:
        raise o.stopped(stop) from None
    with open_log(out) as log:
        report, files = team_report(log, setup), write_records(log, setup)
    report["files"] = [plot_learning(report, out / "learning.png"), *files]
    say_json(report) if as_json else say_report(report)


def _setup(arguments: dict[str, Any]) -> "TeamSetup":
    from graphville.runs.starting import settings_from
    from graphville.teams.setup import TeamOptions, set_up_team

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
    return set_up_team(arguments["tasks"], options, *layers)
