"""The `graphville` command."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated

import typer

from graphville import __version__
from graphville.commands import (
    bundle,
    doctor,
    estimate,
    experiment,
    export,
    graph,
    intervene,
    interview,
    report,
    run,
    scenario,
    survey,
    talk,
    team,
    validate,
    view,
)
from graphville.errors import GraphvilleError, RunStopped

COMMANDS = (
    run.run, run.resume, run.fork, run.replay, report.report, graph.graph,
    scenario.new, scenario.import_, scenario.check,
    estimate.estimate, doctor.doctor, interview.interview, interview.recall, interview.why,
    survey.survey, validate.validate,
    export.export, experiment.experiment, experiment.blind, experiment.rate,
    intervene.whisper, intervene.set_, intervene.add, intervene.remove, intervene.visit,
    intervene.control, intervene.release, intervene.move, intervene.speak,
    intervene.give, intervene.announce, intervene.notice, intervene.forget, talk.talk,
    intervene.post, intervene.moderate, view.view, team.team,
    bundle.bundle, bundle.reproduce,
)  # fmt: skip


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"graphville {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Graphville simulates towns of generative agents. To try it, type: graphville run"""


@cache
def _program() -> Callable[..., object]:
    # Plain help: Rich's would triple the time it takes.
    app = typer.Typer(
        callback=_top,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in COMMANDS:
        app.command(command.__name__.rstrip("_"))(command)
    return typer.main.get_command(app)


def main(arguments: Sequence[str] | None = None) -> None:
    # ONNX Runtime reports usage unless told otherwise before any library imports it.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        _program()(arguments, prog_name="graphville")
    except (GraphvilleError, OSError) as error:
        from graphville.commands.output import say

        say(error, "red", stderr=True)
        sys.exit(3 if isinstance(error, RunStopped) else 2)
