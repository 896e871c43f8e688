"""Which options, so many and no more, answer this task?"""

import math
import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import permutations
from typing import Annotated, Self

from pydantic import BaseModel

from graphville.chance import chance
from graphville.minds.grammar import Case, Shape, one_of
from graphville.minds.question import Embed, Question, Unusable
from graphville.teams.questions.notes import (
    ANSWERS,
    IS,
    IS_NOT,
    NOTES,
    SENTENCE,
    Handover,
    Note,
    listed,
)
from graphville.text.words import one_line

# Up to so many answers are spelt out in the grammar, which then allows no repeat.
MOST_SPELT_OUT = 200
# For the rule: how much of the result that a note quotes must match the one at hand.
ALIKE = 0.8
CUE = "First say what stands out in the results."


class Choices(BaseModel):
    evidence: Annotated[str | None, SENTENCE] = None
    choices: list[str]


class ChooseSeveral(Question[Choices]):
    kind = "choose_several"
    answer = Choices
    instruction = (
        "In one short sentence, say what stands out most in what was seen. Then choose the options "
        "that it supports best, the likeliest first, and exactly as many as you are asked for. A "
        "check that failed or was only planned shows nothing. Notes may say how to read a result, "
        "but earlier tasks had other answers."
    )
    examples = (
        (
            "Task: Why did the cake sink?\nMessages:\n- agent1: I will check the eggs.\n"
            "- agent1: My call failed.\n- agent2: The oven was at only 120 degrees.\n"
            "Your last result:\nevent | times\ndoor opened | 4\nlight on | 1\n"
            f"{NOTES}\n- A flat loaf -> No flour was the cause, so check the flour.\n"
            f"Choose 2 of: old eggs, open door, no flour, cold oven\n{CUE}",
            Choices(
                evidence="The oven was at 120 degrees, and the door was opened 4 times.",
                choices=["cold oven", "open door"],
            ),
        ),
    )
    max_tokens = 200

    task: str
    messages: list[str] = []
    handed: list[Handover] = []
    memories: list[Note] = []
    last_result: str = ""
    options: list[str]
    count: int
    luck: int = 0

    def prompt(self) -> str:
        return "\n".join(
            [
                f"Task: {self.task}",
                *listed("Messages:", self.messages),
                *(("Your last result:", self.last_result) if self.last_result else ()),
                *listed(ANSWERS, self.handed),
                *listed(NOTES, self.memories),
                f"Choose {self.count} of: {', '.join(self.options)}",
                CUE,
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"choices": self.options}

    def cases(self) -> list[Case]:
        if math.perm(len(self.options), self.count) > MOST_SPELT_OUT:
            return [{"choices": Shape(' ", " '.join([one_of(self.options)] * self.count))}]
        return [{"choices": one_of(map(", ".join, permutations(self.options, self.count)))}]

    def check(self, answer: Choices) -> Choices:
        if not len(set(answer.choices)) == len(answer.choices) == self.count:
            raise Unusable(f"it does not name {self.count} different options")
        return answer

    def shortened(self) -> Self | None:
        """Notes go first, and then the oldest messages."""
        fewer = self.model_copy(update={"messages": self.messages[1:]}) if self.messages else None
        return super().shortened() or fewer

    def rule(self, embed: Embed) -> Choices:
        """Follows notes that quote a result like its own. Then it prefers an option that has a
        word of its own early in that result, and then it guesses. It knows no option's meaning."""
        seen = one_line(self.last_result)
        words = {option: set(re.findall(r"[^\W_]+", option.lower())) for option in self.options}
        uses = Counter(word for own in words.values() for word in own)
        said = re.findall(r"[^\W_]+", seen.lower())

        def rank(option: str) -> tuple[int, int, float]:
            found = [said.index(w) for w in words[option] if uses[w] == 1 and w in said]
            votes = sum(_vote(note, option, seen) for note in self.memories)
            return -votes, min(found, default=len(said)), chance(self.luck, option)

        return Choices(choices=sorted(self.options, key=rank)[: self.count])


def _vote(note: Note, option: str, seen: str) -> int:
    found = re.match(rf"({IS_NOT}|{IS})(.*?) \(.* gave: (.+?)…?\)$", note.lesson)
    if not found or option not in found[2]:
        return 0
    is_alike = SequenceMatcher(None, found[3], seen[: len(found[3])]).ratio() >= ALIKE
    return is_alike * (1 if found[1] == IS else -1)
