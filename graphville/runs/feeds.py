"""Opens a run's feeds, and does the events that concern a feed or a plug-in's channel."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from graphville.errors import InputError
from graphville.graphs.plugin_set import PluginSet
from graphville.memory.records import Embed, Utterance
from graphville.runs.records import Setup
from graphville.runs.storage.log import EVERY_TICK, RunLog
from graphville.scenario.feeds import ON_A_POST
from graphville.scenario.networks import edges
from graphville.scenario.schema import Intervention, Scenario
from graphville.scenario.selection import hint_among
from graphville.world.channels import CHANNELS
from graphville.world.channels.channel import NOTED
from graphville.world.feeds.board import Board
from graphville.world.feeds.channel import LiveFeed
from graphville.world.proposals import Event

if TYPE_CHECKING:
    from graphville.runs.roster import Roster

Additions = dict[str, list[str]]


def new_boards(setup: Setup) -> dict[str, Board]:
    scenario, seed = setup.scenario, setup.settings.seed
    return {
        name: Board(
            name,
            feed.ranking,
            edges(feed.follows, scenario, seed) if feed.follows else None,
            feed.accounts,
            seed,
        )
        for name, feed in scenario.feeds.items()
    }


def boards_in(log: RunLog, before: int = EVERY_TICK) -> dict[str, Board]:
    boards = new_boards(log.setup)
    for tick, event in log.events(*NOTED, before=before) if boards else ():
        for board in boards.values():
            board.note(event, log.setup.clock.at(tick))
    return boards


def live_feeds(setup: Setup, roster: "Roster", embed: Embed) -> dict[str, LiveFeed]:
    def story(name: str) -> str:
        return roster.described[name].about

    check_additions(setup.scenario, setup.plugin_set)
    feeds, rankings = setup.scenario.feeds, setup.plugin_set.rankings
    return {
        name: LiveFeed(board, feeds[name].screenful, rankings, story, embed)
        for name, board in new_boards(setup).items()
    }


def posted(done: Event, is_by_a_resident: bool) -> Event:
    """What a `post` event sends. It cites the intervention."""
    data = done.data
    channel = data.get("feed") or data["channel"]
    key, author = f"{channel} {data['id']}", data.get("by", channel)
    said = {"speaker": author, "listener": "", "text": data["post"], "evidence": [data["id"]]}
    sent = Utterance.model_validate({"id": key, "conversation": key, **said})
    more: dict[str, object] = {name: data[name] for name in ("called", "to") if name in data}
    more |= {"form": "post", "parent": None} if "feed" in data else {}
    return Event(
        kind="message",
        resident=author if is_by_a_resident else None,
        data=sent.model_dump(mode="json") | {"channel": channel, **more},
    )


def additions_of(plugin_set: PluginSet) -> Additions:
    """What events may name. A run stores these, so that they can be checked without plug-ins."""
    channels = [name for name in plugin_set.channels if name not in CHANNELS]
    return {"ranking": list(plugin_set.rankings), "channel": channels}


def check_additions(scenario: Scenario, plugin_set: PluginSet) -> None:
    known = additions_of(plugin_set)
    problems = [
        f"The feed '{name}': {problem}"
        for name, feed in scenario.feeds.items()
        if (problem := _unknown("ranking", feed.ranking, known["ranking"]))
    ]
    problems += [
        f"The feed '{name}' has the name of a plug-in's channel. Rename one."
        for name in scenario.feeds
        if name in known["channel"]
    ]
    problems += [
        f"The event at {event.at:%Y-%m-%d %H:%M}: {problem}"
        for event in scenario.events
        if (problem := hindrance(event, known))
    ]
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))


def hindrance(event: Intervention, known: Additions, boards: Iterable[Board] = ()) -> str:
    """Why a linked event cannot be done, if it cannot."""
    for board in (b for b in boards if b.name == event.feed and event.kind in ON_A_POST):
        if not board.named(event.subject):
            return f"there is no post '{event.subject}' on {board.name}."
    named = {"ranking": event.ranking, "channel": event.channel}
    return "".join(_unknown(part, name, known[part]) for part, name in named.items() if name)


def _unknown(part: str, name: str, known: Collection[str]) -> str:
    if name in known:
        return ""
    hint = hint_among(name, list(known))
    return f"there is no {part} '{name}'.{hint} If a plug-in adds it, give that with --plugin."
