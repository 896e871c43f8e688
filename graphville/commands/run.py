"""The commands run, resume, fork and replay."""

from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from graphville.commands import options as o
from graphville.commands.view import viewer_alongside
from graphville.errors import InputError


def run(
    scenario: o.Scenario = "cafe",
    out: Annotated[
        Path | None, Option(help="Save the run in this folder.  [default: runs/NAME-1]")
    ] = None,
    hours: o.Hours = None,
    steps: o.Steps = None,
    start: o.Start = None,
    stride: o.Stride = None,
    seed: o.Seed = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    embedder_url: o.EmbedderUrl = None,
    profile: o.Profile = None,
    without: o.Without = None,
    learning: o.Learning = False,
    plugins: o.Plugins = None,
    executor: o.Executor = None,
    ray_address: o.RayAddress = None,
    workers: o.Workers = None,
    staleness: o.Staleness = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    patience: o.Patience = None,
    keep_checkpoints: o.Keep = False,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    view: o.View = False,
    quiet: o.Quiet = False,
    as_json: o.Json = False,
) -> None:
    """Simulate a town and save the run in a folder.

    If you press Ctrl-C or a spending cap is reached, you can continue with `graphville resume`.
    """
    options = o.run_options_given(locals())
    setup = o.setup_given(locals(), options)

    from graphville.commands.output import ShownProgress, counted, say
    from graphville.lab.estimate import cautions
    from graphville.lab.reports.narration import MOST_RESIDENTS_IN_DETAIL
    from graphville.runs.starting import create_run
    from graphville.runs.storage.folder import check_vacant, next_folder
    from graphville.scenario.schema import statements

    folder, progress = out or next_folder(scenario), ShownProgress()
    check_vacant(folder)
    for caution in cautions(setup):
        progress.note(caution)
    create_run(folder, setup, progress)
    town, settings = setup.scenario, setup.settings
    thinker = "rules, with no language model" if settings.mind == "rules" else settings.name
    say(
        f"{town.name}: {counted(len(town.residents), 'resident')}, {town.hours:g} h",
        "bold",
        as_json,
    )
    say(f"Mind: {thinker} ({settings.profile} profile). Saving to {folder}.", stderr=as_json)

    if len(town.residents) <= MOST_RESIDENTS_IN_DETAIL and not (as_json or quiet):
        for resident in town.residents:
            say(f"  {resident.name}: {statements(resident.about, town.language)[0]}", "dim")

    from graphville.commands.terminal import watch

    with viewer_alongside(folder, plugins) if view else nullcontext():
        watch(folder, options, as_json, quiet)


def resume(
    run: o.Run,
    hours: Annotated[
        float | None, Option(help="Continue for this many hours past the run's planned end.")
    ] = None,
    steps: o.Steps = None,
    answer: Annotated[
        str | None,
        Option(metavar="TEXT", help="Answer the question that a plug-in stopped to ask."),
    ] = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: Annotated[str | None, Option(hidden=True)] = None,
    embedder_url: o.EmbedderUrl = None,
    plugins: o.Plugins = None,
    executor: o.Executor = None,
    ray_address: o.RayAddress = None,
    workers: o.Workers = None,
    staleness: o.Staleness = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    patience: o.Patience = None,
    keep_checkpoints: o.Keep = False,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    quiet: o.Quiet = False,
    as_json: o.Json = False,
) -> None:
    """Continue a run from where it stopped.

    To extend a run that has finished, give --hours or --steps.
    """
    options, changes = o.run_options_given(locals()), o.settings_given(locals())

    from graphville.commands.terminal import watch
    from graphville.runs.storage import inbox
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        hours = o.hours_given({"hours": hours, "steps": steps}, log.setup.settings.stride)
    if answer is not None:
        inbox.answer(run, answer)
    watch(run, options, as_json, quiet, changes, hours)


def fork(
    run: o.Run,
    new: Annotated[Path, Argument(help="Give a new folder for the copy.")],
    at: o.At = None,
    fresh: Annotated[
        bool,
        Option(
            "--fresh",
            help="Do not reuse the model replies or interventions that came later in the "
            "original run.",
        ),
    ] = False,
    rename: Annotated[
        list[str] | None,
        Option(
            metavar="OLD=NEW",
            help="Give a resident another name in the copy, in everyone's memories too. Repeat "
            "the flag to rename several.",
        ),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Copy a run as it was at an earlier time.

    You can change the copy and resume it. The original run stays as it is.
    """
    from graphville.commands.output import say, say_json
    from graphville.runs import renaming
    from graphville.runs.fork import fork
    from graphville.runs.storage.log import RunLog
    from graphville.world.clock import stamp

    names = [pair.partition("=") for pair in rename or ()]
    if not all(old.strip() and name.strip() for old, _, name in names):
        raise InputError('--rename takes two names, like --rename "Ann=Joan Smith".')

    def renamed(log: RunLog) -> None:
        for old, _, name in names:
            for note in renaming.rename(log, old, name):
                say(note, "yellow", stderr=True)

    now = stamp(fork(run, new, o.moment(at, "--at"), fresh, renamed))
    if as_json:
        say_json({"run": str(new), "now": now})
    else:
        say(f"Forked at {now}. To continue it: graphville resume {new}")


def replay(run: o.Run, plugins: o.Plugins = None, as_json: o.Json = False) -> None:
    """Check that a run can be reproduced.

    This simulates the run again from its saved model replies, and calls no model. The exit code is
    1 if the result differs.
    """
    plugin_set = o.run_options_given(locals()).plugin_set

    import asyncio

    from graphville.commands.output import ShownProgress, counted, say, say_json
    from graphville.runs.replay import replay

    result = asyncio.run(replay(run, ShownProgress(), plugin_set))
    if as_json:
        say_json({"matches": not result.divergence, **asdict(result)})
    elif divergence := result.divergence:
        say(f"The replay diverges at {divergence.time}, in tick {divergence.tick}.", "bold red")
        say(f"  logged:   {divergence.logged}\n  replayed: {divergence.replayed}")
    else:
        say(f"The replay matches: {counted(result.ticks, 'tick')}, digest {result.digest}")
    if result.divergence:
        raise Exit(1)
