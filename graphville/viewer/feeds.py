"""Each screen of a feed as its reader saw it, and each post's cascade."""

from collections import defaultdict

from graphville.errors import InputError
from graphville.lab.past import Past
from graphville.lab.reports.network.cascades import Cascades, growth_of
from graphville.runs.feeds import new_boards
from graphville.viewer.feed_schemas import Cascade, Screen, ShownPost, Told
from graphville.world.channels.channel import NOTED
from graphville.world.feeds.board import Board
from graphville.world.proposals import Event


class Feeds:
    """It reads the log once, and needs it no more."""

    def __init__(self, past: Past) -> None:
        self._posts = {post.id: post for post in Cascades(past).originals()}
        self.screens: dict[str, list[Screen]] = defaultdict(list)
        self._latest: dict[tuple[str, str], Screen] = {}
        boards = new_boards(past.log.setup)
        for step, event in past.log.events(*NOTED, "decision", before=past.ticks):
            data, reader = event.data, event.resident or ""
            feed = data["on"][0] if data.get("choice") == "browse" else data.get("channel", "")
            if event.kind == "exposure" and feed in boards:
                self._latest[reader, feed] = _screen(step, event, boards[feed])
                self.screens[reader].append(self._latest[reader, feed])
            elif screen := self._latest.get((reader, feed)):
                _add_deed(screen, event)
            for board in boards.values():
                board.note(event, past.log.setup.clock.at(step))

    def cascades(self) -> list[Cascade]:
        return [
            {
                "id": post.id,
                "feed": post.feed or "",
                "author": post.author,
                "text": post.text,
                "growth": [growth._asdict() for growth in growth_of(post)],
            }
            for post in self._posts.values()
        ]

    def cascade(self, post: str) -> list[Told]:
        if post not in self._posts:
            raise InputError(f"No cascade begins with a post '{post}'.")
        return [
            {
                "id": telling.id,
                "under": telling.drew_on.id if telling.drew_on and telling.id != post else None,
                "step": telling.step,
                "author": telling.author,
                "form": telling.form,
                "text": telling.text,
                "heard": list(telling.heard.items()),
            }
            for telling in self._posts[post].tree()
        ]


def _screen(step: int, exposure: Event, board: Board) -> Screen:
    posts: list[ShownPost] = []
    for logged in exposure.data["posts"]:
        shown = board.shown(exposure.resident or "", board.posts[logged["id"]])
        quoted = shown.answers
        posts.append(
            {
                "id": shown.id,
                "original": shown.original,
                "author": shown.author,
                "reposter": shown.reposter or None,
                "answers": (quoted.author, quoted.text, quoted.label) if quoted else None,
                "text": shown.text,
                "likes": logged["likes"],
                "dislikes": logged["dislikes"],
                "label": logged["label"] or None,
                "did": [],
            }
        )
    return {
        "step": step,
        "feed": board.name,
        "ranking": exposure.data["ranking"],
        "posts": posts,
        "thought": None,
        "wrote": [],
    }


def _add_deed(screen: Screen, event: Event) -> None:
    """A post that an event made in the reader's name cites that, and is no deed of this look."""
    data = event.data
    on = data.get("post") or data.get("parent")
    post = next((post for post in screen["posts"] if on in (post["id"], post["original"])), None)
    if event.kind == "decision":
        screen["thought"] = data["thought"]
    elif event.kind == "reaction" and post:
        post["did"].append((data["reaction"], None))
    elif event.kind == "message" and post:
        post["did"].append((data["form"], data["text"] if data["form"] == "reply" else None))
    elif event.kind == "message" and "form" in data and not _is_planted(data["evidence"]):
        screen["wrote"].append((data["id"], data["text"]))


def _is_planted(evidence: list[str]) -> bool:
    return any(cited.startswith("intervention ") for cited in evidence)
