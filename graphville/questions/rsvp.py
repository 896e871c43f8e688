"""Told of a gathering, will the resident go? And how does it say so?"""

from pydantic import BaseModel

from graphville.chance import chance, pick
from graphville.language import cues
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, bullets
from graphville.questions.speak import own_line, transcript
from graphville.text.phrases import worded

# The chance of accepting, by closeness to the host or to whoever asks.
BY_CLOSENESS = {-1: 0.05, 0: 0.4, 1: 0.6, 2: 0.8, 3: 0.9}
WHEN_BUSY = 0.4


class Reply(BaseModel):
    accepts: bool
    line: str


class Rsvp(Question[Reply]):
    kind = "rsvp"
    answer = Reply
    instruction = (
        "Someone is told of a gathering. Decide whether they will go, true to their character "
        "and their other plans, and write their short, casual reply."
    )
    examples = (
        (
            'Ann: "Come to my dance tonight!"\nBob (shy) will be working then. Will Bob go?',
            Reply(accepts=False, line="Sorry, Ann, I can't make it. I'll be working."),
        ),
        (
            'Cy: "There is a quiz at the Inn tomorrow."\nAnn (brisk) is free then. Will Ann go?',
            Reply(accepts=True, line="Yes, I'll come. I like a good quiz!"),
        ),
    )
    max_tokens = 110
    temperature = 0.4

    who: Persona
    other: str
    what: str
    helping: bool
    closeness: int
    # What the resident would otherwise be doing, if it matters, and whether that is a promise.
    clash: str | None
    promised: bool
    memories: list[str]
    lines: list[tuple[str, str]]
    luck: int

    @property
    def _cannot(self) -> bool:
        return self.promised or self.clash == "asleep"

    def prompt(self) -> str:
        me, then = self.who.short, f"will be {self.clash}" if self.clash else "is free"
        return "\n".join(
            [
                *bullets(f"{me} remembers:", self.memories),
                *transcript(self.lines[-1:]),
                f"{self.who} {then} then. Will {me} go?",
            ]
        )

    def grammar(self) -> str:
        """The line opens as the decision does, so that the two cannot disagree."""
        rest = f'[^\\n|".!?]{{0,120}} [.!] (" " {grammar.speech(1)})?'
        yes = grammar.one_of(["Yes", "Sure", "I'd love to", "Count me in"])
        no = grammar.one_of(["Sorry", "I'm afraid", "No"])
        decision = f'"no | " {no}' if self._cannot else f'("yes | " {yes} | "no | " {no})'
        return f"{decision} {rest}"

    def check(self, answer: Reply) -> Reply:
        contrary = cues.DECLINING if answer.accepts else cues.ACCEPTING
        agreeing = cues.ACCEPTING if answer.accepts else cues.DECLINING
        if contrary.search(answer.line) and (answer.accepts or not agreeing.search(answer.line)):
            raise Unusable("the line contradicts the decision")
        return Reply(accepts=answer.accepts, line=own_line(answer.line, self.who, self.lines))

    def rule(self, embed: Embed) -> Reply:
        odds = BY_CLOSENESS[self.closeness] + 0.1 * cues.sociability(self.who.traits)
        odds *= 0 if self._cannot else WHEN_BUSY if self.clash else 1
        if chance(self.luck) < odds:
            yes = ("I'd love to. I'll be there.", "Count me in for the {what}.")
            line = "Of course, I'm glad to help." if self.helping else pick(yes, self.luck, "line")
            return Reply(accepts=True, line=worded(line, what=self.what))
        if self.clash:
            line = worded("Sorry, I can't make it. I'll be {doing} then.", doing=worded(self.clash))
            return Reply(accepts=False, line=line)
        no = ("Thanks, but it's not for me.", "I think I'll give it a miss, thanks.")
        return Reply(accepts=False, line=worded(pick(no, self.luck, "line")))
