"""One member's turn at an open task: a plan, advice, the work itself, or its revision."""

import json
import re
from typing import Literal, Self

from pydantic import BaseModel

from graphville.minds.grammar import NEWLINE, Case, Shape
from graphville.minds.question import Embed, Question, Unusable
from graphville.teams.questions.notes import Handover, Note, abridged, listed
from graphville.text.segmenting import sentences
from graphville.text.words import clip, one_line

Role = Literal["planner", "adviser", "solver", "reviewer"]
# Those whose turn is an answer to the task, and can be marked as one.
ANSWERING = ("solver", "reviewer")
DUTIES: dict[Role, str] = {
    "planner": "Break the task into three steps, in one short paragraph. Do not do them.",
    "adviser": "Add one idea or warning from your own field, in two sentences.",
    "solver": "Do the task now, in full and in the form that it asks for. Give only the work.",
    "reviewer": "Correct and complete the solver's work. Give the whole of it again, and no more.",
}
LONGEST_PROFILE, SHORTEST_TEXT, MOST_LINES = 400, 600, 110
LONGEST_EXCUSE, LONGEST_PARAGRAPH = 300, 700
_EXCUSE = re.compile(r"(?i)\bas an AI\b|\bI (?:can(?:not|'t)|am unable to) (?:assist|help|comply)")


class Text(BaseModel):
    text: str


class Write(Question[Text]):
    """The task comes first, so that a server reads it once for the whole team."""

    kind = "write"
    answer = Text
    instruction = "You are one member of a team. Do your own part of its task, concisely."
    max_tokens = 1000
    temperature = 0.3

    task: str
    role: Role
    profile: str = ""
    memories: list[Note] = []
    handed: list[Handover] = []

    def prompt(self) -> str:
        profile = [f"About you: {clip(self.profile, LONGEST_PROFILE)}"] if self.profile else []
        return "\n".join(
            [
                f"Task:\n{self.task}\n",
                *listed("Handed over:", self.handed),
                *listed("Your notes from earlier tasks:", self.memories),
                *profile,
                f"You are the {self.role}. {DUTIES[self.role]}",
            ]
        )

    def cases(self) -> list[Case]:
        if self.role in ("planner", "adviser"):
            return [{"text": Shape(f"[^\n]{{1,{LONGEST_PARAGRAPH}}}")}]
        return [{"text": Shape(f"[^\\n]+ ({NEWLINE} [^\\n]*){{0,{MOST_LINES - 1}}} {NEWLINE}?")}]

    def read_whole(self, reply: str) -> Text:
        """Line breaks and indentation are kept. The text is only ever read, never run."""
        unfenced = re.sub(r"(?s)^[^{]{0,200}?(?:```json\s*)?(\{.*\})\s*(?:```)?$", r"\1", reply)
        try:
            data = json.loads(unfenced, strict=False)
        except (ValueError, RecursionError):
            data = None
        text = data["text"] if isinstance(data, dict) and list(data) == ["text"] else reply
        if not isinstance(text, str) or not text.strip():
            raise Unusable("'text' is empty, or is not text")
        if len(text) < LONGEST_EXCUSE and _EXCUSE.search(text):
            raise Unusable("the model refused")
        return Text(text=text.encode(errors="replace").decode())

    def shortened(self) -> Self | None:
        """Notes go first, then the middle of the longest text."""
        if shorter := super().shortened():
            return shorter
        longest = max(len(text) for text in (self.task, *(h.text for h in self.handed)))
        if longest <= SHORTEST_TEXT:
            return None
        room = longest * 9 // 10
        handed = [h.model_copy(update={"text": abridged(h.text, room)}) for h in self.handed]
        return self.model_copy(update={"task": abridged(self.task, room), "handed": handed})

    def rule(self, embed: Embed) -> Text:
        """No rule can do open work. This one restates the task, or lets the draft stand."""
        if self.role == "reviewer" and self.handed:
            return Text(text=self.handed[-1].text)
        count = 8 if self.role == "solver" else 1
        return Text(text=clip(" ".join(sentences(one_line(self.task))[:count]), 1500))
