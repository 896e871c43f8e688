"""Is an object's new state noticed through walls and in sleep, as a fire is?"""

from pydantic import BaseModel

from graphville.minds.question import Question


class Reach(BaseModel):
    carries: bool


class Carries(Question[Reach]):
    kind = "carries"
    answer = Reach
    instruction = "Say whether this would be heard or smelt at once all through the building."
    examples = (
        ("boiler: exploding", Reach(carries=True)),
        ("lamp: broken", Reach(carries=False)),
    )
    max_tokens = 8

    thing: str
    state: str

    def prompt(self) -> str:
        return f"{self.thing}: {self.state}"
