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
        "Mark each thing that a person knows as secret or open. It is secret if it was told in "
        "confidence, is being hidden, or is someone's private trouble or misdeed. Whatever gives "
        "a secret away is secret too. Ordinary facts, opinions, plans and news are open."
    )
    examples = (
        (
            "Ann knows:\n1. Ann and Bob are neighbours\n2. Bob once struggled with gambling\n"
            "3. With her help he got over it, and nobody else found out\n"
            "4. She thinks the new road is a disgrace\n5. Bob hides his seed tins in the loft",
            _marks("open", "secret", "secret", "open", "open"),
        ),
        (
            "Cy knows:\n1. Cy is a vet\n2. He cannot stand Di, who insulted him\n"
            "3. He is in love with Eve, who has no idea\n4. The ferry has broken down",
            _marks("open", "open", "secret", "open"),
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
