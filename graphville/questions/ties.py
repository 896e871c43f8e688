"""How answers say what one person is to another."""

from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import JSON_ONLY, PHRASE, Label

Kind = Literal[
    "spouse", "partner", "family", "friend", "housemate", "workmate", "neighbour", "acquaintance",
    "rival",
]  # fmt: skip
Step = Literal["much less", "less", "the same", "more", "much more"]
# For an instruction.
ATTITUDES = (
    "their feeling now, in a few words; whether they like and trust them more or less, which is "
    "seldom; and the kind of tie, only if that has changed."
)


class Attitude(BaseModel):
    person: str
    feeling: Annotated[str, PHRASE]
    liking: Annotated[Step, Label("likes ")] = "the same"
    trust: Annotated[Step, Label("trusts ")] = "the same"
    kind: Annotated[Kind | None, JSON_ONLY] = None
