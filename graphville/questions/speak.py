"""What does the resident say next?"""

from typing import Final, Literal

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, citations, up_to_a_reply
from graphville.text.words import is_question

LINES_SHOWN, MOST_CITED = 12, 3
# Asked whether a talk goes on or ends, a small model never ends it.
AWAITS: Final = "awaits a reply"
WRAPS_UP: Final = "wraps up"
_HONESTLY = " from the facts above, or admits not knowing"
# Without this, a small model goes along with whatever a question takes for granted.
_IF_ASKED = " from the facts above. If they say nothing of it, {} does not remember any such thing"

# Without this, a small model says that it has something to say, and never says it.
_OPENS = "walks up to {} and says it outright, naming the matter itself:"


class Line(BaseModel):
    line: str
    because: list[int] = []
    talk: Literal["awaits a reply", "wraps up"] = AWAITS


class Speak(Question[Line]):
    kind = "speak"
    answer = Line
    instruction = (
        "Write what a person says next: one or two short sentences of plain speech, in character. "
        "They answer what was just said, and raise what is on their mind. They may disagree or "
        "refuse. They never repeat themselves, and wrap up once they have what they wanted. "
        "They know only what is given here: they invent "
        "nothing, and say so if they don't know. Then give the numbers of the facts that the line "
        "uses, and whether it awaits a reply or wraps up the talk."
    )
    examples = (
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

    header: Header
    memories: list[Memo]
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
                str(self.header),
                *self.header.remembered(self.memories),
                *(
                    [f"{name} wants a word with {self.other}, thinking: {self.purpose}"]
                    * bool(self.purpose)
                ),
                *(
                    up_to_a_reply(self.lines[-LINES_SHOWN:], cue)
                    or [*self.header.already_told(), f"{name} {_OPENS.format(self.other)}"]
                ),
            ]
        )

    def grammar(self) -> str:
        cited = grammar.optional(grammar.numbers(self._last(), MOST_CITED))
        return grammar.cells(grammar.SENTENCES, cited, grammar.one_of([AWAITS, WRAPS_UP]))

    def check(self, answer: Line) -> Line:
        because = citations(answer.because, self._last())
        line = self.header.spoken(answer.line)
        if (self.header.name, line) in self.lines:
            raise Unusable("that was said already. Say something new, or end the talk")
        return Line(line=line, because=because, talk=answer.talk)

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)
