"""What the API answers about feeds. `static/feed-schemas.d.ts` says the same to the page."""

from typing_extensions import TypedDict


class ShownPost(TypedDict):
    """With the counts and the label that its reader saw. `answers` is the author, text and label
    of what it replies to. `did` has what the reader then did, each with its text if a reply."""

    id: str
    original: str
    author: str
    reposter: str | None
    answers: tuple[str, str, str] | None
    text: str
    likes: int
    dislikes: int
    label: str | None
    did: list[tuple[str, str | None]]


class Screen(TypedDict):
    """One look at a feed. `wrote` has the id and the text of each new post that came of it."""

    step: int
    feed: str
    ranking: str
    posts: list[ShownPost]
    thought: str | None
    wrote: list[tuple[str, str]]


class Cascade(TypedDict):
    """`growth` has the report's measures at each `step` in which they changed."""

    id: str
    feed: str
    author: str
    text: str
    growth: list[dict[str, int]]


class Told(TypedDict):
    """Its `form` is post, reply, repost, talk or message. It comes after what it hangs `under`.
    `heard` has each reader's or hearer's name and step."""

    id: str
    under: str | None
    step: int
    author: str
    form: str
    text: str
    heard: list[tuple[str, int]]
