"""Which of these things would the resident not tell just anyone?"""

from typing import Literal, get_args

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Persona, numbered

Privacy = Literal["secret", "open"]

# With only secret and open to choose from, a small model calls every trouble a secret. Asked first
# whether anything is confidential, it always finds something.
Sort = Literal[
    "everyday", "relationship", "habit", "need", "opinion", "plan", "news", "confidential", "secret"
]


class Mark(BaseModel):
    number: int
    gist: str
    sort: Sort


class Marks(BaseModel):
    facts: list[Mark]


def _marks(*rows: tuple[str, Sort]) -> Marks:
    return Marks(facts=[Mark(number=n, gist=row[0], sort=row[1]) for n, row in enumerate(rows, 1)])


class Secrets(Question[Marks]):
    kind = "secrets"
    answer = Marks
    instruction = (
        "Go through what a person knows, fact by fact. Give its number, its gist in two or three "
        "words, and its sort. The sort is confidential if they were asked not to tell. It is "
        "secret if it is said to be hidden, or is a wrong that they did and hide, or gives such a "
        "thing away. Most facts are neither: they are everyday, relationship, habit, need, "
        "opinion, plan or news."
    )
    examples = (
        (
            "Di knows:\n1. Remember what the crier said: nobody must drink from the well today.",
            _marks(("well warning", "news")),
        ),
        (
            "Ann knows:\n1. Ann and Bob are neighbours\n2. Bob once struggled with gambling\n"
            "3. With her help he got over it, and nobody else found out\n4. Di is selling up, and "
            "asked Ann not to spread it\n5. Bob has a new pony\n6. Eve is Ann's dear friend",
            _marks(
                ("neighbours", "relationship"),
                ("Bob's gambling", "secret"),
                ("hidden recovery", "secret"),
                ("Di selling up", "confidential"),
                ("Bob's pony", "news"),
                ("friends", "relationship"),
            ),
        ),
        (
            "Cy knows:\n1. Cy cannot stand Di, who cheated him\n2. He stows his cash box in the "
            "loft\n3. He has lost his boots\n4. He dented Eve's cart, and she thinks that Bob did",
            _marks(
                ("dislikes Di", "opinion"),
                ("cash box", "habit"),
                ("lost boots", "need"),
                ("dented cart", "secret"),
            ),
        ),
    )
    max_tokens = 900

    who: Persona
    facts: list[str]

    def prompt(self) -> str:
        return "\n".join([f"{self.who.short} knows:", *numbered(self.facts)])

    def grammar(self) -> str:
        sort, numbers = grammar.one_of(get_args(Sort)), range(1, len(self.facts) + 1)
        rows = (grammar.cells(f'"{n}"', grammar.PHRASE, sort) for n in numbers)
        return grammar.stacked(*rows)

    def check(self, answer: Marks) -> Marks:
        if any(not 1 <= mark.number <= len(self.facts) for mark in answer.facts):
            raise Unusable(f"the numbers run from 1 to {len(self.facts)}")
        return answer

    def marked(self, answer: Marks) -> list[int]:
        """The places in `facts` of those that are secret."""
        hidden = (mark for mark in answer.facts if mark.sort in ("confidential", "secret"))
        return sorted({mark.number - 1 for mark in hidden})
