"""What one procedure do these successes have in common?"""

from collections import Counter
from typing import Annotated

from pydantic import BaseModel

from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import FIELD, Note, listed, nearest_words
from graphville.text.words import clip

LONGEST_TITLE, LONGEST_STRATEGY = 60, 400


class ProcedureText(BaseModel):
    title: Annotated[str, FIELD]
    strategy: Annotated[str, FIELD]


class Distil(Question[ProcedureText]):
    kind = "distil"
    answer = ProcedureText
    instruction = (
        "These tasks went well. Give a short title for their kind, and the way of working that "
        "they share. Name an answer only if it held for them all."
    )
    examples = (
        (
            "Successes:\n- An empty jam jar -> the answer is shelf\n"
            "- A wine bottle -> the answer is shelf",
            ProcedureText(title="Glass containers", strategy="the answer is shelf"),
        ),
        (
            "Successes:\n- A guide to pruning -> Number the steps.\n"
            "- How to fix a tyre -> Give an example of each step.",
            ProcedureText(
                title="How-to guides", strategy="Number the steps, with an example of each."
            ),
        ),
    )
    max_tokens = 150

    memories: list[Note]

    def prompt(self) -> str:
        return "\n".join(listed("Successes:", self.memories))

    def check(self, answer: ProcedureText) -> ProcedureText:
        """A lesson that every success shares is the strategy, word for word."""
        strategy = self._agreed() or clip(answer.strategy, LONGEST_STRATEGY)
        return ProcedureText(title=clip(answer.title, LONGEST_TITLE), strategy=strategy)

    def rule(self, embed: Embed) -> ProcedureText:
        """The title is the words nearest to the tasks as a whole."""
        tasks = [note.about for note in self.memories]
        title = ", ".join(nearest_words(tasks, embed)) or tasks[0]
        commonest = Counter(note.lesson for note in self.memories).most_common(1)[0][0]
        return ProcedureText(title=clip(title, LONGEST_TITLE), strategy=commonest)

    def _agreed(self) -> str | None:
        lesson, *others = {note.lesson for note in self.memories}
        return None if others else lesson
