"""What a member brings to a task: notes from its memory, and what its colleagues handed over."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from graphville.minds.grammar import Shape
from graphville.minds.question import Embed
from graphville.text.words import STOP_WORDS, words

IS, IS_NOT = "the answer is ", "the answer is not "
ANSWERS = "Answers so far, right or wrong:"
NOTES = "Notes from earlier tasks:"
# For grammars: any text on one line, between bars or between quotation marks.
FIELD, QUOTED_FIELD = Shape("[^\\n|{]{1,300}"), Shape('[^\\n"{]{1,300}')
# Up to forty words, of which only the last may end in a full stop. A small model would number it.
SENTENCE = Shape('[^ \\n|{0-9] " "? ([^ \\n|{]* [^ \\n|{.] " "){0,39} [^ \\n|{]+')


class Note(BaseModel, frozen=True):
    """An episode's task and lesson, or a procedure's title and strategy."""

    about: str
    lesson: str

    def __str__(self) -> str:
        return f"{self.about} -> {self.lesson}"

    def answer(self) -> str | None:
        """The answer that it gives, if it is in the words of the rules mind."""
        found = re.match(rf"{IS}(?!not )(.+?)(?: \(.*\))?$", self.lesson)
        return found[1] if found else None


class Handover(BaseModel, frozen=True):
    member: str
    role: str
    text: str

    def __str__(self) -> str:
        return f"{self.member} ({self.role}): {self.text}"


def listed(heading: str, items: Sequence[object]) -> list[str]:
    return [heading, *(f"- {item}" for item in items)] if items else []


def nearest_first(notes: Sequence[Note], task: str, embed: Embed) -> list[Note]:
    if len(notes) < 2:
        return list(notes)
    vectors = embed([task, *(note.about for note in notes)])
    cosines = (vectors[1:] @ vectors[0]).round(4)
    return [notes[row] for row in sorted(range(len(notes)), key=lambda row: -cosines[row])]


def nearest_words(texts: Sequence[str], embed: Embed, count: int = 3) -> list[str]:
    """The words that are nearest to the texts as a whole."""
    telling = [w for w in dict.fromkeys(words(" ".join(texts))) if w not in STOP_WORDS][:60]
    nearness = (embed(telling) @ embed(texts).mean(axis=0)).round(4) if telling else []
    ranked = sorted(zip(telling, nearness, strict=True), key=lambda pair: -pair[1])
    return [word for word, _ in ranked[:count]]


def abridged(text: str, length: int) -> str:
    """Without its middle: a task ends with what is wanted, and a work with its conclusion."""
    if len(text) <= length:
        return text
    return f"{text[: length // 2]}\n[…]\n{text[len(text) - length // 2 :]}"
