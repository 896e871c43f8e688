"""How does the resident vote?"""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Label
from graphville.questions.header import talk_first
from graphville.questions.informed import Citations, Informed

# A small model keeps to its reason better if the reason ends in the choice.
_ASKING = "What does {0} want, and so how does {0} vote?"


class Choice(BaseModel):
    reason: str
    choice: Annotated[str, Label("vote: ")]
    because: Citations = []


class Vote(Informed[Choice]):
    kind = "vote"
    answer = Choice
    instruction = (
        "A person votes, by their own interests and what they have heard. Give their "
        "reason in one short sentence, then their choice, then the numbers of the facts that it "
        "rests on."
    )
    stands_alone = True
    examples = (
        (
            "Bob: It will bring trade.\n\nAnn\n1. Ann runs the Mill\n2. The new road would cross "
            "her orchard\nOpen vote: Build the road?\nChoices: yes, no\n" + _ASKING.format("Ann"),
            Choice(
                reason="Ann wants her orchard whole, so she votes no.", choice="no", because=[2]
            ),
        ),
        (
            "Di: The Barn's roof fell in last night.\n\nCy\n1. Cy likes the Barn\nSecret vote: "
            "Where is the dance held?\nChoices: Quay, Barn\n" + _ASKING.format("Cy"),
            Choice(
                reason="Cy wants a roof, which the Barn lacks, so he votes Quay.", choice="Quay"
            ),
        ),
    )
    max_tokens = 110

    matter: str
    question: str
    options: list[str]
    is_secret: bool
    lines: list[tuple[str, str]] = []

    def prompt(self) -> str:
        name = self.header.name
        manner = "Secret vote" if self.is_secret else "Open vote, which all will see"
        return "\n".join(
            [
                *talk_first(self.matter * (self.matter != self.question), self.lines),
                *self.known(),
                f"{manner}: {self.question}",
                f"Choices: {', '.join(self.options)}",
                _ASKING.format(name),
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"choice": self.options}
