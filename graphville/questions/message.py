"""The resident has business with someone who is not here. Does it write to them?"""

from typing import Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, TEXT, Case
from graphville.minds.question import Unusable
from graphville.questions.informed import Informed


class Draft(BaseModel):
    thought: str
    choice: Literal["send", "wait"]
    text: str | None = None


class Message(Informed[Draft]):
    kind = "message"
    answer = Draft
    instruction = (
        "A person has business with someone who is elsewhere. Think in one short sentence whether "
        "a message would serve. Then choose: wait, or send, with a short message in their own "
        "words. They know only what is given here."
    )
    examples = (
        (
            "Ann\n1. Ann needs a ladder today\nBusiness: asking Bob for his ladder\n"
            "Does Ann write to Bob?",
            Draft(thought="She needs it soon.", choice="send", text="Bob, may I have your ladder?"),
        ),
        (
            "Cy\n1. Cy was rude to Di\nBusiness: making it up with Di\nDoes Cy write to Di?",
            Draft(thought="That is better said in person.", choice="wait"),
        ),
    )
    max_tokens = 140
    temperature = 0.5

    other: str
    business: str

    def prompt(self) -> str:
        return "\n".join(
            [
                *self.known(),
                f"Business: {self.business}",
                f"Does {self.header.name} write to {self.other}?",
            ]
        )

    def cases(self) -> list[Case]:
        return [{"choice": ["wait"], "text": ENDS}, {"choice": ["send"], "text": TEXT}]

    def check(self, answer: Draft) -> Draft:
        if answer.choice == "send" and not answer.text:
            raise Unusable("to send a message, give its text")
        return answer
