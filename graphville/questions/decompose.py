"""What steps make up an activity? Each has its spot, and what becomes of the object there."""

from typing import Annotated

from pydantic import BaseModel, Field

from graphville.minds.grammar import ACTIVITY, EMOJI, Case, Rows, optional
from graphville.minds.question import Question
from graphville.questions.header import Header
from graphville.questions.timetable import Purpose
from graphville.text.words import unstopped

LONGEST_EMOJI = 12


class Part(BaseModel):
    step: Annotated[str, ACTIVITY]
    spot: str | None = None
    state: Annotated[str | None, optional(ACTIVITY)] = Field(None, max_length=80)
    emoji: Annotated[str | None, EMOJI] = None


class Parts(BaseModel):
    steps: list[Part] = Field(min_length=1, max_length=24)


class Decompose(Question[Parts]):
    kind = "decompose"
    answer = Parts
    instruction = (
        "A person is busy with an activity. Break it into steps of a few words, in order. Give "
        "each step the listed object or room that it needs, or none if the person stays put; that "
        "object's state meanwhile, such as in use; and an emoji."
    )
    hints = (
        "Each step is a part of that very activity. Most of the listed objects have nothing to do "
        "with it."
    )
    stands_alone = True
    examples = (
        (
            "At Lab: microscope, harp, kettle\nYara\n1. Yara studies plankton\n2. She gets up at "
            "five\nYara is there already, counting plankton.\n"
            "3 steps of counting plankton (45 minutes):",
            Parts(
                steps=[
                    Part(step="mounting a slide", spot="microscope", state="loaded", emoji="🔬"),
                    Part(step="counting cells", spot="microscope", state="lit", emoji="👀"),
                    Part(step="noting the totals", emoji="📝"),
                ]
            ),
        ),
        (
            "At Galley: urn, oven, corner seat\nOdo\n1. Odo is a mechanic\n2. Quin is his friend\n"
            "Odo is there already, writing letters.\n4 steps of writing letters (60 minutes):",
            Parts(
                steps=[
                    Part(step="drafting a letter", spot="corner seat", state="in use", emoji="📝"),
                    Part(step="crossing out a line", emoji="🤔"),
                    Part(step="making a fair copy", emoji="📝"),
                    Part(step="sealing envelopes", emoji="✉️"),
                ]
            ),
        ),
    )
    max_tokens = 320
    temperature = 0.3

    header: Header
    activity: str
    purpose: Purpose
    place: str
    # The address of each object or empty room that can be used, by its name. The main room's first.
    spots: dict[str, str] = {}
    # Steps of the same activity that are done already.
    earlier: list[str] = []
    minutes: int
    count: int
    luck: int = 0

    def prompt(self) -> str:
        return "\n".join(
            [
                # Were they listed last, a small model would make a step of each object.
                f"At {self.place}: {', '.join(self.spots) or 'nothing to use'}",
                str(self.header),
                # Or a small model begins every activity with getting up and going there.
                f"{self.header.name} is there already, {self.activity}.",
                *([f"Done so far: {', '.join(self.earlier)}"] if self.earlier else []),
                f"{self.count} steps of {self.activity} ({self.minutes} minutes):",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"spot": list(self.spots)}

    def cases(self) -> list[Case]:
        stays: Case = {"spot": [None], "state": [None]}
        uses = [stays, *[{"spot": list(self.spots)}] * bool(self.spots)]
        return [{"steps": [Rows(uses, self.count, self.count)]}]

    def check(self, answer: Parts) -> Parts:
        return Parts(
            steps=[
                part.model_copy(update={"step": unstopped(part.step), "emoji": emoji(part.emoji)})
                for part in answer.steps[: self.count]
            ]
        )


def emoji(text: str | None) -> str | None:
    """A word in its place is not worth another call."""
    return text if text and len(text) <= LONGEST_EMOJI and not any(map(str.isalpha, text)) else None
