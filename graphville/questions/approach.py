"""Does the resident go over and talk to someone?"""

from pydantic import BaseModel

from graphville.chance import chance
from graphville.language import cues
from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.questions.inputs import Persona, bullets

# The chance, each time one looks up, of approaching someone, by how close they are.
BY_CLOSENESS = {-1: 0.005, 0: 0.06, 1: 0.15, 2: 0.2, 3: 0.25}
WITH_NEWS, WITH_OWN_NEWS, AT_A_GATHERING = 1.5, 3.0, 3.0
# The wish for company grows with each hour of silence, which evens out how much residents talk.
FOR_AN_HOUR_ALONE, MOST_HOURS_ALONE = 2.0, 3


class Decision(BaseModel):
    talks: bool


class Approach(Question[Decision]):
    kind = "approach"
    answer = Decision
    instruction = "Say whether one person would start a conversation with another just now."
    examples = (
        (
            "Ann is resting. Bob is resting.\nAnn has news.\nDoes Ann talk to Bob?",
            Decision(talks=True),
        ),
        ("Bob is hurrying. Cy is praying.\nDoes Bob talk to Cy?", Decision(talks=False)),
    )
    max_tokens = 8
    temperature = 0.7

    who: Persona
    doing: str
    other: str
    other_doing: str
    closeness: int
    has_news: bool
    own_news: bool
    at_gathering: bool
    hours_alone: float = 0
    memories: list[str]
    luck: int

    def closed(self) -> bool:
        return True

    def prompt(self) -> str:
        me = self.who.short
        return "\n".join(
            [
                *bullets(f"{me} knows:", self.memories),
                f"{self.who} is {self.doing}. {self.other} is {self.other_doing}.",
                *([f"{me} has news."] if self.has_news else []),
                f"Does {me} talk to {self.other}?",
            ]
        )

    def grammar(self) -> str:
        return grammar.YES_OR_NO

    def rule(self, embed: Embed) -> Decision:
        odds = BY_CLOSENESS[self.closeness] * 1.4 ** cues.sociability(self.who.traits)
        odds *= (WITH_NEWS if self.has_news else 1) * (AT_A_GATHERING if self.at_gathering else 1)
        odds *= WITH_OWN_NEWS if self.own_news else 1
        odds *= 1 + FOR_AN_HOUR_ALONE * min(self.hours_alone, MOST_HOURS_ALONE)
        return Decision(talks=chance(self.luck) < odds)
