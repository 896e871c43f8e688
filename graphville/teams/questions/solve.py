"""What is this task's answer, in a word or a few?"""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Shape
from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import (
    ANSWERS,
    FIELD,
    NOTES,
    Handover,
    Note,
    listed,
    nearest_first,
)

UNKNOWN = "unknown"


class Solution(BaseModel):
    reason: Annotated[str, FIELD]
    answer: Annotated[str, Shape("[^\\n|{]{1,120}")]


class Solve(Question[Solution]):
    kind = "solve"
    answer = Solution
    instruction = (
        "Solve the task. Give your reason in a sentence, and then the bare answer. Use a note only "
        "where it fits: what this task shows comes first."
    )
    examples = (
        (
            "Task: How many legs have three cats?",
            Solution(reason="Each has 4, and 3 times 4 is 12", answer="12"),
        ),
        (
            f"Task: Name the van for a crate of cod.\n{NOTES}\n"
            "- Which van takes the fish? -> the answer is Bluebell",
            Solution(reason="Cod is fish, and fish goes in Bluebell", answer="Bluebell"),
        ),
    )
    max_tokens = 200

    task: str
    memories: list[Note] = []
    handed: list[Handover] = []

    def prompt(self) -> str:
        handed, notes = listed(ANSWERS, self.handed), listed(NOTES, self.memories)
        return "\n".join([f"Task: {self.task}", *handed, *notes])

    def rule(self, embed: Embed) -> Solution:
        for note in nearest_first(self.memories, self.task, embed):
            if answer := note.answer():
                return Solution(reason="A task like it had this answer", answer=answer)
        return Solution(reason="No note gives an answer", answer=UNKNOWN)
