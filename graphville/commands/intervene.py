"""The commands that intervene in a stopped or live run, such as whisper, set and visit."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError

Address = Annotated[
    str, Argument(help="Give an address: 'place', 'place: room' or 'place: room: object'.")
]
Controlled = Annotated[str, Argument(help="Name a visitor, or a resident whom you control.")]
NewName = Annotated[str, Argument(help="Give the newcomer's name.")]
Words = Annotated[str, Argument(help="Give the text in quotes.")]
State = Annotated[str, Argument(help="Give the object's new state, such as 'on fire'.")]
Listener = Annotated[str, Argument(help="Name the person to speak to.")]
Feed = Annotated[str | None, Option(help="Name the feed, if the town has more than one.")]
Audience = Annotated[
    list[str] | None, Option(help="Let only this resident see it. Repeat the flag for several.")
]


def whisper(run: o.Run, name: o.Name, text: Words, as_json: o.Json = False) -> None:
    """Put a thought into a resident's mind.

    The resident hears the text as its own inner voice.
    """
    _send(run, as_json, whisper=name, text=text)


def forget(
    run: o.Run,
    name: o.Name,
    text: Annotated[str, Argument(help="Give a memory's id, or words that the memories contain.")],
    as_json: o.Json = False,
) -> None:
    """Remove memories from a resident's mind."""
    _send(run, as_json, forget=name, text=text)


def set_(run: o.Run, address: Address, state: State, as_json: o.Json = False) -> None:
    """Change the state of an object in the town."""
    _send(run, as_json, set=address, to=state)


def add(
    run: o.Run,
    name: NewName,
    home: Annotated[str, Option(help="Give the resident's home as 'place' or 'place: room'.")],
    about: Annotated[str, Option(help="Give the resident's first memories, separated by ';'.")],
    work: Annotated[str | None, Option(help="Name the place where the resident works.")] = None,
    traits: Annotated[
        str | None, Option(help="Describe the resident, such as 'shy, curious'.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Add a new resident to a run."""
    _send(
        run,
        as_json,
        add={"name": name, "home": home, "about": about, "work": work, "traits": traits},
    )


def remove(run: o.Run, name: o.Name, as_json: o.Json = False) -> None:
    """Remove a resident or a visitor from the town."""
    _send(run, as_json, remove=name)


def visit(run: o.Run, name: NewName, address: Address, as_json: o.Json = False) -> None:
    """Enter the town as a visitor.

    Then use `graphville move` and `graphville speak` to act.
    """
    _send(run, as_json, visit=name, to=address)


def control(run: o.Run, name: o.Name, as_json: o.Json = False) -> None:
    """Take control of a resident.

    Then use `graphville move` and `graphville speak` to act, and `graphville release` to stop.
    """
    _send(run, as_json, control=name)


def release(run: o.Run, name: o.Name, as_json: o.Json = False) -> None:
    """Let a controlled resident decide for itself again."""
    _send(run, as_json, release=name)


def move(
    run: o.Run,
    name: Controlled,
    address: Address,
    doing: Annotated[
        str | None, Option(help="Say what others see them doing, such as 'reading a map'.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Send a visitor or a controlled resident to a place."""
    _send(run, as_json, move=name, to=address, doing=doing)


def speak(
    run: o.Run,
    name: Controlled,
    listener: Listener,
    text: Words,
    private: Annotated[bool, Option("--private", help="Let nobody join in or overhear.")] = False,
    as_json: o.Json = False,
) -> None:
    """Make a visitor or a controlled resident speak to someone."""
    _send(run, as_json, speak=name, to=listener, text=text, private=private or None)


def give(
    run: o.Run,
    giver: Annotated[str, Argument(help="A resident or a visitor who has the item.")],
    receiver: Annotated[str, Argument(help="The resident or the visitor who gets it.")],
    item: Annotated[str, Argument(help="An item of the scenario, such as coin.")],
    count: Annotated[int, Option(help="How many to give.")] = 1,
    as_json: o.Json = False,
) -> None:
    """Have one person hand something to another, wherever they are."""
    _send(run, as_json, give=giver, to=receiver, item=item, count=count)


def announce(
    run: o.Run,
    text: Words,
    place: Annotated[
        str | None, Option("--in", help="Tell only those who are in this place or room.")
    ] = None,
    to: Annotated[
        list[str] | None, Option(help="Tell only this resident. Repeat the flag to tell several.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Announce something to all residents, or to some of them."""
    _send(run, as_json, announce=text, in_=place, to=to)


def notice(
    run: o.Run,
    place: Annotated[str, Argument(help="Say where to post it: 'place' or 'place: room'.")],
    text: Words,
    as_json: o.Json = False,
) -> None:
    """Post a notice, which residents read when they come there."""
    _send(run, as_json, notice=text, in_=place)


def post(
    run: o.Run,
    text: Words,
    by: Annotated[
        str | None, Option(help="Name the author: a resident, or one of the feed's accounts.")
    ] = None,
    feed: Feed = None,
    channel: Annotated[
        str | None, Option(help="Send it by this channel of a plug-in, and not by a feed.")
    ] = None,
    called: Annotated[str | None, Option(help="Give the post a name for `moderate`.")] = None,
    to: Audience = None,
    as_json: o.Json = False,
) -> None:
    """Post on a feed, or on a plug-in's channel."""
    _send(run, as_json, post=text, by=by, feed=feed, channel=channel, called=called, to=to)


def moderate(
    run: o.Run,
    like: Annotated[str | None, Option(help="Plant a like on this post.")] = None,
    dislike: Annotated[str | None, Option(help="Plant a dislike on this post.")] = None,
    count: Annotated[int | None, Option(help="Plant this many.  [default: 1]")] = None,
    label: Annotated[str | None, Option(help="Put the label in --text on this post.")] = None,
    text: Annotated[str | None, Option(help="Give the label's words.")] = None,
    take_down: Annotated[str | None, Option(help="Take this post down.")] = None,
    ranking: Annotated[str | None, Option(help="Change to this ranking.")] = None,
    feed: Feed = None,
    to: Audience = None,
    as_json: o.Json = False,
) -> None:
    """Plant votes on a post, label it or take it down, or change a feed's ranking.

    Give a post by what it is called, or by its id in the export.
    """
    done = {"like": like, "dislike": dislike, "label": label, "take_down": take_down}
    if sum(each is not None for each in [*done.values(), ranking]) != 1:
        raise InputError("Give just one of --like, --dislike, --label, --take-down and --ranking.")
    _send(run, as_json, **done, ranking=ranking, count=count, text=text, feed=feed, to=to)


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
