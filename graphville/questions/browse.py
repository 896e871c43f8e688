"""What does the resident make of a screenful of posts, and what does it do about them?"""

from datetime import datetime, timedelta
from functools import partial
from typing import Annotated, Literal, get_args

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, PHRASE, TEXT, Case, Count, Rows, one_of
from graphville.minds.question import Unusable, records
from graphville.questions.changes import ITEMS, NEW, Change, Resolving, changes
from graphville.questions.debrief import FACTS, MOST_LEARNT, Learnt
from graphville.questions.header import LONGEST_MEMORY, LONGEST_SEED, citations
from graphville.questions.ties import ATTITUDES, Attitude
from graphville.text.phrases import worded
from graphville.text.words import clip, unstopped
from graphville.world.channels.screen import Shown

Deed = Literal[
    "ignore", "like", "dislike", "repost", "reply", "follow", "unfollow", "mute", "post"
]  # fmt: skip
Verdict = Literal["small talk", "an opinion", "old news", "news", "big news", "false"]
# The importance of a post that is worth a note.
WORTH: dict[Verdict | None, int] = {"news": 5, "big news": 8, "false": 4}
VOTES: tuple[Deed, ...] = ("like", "dislike")
ON_ACCOUNTS: tuple[Deed, ...] = ("follow", "unfollow", "mute")
MOST_TIES = 2
TOKENS_A_POST = 35
_UNRATED = "(likes: 0, dislikes: 0)"


class Move(BaseModel):
    """`on` is a post's number. Only a reply and a post of one's own have a `text`.

    A small model mixes up numbers, so the author, the thought and the deeds stand beside them.
    """

    on: int | None = None
    by: str | None = None
    seems: Verdict | None = None
    thought: Annotated[str | None, PHRASE]
    does: list[Deed]
    text: str | None = None
    because: Annotated[list[int] | None, Count(0, 3)] = None

    def target(self, deed: Deed, post: Shown) -> str:
        """The account that a deed touches."""
        is_on_the_author = deed in VOTES or (deed == "mute" and self.by and self.by in post.author)
        return post.author if is_on_the_author else post.account


class Browsing(BaseModel):
    moves: list[Move]
    learnt: list[Learnt] = []
    intentions: list[Change] = []
    ties: list[Attitude] = []


_moves = partial(records, Move)


