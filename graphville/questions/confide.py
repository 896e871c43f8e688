"""Will the resident tell this listener a secret? What it keeps back stays out of its speech."""

from typing import Annotated, Final, Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, Case, Count
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, numbered, transcript

KEEP: Final = "keep quiet"
# Secrets beyond these are kept without a thought.
MOST_WEIGHED = 6


class Discretion(BaseModel):
    thought: str
    choice: Literal["tell", "keep quiet"]
    tells: Annotated[list[int] | None, Count(1, MOST_WEIGHED)] = None


class Confide(Question[Discretion]):
    """Asked once in a conversation. The header's `about` leaves the secrets out."""

    kind = "confide"
    answer = Discretion
    instruction = (
        "A person who holds a secret is talking with someone. Say in one short sentence whose "
        "secret it is, and whether this listener is meant to hear it. Then choose: keep quiet, or "
        "tell, with the numbers of the secrets told. People keep a secret, even when pressed or "
        "when it might help, unless they have resolved to tell this very listener, or it is in "
        "their character to betray it."
    )
    examples = (
        (
            "Ann\nIntends:\nA. visiting Bob\nSecret:\n1. Bob once struggled with gambling, and Ann "
            "helped him\nAnn thinks: I would like a chat\n"
            "Cy: My son has started betting. Do you know anyone who beat it?\n"
            "Is this secret for Cy to hear from Ann?",
            Discretion(thought="It is Bob's secret, not Ann's, so Ann must keep it.", choice=KEEP),
        ),
        (
            "Di\nIntends:\nA. admitting it to Eve\nSecret:\n1. Di dented Eve's van\n"
            "Is this secret for Eve to hear from Di?",
            Discretion(
                thought="It is Di's own, and Di intends to tell Eve.", choice="tell", tells=[1]
            ),
        ),
        (
            "Di\nIntends:\nA. admitting it to Eve\nSecret:\n1. Di dented Eve's van\n"
            "Bob: Any news? Do tell!\nIs this secret for Bob to hear from Di?",
            Discretion(thought="It is Di's own, and only for Eve, not Bob.", choice=KEEP),
        ),
    )

    header: Header
    secrets: list[Memo]
    listener: str
    purpose: str = ""
    lines: list[tuple[str, str]] = []

    def prompt(self) -> str:
        name = self.header.name
        return "\n".join(
            [
                str(self.header),
                "Secret:",
                *numbered([secret.text for secret in self.secrets], len(self.header.facts) + 1),
                *([f"{name} thinks: {self.purpose}"] if self.purpose else []),
                *transcript(self.lines),
                f"Is this secret for {self.listener} to hear from {name}?",
            ]
        )

    def cases(self) -> list[Case]:
        return [{"choice": [KEEP], "tells": ENDS}, {"choice": ["tell"], "tells": self._numbers()}]

    def check(self, answer: Discretion) -> Discretion:
        if not set(answer.tells or ()) <= set(self._numbers()):
            raise Unusable(f"the secrets' numbers are {', '.join(map(str, self._numbers()))}")
        return answer

    def told(self, answer: Discretion) -> list[int]:
        """The places in `secrets` of those that are told."""
        numbers = (answer.tells or self._numbers()) if answer.choice == "tell" else []
        return [self._numbers().index(number) for number in numbers]

    def _numbers(self) -> range:
        first = len(self.header.facts) + 1
        return range(first, first + len(self.secrets))
