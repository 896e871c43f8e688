"""The command export."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from graphville.commands import options as o

Format = Literal["jsonl", "csv", "parquet", "markdown", "graphml", "html", "movement"]


def export(
    run: o.Run,
    form: Annotated[Format, Option("--format", help="Choose the format to write.")],
    out: Annotated[
        Path,
        Option(
            help="Write to this path. It is a file for markdown, html and movement, and a folder"
            " for the other formats."
        ),
    ],
    as_json: o.Json = False,
) -> None:
    """Export a run as tables, graphs, text or a web page.

    Use jsonl, csv or parquet for pandas and R, and graphml for Gephi. Use markdown for a timeline
    to read, html for a replay in one file, and movement for GenerativeAgentsCN's replay.
    """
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
