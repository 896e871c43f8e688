"""What does the resident say next in a group, and to whom?"""

from collections.abc import Sequence
from typing import ClassVar, Literal

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question
from graphville.questions.header import Header, Memo, citations, up_to_a_reply
from graphville.questions.speak import AWAITS, WRAPS_UP

EVERYONE = "everyone"
LINES_SHOWN, MOST_CITED = 16, 3
_OPENS = "opens the meeting, from the facts above:"


class Remark(BaseModel):
    line: str
    because: list[int] = []
    to: str = EVERYONE
    then: Literal["awaits a reply", "wraps up", "leaves"] = AWAITS


class Discuss(Question[Remark]):
    kind = "discuss"
    also_routed_as = "speak"
    answer = Remark
    instruction = (
        "Write what a person says next in a group: one or two short sentences of plain speech, in "
        "character. They give their own view or news, and answer what was said. They may "
        "disagree. They do not repeat themselves or others, and know only what is given here. Then "
        "give the numbers of the facts that the line uses; everyone, or the one person who should "
        "answer; and whether the line awaits a reply or wraps up, or the person leaves."
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Ann (blunt)\n1. Ann runs the Mill\n2. The new road would cross her orchard\n"
            'With: Bob, Cy\nMeeting about: the new road\nBob says: "The road will bring us trade."'
            "\nAnn speaks:",
            Remark(
                line="It would go straight through my orchard. Who pays for that, Bob?",
                because=[2],
                to="Bob",
            ),
        ),
        (
            "Cy (shy)\n1. Cy is a vet\nWith: Ann, Bob\nMeeting about: the new road\nCy: I lost a "
            'cow, stuck in that mud.\nAnn says: "The old lane does well enough."\nCy speaks:',
            Remark(line="For a cart in June, maybe. Could the road go round your trees?", to="Ann"),
        ),
        (
            "Di\n1. Di keeps cows\nWith: Bob, Eve\nBob: Darts at eight, then.\n"
            'Eve says: "Suits me."\nDi speaks:',
            Remark(line="Not for me, I have the milking. Enjoy it!", because=[1], then=WRAPS_UP),
        ),
    )
    max_tokens = 180
    temperature = 0.5

    header: Header
    memories: list[Memo]
    # The stock in sight, in words.
    here: list[str] = []
    others: list[str]
    # Whom it may call on, and whom it must speak to, if anyone.
    addressable: list[str] = []
    to: str = ""
    matter: str = ""
    purpose: str = ""
    lines: list[tuple[str, str]] = []
    luck: int = 0

    def prompt(self) -> str:
        name, cue = self.header.name, self._cue()
        return "\n".join(
            [
                str(self.header),
                *self.header.remembered(self.memories),
                *([f"Left here now: {', '.join(self.here)}"] if self.here else []),
                f"With: {', '.join(self.others)}",
                *([f"Meeting about: {self.matter}"] if self.matter else []),
                *([f"{name} came over, thinking: {self.purpose}"] if self.purpose else []),
                *(up_to_a_reply(self.lines[-LINES_SHOWN:], cue) or [cue]),
            ]
        )

    def grammar(self) -> str:
        return grammar.cells(
            grammar.SENTENCES,
            grammar.optional(grammar.numbers(self._last(), MOST_CITED)),
            grammar.one_of(self.choices()["to"]),
            grammar.one_of([AWAITS, WRAPS_UP, "leaves"]),
        )

    def choices(self) -> dict[str, list[str]]:
        return {"to": [EVERYONE, *self.others]}

    def check(self, answer: Remark) -> Remark:
        """A line for someone who cannot be called on now is said to all."""
        because = citations(answer.because, self._last())
        line = self.header.spoken(answer.line)
        to = self.to or (answer.to if answer.to in self.addressable else EVERYONE)
        return Remark(line=line, because=because, to=to, then=answer.then)

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)

    def _cue(self) -> str:
        name = self.header.name
        return f"{name} speaks to {self.to}:" if self.to else f"{name} speaks:"


class OpenMeeting(Discuss):
    """With only replies for examples, a small model opens as if all knew the story already."""

    instruction = (
        "Write how a person opens a meeting: up to five full sentences of plain speech, in "
        "character. They tell the others what they know of the matter, as to people who have heard "
        "nothing yet, and give their view if they have one. They invent nothing, and say so if "
        "they know nothing. Then give the numbers of the main facts used; everyone, or the one "
        "person who should answer; and whether it awaits a reply or wraps up."
    )
    examples = (
        (
            "Ann (blunt)\n1. Ann runs the Mill\n2. The county plans a new road\n3. It would cross "
            "her orchard\n4. Work starts in May\nWith: Bob, Cy\nMeeting about: the new road\n"
            f"Ann {_OPENS}",
            Remark(
                line="The county plans a new road, and work starts in May. It would go straight "
                "through my orchard, so I am against it.",
                because=[2, 3, 4],
            ),
        ),
        (
            'Cy (shy)\n1. Cy is a vet\nCy remembers:\n2. Di said to Cy: "Six of my cows fell ill '
            'after drinking at the ford."\n3. Cy has done this: buying stamps\nWith: Eve\n'
            f"Meeting about: the sick cattle\nCy {_OPENS}",
            Remark(
                line="Di tells me that six of her cows fell ill after drinking at the ford. That "
                "is all I know so far.",
                because=[2],
            ),
        ),
    )
    max_tokens = 240

    def _cue(self) -> str:
        return f"{self.header.name} {_OPENS}"
