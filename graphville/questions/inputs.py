"""Inputs that several questions share."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from graphville.text.words import clip

LONGEST_MEMORY = 240


class Persona(BaseModel):
    """`short` is what the town calls the resident; `role` is the first thing said about it."""

    model_config = ConfigDict(frozen=True)

    name: str
    short: str
    role: str = ""
    age: int | None = None
    traits: str = ""

    def __str__(self) -> str:
        return f"{self.short} ({clip(self.traits, 80)})" if self.traits else self.short


def bullets(heading: str, memories: Sequence[str]) -> list[str]:
    return [heading, *(f"- {clip(text, LONGEST_MEMORY)}" for text in memories)] if memories else []


def numbered(memories: Sequence[str]) -> list[str]:
    return [f"{number}. {clip(text, LONGEST_MEMORY)}" for number, text in enumerate(memories, 1)]
