"""Interventions in a stopped or live run."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError

Address = Annotated[str, Argument(help="'place: room: object', down to any level.")]
Puppet = Annotated[str, Argument(help="A visitor, or a resident under your control.")]


def whisper(run: o.Run, name: o.Name, text: str, as_json: o.Json = False) -> None:
    """Speak to a resident as its inner voice."""
    _send(run, as_json, whisper=name, text=text)


def set_(run: o.Run, address: Address, state: str, as_json: o.Json = False) -> None:
    """Change an object's state."""
    _send(run, as_json, set=address, to=state)


def add(
    run: o.Run,
    name: str,
    home: Annotated[str, Option(help="A place, or a room in one.")],
    about: Annotated[str, Option(help="Its first memories, with ';' between them.")],
    work: Annotated[str | None, Option()] = None,
    traits: Annotated[str | None, Option()] = None,
    as_json: o.Json = False,
) -> None:
    """Add a resident."""
    _send(
        run,
        as_json,
        add={"name": name, "home": home, "about": about, "work": work, "traits": traits},
    )


def remove(run: o.Run, name: o.Name, as_json: o.Json = False) -> None:
    """Take a resident or a visitor out of the town."""
    _send(run, as_json, remove=name)


def visit(run: o.Run, name: str, address: Address, as_json: o.Json = False) -> None:
    """Enter the town as a visitor. Then use move and speak."""
    _send(run, as_json, visit=name, to=address)


def control(run: o.Run, name: o.Name, as_json: o.Json = False) -> None:
    """Take control of a resident. Then use move and speak."""
    _send(run, as_json, control=name)


def release(run: o.Run, name: o.Name, as_json: o.Json = False) -> None:
    """Give a controlled resident its own mind back."""
    _send(run, as_json, release=name)


def move(
    run: o.Run,
    name: Puppet,
    address: Address,
    doing: Annotated[str | None, Option(help="What others see, like 'reading a map'.")] = None,
    as_json: o.Json = False,
) -> None:
    """Walk a visitor or a controlled resident somewhere."""
    _send(run, as_json, move=name, to=address, doing=doing)


def speak(run: o.Run, name: Puppet, listener: str, text: str, as_json: o.Json = False) -> None:
    """Have a visitor or a controlled resident go up to someone and speak."""
    _send(run, as_json, speak=name, to=listener, text=text)


def announce(
    run: o.Run,
    text: str,
    place: Annotated[str | None, Option("--in", help="Only to those in a place or room.")] = None,
    to: Annotated[list[str] | None, Option(help="Only to this resident. Repeat for more.")] = None,
    as_json: o.Json = False,
) -> None:
    """Tell everyone something, or only some."""
    _send(run, as_json, announce=text, in_=place, to=to)


def notice(
    run: o.Run,
    place: Annotated[str, Argument(help="A place, or a room in one.")],
    text: str,
    as_json: o.Json = False,
) -> None:
    """Post a notice, which residents read when they come there."""
    _send(run, as_json, notice=text, in_=place)


def _send(run: Path, as_json: bool, **fields: Any) -> None:
    from pydantic import ValidationError

    from graphville.commands.output import say, say_json
    from graphville.faults import describe
    from graphville.runs.storage import inbox
    from graphville.scenario.schema import Intervention
    from graphville.world.clock import stamp

    if any(isinstance(value, str) and not value.strip() for value in fields.values()):
        raise InputError("An argument is blank. Give it some text.")
    try:
        intervention = Intervention.model_validate(fields)
    except ValidationError as error:
        raise InputError("\n".join(map(str, describe(error, Intervention)))) from None
    now = stamp(inbox.send(run, intervention))
    if as_json:
        say_json({"queued": intervention.model_dump(exclude_none=True), "from": now})
    else:
        say(f"It happens at the run's next tick, from {now} on.")
        say(f"If it is not live: graphville resume {run} (with --hours, if it has finished)")
