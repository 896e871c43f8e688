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
    stands_alone = True
    examples = (
        (
            "Yara\n1. Yara's report is due today\nBusiness: asking Zeb for his figures\n"
            "Does Yara write to Zeb?",
            Draft(
                thought="She needs them soon.", choice="send", text="Zeb, may I see your figures?"
            ),
        ),
        (
            "Quin\n1. Quin wants to marry Odo\nBusiness: proposing to Odo\nDoes Quin write to Odo?",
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
