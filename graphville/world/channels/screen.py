"""A screenful of posts, as one reader has it."""

from datetime import datetime
from typing import Literal

from graphville.world.proposals import Frozen

Form = Literal["post", "reply", "repost"]


class Shown(Frozen):
    """One post. For a repost, all but `id`, `time` and `reposter` are of the `original`."""

    id: str
    original: str
    author: str
    text: str
    time: datetime
    reposter: str = ""
    # A reply quotes this.
    answers: "Shown | None" = None
    likes: int = 0
    dislikes: int = 0
    label: str = ""
    # The id of the intervention that put the label there.
    labelled_by: str = ""
    is_followed: bool = False
    has_voted: bool = False

    @property
    def account(self) -> str:
        """Whoever put it on the screen."""
        return self.reposter or self.author


class Screen(Frozen):
    ranking: str = ""
    posts: tuple[Shown, ...] = ()
