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
    thought: str
    facts: list[Mark]


def _marks(thought: str, *rows: tuple[str, Sort]) -> Marks:
    return Marks(
        thought=thought,
        facts=[Mark(number=n, gist=gist, sort=sort) for n, (gist, sort) in enumerate(rows, 1)],
    )


class Secrets(Question[Marks]):
    kind = "secrets"
    answer = Marks
    instruction = (
        "Is anything that a person knows confidential? It is if they were asked not to tell, or if "
        "it is someone's hidden misdeed or intimate past. Answer in one short sentence. Then give "
        "each fact its number, its gist in two or three words, and its sort: secret if it would "
        "give such a thing away, or else everyday, need, opinion, plan or news."
    )
    examples = (
        (
            "Ann knows:\n1. Ann and Bob are neighbours\n2. Bob once struggled with gambling\n"
            "3. With her help he got over it, and nobody else found out\n4. Bob has a new pony\n"
            "5. She thinks the tolls are ruining the town\nIs any of it confidential?",
            _marks(
                "Yes, Bob's gambling.",
                ("neighbours", "everyday"),
                ("Bob's gambling", "secret"),
                ("his hidden recovery", "secret"),
                ("Bob's pony", "news"),
                ("the tolls", "opinion"),
            ),
        ),
        (
            "Cy knows:\n1. Cy cannot stand Di, who cheated him\n2. He stows his tools in the loft\n"
            "3. He has lost his boots, and cannot work without them\nIs any of it confidential?",
            _marks(
                "No, these are everyday matters.",
                ("dislikes Di", "opinion"),
                ("his tools", "everyday"),
                ("lost boots", "need"),
            ),
        ),
        (
            "Di knows:\n1. Di dented Eve's cart, and Eve has no idea\nIs any of it confidential?",
            _marks("Yes, that Di dented the cart.", ("dented cart", "secret")),
        ),
    )
    max_tokens = 900

    who: Persona
    facts: list[str]

    def prompt(self) -> str:
        return "\n".join(
            [f"{self.who.short} knows:", *numbered(self.facts), "Is any of it confidential?"]
        )

    def grammar(self) -> str:
        sort, numbers = grammar.one_of(get_args(Sort)), range(1, len(self.facts) + 1)
        rows = (grammar.cells(f'"{n}"', grammar.PHRASE, sort) for n in numbers)
        return grammar.stacked(grammar.TEXT, *rows, grammar.literal(grammar.NO_MORE))

    def check(self, answer: Marks) -> Marks:
        if any(not 1 <= mark.number <= len(self.facts) for mark in answer.facts):
            raise Unusable(f"the numbers run from 1 to {len(self.facts)}")
        return answer

    def marked(self, answer: Marks) -> list[int]:
        """The places in `facts` of those that are secret."""
        return sorted({mark.number - 1 for mark in answer.facts if mark.sort == "secret"})
