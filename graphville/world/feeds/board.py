"""A feed's books. They change only by logged events, so any moment's can be worked out again."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile
from typing import Any, Generic, TypeVar

from graphville.chance import number
from graphville.world.channels.screen import Form, Shown
from graphville.world.proposals import Event

T = TypeVar("T")
Audience = frozenset[str] | None


@dataclass(frozen=True, eq=False)
class Entry:
    """A post, a reply or a repost. `parent` is the id of what it answers or passes on, and
    `original` that of the post whose words it has: its own, unless it is a repost."""

    id: str
    author: str
    text: str
    time: datetime
    form: Form
    parent: str | None
    original: str
    called: str | None = None
    audience: Audience = field(default=None, repr=False)
    # The posts of one tick stand in an order that the seed draws, or the last resident would lead.
    lot: int = field(default=0, repr=False)


def in_time(post: Entry) -> tuple[datetime, int, str]:
    return post.time, post.lot, post.id


class Aimed(Generic[T]):
    """What interventions have set, each for its own audience."""

    def __init__(self) -> None:
        self._given: list[tuple[Audience, T]] = []

    def add(self, audience: Audience, value: T) -> None:
        self._given.append((audience, value))

    def reaching(self, reader: str) -> list[T]:
        return [value for to, value in self._given if to is None or reader in to]


@dataclass
class Treatment:
    """What has been done to one post from outside."""

    planted: Aimed[tuple[int, int]] = field(default_factory=Aimed)
    labels: Aimed[tuple[str, str]] = field(default_factory=Aimed)
    removals: Aimed[bool] = field(default_factory=Aimed)


class Board:
    """With no `follows`, everyone follows everyone. `accounts` are from outside the town, and
    everyone follows those at first."""

    def __init__(
        self,
        name: str,
        ranking: str,
        follows: Iterable[tuple[str, str]] | None,
        accounts: Collection[str],
        seed: int,
    ) -> None:
        self.name, self.is_open, self._accounts, self._seed = name, follows is None, accounts, seed
        self.posts: dict[str, Entry] = {}
        # Each of these is oldest first.
        self.timeline: list[Entry] = []
        self._by_author: dict[str, list[Entry]] = defaultdict(list)
        self._meant_for: dict[str, list[Entry]] = defaultdict(list)
        # An original with its reposts, and the newest of each such list.
        self._by_original: dict[str, list[Entry]] = defaultdict(list)
        self._newest: list[Entry] = []
        self._called: dict[str, Entry] = {}
        self._follows: dict[str, set[str]] = defaultdict(set)
        self._dropped: dict[str, set[str]] = defaultdict(set)
        self._muted: set[tuple[str, str]] = set()
        self._seen: set[tuple[str, str]] = set()
        self._reposted: set[tuple[str, str]] = set()
        self._voted: set[tuple[str, str]] = set()
        self._votes: dict[str, tuple[int, int]] = {}
        self._treated: dict[str, Treatment] = {}
        self._rankings = Aimed[str]()
        self._rankings.add(None, ranking)
        for follower, account in follows or ():
            self._follows[follower].add(account)

    def note(self, event: Event, now: datetime) -> None:
        data, who = event.data, event.resident or ""
        if data.get("feed" if event.kind == "intervention" else "channel") != self.name:
            return
        if event.kind == "message" and not data["listener"]:
            self._add(data, now)
        elif event.kind == "exposure":
            self._seen.update((who, post["id"]) for post in data["posts"])
        elif event.kind == "reaction":
            self._react(who, data["reaction"], data["post"], data["account"])
        elif event.kind == "intervention":
            self._treat(data)

    def named(self, post: str) -> Entry | None:
        """By its id, or by what an event called it."""
        return self.posts.get(post) or self._called.get(post)

    def votes(self, post: str) -> tuple[int, int]:
        """The likes and the dislikes that residents gave."""
        return self._votes.get(self.posts[post].original, (0, 0))

    def planted(self, reader: str) -> dict[str, tuple[int, int]]:
        """By post, the likes and the dislikes from outside that a reader sees."""
        return {post: self._planted_on(post, reader) for post in self._treated}

    def votes_seen(self, post: str, reader: str) -> tuple[int, int]:
        likes, dislikes = self.votes(post)
        more, fewer = self._planted_on(self.posts[post].original, reader)
        return likes + more, dislikes + fewer

    def ranking_for(self, reader: str) -> str:
        return self._rankings.reaching(reader)[-1]

    def followed(self, reader: str) -> set[str]:
        """On an open feed, these are all who have posted."""
        chosen = self._by_author if self.is_open else self._follows.get(reader, ())
        return {*chosen, *self._accounts} - {reader, *self._dropped.get(reader, ())}

    def follows(self, reader: str, account: str) -> bool:
        is_chosen = account in self._accounts or account in self._follows.get(reader, ())
        return (self.is_open or is_chosen) and account not in self._dropped.get(reader, ())

    def streams_for(self, reader: str, since: datetime) -> list[Iterator[Entry]]:
        """Each is newest first: what was aimed at the reader or answers it, and what it follows."""
        meant = reversed(self._meant_for.get(reader, []))
        if self.is_open:
            return [meant, self._once_each(reader, since)]
        return [meant, *(reversed(self._by_author.get(a, [])) for a in self.followed(reader))]

    def latest_by(self, author: str) -> Entry | None:
        return next(reversed(self._by_author.get(author, [])), None)

    def is_new_to(self, reader: str, post: Entry) -> bool:
        """Nobody is shown a post twice, nor what it wrote or reposted, nor whom it has muted."""
        return (
            (reader, post.id) not in self._seen
            and (post.audience is None or reader in post.audience)
            and self._reads(reader, post.author)
            and self._is_up(post.id, reader)
            and self._may_read(reader, post.original)
        )

    def shown(self, reader: str, post: Entry, quotes: bool = True) -> Shown:
        original = self.posts[post.original]
        likes, dislikes = self.votes_seen(post.id, reader)
        label, labelled_by = self._label(original.id, reader)
        quoted = self.posts[original.parent].original if original.parent and quotes else None
        answered = self.posts[quoted] if quoted and self._is_up(quoted, reader) else None
        return Shown(
            id=post.id,
            original=original.id,
            author=original.author,
            text=original.text,
            time=post.time,
            reposter=post.author if post is not original else "",
            answers=answered and self.shown(reader, answered, quotes=False),
            likes=likes,
            dislikes=dislikes,
            label=label,
            labelled_by=labelled_by,
            is_followed=self.follows(reader, post.author),
            has_voted=(reader, original.id) in self._voted,
        )

    def _once_each(self, reader: str, since: datetime) -> Iterator[Entry]:
        """Newest first: of each original, the newest entry that the reader follows and has not
        seen. So a post that everyone reposts costs a look no more than any other."""
        waiting: list[Entry] = []
        for newest in takewhile(lambda post: post.time >= since, reversed(self._newest)):
            while waiting and in_time(waiting[-1]) > in_time(newest):
                yield waiting.pop()
            if self._may_read(reader, newest.original):
                for post in reversed(self._by_original[newest.original]):
                    if self.follows(reader, post.author) and self.is_new_to(reader, post):
                        insort(waiting, post, key=in_time)
                        break
        yield from reversed(waiting)

    def _reads(self, reader: str, author: str) -> bool:
        return author != reader and (reader, author) not in self._muted

    def _may_read(self, reader: str, original: str) -> bool:
        if (reader, original) in self._reposted:
            return False
        return self._reads(reader, self.posts[original].author) and self._is_up(original, reader)

    def _add(self, data: dict[str, Any], now: datetime) -> None:
        author, form = data["speaker"], data.get("form", "post")
        parent = self.posts.get(data.get("parent") or "")
        post = Entry(
            id=data["id"],
            author=author,
            text=data["text"],
            time=now,
            form=form,
            parent=parent.id if parent else None,
            original=parent.original if parent and form == "repost" else data["id"],
            called=data.get("called"),
            audience=_audience(data),
            lot=number(self._seed, author, data["text"]),
        )
        self.posts[post.id] = post
        answered = [self.posts[parent.original].author] if parent and form == "reply" else []
        meant = (self._meant_for[reader] for reader in post.audience or answered)
        if same := self._by_original[post.original]:
            del self._newest[bisect_left(self._newest, in_time(same[-1]), key=in_time)]
        for posts in (self.timeline, self._by_author[author], same, *meant):
            insort(posts, post, key=in_time)
        insort(self._newest, same[-1], key=in_time)
        if post.called and (first := self._called.setdefault(post.called, post)) is not post:
            # What is done to a name holds for every post that has it.
            self._treated[post.id] = self._treated.setdefault(first.id, Treatment())
        if form == "repost":
            self._reposted.add((author, post.original))

    def _react(self, who: str, reaction: str, post: str, account: str) -> None:
        if reaction == "follow":
            self._follows[who].add(account)
            self._dropped[who].discard(account)
        elif reaction == "unfollow":
            self._dropped[who].add(account)
        elif reaction == "mute":
            self._muted.add((who, account))
        else:
            likes, dislikes = self.votes(post)
            self._votes[post] = likes + (reaction == "like"), dislikes + (reaction == "dislike")
            self._voted.add((who, post))

    def _treat(self, data: dict[str, Any]) -> None:
        to = _audience(data)
        if "ranking" in data:
            self._rankings.add(to, data["ranking"])
        for kind in data.keys() & {"like", "dislike", "label", "take_down"}:
            post, count = self.named(data[kind]), data.get("count", 1)
            assert post
            treated = post.id if kind == "take_down" else post.original
            treatment = self._treated.setdefault(treated, Treatment())
            if kind == "label":
                treatment.labels.add(to, (data["text"], data["id"]))
            elif kind == "take_down":
                treatment.removals.add(to, True)
            else:
                treatment.planted.add(to, (count, 0) if kind == "like" else (0, count))

    def _planted_on(self, post: str, reader: str) -> tuple[int, int]:
        given = self._treated[post].planted.reaching(reader) if post in self._treated else []
        return sum(likes for likes, _ in given), sum(dislikes for _, dislikes in given)

    def _label(self, post: str, reader: str) -> tuple[str, str]:
        given = self._treated[post].labels.reaching(reader) if post in self._treated else []
        return given[-1] if given else ("", "")

    def _is_up(self, post: str, reader: str) -> bool:
        return not (post in self._treated and self._treated[post].removals.reaching(reader))


def _audience(data: dict[str, Any]) -> Audience:
    return frozenset(data["to"]) if data.get("to") else None
