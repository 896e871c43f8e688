"""Does someone who once learnt a claim still hold it? It is asked only in measuring."""

from typing import Literal

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import Memo
from graphville.questions.verify import LONGEST_SHOWN, shown
from graphville.text.words import clip


class Belief(BaseModel):
    """With no reason to give first, a small model takes silence for a withdrawal."""

    reason: str = ""
    verdict: Literal["stands", "withdrawn"]

    @property
    def is_held(self) -> bool:
        return self.verdict == "stands"


def _example(
    name: str, claim: str, first: str, later: list[str], denial: str = "", rejected: bool = False
) -> tuple[str, Belief]:
    reason = denial or "No later memory says that it is false or off."
    stands = rejected or not denial
    belief = Belief(reason=reason, verdict="stands" if stands else "withdrawn")
    return _prompt(name, claim, first, later), belief


def _prompt(name: str, claim: str, first: str, later: list[str]) -> str:
    since = (f"Later: {text}" for text in later)
    return "\n".join([f"{name} learnt: {first}", *since, f"Claim: {claim}"])


class Believe(Question[Belief]):
    """The first of the `memories` supports the claim, and the others came later, in this order."""

    kind = "believe"
    also_routed_as = "verify"
    answer = Belief
    instruction = (
        "Someone once learnt a claim. Say in one short sentence whether a later memory says that "
        "it is false or off, and then whether they still hold it. Withdrawn: it has been denied, "
        "called off or changed, and they have not rejected that. Stands: otherwise, even if it "
        "has come to pass or is not mentioned again."
    )
    examples = (
        _example(
            "Di",
            "Cy has sold his boat",
            "Cy has found a buyer for his boat",
            ["Di cannot go to the fair", "Cy is mending a net"],
        ),
        _example(
            "Bob",
            "The Mill is being sold",
            "The Mill is for sale",
            ['Ann said to Bob: "We are keeping the Mill after all."', "Ann is at the Mill"],
            "Ann says that the Mill is being kept.",
        ),
        _example(
            "Ann",
            "Bob broke the clock",
            "Bob broke the church clock",
            ["Bob says that he never touched the clock", "I am sure that Bob is lying"],
            "Bob denies it, but Ann rejects that.",
            rejected=True,
        ),
        _example(
            "Cy",
            "Di is moving to the coast",
            "Di told Cy that she moves to the coast next month",
            ["Di spent the morning hunting for her lost goat", "Cy is weeding"],
        ),
    )
    max_tokens = 60

    memories: list[Memo]
    claim: str
    owner: str

    def prompt(self) -> str:
        first, *later = map(shown, self.memories)
        return _prompt(self.owner, clip(self.claim, LONGEST_SHOWN), first, later)

    def shortened(self) -> None:
        """A verdict on fewer memories would be another verdict."""
