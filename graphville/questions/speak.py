"""What does the resident say next?"""

from typing import Literal

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, transcript

LINES_SHOWN, MOST_CITED = 12, 3


class Line(BaseModel):
    line: str
    because: list[int] = []
    talk: Literal["goes on", "ends"] = "goes on"


class Speak(Question[Line]):
    kind = "speak"
    answer = Line
    instruction = (
        "Write what a person says next: one or two short sentences of plain speech, in character. "
        "They answer what was just said, and raise what is on their mind. They may disagree or "
        "refuse. They know only what is given here: they invent nothing, and say so if they don't "
        "know. Then give the numbers of the facts that the line uses, and whether the talk goes on "
        "or ends. It ends once they have nothing new to say."
    )
    examples = (
        (
            "Ann (blunt)\n1. Ann runs the Mill\n2. The new road ruined her orchard\n"
            "Bob: Isn't the new road grand?\nWhat does Ann say to Bob?",
            Line(line="Grand? It ruined my orchard, Bob.", because=[2]),
        ),
        (
            "Cy (shy)\n1. Cy is a vet\nDi: Did Farmer Quill's mare pull through?\n"
            "What does Cy say to Di?",
            Line(line="I don't know a Farmer Quill, sorry. Who is he?"),
        ),
        (
            "Di\n1. Di keeps hens\nAnn: What did you and the vicar get up to on Sunday?\n"
            "What does Di say to Ann?",
            Line(line="The vicar? I don't remember seeing him. You must be mistaken."),
        ),
        (
            "Bob\n1. Bob loves a game of darts\nCy: Darts at the Barn at eight?\nBob: Who's "
            "coming?\nCy: Just us two.\nWhat does Bob say to Cy?",
            Line(line="Suits me. See you at eight.", talk="ends"),
        ),
    )
    max_tokens = 140
    temperature = 0.3

    header: Header
    memories: list[Memo]
    other: str
    # Why the resident came over, if it did.
    purpose: str = ""
    lines: list[tuple[str, str]] = []
    turns_left: int = 2
    luck: int = 0

    def prompt(self) -> str:
        name = self.header.name
        last = ", to end the talk" * (self.turns_left == 1)
        return "\n".join(
            [
                str(self.header),
                *self.header.remembered(self.memories),
                *(
                    [f"{name} wants a word with {self.other}, thinking: {self.purpose}"]
                    * bool(self.purpose)
                ),
                *transcript(self.lines[-LINES_SHOWN:]),
                f"What does {name} say to {self.other}{last}?",
            ]
        )

    def grammar(self) -> str:
        cited = grammar.optional(grammar.numbers(self._last(), MOST_CITED))
        return grammar.cells(grammar.TEXT, cited, grammar.one_of(["goes on", "ends"]))

    def check(self, answer: Line) -> Line:
        if any(not 0 <= number <= self._last() for number in answer.because):
            raise Unusable("it cites a memory that does not exist")
        line = answer.line.removeprefix(f"{self.header.name}:").strip(' "“”')
        if not line:
            raise Unusable("the line is empty")
        if (self.header.name, line) in self.lines:
            raise Unusable("that was said already. Say something new, or end the talk")
        return Line(line=line, because=list(filter(None, answer.because)), talk=answer.talk)

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)
