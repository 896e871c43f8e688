"""The command graph."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError

if TYPE_CHECKING:
    from graphville.runs.storage.log import RunLog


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
    talk: Annotated[
        bool, Option("--talk", help="Draw a conversation's graph instead of a resident's step.")
    ] = False,
    form: Annotated[
        Literal["mermaid", "svg"], Option("--format", help="Choose the format to print.")
    ] = "mermaid",
    as_json: o.Json = False,
) -> None:
    """Draw the graph of steps that a resident thinks through, or that of a conversation."""
    from graphville.commands.output import say_json
    from graphville.graphs import drawing
    from graphville.graphs.plugin_loader import load
    from graphville.graphs.wiring import wiring_of
    from graphville.lab.past import Past
    from graphville.runs.storage.log import RunLog
    from graphville.teams.graph import build_team

    title, counts = "A conversation" if talk else "A resident's step", None
    if resident and not run:
        raise InputError("--resident needs a run: graphville graph RUN --resident NAME")
    if team or (run and (run / "team.sqlite").is_file()):
        title, cognition = "A team's task", wiring_of(build_team())
    elif run:
        with RunLog.open(run) as log:
            name = resident and Past(log).find(resident)
            counts = _edges_taken(log, name, talk)
            title = f"{name or 'All residents'} ({Past(log).minds} mind)"
            cognition = log.wiring(name, talk)
    else:
        cognition = load(plugins or ()).wirings()["talk" if talk else "wiring"]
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


def _edges_taken(log: "RunLog", name: str | None, talk: bool) -> Counter[tuple[str, str]]:
    from langgraph.constants import END, START

    first, last = ("floor", "floor") if talk else (START, END)
    paths = (step.path for _, step in log.steps(name) if step.visits[0].in_talk == talk)
    taken = Counter(edge for path in paths for edge in pairwise([first, *path, last]))
    for _, event in log.events("conversation") if talk else ():
        if name in (None, event.resident, event.data["partner"], *event.data.get("members", ())):
            taken.update([(START, "floor"), ("floor", END)])
    return taken
