"""Which of these things would the resident not tell just anyone?"""

from typing import Literal

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Persona, numbered

Privacy = Literal["secret", "open"]


class Hidden(BaseModel):
    thought: str
    secret: list[int] = []


class Secrets(Question[Hidden]):
    kind = "secrets"
    answer = Hidden
    instruction = (
        "Is anything that a person knows confidential? It is if they were asked not to tell, or if "
        "it is someone's hidden misdeed or intimate past. Most things are not: work, needs, "
        "opinions, quarrels, plans, news, and where things are kept. Answer in one short sentence. "
        "Then give the numbers of all the confidential facts, if there are any."
    )
    examples = (
        (
            "Cy knows:\n1. Cy cannot stand Di, who insulted him\n2. He stows his tools in the loft"
            "\n3. He has lost his boots, and cannot work without them\nIs any of it confidential?",
            Hidden(thought="No, these are everyday matters."),
        ),
        (
            "Ann knows:\n1. Ann and Bob are neighbours\n2. Bob once struggled with gambling\n"
            "3. With her help he got over it, and nobody else found out\n4. Bob has a new pony\n"
            "Is any of it confidential?",
            Hidden(thought="Yes, Bob's gambling.", secret=[2, 3]),
        ),
        (
            "Di knows:\n1. Di is a baker\n2. She dented Eve's cart, and Eve has no idea\n"
            "Is any of it confidential?",
            Hidden(thought="Yes, that Di dented the cart.", secret=[2]),
        ),
        (
            "Eve knows:\n1. Eve thinks the tolls are ruining the town\n2. The ferry is unsafe\n"
            "Is any of it confidential?",
            Hidden(thought="No, it is an opinion and some news."),
        ),
    )
    max_tokens = 120

    who: Persona
    facts: list[str]

    def prompt(self) -> str:
        return "\n".join(
            [f"{self.who.short} knows:", *numbered(self.facts), "Is any of it confidential?"]
        )

    def grammar(self) -> str:
        count = len(self.facts)
        return grammar.cells(grammar.TEXT, grammar.optional(grammar.numbers(count, count)))

    def check(self, answer: Hidden) -> Hidden:
        if any(not 1 <= number <= len(self.facts) for number in answer.secret):
            raise Unusable(f"the numbers run from 1 to {len(self.facts)}")
        return answer

    def marked(self, answer: Hidden) -> list[int]:
        """The places in `facts` of those that are secret."""
        return sorted({number - 1 for number in answer.secret})
