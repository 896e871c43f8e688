"""What does the resident say next?

A group's form adds whom the line is for, and has examples of its own.
"""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Final, Literal

from pydantic import BaseModel

from graphville.minds.grammar import SENTENCES
from graphville.minds.question import Unusable
from graphville.questions.header import up_to_a_reply
from graphville.questions.informed import Citations, Informed
from graphville.text.words import is_question

EVERYONE = "everyone"
# Asked whether a talk goes on or ends, a small model never ends it.
AWAITS: Final = "awaits a reply"
WRAPS_UP: Final = "wraps up"
_HONESTLY = " from the facts above, or admits not knowing"
# Without this, a small model goes along with whatever a question takes for granted.
_IF_ASKED = " from the facts above. If they say nothing of it, {} does not remember any such thing"

# Without this, a small model says that it has something to say, and never says it.
_OPENS = "walks up to {} and says it outright, naming the matter itself:"
_CHAIRS = "opens the meeting, from the facts above:"


class Words(BaseModel):
    line: Annotated[str, SENTENCES]
    because: Citations = []


class Line(Words):
    talk: Literal["awaits a reply", "wraps up"] = AWAITS


class Remark(Words):
    to: str = EVERYONE
    talk: Literal["awaits a reply", "wraps up", "leaves"] = AWAITS


class Speak(Informed[Line | Remark]):
    kind = "speak"
    answer: ClassVar[type[BaseModel]] = Line
    instruction = (
        "Write what a person says next: one or two short sentences of plain speech, in character. "
        "They answer what was just said, and raise what is on their mind. They may disagree or "
        "refuse. They never repeat themselves, and wrap up once they have what they wanted. "
        "They know only what is given here: they invent "
        "nothing, and say so if they don't know. Then give the numbers of the facts that the line "
        "uses, and whether it awaits a reply or wraps up the talk."
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Ann (blunt)\n1. Ann runs the Mill\n2. The new road ruined her orchard\n"
            f'Bob says: "Isn\'t the new road grand?"\nAnn replies{_HONESTLY}:',
            Line(line="Grand? It ruined my orchard, Bob.", because=[2]),
        ),
        (
            'Di\n1. Di keeps hens\nAnn says: "What did you and Farmer Quill get up to?"\n'
            f"Di replies{_HONESTLY}:",
            Line(line="I don't know a Farmer Quill. You must be mistaken."),
        ),
        (
            "Di (shy)\n1. Di keeps hens\n2. Her hens ate Eve's seedlings\n"
            f"Di wants a word with Eve, thinking: Di must tell Eve.\nDi {_OPENS.format('Eve')}",
            Line(line="Eve, it was my hens that ate your seedlings. I'm so sorry.", because=[2]),
        ),
        (
            "Cy\n1. Cy needs a partner for darts tonight\nCy: Fancy a game of darts tonight?\n"
            'Bob says: "Gladly, at eight."\nCy replies:',
            Line(line="Good man. See you then.", talk=WRAPS_UP),
        ),
        (
            'Eve\n1. Eve cannot find her ladder\nEve: Seen my ladder?\nBob says: "In the loft."\n'
            "Eve replies:",
            Line(line="So that's where. Thanks, I'll fetch it.", because=[1], talk=WRAPS_UP),
        ),
    )
    max_tokens = 140
    temperature = 0.3
    lines_shown: ClassVar[int] = 12
    may_repeat: ClassVar[bool] = False

    other: str
    # Why the resident came over, if it did.
    purpose: str = ""
    lines: list[tuple[str, str]] = []
    turns_left: int = 2
    luck: int = 0

    def prompt(self) -> str:
        name, last = self.header.name, ", to end the talk" * (self.turns_left == 1)
        is_asked = self.lines and is_question(self.lines[-1][1])
        cue = f"{name} replies{_IF_ASKED.format(name) if is_asked else ''}{last}:"
        return "\n".join(
            [
                *self.known(),
                *(
                    [f"{name} wants a word with {self.other}, thinking: {self.purpose}"]
                    * bool(self.purpose)
                ),
                *(
                    up_to_a_reply(self.lines[-self.lines_shown :], cue)
                    or [*self.header.already_told(), f"{name} {_OPENS.format(self.other)}"]
                ),
            ]
        )

    def check(self, answer: Line | Remark) -> Line | Remark:
        line = self.header.spoken(answer.line)
        if (self.header.name, line) in self.lines and not self.may_repeat:
            raise Unusable("that was said already. Say something new, or end the talk")
        return super().check(answer.model_copy(update={"line": line}))


class SpeakInGroup(Speak):
    """`other` is whom the resident came up to, or else the last to speak."""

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
            Remark(line="Not for me, I have the milking. Enjoy it!", because=[1], talk=WRAPS_UP),
        ),
    )
    max_tokens = 180
    temperature = 0.5
    lines_shown = 16
    # A meeting gives a turn even to one who has nothing new to say.
    may_repeat = True

    # The stock in sight, in words.
    here: list[str] = []
    others: list[str]
    # Those who would get to answer.
    addressable: list[str] = []
    comes_up: bool = False
    is_addressed: bool = False
    matter: str = ""

    def prompt(self) -> str:
        name, cue, only = self.header.name, self._cue(), ", ".join(self.choices()["to"])
        return "\n".join(
            [
                *self.known(),
                *([f"Left here now: {', '.join(self.here)}"] if self.here else []),
                f"With: {', '.join(self.others)}",
                *([f"May speak to: {only}"] if self.addressable != self.others else []),
                *([f"Meeting about: {self.matter}"] if self.matter else []),
                *([f"{name} came over, thinking: {self.purpose}"] if self.purpose else []),
                *(up_to_a_reply(self.lines[-self.lines_shown :], cue) or [cue]),
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"to": [EVERYONE, *self.addressable]}

    def _cue(self) -> str:
        turn = "replies" if self.is_addressed else "speaks"
        return f"{self.header.name} {f'speaks to {self.other}' if self.comes_up else turn}:"


class OpenMeeting(SpeakInGroup):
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
            f"Ann {_CHAIRS}",
            Remark(
                line="The county plans a new road, and work starts in May. It would go straight "
                "through my orchard, so I am against it.",
                because=[2, 3, 4],
            ),
        ),
        (
            'Cy (shy)\n1. Cy is a vet\nCy remembers:\n2. Di said to Cy: "Six of my cows fell ill '
            'after drinking at the ford."\n3. Cy has done this: buying stamps\nWith: Eve\n'
            f"Meeting about: the sick cattle\nCy {_CHAIRS}",
            Remark(
                line="Di tells me that six of her cows fell ill after drinking at the ford. That "
                "is all I know so far.",
                because=[2],
            ),
        ),
    )
    max_tokens = 240

    def _cue(self) -> str:
        return f"{self.header.name} {_CHAIRS}"
