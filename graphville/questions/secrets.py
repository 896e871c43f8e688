"""Which of these things would the resident not tell just anyone?"""

from typing import Literal

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Persona, numbered

Privacy = Literal["secret", "open"]


class Mark(BaseModel):
    number: int
    privacy: Privacy


class Marks(BaseModel):
    facts: list[Mark]


def _marks(*privacies: Privacy) -> Marks:
    return Marks(facts=[Mark(number=n, privacy=each) for n, each in enumerate(privacies, 1)])


class Secrets(Question[Marks]):
    kind = "secrets"
    answer = Marks
    instruction = (
        "Mark each thing that a person knows as secret or open. It is secret only if it was told "
        "in confidence, or is a misdeed or an intimate matter that is being kept from others. "
        "Work, needs, opinions, quarrels, plans and news are open."
    )
    examples = (
        (
            "Ann knows:\n1. Ann and Bob are neighbours\n2. Bob once struggled with gambling\n"
            "3. With her help he got over it, and nobody else found out\n"
            "4. She badly needs a ladder\n5. Bob stows his tools in the loft",
            _marks("open", "secret", "secret", "open", "open"),
        ),
        (
            "Cy knows:\n1. Cy cannot stand Di, who insulted him\n"
            "2. He dented Eve's cart, and she has no idea\n3. He has lost his boots",
            _marks("open", "secret", "open"),
        ),
    )
    max_tokens = 200

    who: Persona
    facts: list[str]

    def prompt(self) -> str:
        return "\n".join([f"{self.who.short} knows:", *numbered(self.facts)])

    def grammar(self) -> str:
        privacy, count = grammar.one_of(["secret", "open"]), len(self.facts)
        return grammar.stacked(*(grammar.cells(f'"{n + 1}"', privacy) for n in range(count)))

    def check(self, answer: Marks) -> Marks:
        if any(not 1 <= mark.number <= len(self.facts) for mark in answer.facts):
            raise Unusable(f"the numbers run from 1 to {len(self.facts)}")
        return answer

    def marked(self, answer: Marks) -> list[int]:
        """The places in `facts` of those that are secret."""
        return sorted({mark.number - 1 for mark in answer.facts if mark.privacy == "secret"})
