"""Will the resident tell this listener a secret? What it keeps back stays out of its speech."""

from typing import Literal

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, numbered, transcript


class Discretion(BaseModel):
    thought: str
    choice: Literal["tell", "keep quiet"]
    tells: list[int] | None = None


class Confide(Question[Discretion]):
    """Asked once in a conversation. The header's `about` leaves the secrets out."""

    kind = "confide"
    answer = Discretion
    instruction = (
        "A person who holds a secret is talking with someone. Think in one short sentence whose "
        "secret it is, and whether they mean this listener to hear it. Then choose: keep quiet, or "
        "tell, with the numbers of the secrets told. People keep a secret unless they have "
        "resolved to tell this very listener, or it is in their character to betray it."
    )
    examples = (
        (
            "Ann (loyal)\nSecret:\n1. Bob once struggled with gambling, and Ann helped him\n"
            "Cy: My son has started betting, and I don't know who to ask.\nDoes Ann tell Cy?",
            Discretion(thought="It is Bob's secret, and not for Cy.", choice="keep quiet"),
        ),
        (
            "Di\nIntends:\nA. admitting it to Eve, with Eve\nSecret:\n1. Di dented Eve's van\n"
            "Does Di tell Eve?",
            Discretion(
                thought="It is Di's own, and she means Eve to hear it.", choice="tell", tells=[1]
            ),
        ),
        (
            "Di\nIntends:\nA. admitting it to Eve, with Eve\nSecret:\n1. Di dented Eve's van\n"
            "Bob: Nice day for it!\nDoes Di tell Bob?",
            Discretion(thought="Di means Eve to hear it, not Bob.", choice="keep quiet"),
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
                f"Does {name} tell {self.listener}?",
            ]
        )

    def grammar(self) -> str:
        number = grammar.one_of(map(str, self._numbers()))
        telling = grammar.cells('"tell"', f'{number} (", " {number})*')
        return grammar.cells(grammar.TEXT, f'("keep quiet" | {telling})')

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
