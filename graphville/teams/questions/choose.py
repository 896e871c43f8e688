"""Which option answers this task?"""

import re

from pydantic import BaseModel

from graphville.chance import pick
from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import ANSWERS, NOTES, Handover, Note, listed, nearest_first


class Choice(BaseModel):
    choice: str


class Choose(Question[Choice]):
    kind = "choose"
    answer = Choice
    instruction = (
        "Choose the option that answers the task. If a note is about the same kind of thing, "
        "follow it, unless what this task shows goes against it."
    )
    examples = (
        (
            f"Options: red bin, blue bin, shelf\nTask: A glass bottle\n{NOTES}\n"
            "- An empty jam jar -> the answer is shelf\n- Old letters -> the answer is red bin",
            Choice(choice="shelf"),
        ),
    )
    max_tokens = 200

    task: str
    options: list[str]
    memories: list[Note] = []
    handed: list[Handover] = []
    luck: int = 0

    def prompt(self) -> str:
        separator = " | " if any("," in option for option in self.options) else ", "
        return "\n".join(
            [
                f"Options: {separator.join(self.options)}",
                f"Task: {self.task}",
                *listed(ANSWERS, self.handed),
                *listed(NOTES, self.memories),
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"choice": self.options}

    def read_whole(self, reply: str) -> Choice | None:
        is_quoted = reply[0] == reply[-1] == '"' and reply[1:-1] in self.options
        return Choice(choice=reply[1:-1]) if is_quoted else None

    def rule(self, embed: Embed) -> Choice:
        """Follows the nearest note that names an option, then a colleague, and then guesses."""
        left = list(self.options)
        for note in nearest_first(self.memories, self.task, embed):
            if (stated := note.answer()) in left:
                return Choice(choice=stated)
            for option in sorted(left, key=len, reverse=True):
                named = re.search(rf"(?i)(not )?(?<!\w){re.escape(option)}(?!\w)", note.lesson)
                if named and named[1]:
                    left.remove(option)
                elif named and not stated and len(option) > 1:
                    return Choice(choice=option)
        offered = [handover.text for handover in self.handed if handover.text in left]
        return Choice(choice=offered[-1] if offered else pick(left or self.options, self.luck))
