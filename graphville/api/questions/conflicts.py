"""Which memories cannot still be true beside a new one?"""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import PHRASE, Case
from graphville.minds.question import Embed, Question
from graphville.questions.header import citations, numbered


class Conflict(BaseModel):
    """Saying what the new memory is about keeps a small model from naming any that is alike."""

    about: Annotated[str, PHRASE]
    replaces: list[int]


class Conflicts(Question[Conflict]):
    """It asks nothing about time. Code knows which of two memories is the later."""

    kind = "conflicts"
    answer = Conflict
    instruction = (
        "You keep a list of facts up to date. Say in a few words what the new memory tells, and of "
        "whom or what. Then give the numbers of the memories that it replaces: those that tell "
        "that same thing otherwise, so that the two cannot both be true now. Most new memories "
        "replace none. Keep one that is about someone or something else, one that only adds or "
        "repeats, one that tells of another occasion, and one of which a part still holds."
    )
    examples = (
        (
            "1. Ann keeps her boat at Sandwick\n2. Bob keeps his boat at Sandwick\n"
            "3. Ann's boat is red\nNew: Ann has taken a mooring at Holm instead",
            Conflict(about="where Ann keeps her boat", replaces=[1]),
        ),
        (
            "1. Cy plays the flute\n2. Cy swam in the lake\n3. Di teaches music\n"
            "New: Cy swam in the sea",
            Conflict(about="something that Cy did once", replaces=[]),
        ),
        (
            "1. Eve's shop sells wool\n2. Eve's shop shuts at five\nNew: Eve's shop shuts at seven",
            Conflict(about="when Eve's shop shuts", replaces=[2]),
        ),
        (
            "1. Bob's desk is by the window\n2. Bob can knit\nNew: Di's desk is by the door",
            Conflict(about="where Di's desk is", replaces=[]),
        ),
    )
    max_tokens = 60

    memories: list[str]
    new: str

    def prompt(self) -> str:
        return "\n".join([*numbered(self.memories), f"New: {self.new}"])

    def cases(self) -> list[Case]:
        return [{"replaces": range(1, len(self.memories) + 1)}]

    def check(self, answer: Conflict) -> Conflict:
        replaces = citations(answer.replaces, len(self.memories))
        return answer.model_copy(update={"replaces": replaces})

    def rule(self, embed: Embed) -> Conflict:
        """Words alone cannot tell a change from a second occasion, and a mistake hides a memory."""
        return Conflict(about=self.new, replaces=[])
