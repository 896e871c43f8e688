"""new, import and check."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from graphville.commands import options as o
from graphville.errors import InputError

Out = Annotated[Path, Option(metavar="FILE", help="The scenario file to write.")]


def new(
    residents: Annotated[int, Option(help="How many people live there.")] = 6,
    out: Out = Path("town.yaml"),
    seed: Annotated[int, Option(help="The same seed gives the same town.")] = 0,
    as_json: o.Json = False,
) -> None:
    """Write a scenario that is ready to run."""
    from graphville.scenario.making import MOST_MADE, make_town
    from graphville.scenario.text_file import check_unused

    if not 1 <= residents <= MOST_MADE:
        raise InputError(f"--residents should be from 1 to {MOST_MADE:,}.")
    check_unused(out)
    heading = f"Made by: graphville new --residents {residents} --seed {seed}"
    _save(make_town(residents, seed), heading, out, as_json)


def _save(town: dict[str, Any], heading: str, out: Path, as_json: bool) -> None:
    from graphville.commands.output import counted, say, say_json
    from graphville.scenario.text_file import write_new
    from graphville.scenario.writer import as_yaml

    write_new(out, as_yaml(town, heading))
    counts = {key: len(town[key]) for key in ("residents", "places")}
    if as_json:
        return say_json({"file": out, **counts})
    sizes = ", ".join(counted(count, key[:-1]) for key, count in counts.items())
    say(f"Wrote {out}: {town['name']}, {sizes}. To live it: graphville run {out}")
