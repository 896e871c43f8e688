"""What came of each post: its reposts, and the posts and talks that drew on it.

It follows logged parents and cited evidence, and never compares words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from graphville.lab.past import Past
from graphville.memory.records import Memory

Route = Literal["feed", "mouth"]


@dataclass(eq=False)
class Telling:
    """A post, a reply or a repost or, with no `feed`, what one person said in a talk or wrote to
    another. It hangs under the telling that it answers, passes on or `drew_on`."""

    id: str
    step: int
    author: str
    text: str
    form: str
    feed: str | None
    called: str | None = None
    drew_on: "Telling | None" = None
    children: list["Telling"] = field(default_factory=list)
    # Each hearer's step.
    heard: dict[str, int] = field(default_factory=dict)

    @cached_property
    def original(self) -> "Telling":
        return self.drew_on.original if self.drew_on and self.form == "repost" else self

    def tree(self) -> Iterator["Telling"]:
        """Itself and all beneath it, each before its children."""
        stack = [self]
        while stack:
            yield (telling := stack.pop())
            stack += reversed(telling.children)


class Growth(NamedTuple):
    """A cascade at a step. Its `size`, `depth` and `breadth` are of the post and its reposts."""

    step: int
    size: int
    depth: int
    breadth: int
    reached_by_feed: int
    reached_by_mouth: int


class Cascades:
    def __init__(self, past: Past) -> None:
        self._past, self._feeds = past, past.log.setup.scenario.feeds
        self.posts: dict[str, Telling] = {}
        # By the id of a post or a line. Several lines of one talk may be one telling.
        self._tellings: dict[str, Telling] = {}
        self._routes: dict[str, Route] = {}
        self._sources: dict[str, Telling | None] = {}
        self._in_talks: dict[tuple[str, str, str], Telling] = {}
        self._talk_of: dict[Telling, str] = {}
        for step, event in past.log.events("message", "utterance", before=past.ticks):
            if event.data.get("channel") in self._feeds and not event.data["listener"]:
                self._add_post(step, event.data)
            else:
                self._add_line(step, event.data, "talk" if event.kind == "utterance" else "message")
        for memory in past.memories.values():
            if memory.hearsay and memory.evidence and memory.evidence[0] in self._tellings:
                heard = self._tellings[memory.evidence[0]].heard
                heard.setdefault(memory.resident, past.log.setup.tick_of(memory.created))

    def originals(self) -> list[Telling]:
        """Each of these begins a cascade."""
        return [post for post in self.posts.values() if post.original is post]

    def route_of(self, memory: Memory) -> Route | None:
        """How what a memory holds reached the resident, unless it was at first hand."""
        for cited in memory.evidence:
            if cited in self._routes:
                return self._routes[cited] if memory.hearsay else None
            if cited in self._past.memories and (
                route := self.route_of(self._past.memories[cited])
            ):
                return route
        return None

    def _add_post(self, step: int, data: dict[str, Any]) -> None:
        post = Telling(
            data["id"], step, data["speaker"], data["text"], data.get("form", "post"),
            data["channel"], data.get("called"),
        )  # fmt: skip
        self._hang(post, self.posts.get(data.get("parent") or "") or self._drawn_on(data))
        self.posts[post.id] = self._tellings[post.id] = post
        self._routes[post.id] = "feed"
        # Asked in order, so that a long chain of reposts needs no deep recursion.
        _ = post.original

    def _add_line(self, step: int, data: dict[str, Any], form: str) -> None:
        """An answer to what was told in the same talk takes it no further."""
        self._routes[data["id"]], talk = "mouth", data["conversation"]
        if not self.posts or not (source := self._drawn_on(data)):
            return
        if self._talk_of.get(source) == talk:
            self._tellings[data["id"]] = source
            return
        key = talk, data["speaker"], source.id
        if key not in self._in_talks:
            told = Telling(data["id"], step, data["speaker"], data["text"], form, None)
            self._in_talks[key], self._talk_of[told] = told, talk
            self._hang(told, source)
        self._tellings[data["id"]] = self._in_talks[key]

    def _hang(self, telling: Telling, under: Telling | None) -> None:
        telling.drew_on = under
        if under:
            under.children.append(telling)

    def _drawn_on(self, data: dict[str, Any]) -> Telling | None:
        return next(filter(None, map(self._source_of, data["evidence"])), None)

    def _source_of(self, record: str) -> Telling | None:
        """An insight, or a summary of a talk or a day, rests on too much to be of one post."""
        memory = self._past.memories.get(record)
        if not memory or memory.kind in ("reflection", "episode"):
            return self._tellings.get(record)
        if record not in self._sources:
            self._sources[record] = next(filter(None, map(self._source_of, memory.evidence)), None)
        return self._sources[record]


def first_heard(post: Telling) -> dict[str, tuple[int, Route]]:
    """When and how each first met its cascade. In a step, feeds are read before anyone talks."""
    first: dict[str, tuple[int, Route]] = {}
    for telling in post.tree():
        for name, step in telling.heard.items():
            met: tuple[int, Route] = step, "feed" if telling.feed else "mouth"
            first[name] = min(met, first.get(name, met))
    first.pop(post.author, None)
    return first


def growth_of(post: Telling) -> list[Growth]:
    """One entry for each step in which it grew."""
    depths: dict[Telling | None, int] = {post.drew_on: -1}
    new_depths, new_hearers = defaultdict(list), defaultdict(list)
    for telling in post.tree():
        if telling.original is post:
            depths[telling] = depths[telling.drew_on] + 1
            new_depths[telling.step].append(depths[telling])
    for step, route in first_heard(post).values():
        new_hearers[step].append(route)
    levels, routes, growth = Counter[int](), Counter[Route](), []
    for step in sorted({*new_depths, *new_hearers}):
        levels.update(new_depths[step])
        routes.update(new_hearers[step])
        shape = levels.total(), max(levels), max(levels.values())
        growth.append(Growth(step, *shape, routes["feed"], routes["mouth"]))
    return growth
