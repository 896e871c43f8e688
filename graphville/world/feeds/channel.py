"""A feed as a channel. It shows a resident a screenful at the times that the resident chose."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, time, timedelta

from graphville.text.phrases import worded
from graphville.text.words import clip
from graphville.world.channels.channel import Channel, Delivery
from graphville.world.channels.screen import Screen, Shown
from graphville.world.feeds.board import Board, Entry
from graphville.world.feeds.rankings import Embed, FeedView, Ranking
from graphville.world.proposals import Event
from graphville.world.scene import Scene

POSTED = '{author} posted on {feed}{how}: "{text}"'
REPOSTED = '{reposter} reposted {author} on {feed}{how}: "{text}"'
# A prompt shows only so much of a memory, and the post's own words must have room.
LONGEST_QUOTED = 80


class Feed(Channel):
    """What a resident knows of a feed: its name, what it is for, and the most `looks` in a day."""

    is_personal = True
    # A post waits for nobody: it is on the board, and a ranking shows it or does not.
    minutes = 0

    def __init__(self, name: str, about: str = "", looks: int = 0) -> None:
        self._name, self.about, self.looks = name, about, looks

    @property
    def name(self) -> str:
        return self._name

    def remembered(self, delivery: Delivery) -> str:
        return worded(POSTED, author=delivery.sender, feed=self.name, how="", text=delivery.text)

    def worded(self, post: Shown) -> str:
        """The text of the memory of a post on a screen."""
        how = worded(', under the label "{label}"', label=post.label) * bool(post.label)
        if quoted := post.answers:
            text = clip(quoted.text, LONGEST_QUOTED)
            how += worded(', in reply to {author}\'s "{text}"', author=quoted.author, text=text)
            how += worded(' (labelled "{label}")', label=quoted.label) * bool(quoted.label)
        parts = post.model_dump(include={"author", "reposter", "text"})
        return worded(REPOSTED if post.reposter else POSTED, feed=self.name, how=how, **parts)


class LiveFeed(Feed):
    """The one that a living town has. `story` gives a resident's `about`."""

    def __init__(
        self,
        board: Board,
        screenful: int,
        rankings: Mapping[str, Ranking],
        story: Callable[[str], str],
        embed: Embed,
    ) -> None:
        super().__init__(board.name)
        self.board, self._screenful, self._rankings = board, screenful, rankings
        self._story, self._embed = story, embed
        self._habits: dict[str, list[time]] = {}
        self._next_look: dict[str, datetime] = {}
        self._hot_lists: dict[object, list[Entry]] = {}
        self._ranked_at: datetime | None = None

    def note(self, event: Event, now: datetime) -> None:
        self.board.note(event, now)
        reader, data = event.resident or "", event.data
        if event.kind not in ("looks", "exposure"):
            self._ranked_at = None
        elif data["channel"] == self.name:
            if event.kind == "looks":
                self._habits[reader] = list(map(time.fromisoformat, data["at"]))
            # A time that has just been chosen can be now, and one that was just kept cannot.
            since = now + timedelta(minutes=event.kind == "exposure")
            days = (since.date(), since.date() + timedelta(days=1))
            moments = (datetime.combine(day, at) for day in days for at in self._habits[reader])
            self._next_look[reader] = min((m for m in moments if m >= since), default=datetime.max)

    def show(self, resident: str, scene: Scene) -> Iterator[Delivery]:
        """Even an empty screen is shown, since the resident may have something to post."""
        if scene.now < self._next_look.get(resident, datetime.max) or scene.is_asleep(resident):
            return
        if self._ranked_at != scene.now:
            self._ranked_at, self._hot_lists = scene.now, {}
        board, about = self.board, self._story(resident)
        ranking, chosen = board.ranking_for(resident), dict[str, Entry]()
        view = FeedView(board, resident, scene.now, about, self._embed, self._hot_lists)
        for post in self._rankings[ranking](view):
            if board.is_new_to(resident, post):
                chosen.setdefault(post.original, post)
            if len(chosen) == self._screenful:
                break
        posts = tuple(board.shown(resident, post) for post in chosen.values())
        yield Delivery(
            kind=self.name, text="", cause="", screen=Screen(ranking=ranking, posts=posts)
        )
