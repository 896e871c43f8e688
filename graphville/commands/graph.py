"""The command graph."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError


def graph(
    run: Annotated[
        Path | None, Argument(help="Give a run's folder to see how often it took each edge.")
    ] = None,
    resident: Annotated[
        str | None, Option(help="Draw only this resident's graph and counts.")
    ] = None,
    plugins: o.Plugins = None,
    team: Annotated[
        bool, Option("--team", help="Draw a team's graph instead of a resident's.")
    ] = False,
    form: Annotated[
        Literal["mermaid", "svg"], Option("--format", help="Choose the format to print.")
    ] = "mermaid",
    as_json: o.Json = False,
) -> None:
    """Draw the graph of steps that a resident thinks through."""
    from graphville.commands.output import say_json
    from graphville.graphs import drawing
    from graphville.graphs.plugin_loader import load
    from graphville.graphs.wiring import wiring_of
    from graphville.lab.past import Past
    from graphville.lab.reports.report import edge_counts
    from graphville.runs.storage.log import RunLog
    from graphville.teams.graph import build_team

    title, counts = "A resident's step", None
    if resident and not run:
        raise InputError("--resident needs a run: graphville graph RUN --resident NAME")
    if team or (run and (run / "team.sqlite").is_file()):
        title, cognition = "A team's task", wiring_of(build_team())
    elif run:
        with RunLog.open(run) as log:
            name = resident and Past(log).find(resident)
            counts = edge_counts(log, name)
            title = f"{name or 'All residents'} ({Past(log).minds} mind)"
            cognition = log.wiring(name)
    else:
        cognition = wiring_of(load(plugins or ()).blueprint().compile())
    drawn = (
        drawing.svg(cognition, title, counts)
        if form == "svg"
        else drawing.mermaid(cognition, title, counts)
    )
    if as_json:
        taken = [{"from": a, "to": b, "count": n} for (a, b), n in (counts or {}).items()]
        say_json({"title": title, form: drawn, "taken": taken})
    else:
        print(drawn)
