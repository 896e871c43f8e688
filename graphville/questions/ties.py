"""How answers say what one person is to another."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from graphville.minds.grammar import JSON_ONLY, PHRASE

Kind = Literal[
    "spouse", "partner", "family", "friend", "housemate", "workmate", "neighbour", "acquaintance",
    "rival",
]  # fmt: skip
# The most that liking or trust moves at once, so that a tie outlasts a mood.
LARGEST_STEP = 2
# For an instruction.
ATTITUDES = (
    "their feeling now, in a few words; the change in liking and in trust, from -2 to 2 and mostly "
    "0; and the kind of tie, only if that has changed."
)


class Attitude(BaseModel):
    """`liking` and `trust` are changes."""

    person: str
    feeling: Annotated[str, PHRASE]
    liking: int = Field(0, ge=-LARGEST_STEP, le=LARGEST_STEP)
    trust: int = Field(0, ge=-LARGEST_STEP, le=LARGEST_STEP)
    kind: Annotated[Kind | None, JSON_ONLY] = None
