"""What does an action look like: which emoji, and what state does it put its object in?"""

from typing import Annotated

from pydantic import BaseModel, Field

from graphville.minds.grammar import EMOJI
from graphville.minds.question import Question, Unusable


class Look(BaseModel):
    state: str = Field(max_length=80)
    emoji: Annotated[str, EMOJI] = Field(max_length=12)


class ObjectUse(Question[Look]):
    kind = "object_use"
    answer = Look
    instruction = "Give the state that an object is in during an action, and an emoji for it."
    examples = (
        ("Ann is making tea. The kettle is", Look(state="boiling", emoji="🍵")),
        ("Bob is writing a letter. The desk is", Look(state="covered in paper", emoji="📝")),
    )
    max_tokens = 40

    resident: str
    step: str
    activity: str
    thing: str

    def prompt(self) -> str:
        return f"{self.resident} is {self.step}. The {self.thing} is"

    def check(self, answer: Look) -> Look:
        if any(letter.isalpha() for letter in answer.emoji):
            raise Unusable("the emoji is not one")
        return answer
