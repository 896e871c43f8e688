"""Matches the feeds, accounts and posts that events name."""

from collections.abc import Callable, Collection, Iterator

from graphville.faults import Fault
from graphville.scenario.feeds import ON_A_POST
from graphville.scenario.schema import Intervention, Scenario
from graphville.scenario.selection import hint_among
from graphville.scenario.yaml_file import KeyPath


class FeedLinker:
    """Given events in order, it follows what posts are called. Rankings and channels may be a
    plug-in's, so they are checked when a run starts."""

    def __init__(self, scenario: Scenario, resident: Callable[[str], str | None]) -> None:
        self._feeds, self._resident = scenario.feeds, resident
        self._called: dict[str, list[str]] = {name: [] for name in scenario.feeds}

    def link(self, event: Intervention, path: KeyPath, faults: list[Fault]) -> dict[str, object]:
        """Returns the keys that it made exact, and adds to `faults`."""

        def refuse(key: str, problem: str) -> dict[str, object]:
            faults.append(Fault((*path, key), problem))
            return {}

        kind, feeds = event.kind, list(self._feeds)
        if event.channel and event.feed:
            return refuse("channel", "a post goes to a `feed` or to a `channel`. Remove one.")
        if event.channel and not _spelt(event.channel, feeds):
            return {"by": event.by and (self._resident(event.by) or event.by)}
        if not feeds:
            return refuse(kind, "needs a feed. Give the scenario one, as in `feeds: [chirp]`.")
        if not (given := event.feed or event.channel) and len(feeds) > 1:
            return refuse(kind, f"needs a `feed`. There are: {', '.join(feeds)}.")
        if not (feed := _spelt(given or feeds[0], feeds)):
            return refuse("feed", f"there is no feed '{given}'.{hint_among(given or '', feeds)}")
        linked: dict[str, object] = {"feed": feed, "channel": None}
        called, accounts = self._called[feed], self._feeds[feed].accounts
        if kind in ON_A_POST:
            # Only the run knows its posts' ids.
            is_an_id = event.subject.startswith(f"{feed} ")
            if not (post := _spelt(event.subject, called) or event.subject * is_an_id):
                hint = hint_among(event.subject, called) or " Give a `post` event a `called`."
                return refuse(kind, f"no post on {feed} is called '{event.subject}' by then.{hint}")
            linked[kind] = post
        elif kind == "post":
            if event.called:
                linked["called"] = _spelt(event.called, called) or event.called
                called += [event.called] * (linked["called"] not in called)
            if not event.by:
                return refuse(kind, "needs `by`: a resident, or one of the feed's `accounts`.")
            if not (author := _spelt(event.by, accounts) or self._resident(event.by)):
                return refuse(
                    "by",
                    f"there is no resident or account called '{event.by}'."
                    f"{hint_among(event.by, accounts)} An account from outside the town is "
                    f"listed under the feed, as in `accounts: [{event.by}]`.",
                )
            linked["by"] = author
        return linked


def faults_in_feeds(scenario: Scenario) -> Iterator[Fault]:
    names = {resident.name.casefold() for resident in scenario.residents}
    names |= {event.add.name.casefold() for event in scenario.events if event.add}
    for name, feed in scenario.feeds.items():
        for account in (account for account in feed.accounts if account.casefold() in names):
            problem = f"'{account}' is a resident, and so has an account already. Remove it here."
            yield Fault(("feeds", name, "accounts"), problem)


def _spelt(text: str, names: Collection[str]) -> str | None:
    return next((name for name in names if name.casefold() == text.casefold()), None)
