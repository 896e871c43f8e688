"""What does the resident do about a screenful of posts, and what does it make of them?"""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, FACT, TEXT, Case, Rows
from graphville.minds.question import Unusable
from graphville.questions.debrief import Learnt
from graphville.questions.header import LONGEST_MEMORY, LONGEST_SEED
from graphville.questions.informed import Citations, Informed
from graphville.text.words import clip
from graphville.world.channels.screen import Shown

Deed = Literal["like", "dislike", "repost", "reply", "follow", "unfollow", "mute", "post"]
MOST_LEARNT = 3


class Move(BaseModel):
    """`on` is a post's number. Only a reply and a post of one's own have a `text`."""

    does: Deed
    on: int | None = None
    text: str | None = None


class Browsing(BaseModel):
    thought: Annotated[str, FACT]
    because: Citations = []
    moves: list[Move] = []
    learnt: list[Learnt] = []


class Browse(Informed[Browsing]):
    """The posts are numbered on from the memories."""

    kind = "browse"
    answer = Browsing
    instruction = (
        "A person looks at a social feed. Give their thought in a sentence, and the numbers of the "
        "memories that it rests on. Then list their moves, if any, and the facts that they learnt."
    )
    max_tokens = 400
    temperature = 0.7

    feed: str
    about: str = ""
    posts: list[Shown] = []
    luck: int = 0

    @property
    def on_screen(self) -> dict[int, Shown]:
        return dict(enumerate(self.posts, len(self.numbered) + 1))

    def prompt(self) -> str:
        name, feed = self.header.name, f"{self.feed} ({self.about})" if self.about else self.feed
        posts = [f"{n}. {_shown(post, self.header.now)}" for n, post in self.on_screen.items()]
        screen = f"{name} looks at {feed}" + (":" if posts else ". There is nothing new.")
        return "\n".join([*self.known(), screen, *posts, f"What does {name} think and do?"])

    def open_to(self, deed: Deed) -> list[int]:
        """The numbers of the posts to which something can be done."""
        return [number for number, post in self.on_screen.items() if _can(deed, post)]

    def possible(self, moves: list[Move]) -> list[Move]:
        """As on a real feed, a second vote or repost, or following someone twice, does nothing."""
        kept: dict[object, Move] = {}
        for move in moves:
            if move.does == "post":
                kept.setdefault("post", move.model_copy(update={"on": None}))
            elif _can(move.does, post := self.on_screen[move.on or 0]):
                is_a_vote = move.does in ("like", "dislike")
                on = post.account if move.does in ("follow", "unfollow", "mute") else move.on
                kept.setdefault(("vote" if is_a_vote else move.does, on), move)
        return list(kept.values())

    def cases(self) -> list[Case]:
        silent: tuple[Deed, ...] = ("like", "dislike", "repost", "follow", "unfollow", "mute")
        moves: list[Case] = [
            {"does": [deed], "on": self.open_to(deed), "text": ENDS}
            for deed in silent
            if self.open_to(deed)
        ]
        moves += [{"does": ["reply"], "on": list(self.on_screen), "text": TEXT}] * bool(self.posts)
        moves += [{"does": ["post"], "on": [None], "text": TEXT}]
        return [{"because": list(self.numbered), "moves": [Rows(moves, 0, len(self.posts) + 2)]}]

    def check(self, answer: Browsing) -> Browsing:
        for move in answer.moves:
            if move.does != "post" and move.on not in self.on_screen:
                raise Unusable(f"to {move.does}, give the number of a post on the screen")
            if move.does in ("post", "reply") and not move.text:
                raise Unusable(f"a {move.does} needs its text")
        return super().check(answer)


def _can(deed: Deed, post: Shown) -> bool:
    return {
        "like": not post.has_voted,
        "dislike": not post.has_voted,
        "repost": not post.has_reposted,
        "follow": not post.is_followed,
        "unfollow": post.is_followed,
    }.get(deed, True)


def _shown(post: Shown, now: datetime) -> str:
    who = f"{post.account}{'' if post.is_followed else ' (not followed)'}, {_ago(now - post.time)}"
    who += f", reposts {post.author}" * bool(post.reposter)
    if quoted := post.answers:
        who += f", in reply to {quoted.author}'s {_quoted(quoted, LONGEST_MEMORY)}"
    marks = [f"likes: {post.likes}", f"dislikes: {post.dislikes}"]
    marks += ["already rated"] * post.has_voted + ["already reposted"] * post.has_reposted
    return f"{who}: {_quoted(post, LONGEST_SEED)} ({', '.join(marks)})"


def _quoted(post: Shown, longest: int) -> str:
    return f'"{clip(post.text, longest)}"' + f" [Label: {post.label}]" * bool(post.label)


def _ago(age: timedelta) -> str:
    minutes = age // timedelta(minutes=1)
    return f"{minutes // 60} h ago" if minutes >= 60 else f"{minutes} min ago"
