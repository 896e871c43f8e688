"""Who has a tie with whom and who follows whom, as these change."""

from collections.abc import Iterator
from datetime import datetime

from graphville.lab.past import Past
from graphville.lab.reports.tables import Row
from graphville.scenario.networks import acquaintances, edges
from graphville.world.clock import stamp

Links = set[tuple[str, str]]
TIES = "ties"
TIE_COLUMNS = ["time", "resident", "other", "kind", "liking", "trust", "feeling"]
FOLLOW_COLUMNS = ["time", "feed", "follower", "followed", "change"]


def ties(past: Past) -> Iterator[Row]:
    """A row for each tie as it begins, and for each change."""
    for tick, event in past.log.events("tie", before=past.ticks):
        told = {"time": stamp(past.log.setup.clock.at(tick)), "resident": event.resident}
        yield {key: told.get(key) or event.data.get(key) for key in TIE_COLUMNS}


def follows(past: Past) -> Iterator[Row]:
    """A `change` is start, follow, unfollow or mute. That everyone follows everyone, as on a feed
    with no `follows`, is not listed."""
    setup = past.log.setup
    scenario, start = setup.scenario, stamp(setup.clock.start)
    for name, feed in scenario.feeds.items():
        given = edges(feed.follows, scenario, setup.settings.seed) if feed.follows else []
        given += [(r.name, account) for account in feed.accounts for r in scenario.residents]
        for pair in dict.fromkeys(given):
            yield dict(zip(FOLLOW_COLUMNS, (start, name, *pair, "start"), strict=True))
    for tick, event in past.log.events("reaction", before=past.ticks):
        data, time = event.data, stamp(setup.clock.at(tick))
        if data["reaction"] not in ("like", "dislike"):
            cells = time, data["channel"], event.resident, data["account"], data["reaction"]
            yield dict(zip(FOLLOW_COLUMNS, cells, strict=True))


class Networks:
    """The ties, and the follows on each feed that has `follows`."""

    def __init__(self, past: Past) -> None:
        scenario = past.log.setup.scenario
        known = acquaintances(scenario)
        # By network, each change as its time, its link, and whether the link then holds.
        self._changes: dict[str, list[tuple[str, tuple[str, str], bool]]] = {
            TIES: [("", (name, other), True) for name in known for other in known[name]]
        }
        start = stamp(scenario.start)
        for row in ties(past):
            # The ties that a town begins with are logged in its first tick.
            time = "" if row["time"] == start else row["time"]
            self._changes[TIES].append((time, (row["resident"], row["other"]), True))
        for row in follows(past):
            if scenario.feeds[row["feed"]].follows and row["change"] != "mute":
                time = "" if row["change"] == "start" else row["time"]
                change = time, (row["follower"], row["followed"]), row["change"] != "unfollow"
                self._changes.setdefault(f"follows on {row['feed']}", []).append(change)

    def at(self, moment: datetime) -> dict[str, Links]:
        """Before the tick that begins then, as for a survey. One with no links is left out."""
        now, found = stamp(moment), {}
        for name, changes in self._changes.items():
            held = {link: holds for time, link, holds in changes if time < now}
            found[name] = {link for link, holds in held.items() if holds}
        return {name: links for name, links in found.items() if links}