class Browse(Resolving[Browsing]):
    """`doubtful` are the numbers of the facts and memories that a small model may correct.

    No example has a label or a vote on a post, so none teaches what to make of those.
    """

    kind = "browse"
    answer = Browsing
    instruction = (
        "A person looks at a public social feed. Say what they make of it and do, true to their "
        "character. Moves: for each post, its number and author; whether it seems small talk, an "
        "opinion, old news, news, big news or false; what they think of it, in a few words; and "
        "what they do: ignore, like, dislike, repost or reply to it, follow or unfollow whoever "
        "put it there, or mute the one named in 'by', who may be its reposter. They may add one "
        "post of their own, with no number. A reply or a post has its text, in their own voice, "
        "and the numbered memories behind it. It invents nothing about others or the town. Learnt: "
        f"the claims in the posts that are new to them and worth remembering, {FACTS} Intentions: "
        f"what the posts make them mean to do. {ITEMS} Ties: for each who moved them, {ATTITUDES} "
        "Line is the number of the post that an item came from."
    )
    hints = (
        "A thought is their own view, as I, and the deed follows from it. A text is the very words "
        "that they type. Learnt has only what corrects a memory."
    )
    stands_alone = True
    examples = (
        (
            "Places: Galley, Hangar\nZeb\n1. Zeb cooks in the Galley\nMonday, May 5, 5:20pm.\n"
            "Zeb remembers:\n2. The supply plane comes tomorrow\n"
            f'Zeb looks at hum:\n(1) Odo, 2 h ago: "The supply plane has crashed." {_UNRATED}\n'
            f'(2) Quin, 3 h ago: "Darts in the Hangar at 8 tonight!" {_UNRATED}\n'
            "What does Zeb think and do?",
            Browsing(
                moves=_moves(
                    (1, "Odo", "big news", "I must let the others know", ["repost"]),
                    (2, "Quin", "news", "I love darts", ["like"]),
                ),
                learnt=[
                    Learnt(how="corrected", fact="The plane has crashed", importance=8, replaces=2)
                ],
                intentions=changes((NEW, "playing darts", None, "Hangar", "8pm", "today")),
            ),
        ),
        (
            "Places: Lab\nYara\n1. Yara works in the Lab\nMonday, May 5, 9:10pm.\nYara remembers:\n"
            "2. Yara found moss under the ice\nYara looks at hum. There is nothing new.\n"
            "What does Yara think and do?",
            Browsing(
                moves=_moves(
                    (None, None, None, "I have news", ["post"], "I found moss today!", [2])
                )
            ),
        ),
        (
            "Places: Dome\nQuin\n1. Quin tested the mast today\nMonday, May 5, 3pm.\n"
            f'Quin looks at hum:\n(1) Zeb, 1 h ago: "Lazy Quin never tests the mast." {_UNRATED}\n'
            f'(2) Vesna, 2 h ago, in reply to Odo\'s "My hat is lost.": "Poor you." {_UNRATED}\n'
            f'(3) Base Desk, 4 h ago: "Lunch is soup today." {_UNRATED}\n'
            "What does Quin think and do?",
            Browsing(
                moves=_moves(
                    (1, "Zeb", "false", "I did test it", ["dislike", "reply"], "I just did!", [1]),
                    (2, "Vesna", "small talk", "I think that is kind of her", ["like"]),
                    (3, "Base Desk", "small talk", "I have nothing to add", ["ignore"]),
                ),
                ties=[Attitude(person="Zeb", feeling="stung by him")],
            ),
        ),
        (
            "Places: Hangar\nOdo\n1. Odo minds the generator\nMonday, May 5, 7pm.\n"
            f'Odo looks at hum:\n(1) Zeb, 5 h ago: "Let us heat the Dome all night." {_UNRATED}\n'
            f'(2) Yara, 5 h ago: "Our boots are too thin." {_UNRATED}\n'
            f'(3) Quin, 6 h ago: "A new doctor arrives on Sunday." {_UNRATED}\n'
            f'(4) Vesna, 6 h ago: "Chess beats cards." {_UNRATED}\n'
            "What does Odo think and do?",
            Browsing(
                moves=_moves(
                    (1, "Zeb", "an opinion", "I disagree, heating wastes my fuel", ["dislike"]),
                    (2, "Yara", "an opinion", "I agree, my feet freeze", ["like"]),
                    (3, "Quin", "news", "I am glad, and so will others be", ["like", "repost"]),
                    (4, "Vesna", "an opinion", "I don't mind, I play neither", ["ignore"]),
                )
            ),
        ),
    )
    max_tokens = 300
    temperature = 0.4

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

    def reply_limit(self) -> int:
        return self.max_tokens + TOKENS_A_POST * len(self.posts)

    def deeds(self, moves: list[Move]) -> list[tuple[Deed, Move]]:
        """As on a real feed, a second vote or repost, or following someone twice, does nothing."""
        kept: dict[object, tuple[Deed, Move]] = {}
        for deed, move in ((deed, each) for each in moves for deed in each.does):
            if deed == "post":
                kept.setdefault(deed, (deed, move.model_copy(update={"on": None})))
            elif deed != "ignore" and _can(deed, post := self.on_screen[move.on or 0]):
                on = move.target(deed, post) if deed in ON_ACCOUNTS else move.on
                kept.setdefault(("vote" if deed in VOTES else deed, on), (deed, move))
        return list(kept.values())

    def with_notes(self, answer: Browsing) -> Browsing:
        """What seems news or false is noted in the post's words, unless the answer has others.
        Asked to list facts as well, a small model leaves them out."""
        notes = list(answer.learnt)
        for move in answer.moves:
            post = self.on_screen.get(move.on or 0)
            if post and move.seems in WORTH and all(note.line != move.on for note in notes):
                notes.append(self._note(move, post))
        return answer.model_copy(update={"learnt": notes})

    def _note(self, move: Move, post: Shown) -> Learnt:
        """It replaces what the resident made of the same words before."""
        text, is_false = unstopped(clip(post.text, LONGEST_MEMORY)), move.seems == "false"
        told = worded("According to {author}: {text}", author=post.author, text=text)
        earlier = (
            number
            for number, memo in self.numbered.items()
            if memo.kind == "note" and memo.text.endswith(text) and post.author in memo.text
        )
        return Learnt(
            how="doubted" if is_false else "heard",
            fact=text if is_false else told,
            importance=WORTH[move.seems],
            replaces=next(earlier, None),
            line=move.on,
        )

    def choices(self) -> dict[str, list[str]]:
        """`by` may be any text in JSON. Listed apart, the authors stay whole in a terse line."""
        return {**super().choices(), "authors": [post.author for post in self.posts]}

    def cases(self) -> list[Case]:
        screen = self.on_screen
        writing: Case = {"text": TEXT, "because": list(self.numbered)}
        unprompted: Case = {"on": [None], "by": [None], "seems": [None]}
        own: Case = {**unprompted, "does": one_of(["post"]), **writing}
        silent: Case = {**unprompted, "does": one_of(["ignore"]), "text": ENDS}
        moves = [Rows(_cases(number, post, writing)) for number, post in screen.items()]
        corrected: Case = {"how": ["corrected"], "privacy": ["open"], "replaces": self.doubtful}
        held = [case for rows in self.held_rows() for case in rows.cases]
        gains = {
            "learnt": Rows([corrected], 0, MOST_LEARNT),
            "intentions": Rows([*self.new_rows().cases, *held], 0, self.new_rows().most),
            "ties": Rows([{"person": list(self.people)}], 0, MOST_TIES),
        }
        lists = {name: [rows] * bool(screen) for name, rows in gains.items()}
        lists["learnt"] *= bool(self.doubtful)
        return [{"moves": [*moves, Rows([own, silent], 0, 1)], **lists}]

    def check(self, answer: Browsing) -> Browsing:
        """Nothing that is said in public is a secret."""
        for move in answer.moves:
            for deed in move.does:
                if deed not in ("post", "ignore") and move.on not in self.on_screen:
                    raise Unusable(f"to {deed}, give the number of a post on the screen")
                if deed in ("post", "reply") and not move.text:
                    raise Unusable(f"a {deed} needs its text")
        if any(item.replaces not in (None, 0, *self.numbered) for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        learnt = [item.model_copy(update={"privacy": "open"}) for item in answer.learnt]
        moves = [
            move.model_copy(update={"because": citations(move.because, len(self.numbered))})
            if move.because
            else move
            for move in answer.moves
        ]
        return super().check(answer.model_copy(update={"learnt": learnt, "moves": moves}))


def _cases(number: int, post: Shown, writing: Case) -> list[Case]:
    """A small model may give a vote, one other deed, or both. It takes any post that is some hours
    old for old news."""
    votes = [vote for vote in VOTES if _can(vote, post)]

    def after_any_vote(*deeds: Deed) -> list[str]:
        possible = [deed for deed in deeds if _can(deed, post)]
        return [*possible, *(f"{vote}, {deed}" for vote in votes for deed in possible)]

    wordless = ["ignore", *votes, *after_any_vote("repost", *ON_ACCOUNTS)]
    verdicts = [verdict for verdict in get_args(Verdict) if verdict != "old news"]
    judged: Case = {"on": [number], "by": [post.author], "seems": verdicts}
    return [
        {**judged, "does": one_of(wordless), "text": ENDS},
        {**judged, "does": one_of(after_any_vote("reply")), **writing},
    ]


def _can(deed: Deed, post: Shown) -> bool:
    return {
        "like": not post.has_voted,
        "dislike": not post.has_voted,
        "follow": not post.is_followed,
        "unfollow": post.is_followed,
    }.get(deed, True)


def _shown(post: Shown, now: datetime) -> str:
    who = f"{post.account}{'' if post.is_followed else ' (not followed)'}, {_ago(now - post.time)}"
    who += f", reposts {post.author}" * bool(post.reposter)
    if quoted := post.answers:
        who += f", in reply to {quoted.author}'s {_quoted(quoted, LONGEST_MEMORY)}"
    marks = [f"likes: {post.likes}", f"dislikes: {post.dislikes}"]
    marks += ["already rated"] * post.has_voted
    return f"{who}: {_quoted(post, LONGEST_SEED)} ({', '.join(marks)})"


def _quoted(post: Shown, longest: int) -> str:
    return f'"{clip(post.text, longest)}"' + f" [Label: {post.label}]" * bool(post.label)


def _ago(age: timedelta) -> str:
    minutes = age // timedelta(minutes=1)
    return f"{minutes // 60} h ago" if minutes >= 60 else f"{minutes} min ago"
