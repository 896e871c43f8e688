"""What does an action look like: which emoji, and what state does it put its object in?"""

from pydantic import BaseModel, Field

from graphville.language.emoji import emoji_for
from graphville.language.uses import use_of
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable


class Look(BaseModel):
    state: str = Field(max_length=80)
    emoji: str = Field(max_length=12)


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

    def closed(self) -> bool:
        return True

    def prompt(self) -> str:
        return f"{self.resident} is {self.step}. The {self.thing} is"

    def grammar(self) -> str:
        return f"[a-z]{{2,14}} {grammar.words(3)} {grammar.BAR} [\U0001f300-\U0001f6c5]"

    def check(self, answer: Look) -> Look:
        if any(letter.isalpha() for letter in answer.emoji):
            raise Unusable("the emoji is not one")
        return answer

    def rule(self, embed: Embed) -> Look:
        return Look(state=use_of(self.thing).state, emoji=emoji(self.step, self.activity))


def emoji(step: str, activity: str) -> str:
    return emoji_for(step) or emoji_for(activity) or "🙂"
