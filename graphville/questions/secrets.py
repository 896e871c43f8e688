"""Which of these things would the resident not tell just anyone?"""

from typing import Literal, get_args

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Persona, numbered

Privacy = Literal["secret", "open"]

# With only secret and open to choose from, a small model calls every trouble a secret.
Sort = Literal["everyday", "need", "opinion", "plan", "news", "secret"]


class Mark(BaseModel):
    number: int
    gist: str
    sort: Sort


class Marks(BaseModel):
    facts: list[Mark]


def _marks(*rows: tuple[str, Sort]) -> Marks:
    return Marks(
        facts=[Mark(number=n, gist=gist, sort=sort) for n, (gist, sort) in enumerate(rows, 1)]
    )


class Secrets(Question[Marks]):
    kind = "secrets"
    answer = Marks
    instruction = (
        "Sort the things that a person knows. Give each its number, its gist in two or three "
        "words, and its sort: everyday, need, opinion, plan, news or secret. A secret is what they "
        "were asked not to tell, or someone's hidden misdeed or intimate past, or whatever would "
        "give such a thing away."
    )
    examples = (
        (
            "Ann knows:\n1. Ann and Bob are neighbours\n2. Bob once struggled with gambling\n"
            "3. With her help he got over it, and nobody else found out\n4. Bob has a new pony\n"
            "5. She thinks the tolls are ruining the town",
            _marks(
                ("neighbours", "everyday"),
                ("Bob's gambling", "secret"),
                ("his hidden recovery", "secret"),
                ("Bob's pony", "news"),
                ("the tolls", "opinion"),
            ),
        ),
        (
            "Cy knows:\n1. Cy cannot stand Di, who cheated him\n2. He stows his tools in the loft\n"
            "3. He has lost his boots, and cannot work without them\n"
            "4. He dented Eve's cart, and she has no idea",
            _marks(
                ("dislikes Di", "opinion"),
                ("his tools", "everyday"),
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
        return grammar.stacked(*(grammar.cells(f'"{n}"', grammar.PHRASE, sort) for n in numbers))

    def check(self, answer: Marks) -> Marks:
        if any(not 1 <= mark.number <= len(self.facts) for mark in answer.facts):
            raise Unusable(f"the numbers run from 1 to {len(self.facts)}")
        return answer

    def marked(self, answer: Marks) -> list[int]:
        """The places in `facts` of those that are secret."""
        return sorted({mark.number - 1 for mark in answer.facts if mark.sort == "secret"})
