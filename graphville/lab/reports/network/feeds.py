"""A run's posts, and who was shown them and voted on them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.network import links
from graphville.lab.reports.network.cascades import Cascades, Telling, growth_of
from graphville.lab.reports.tables import Row
from graphville.world.clock import stamp

COUNTS = [
    "shown", "likes", "dislikes", "replies", "size", "depth", "breadth", "reached_by_feed",
    "reached_by_mouth",
]  # fmt: skip
POST_COLUMNS = ["id", "time", "feed", "author", "form", "text", "parent", "original", "called"]
EXPOSURE_COLUMNS = [
    "time", "feed", "resident", "position", "post", "ranking", "likes", "dislikes", "label",
    "quoted_label",
]  # fmt: skip
REACTION_COLUMNS = ["time", "feed", "resident", "reaction", "post"]


def exposures(past: Past) -> Iterator[Row]:
    """A row for each post on each screen, with the counts and the label that its reader saw."""
    setup = past.log.setup
    for tick, event in past.log.events("exposure", before=past.ticks):
        data, time = event.data, stamp(setup.clock.at(tick))
        for position, post in enumerate(data["posts"], 1):
            seen = post["likes"], post["dislikes"], post["label"] or None, post.get("quoted_label")
            cells = time, data["channel"], event.resident, position, post["id"], data["ranking"]
            yield dict(zip(EXPOSURE_COLUMNS, (*cells, *seen), strict=True))


def reactions(past: Past) -> Iterator[Row]:
    for tick, event in past.log.events("reaction", before=past.ticks):
        data, time = event.data, stamp(past.log.setup.clock.at(tick))
        if data["reaction"] in ("like", "dislike"):
            cells = time, data["channel"], event.resident, data["reaction"], data["post"]
            yield dict(zip(REACTION_COLUMNS, cells, strict=True))


class Reception:
    """What is done to a repost counts for its original. Planted votes do not count."""

    def __init__(self, past: Past) -> None:
        self.cascades, self._clock = Cascades(past), past.log.setup.clock
        posts = self.cascades.posts
        self._shown: dict[Telling, set[str]] = defaultdict(set)
        for row in (row for row in exposures(past) if row["post"] in posts):
            self._shown[posts[row["post"]].original].add(row["resident"])
        self._votes = Counter((row["post"], row["reaction"]) for row in reactions(past))
        replies = (post.drew_on for post in posts.values() if post.form == "reply")
        self._replies = Counter(answered.original for answered in replies if answered)

    def row(self, post: Telling) -> Row:
        """A repost has no counts of its own."""
        parent = post.drew_on if post.form != "post" else None
        about = post.id, stamp(self._clock.at(post.step)), post.feed, post.author, post.form
        cells = *about, post.text, parent and parent.id, post.original.id, post.called
        row: dict[str, Any] = dict(zip(POST_COLUMNS, cells, strict=True)) | dict.fromkeys(COUNTS)
        if post.original is post:
            votes = self._votes[post.id, "like"], self._votes[post.id, "dislike"]
            counts = len(self._shown[post]), *votes, self._replies[post], *growth_of(post)[-1][1:]
            row |= dict(zip(COUNTS, counts, strict=True))
        return row


def tables(past: Past) -> dict[str, tuple[Iterator[Row], list[str]]]:
    def posts() -> Iterator[Row]:
        reception = Reception(past)
        yield from map(reception.row, reception.cascades.posts.values())

    of_feeds = {
        "posts": (posts(), [*POST_COLUMNS, *COUNTS]),
        "exposures": (exposures(past), EXPOSURE_COLUMNS),
        "reactions": (reactions(past), REACTION_COLUMNS),
        "follows": (links.follows(past), links.FOLLOW_COLUMNS),
    }
    has_feeds = past.log.setup.scenario.feeds
    return {links.TIES: (links.ties(past), links.TIE_COLUMNS), **(of_feeds if has_feeds else {})}
