"""A ranking puts posts in order for one reader, who is shown the first few that are new to it."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice, takewhile
from typing import Any

from graphville.world.feeds.board import Board, Entry, in_time

# An older post is shown to nobody.
SHELF_LIFE = timedelta(days=3)
# Reddit's constant: a post needs ten times the score to match one that is 12.5 hours newer.
HOT_SECONDS = 45_000
HALF_LIFE, MOST_COMPARED = timedelta(hours=12), 50
Embed = Callable[[Sequence[str]], Any]


class FeedView:
    """What a ranking may know. It lists only posts that are new to the reader. This is public API.

    Its lists are lazy, so that a look costs no more in a large town than in a small one.
    """

    def __init__(
        self,
        board: Board,
        reader: str,
        now: datetime,
        about: str,
        embed: Embed,
        hot_lists: dict[object, list[Entry]],
    ) -> None:
        self._board, self._about, self._embed, self._hot_lists = board, about, embed, hot_lists
        self.reader: str = reader
        self.now: datetime = now

    def followed(self) -> Iterator[Entry]:
        """Newest first: from those whom the reader follows, aimed at it, or in reply to it."""
        streams = self._board.streams_for(self.reader, self.now - SHELF_LIFE)
        return self._new(self._fresh(heapq.merge(*streams, key=in_time, reverse=True)))

    def recent(self) -> Iterator[Entry]:
        """Newest first, from anyone."""
        return self._new(self._fresh(reversed(self._board.timeline)))

    def hottest(self) -> Iterator[Entry]:
        """From anyone, by score and age. A repost shares its original's score, and is left out."""
        # Those who see the same planted votes share one list.
        key = tuple(self._board.planted(self.reader).items())
        if key not in self._hot_lists:
            posts = (p for p in self._fresh(reversed(self._board.timeline)) if p.form != "repost")
            self._hot_lists[key] = sorted(posts, key=self._heat, reverse=True)
        return self._new(self._hot_lists[key])

    def votes(self, post: Entry) -> tuple[int, int]:
        """Its likes and its dislikes, with the planted ones."""
        return self._board.votes_seen(post.id, self.reader)

    def likeness(self, posts: Sequence[Entry]) -> list[float]:
        """The cosine of each with the reader's `about` and its own latest post."""
        own = self._board.latest_by(self.reader)
        profile = [self._about, *([own.text] if own else [])]
        vectors = self._embed([*profile, *(post.text for post in posts)])
        cosines = (vectors[len(profile) :] @ vectors[: len(profile)].T).mean(axis=1)
        return [round(float(cosine), 4) for cosine in cosines]

    def _heat(self, post: Entry) -> float:
        likes, dislikes = self.votes(post)
        order = math.copysign(math.log10(max(abs(likes - dislikes), 1)), likes - dislikes)
        return round(order + (post.time - self.now).total_seconds() / HOT_SECONDS, 7)

    def _fresh(self, newest_first: Iterable[Entry]) -> Iterator[Entry]:
        oldest = self.now - SHELF_LIFE
        return takewhile(lambda post: post.time >= oldest, newest_first)

    def _new(self, posts: Iterable[Entry]) -> Iterator[Entry]:
        return (post for post in posts if self._board.is_new_to(self.reader, post))


Ranking = Callable[[FeedView], Iterable[Entry]]


def latest(feed: FeedView) -> Iterable[Entry]:
    return feed.followed()


def hot(feed: FeedView) -> Iterable[Entry]:
    return feed.hottest()


def interest(feed: FeedView) -> Iterable[Entry]:
    """Of the newest that the reader follows and the hottest, those most like it, and young."""
    lists = (islice(posts, MOST_COMPARED) for posts in (feed.followed(), feed.hottest()))
    posts = list(dict.fromkeys(post for each in lists for post in each))
    scores = {
        post: max(likeness, 0) * 0.5 ** ((feed.now - post.time) / HALF_LIFE)
        for post, likeness in zip(posts, feed.likeness(posts), strict=True)
    }
    return sorted(posts, key=scores.__getitem__, reverse=True)


RANKINGS: dict[str, Ranking] = {each.__name__: each for each in (latest, hot, interest)}
