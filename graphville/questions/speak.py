"""What does the resident say next? The node chooses the point; the mind finds the words."""

import re
from typing import Literal

from pydantic import BaseModel

from graphville.chance import pick
from graphville.language import cues
from graphville.language.talk import gives_detail
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, bullets
from graphville.text.phrases import CHINESE, ENGLISH, reads_as, spoken, worded
from graphville.text.words import clip, is_chinese, is_question, joined, overlap, words

Aim = Literal["invite", "ask_help", "tell", "mention", "follow_up", "chat", "part"]
Heard = Literal[
    "nothing", "news", "old_news", "going", "not_going", "affairs", "tale", "true", "other"
]
# A line passes a point on if it keeps this share of the point's words.
KEPT_WORDS = 0.4
LINES_SHOWN = 8
JUST_NOW = "I am just {doing}"

_DIRECTIONS: dict[Aim, str] = {
    "invite": "invites {other} to come: {point}.",
    "ask_help": "asks {other} to help set up: {point}.",
    "tell": "has news for {other}: {point}.",
    "mention": "tells {other}: {point}.",
    "follow_up": "takes up what they last spoke of: {point}",
    "chat": "makes friendly conversation with {other}, who is {point}.",
    "part": "replies to {other} and says goodbye.",
}
# A small model copies whatever it is shown, so it is shown one example, of the same aim.
_INVITING = (
    "Bob (shy) invites Ann to come: Cy is holding a dance at the Barn on Friday at 8pm.",
    "Listen, Cy is having a dance at the Barn on Friday at 8pm. Will you come?",
)
_TELLING = (
    "Bob (shy) has news for Ann: The ferry sank today.",
    "Guess what, the ferry sank today!",
)
_ANSWERING = (
    "Bob (shy) tells Ann: I am mending my nets.",
    "I'm mending my nets at the moment.",
)
_ASKING = (
    "Bob (shy) makes friendly conversation with Ann, who is working.",
    "How is your work going today?",
)
_PARTING = (
    'Ann: "I am mending my nets."\nBob (shy) replies to Ann and says goodbye.',
    "Good luck with the nets. See you later!",
)
_EXAMPLES: dict[Aim, tuple[str, str]] = {
    "invite": _INVITING,
    "ask_help": _INVITING,
    "tell": _TELLING,
    "mention": _ANSWERING,
    "follow_up": _ASKING,
    "chat": _ASKING,
    "part": _PARTING,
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
_GREETINGS = ("Hello, {}.", "Hi, {}!", "{}, good to see you.")
_RESPONSES: dict[Heard, tuple[str, ...]] = {
    "news": ("Really? That's news to me.", "Oh, that is news.", "Is that so?"),
    "old_news": ("Yes, so I gather.", "Yes, word gets around."),
    "going": ("Yes, I'm going already.",),
    "not_going": ("Yes, I know, but I can't make it.",),
    "true": ("I am, yes.", "Yes, very much so."),
    "tale": ("I don't remember that at all.",),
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
    examples = tuple((prompt, Line(line=line)) for prompt, line in (_INVITING, _ANSWERING))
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
        met = "has just met" if self.strangers else "is with"
        return "\n".join(
            [
                f"{self.who.role}.",
                f"{self.who.short} is {self.doing}, and {met} {self.other} at {self.place}.",
                *bullets(f"{self.who.short} remembers:", self.memories),
                *transcript(self.lines),
                *[f"{self.who.short} has no memory of that."] * (self.heard == "tale"),
                self._direction(),
            ]
        )

    def for_small_model(self) -> tuple[list[tuple[str, Line]], str]:
        """Given the whole talk, it goes round in circles; given memories, it recites them."""
        example, line = _EXAMPLES[self.aim]
        last = [] if self._changes_subject() else transcript(self.lines[-1:])
        return [(example, Line(line=line))], "\n".join([*last, self._direction()])

    def grammar(self) -> str:
        """Each aim has its shape, and the model fills it in."""
        lead = self._lead()
        if self.aim in ("invite", "ask_help", "tell"):
            turn = grammar.one_of(["Listen, ", "Guess what, ", "By the way, ", "You know, "])
            point = f"{lead} {turn} {grammar.REST_OF_SENTENCE} [.!]"
            asks = grammar.one_of([" Will you", " Would you", " Can you"])
            close = {
                "invite": f'{asks} {grammar.words(9)} "?"',
                "ask_help": f'{asks} " help me set up?"',
            }
            return grammar.quoted(f"{point} {close.get(self.aim, '')}")
        reply = lead if self._changes_subject() else f'{grammar.speech(1)} " "'
        if self.aim == "part":
            byes = grammar.one_of(["See you!", "See you later!", "Take care!", "Bye for now!"])
            return grammar.quoted(f"{reply} {byes}")
        if self.aim == "mention":
            # Left to begin as it likes, it wishes the listener luck with the speaker's own affairs.
            start = " ".join(self.point.split()[:3])
            starts = dict.fromkeys([start, start.replace("I am ", "I'm ")])
            rest = f"({grammar.REST_OF_SENTENCE})? [.!]"
            return grammar.quoted(f"{reply} {grammar.one_of(starts)} {rest}")
        openings = (
            [" ".join(self.point.split()[:3])]
            if self.aim == "follow_up"
            else ["How is", "How's", "How are"]
        )
        return grammar.quoted(f'{reply} {grammar.one_of(openings)} {grammar.REST_OF_SENTENCE} "?"')

    def _changes_subject(self) -> bool:
        """If so, a nod to the last line will do, and a small model is better off not seeing it."""
        if self.aim == "mention" and self.heard == "other":
            return bool(self._opening()) or not is_question(self.lines[-1][1])
        return self.aim != "part" or self.heard in ("nothing", "tale")

    def _lead(self) -> str:
        """A greeting, or a nod to what was just said, before a change of subject."""
        if self.lines or self.strangers:
            return grammar.literal(f"{self._opening()} ".lstrip())
        return grammar.one_of(f"{hello}, {self.other}! " for hello in ("Hi", "Hello", "Hey"))

    def _direction(self) -> str:
        return f"{self.who} {_DIRECTIONS[self.aim].format(other=self.other, point=self.point)}"

    def check(self, answer: Line) -> Line:
        line = own_line(answer.line, self.who, self.lines)
        # In a language that code cannot read, the point is in English and the line is not.
        is_checked = spoken() in (ENGLISH, CHINESE)
        missing = [detail for detail in self.details if not gives_detail(line, detail)]
        strays = self.aim in ("tell", "follow_up") and overlap(self.point, line) < KEPT_WORDS
        if is_checked and (missing or strays):
            raise Unusable("the line leaves out what the speaker meant to say")
        return Line(line=line)

    def rule(self, embed: Embed) -> Line:
        point = re.sub(r"^(?:The|There|A|An|My|Your?)\b", lambda word: word[0].lower(), self.point)
        template = pick(_TEMPLATES[self.aim], self.luck)
        main = worded(template, point=self.point if template.startswith("{") else point)
        if self.aim == "tell" and self.point.startswith(("I ", "My ", "我")):
            main = worded("I wanted to tell you that {point}.", point=point)
        elif reads_as(JUST_NOW, self.point) and not cues.ASKING_AFTER.search(self.lines[-1][1]):
            main = worded("Thanks for asking.")
        elif self.aim == "chat" and any(
            said.endswith(tuple(map(worded, _TEMPLATES["chat"]))) for _, said in self.lines
        ):
            main = worded("It's good to catch up, {other}.", other=self.other)
        return Line(line=joined([self._opening(), main]))

    def _opening(self) -> str:
        if self.lines:
            return worded(self._response())
        if self.strangers:
            return worded("Hello, I'm {}.", self.who.short)
        return worded(pick(_GREETINGS, self.luck, "hello"), self.other)

    def _response(self) -> str:
        last = self.lines[-1][1]
        if self.heard in _RESPONSES:
            return pick(_RESPONSES[self.heard], self.luck, "response")
        if cues.ASKING_HOW.search(last):
            return pick(("Not bad, thanks.", "All right, thanks.", "Can't complain."), self.luck)
        if worded("any more news") in last:
            return "No, nothing new."
        if cues.YES_OR_NO_QUESTION.search(last):
            return "I couldn't say."
        if cues.DECLINING.search(last):
            return "That's a pity."
        return "Wonderful." if cues.ACCEPTING.search(last) else ""


def transcript(lines: list[tuple[str, str]]) -> list[str]:
    return [f'{speaker}: "{clip(text, 400)}"' for speaker, text in lines[-LINES_SHOWN:]]


def own_line(line: str, who: Persona, lines: list[tuple[str, str]]) -> str:
    """The line without a label before it. Small models tend to echo the last speaker."""
    line = re.sub(rf"^(?:{re.escape(who.name)}|{re.escape(who.short)})[:：] *", "", line).strip(
        '"“”'
    )
    if re.search(rf"(?:, |，){re.escape(who.short)}[.!?。！？]", line):
        raise Unusable("the speaker addresses itself")
    if any(
        len(words(line)) > (12 if is_chinese(line) else 6) and words(line) == words(text)
        for _, text in lines
    ):
        raise Unusable("the line repeats an earlier one")
    return line
