"""How much does a memory matter, from 1 (routine) to 10 (life-changing)?"""

from typing import Literal

from pydantic import BaseModel, Field

from graphville.language import cues
from graphville.minds.question import Embed, Question
from graphville.text.phrases import worded
from graphville.text.words import any_of

Nature = Literal["doing", "sight", "change", "setback", "statement", "plan", "promise", "insight"]
USUAL: dict[Nature, int] = {
    "doing": 3, "sight": 3, "change": 4, "setback": 2, "statement": 3, "plan": 4, "promise": 7,
    "insight": 7,
}  # fmt: skip
_ROUTINE = any_of(
    "sleeping, getting up, winding down, breakfast, lunch, dinner, 睡觉, 起床, 就寝, [早午晚][饭餐]"
)


class Rating(BaseModel):
    importance: int = Field(ge=1, le=10)


class Importance(Question[Rating]):
    kind = "importance"
    answer = Rating
    instruction = "Rate how much a memory matters, from 1 (routine) to 10 (life-changing)."
    examples = (
        ("Ann is brushing her teeth", Rating(importance=1)),
        ("Ann's barn has burnt down", Rating(importance=9)),
        ("Bob is reading at the Mill", Rating(importance=2)),
        ("Bob invited Ann to a dance", Rating(importance=6)),
    )
    max_tokens = 8

    text: str
    nature: Nature
    # What the reader of a statement found it to be worth as news.
    worth: int = 0

    def closed(self) -> bool:
        return True

    def prompt(self) -> str:
        return self.text

    def grammar(self) -> str:
        return '("10" | [1-9])'

    def rule(self, embed: Embed) -> Rating:
        rating = max(USUAL[self.nature], self.worth)
        if self.nature == "doing" and _ROUTINE.search(self.text):
            rating = 1 if worded("sleeping") in self.text else 2
        elif self.nature == "change" and cues.is_trouble(self.text):
            rating = 9 if cues.is_alarming(self.text) else 6
        elif self.nature == "statement" and cues.SECRET.search(self.text):
            rating = max(rating, 8)
        elif self.nature == "statement" and cues.closeness(self.text) in (-1, 3):
            rating = max(rating, 5)
        return Rating(importance=rating)
