"""The commands bundle and reproduce."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from graphville import __version__
from graphville.commands import options as o

if TYPE_CHECKING:
    from graphville.lab.bundles.reproducing import Reproduction


def bundle(
    folder: Annotated[
        Path, Argument(help="Give the folder of a run, an experiment or a validation.")
    ],
    out: Annotated[
        Path | None, Option(help="Write the bundle to this file.  [default: FOLDER.zip]")
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(metavar="COLUMN,COLUMN", help="Put these held-out columns in the bundle too."),
    ] = None,
    include_all: Annotated[
        bool,
        Option(
            "--include-all",
            help="Put every held-out column in the bundle, even names and contact details.",
        ),
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Pack a run or a study into one file that others can check.

    The file has the logs, the tables, the versions and a methods section. It holds no key, and no
    held-out column unless you ask for it.
    """
    from graphville.commands.output import ShownProgress, counted, say, say_json
    from graphville.lab.bundles.packing import bundle

    out = out or Path(f"{folder.resolve().name}.zip")
    names = [name for given in include or () for name in given.split(",") if name.strip()]
    packed = bundle(folder, out, None if include_all else names, ShownProgress())
    if as_json:
        return say_json(
            {"bundle": out, "bytes": packed.bytes, "files": packed.files} | _json(packed.check)
        )
    say(f"Wrote {out}: {counted(len(packed.files), 'file')}, {packed.bytes / 1e6:.2f} MB.", "bold")
    _say_check(packed.check)
    if packed.check.difference:
        say(f"So `reproduce` will fail. Has {folder} changed since its tables were written?", "red")
    say("Before you share it, read its methods.md. All that residents knew and said is in it.")


def reproduce(
    file: Annotated[Path, Argument(help="Give the ZIP file that `graphville bundle` wrote.")],
    out: Annotated[
        Path | None,
        Option(help="Also unpack it into this new folder, which other commands can then open."),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Compute a bundle's tables again, and compare them with those that it holds.

    This uses no model and no network, and runs no code from the file. The exit code is 1 if
    anything differs.
    """
    from graphville.commands.output import ShownProgress, say, say_json
    from graphville.lab.bundles.reproducing import reproduce

    check = reproduce(file, ShownProgress(), out)
    if as_json:
        say_json(_json(check))
    else:
        _say_check(check)
        if out:
            say(f"It is unpacked in {out}.")
    if check.difference:
        raise Exit(1)


def _json(check: "Reproduction") -> dict[str, object]:
    return {"matches": not check.difference, **asdict(check)}


def _say_check(check: "Reproduction") -> None:
    from graphville.commands.output import counted, say
    from graphville.scenario.tables.table import listing

    if found := check.difference:
        say(f"The first difference is in {found.file}: {found.where}.", "bold red")
        say(f"  bundled:  {found.bundled}")
        say(f"  computed: {found.computed}")
        if check.made_by != __version__:
            say(f"Graphville {check.made_by} made it, and this is {__version__}. Try that version.")
    elif check.tables:
        tables = counted(len(check.tables), "table")
        say(f"Computed {tables} again, with no difference: {listing(check.tables)}.", "green")
    if check.left_out:
        say(f"Held-out columns that it does not hold: {listing(check.left_out)}.")
    for name, why in check.as_given.items():
        say(f"{name} was not computed again: {why}.", "yellow")
