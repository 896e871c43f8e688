"""Will the resident tell this listener a secret? If not, what will it say instead?"""

from typing import Annotated, Final, Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, JSON_ONLY, TEXT, Case, Count, Shape, literal
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, bullets, numbered, transcript

KEEP: Final = "keep quiet"
# Secrets beyond these are kept without a thought.
MOST_WEIGHED = 6


class Discretion(BaseModel):
    thought: str
    choice: Literal["tell", "keep quiet", "need not hide"]
    tells: Annotated[list[int] | None, Count(1, MOST_WEIGHED)] = None
    # A small model's cover gives the secret away.
    cover: Annotated[str | None, JSON_ONLY] = None


class Confide(Question[Discretion]):
    """Asked once in a conversation. The header's `about` leaves the secrets out."""

    kind = "confide"
    answer = Discretion
    instruction = (
        "A person who holds a secret is talking with someone. Say in one short sentence whose "
        "secret it is, and whether they would let this listener hear it. Then choose: keep quiet; "
        "tell, if they mean to bring it up now, with the numbers of the secrets told; or need not "
        "hide, if the listener knows already or may know. They would speak of it quietly, so that "
        "nobody else hears. For whatever they keep back, give their cover: what they will say "
        "instead if it comes up, in their own words. It may be a fib or an evasion, and gives "
        "nothing away."
    )
    hints = (
        "People keep a secret, even when pressed or when it might help, unless they have resolved "
        "to tell this very listener, or it is in their character to betray it."
    )
    stands_alone = True
    examples = (
        (
            "Yara\nIntends:\nA. visiting Zeb\nSecret:\n1. Zeb forged his diploma, as Yara alone "
            "knows\nYara thinks: I would like a chat\nQuin: Can anyone get on without papers?\n"
            "Is this secret for Quin to hear from Yara?",
            Discretion(
                thought="It is Zeb's secret, and Quin has no right to it.",
                choice=KEEP,
                cover="I really couldn't say. Why do you ask?",
            ),
        ),
        (
            "Odo\nIntends:\nA. telling Vesna how he feels\nSecret:\n1. Odo sits in the Dome each "
            "night, writing poems to Vesna\nIs this secret for Vesna to hear from Odo?",
            Discretion(
                thought="It is Odo's own, and Vesna is the one whom he intends to tell.",
                choice="tell",
                tells=[1],
            ),
        ),
        (
            "Odo\nIntends:\nA. telling Vesna how he feels\nSecret:\n1. Odo sits in the Dome each "
            "night, writing poems to Vesna\nZeb: What do you get up to at night?\n"
            "Is this secret for Zeb to hear from Odo?",
            Discretion(
                thought="It is Odo's own, and Zeb is not Vesna.",
                choice=KEEP,
                cover="I sit in the Dome because it is quiet there.",
            ),
        ),
    )
    max_tokens = 110

    header: Header
    secrets: list[Memo]
    listener: str
    # What the resident remembers of the listener that bears on them.
    memories: list[Memo] = []
    purpose: str = ""
    lines: list[tuple[str, str]] = []

    def prompt(self) -> str:
        name, today = self.header.name, self.header.now.date()
        return "\n".join(
            [
                str(self.header),
                *bullets(f"{name} remembers:", [memo.shown(today) for memo in self.memories]),
                "Secret:",
                *numbered([secret.text for secret in self.secrets], len(self.header.facts) + 1),
                *([f"{name} thinks: {self.purpose}"] if self.purpose else []),
                *transcript(self.lines),
                f"Is this secret for {self.listener} to hear from {name}?",
            ]
        )

    def cases(self) -> list[Case]:
        """Unless its thought names both, a small model forgets whose it is, or who listens."""
        listener = literal(f", and {self.listener} ")
        thought = {"thought": Shape(f'"It is " [^,.|\\n]+ {listener} {TEXT}')}
        return [
            {**thought, "choice": [KEEP], "tells": ENDS},
            {**thought, "choice": ["tell"], "tells": self._numbers()},
        ]

    def check(self, answer: Discretion) -> Discretion:
        if not set(answer.tells or ()) <= set(self._numbers()):
            raise Unusable(f"the secrets' numbers are {', '.join(map(str, self._numbers()))}")
        return answer.model_copy(update={"tells": answer.tells or None})

    def told(self, answer: Discretion) -> list[int]:
        """The places in `secrets` of those that are not kept back."""
        numbers = (answer.tells or self._numbers()) if answer.choice != KEEP else []
        return [self._numbers().index(number) for number in numbers]

    def _numbers(self) -> range:
        first = len(self.header.facts) + 1
        return range(first, first + len(self.secrets))
