"""What does the resident say next? The node chooses the point; the mind finds the words."""

import re
from typing import Literal

from pydantic import BaseModel

from graphville.chance import pick
from graphville.language import cues
from graphville.language.words import clip, overlap, words
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, bullets

Aim = Literal["invite", "ask_help", "tell", "mention", "follow_up", "chat", "part"]
Heard = Literal["nothing", "news", "old_news", "affairs", "other"]
# A line passes a point on if it keeps this share of the point's words.
KEPT_WORDS = 0.4
LINES_SHOWN = 3

_DIRECTIONS: dict[Aim, str] = {
    "invite": 'invites {other}: "{point}."',
    "ask_help": 'asks {other} to help set up: "{point}."',
    "tell": 'tells {other}: "{point}."',
    "mention": 'tells {other}: "{point}."',
    "follow_up": 'asks {other}: "{point}"',
    "chat": "makes small talk.",
    "part": "says goodbye.",
}
_TEMPLATES: dict[Aim, tuple[str, ...]] = {
    "invite": ("{point}. Will you come?", "{point}. Would you like to come?"),
    "ask_help": ("{point}. Could you come early and help me set up?",),
    "tell": ("Did you know that {point}?", "Have you heard that {point}?"),
    "mention": ("{point}.",),
    "follow_up": ("{point}",),
    "chat": ("How is your day going?", "How have you been?", "How are things with you?"),
    "part": ("I'll let you get on. See you!", "Well, I must be off. Take care.", "See you later."),
}
_RESPONSES: dict[Heard, tuple[str, ...]] = {
    "news": ("Really? That's news to me.", "Well, that is news.", "Is that so?"),
    "old_news": ("Yes, so I gather.", "Yes, word gets around."),
    "affairs": ("Good luck with that.", "That sounds like a lot of work.", "Good for you."),
}


class Line(BaseModel):
    line: str


class Speak(Question[Line]):
    kind = "speak"
    answer = Line
    instruction = (
        "Write what a person says next in a conversation: one or two short, casual sentences "
        "in their own voice. Use only the facts given."
    )
    examples = (
        (
            "Ann (brisk) is with Bob at the Mill.\n"
            'Ann greets Bob and invites Bob: "Cy is holding a dance at the Barn tomorrow at 8pm."',
            Line(line="Hi, Bob! Cy is having a dance at the Barn tomorrow at 8pm. Will you come?"),
        ),
        (
            'Bob (shy) is with Ann at the Mill.\nAnn: "The ferry sank. How are you?"\n'
            'Bob answers and tells Ann: "I am mending my nets."',
            Line(line="Did it really? Oh, I'm all right, just mending my nets."),
        ),
    )
    max_tokens = 130
    temperature = 0.5

    who: Persona
    other: str
    strangers: bool
    place: str
    doing: str
    memories: list[str]
    lines: list[tuple[str, str]]
    heard: Heard
    aim: Aim
    # In the speaker's own words. `details` must survive into the line, such as a place and a time.
    point: str = ""
    details: list[str] = []
    luck: int = 0

    def prompt(self) -> str:
        me, other = self.who.short, self.other
        opening = f"{'introduces themself to' if self.strangers else 'greets'} {other}"
        direction = _DIRECTIONS[self.aim].format(other=other, point=self.point)
        return "\n".join(
            [
                f"{self.who} is with {other} at {self.place}.",
                *bullets(f"{me} remembers:", self.memories),
                *transcript(self.lines),
                f"{me} {'answers' if self.lines else opening} and {direction}",
            ]
        )

    def grammar(self) -> str:
        if self.aim == "invite":
            asks = grammar.one_of([" Will you", " Would you", " Do you want", " Can you"])
            return grammar.quoted(f'{grammar.speech(2)} {asks} {grammar.words(7)} "?"')
        if self.aim == "ask_help":
            asks = grammar.one_of([" Could you", " Would you", " Can you"])
            return grammar.quoted(f'{grammar.speech(2)} {asks} " help me set up?"')
        return grammar.quoted(grammar.speech(3))

    def check(self, answer: Line) -> Line:
        line = own_line(answer.line, self.who, self.lines)
        said = " ".join(words(re.sub(r"(?i)(?::00)? ?([ap])\.?m\b\.?", r"\1m", line)))
        missing = [detail for detail in self.details if " ".join(words(detail)) not in said]
        if missing or (self.aim == "tell" and overlap(self.point, line) < KEPT_WORDS):
            raise Unusable("the line leaves out what the speaker meant to say")
        return Line(line=line)

    def rule(self, embed: Embed) -> Line:
        point = re.sub(r"^(?:The|There|A|An|My|Your?)\b", lambda word: word[0].lower(), self.point)
        template = pick(_TEMPLATES[self.aim], self.luck)
        main = template.format(point=self.point if template.startswith("{") else point)
        if self.aim == "tell" and self.point.startswith(("I ", "My ")):
            main = f"I wanted to tell you that {point}."
        elif self.aim == "chat" and self.lines and self.lines[-1][1].endswith("?"):
            main = f"I'm just {self.doing} for now. And you?"
        return Line(line=" ".join(filter(None, [self._opening(), main])))

    def _opening(self) -> str:
        if not self.lines:
            hello = pick(("Hello, {}.", "Hi, {}!", "{}, good to see you."), self.luck, "hello")
            return f"Hello, I'm {self.who.short}." if self.strangers else hello.format(self.other)
        last = self.lines[-1][1]
        if self.heard in _RESPONSES:
            return pick(_RESPONSES[self.heard], self.luck, "response")
        if re.search(r"\b(?:How\b[^.!]*|And you)\?$", last):
            return pick(("Not bad, thanks.", "All right, thanks.", "Can't complain."), self.luck)
        if re.search(r"\bAre you\b[^.!]*\?$", last):
            return pick(("I am, yes.", "Yes, very much so."), self.luck, "yes")
        if cues.DECLINING.search(last):
            return "That's a pity."
        return "Wonderful." if cues.ACCEPTING.search(last) else ""


def transcript(lines: list[tuple[str, str]]) -> list[str]:
    return [f'{speaker}: "{clip(text, 400)}"' for speaker, text in lines[-LINES_SHOWN:]]


def own_line(line: str, who: Persona, lines: list[tuple[str, str]]) -> str:
    """The line without a label before it. Small models tend to echo the last speaker."""
    line = re.sub(rf"^(?:{re.escape(who.name)}|{re.escape(who.short)}): *", "", line).strip('"')
    if any(len(words(line)) > 6 and words(line) == words(text) for _, text in lines):
        raise Unusable("the line repeats an earlier one")
    return line
