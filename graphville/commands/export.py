"""export."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from graphville.commands import options as o

Format = Literal["jsonl", "csv", "parquet", "markdown", "graphml", "html", "movement"]


def export(
    run: o.Run,
    form: Annotated[Format, Option("--format")],
    out: Annotated[Path, Option(help="A file for markdown, html or movement; else a folder.")],
    as_json: o.Json = False,
) -> None:
    """Write a run's history for pandas, R, Gephi, a reader or GenerativeAgentsCN's replay."""
    from graphville.commands.output import say, say_json
    from graphville.lab.past import Past
    from graphville.lab.reports.export import export
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        if form == "html":
            from graphville.viewer.page import export_html

            paths = [export_html(log, out)]
        else:
            paths = export(Past(log), form, out)
    if as_json:
        return say_json({"files": paths})
    for path in paths:
        say(f"Wrote {path}")
