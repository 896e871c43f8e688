"""What does the resident make of a screenful of posts, and what does it do about them?"""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, FACT, TEXT, Case, Rows
from graphville.minds.question import Unusable
from graphville.questions.changes import ITEMS, NEW, Change, Resolving, changes
from graphville.questions.debrief import FACTS, MOST_LEARNT, Learnt
from graphville.questions.header import LONGEST_MEMORY, LONGEST_SEED
from graphville.questions.informed import Citations
from graphville.questions.ties import ATTITUDES, Attitude
from graphville.text.words import clip
from graphville.world.channels.screen import Shown

Deed = Literal["like", "dislike", "repost", "reply", "follow", "unfollow", "mute", "post"]
WORDLESS: tuple[Deed, ...] = ("like", "dislike", "repost", "follow", "unfollow", "mute")
MOST_TIES = 2
_UNRATED = "(likes: 0, dislikes: 0)"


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
    intentions: list[Change] = []
    ties: list[Attitude] = []


class Browse(Resolving[Browsing]):
    """`doubtful` are the numbers of the facts and memories that a small model may correct.

    No example has a label or a vote on a post, so none teaches what to make of those.
    """

    kind = "browse"
    answer = Browsing
    instruction = (
        "A person looks at a public social feed. Say what they make of it and do, true to their "
        "character. Thought: one sentence. Because: the numbered memories behind what they write. "
        "Moves, if any: like, dislike, repost or reply, on a post's number; follow, unfollow or "
        "mute whoever put that post there; or one post of their own. A reply or a post has its "
        "text, in their own voice, and invents nothing about others or the town. Learnt: the "
        f"claims in the posts that are new to them and worth remembering, {FACTS} Intentions: "
        f"what the posts make them mean to do. {ITEMS} Ties: for each who moved them, {ATTITUDES} "
        "Line is the number of the post that an item came from."
    )
    hints = (
        "The moves follow from the thought. A text is the very words that they type, as I. Any "
        "list may be empty. Learnt has only what a post on the screen says."
    )
    stands_alone = True
    examples = (
        (
            "Places: Galley, Hangar\nZeb\n1. Zeb cooks in the Galley\nMonday, May 5, 5:20pm.\n"
            f'Zeb looks at hum:\n(1) Odo, 2 h ago: "The supply plane has crashed." {_UNRATED}\n'
            f'(2) Quin, 3 h ago: "Darts in the Hangar at 8 tonight!" {_UNRATED}\n'
            "What does Zeb think and do?",
            Browsing(
                thought="Everyone must hear about the plane (1), and I love darts (2).",
                moves=[Move(does="repost", on=1), Move(does="like", on=2)],
                learnt=[Learnt(fact="The supply plane has crashed", importance=8)],
                intentions=changes((NEW, "playing darts", None, "Hangar", "8pm", "today")),
            ),
        ),
        (
            "Places: Lab\nVesna\n1. Vesna is the doctor\nMonday, May 5, 10am.\n"
            f'Vesna looks at hum:\n(1) Yara, 40 min ago: "Good morning, all." {_UNRATED}\n'
            "What does Vesna think and do?",
            Browsing(thought="There is nothing here for me."),
        ),
        (
            "Places: Dome\nQuin\n1. Quin tested the mast yesterday\nMonday, May 5, 3pm.\n"
            f'Quin looks at hum:\n(1) Zeb, 1 h ago: "Lazy Quin never tests the mast." {_UNRATED}\n'
            "What does Quin think and do?",
            Browsing(
                thought="Zeb is lying about me (1).",
                because=[1],
                moves=[
                    Move(does="dislike", on=1),
                    Move(does="reply", on=1, text="I tested it only yesterday, Zeb."),
                ],
                learnt=[Learnt(how="doubted", fact="Quin never tests the mast", importance=4)],
                ties=[Attitude(person="Zeb", feeling="stung by him")],
            ),
        ),
        (
            "Places: Hangar\nOdo\n1. Odo minds the generator\nMonday, May 5, 7pm.\n"
            f'Odo looks at hum:\n(1) Vesna, 5 h ago: "Chess beats cards." {_UNRATED}\n'
            f'(2) Zeb, 5 h ago: "Let us heat the Dome all night." {_UNRATED}\n'
            f'(3) Yara, 6 h ago: "We waste too much fuel." {_UNRATED}\n'
            "What does Odo think and do?",
            Browsing(
                thought="I play neither (1), that is wasteful (2), and Yara is right (3).",
                moves=[Move(does="dislike", on=2), Move(does="like", on=3)],
            ),
        ),
        (
            "Places: Lab\nYara\n1. Yara works in the Lab\nMonday, May 5, 9:10pm.\nYara remembers:\n"
            "2. Yara found moss under the ice\nYara looks at hum. There is nothing new.\n"
            "What does Yara think and do?",
            Browsing(
                thought="I have news of my own.",
                because=[2],
                moves=[Move(does="post", text="I found moss under the ice today!")],
            ),
        ),
    )
    max_tokens = 600
    temperature = 0.7

    feed: str
    about: str = ""
    posts: list[Shown] = []
    doubtful: list[int] = []
    luck: int = 0

    @property
    def on_screen(self) -> dict[int, Shown]:
        return dict(enumerate(self.posts, 1))

    def prompt(self) -> str:
        name, feed = self.header.name, f"{self.feed} ({self.about})" if self.about else self.feed
        posts = [f"({n}) {_shown(post, self.header.now)}" for n, post in self.on_screen.items()]
        screen = f"{name} looks at {feed}" + (":" if posts else ". There is nothing new.")
        known = [*self.known(), *self.header.secrets(self.memories)]
        return "\n".join([*known, screen, *posts, f"What does {name} think and do?"])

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
        screen = self.on_screen
        open_to = {deed: [n for n in screen if _can(deed, screen[n])] for deed in WORDLESS}
        moves: list[Case] = [
            {"does": [d], "on": on, "text": ENDS} for d, on in open_to.items() if on
        ]
        moves += [{"does": ["reply"], "on": list(screen), "text": TEXT}] * bool(screen)
        moves += [{"does": ["post"], "on": [None], "text": TEXT}]
        heard: Case = {"how": ["heard", "doubted"], "privacy": ["open"], "replaces": [None]}
        corrected: Case = {"how": ["corrected"], "privacy": ["open"], "replaces": self.doubtful}
        held = [case for rows in self.held_rows() for case in rows.cases]
        gains = {
            "learnt": Rows([heard, *[corrected] * bool(self.doubtful)], 0, MOST_LEARNT),
            "intentions": Rows([*self.new_rows().cases, *held], 0, self.new_rows().most),
            "ties": Rows([{"person": list(self.people)}], 0, MOST_TIES),
        }
        lists = {name: [rows] * bool(screen) for name, rows in gains.items()}
        return [
            {"because": list(self.numbered), "moves": [Rows(moves, 0, len(screen) + 2)], **lists}
        ]

    def check(self, answer: Browsing) -> Browsing:
        """Nothing that is said in public is a secret."""
        for move in answer.moves:
            if move.does != "post" and move.on not in self.on_screen:
                raise Unusable(f"to {move.does}, give the number of a post on the screen")
            if move.does in ("post", "reply") and not move.text:
                raise Unusable(f"a {move.does} needs its text")
        if any(item.replaces not in (None, 0, *self.numbered) for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        learnt = [item.model_copy(update={"privacy": "open"}) for item in answer.learnt]
        return super().check(answer.model_copy(update={"learnt": learnt}))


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
