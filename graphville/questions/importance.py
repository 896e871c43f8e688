"""How much does a memory matter, from 1 (routine) to 10 (life-changing)?"""

from typing import Literal

from pydantic import BaseModel, Field

from graphville.minds.question import Question

Nature = Literal[
    "doing", "sight", "use", "change", "alarm", "setback", "seed", "whisper", "speech", "plan",
    "intention", "insight", "news", "deal", "occasion",
]  # fmt: skip
# The thrifty profile rates by how a memory came about. What a talk taught is rated in its debrief.
USUAL: dict[Nature, int] = {
    "doing": 2, "sight": 2, "use": 1, "change": 5, "alarm": 9, "setback": 2, "seed": 4,
    "whisper": 8, "speech": 2, "plan": 3, "intention": 5, "insight": 7, "news": 7,
    "deal": 4, "occasion": 3,
}  # fmt: skip
# Up to this importance, what was heard is no news.
SMALL_TALK = 2
# From this importance on, a memory stays on the resident's mind.
NOTABLE = 5
# From this importance, news does not wait.
URGENT = 7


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

    def prompt(self) -> str:
        return self.text
