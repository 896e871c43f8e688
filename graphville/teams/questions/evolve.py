"""A-Mem: which of its neighbours does a new note link to, and which of them does it change?"""

from typing import Annotated, Self

from pydantic import BaseModel

from graphville.minds.grammar import Case, Rows
from graphville.minds.question import Embed, Question, Unusable
from graphville.teams.questions.annotate import LONGEST_CONTEXT, few
from graphville.teams.questions.notes import FIELD, SENTENCE, Note
from graphville.text.words import clip, overlap

SAME = "same"


class Change(BaseModel):
    number: int
    link: bool
    context: Annotated[str, SENTENCE]
    tags: Annotated[list[str], FIELD]


class Changes(BaseModel):
    neighbours: list[Change]


class Evolve(Question[Changes]):
    kind = "evolve"
    answer = Changes
    instruction = (
        "For each numbered neighbour, say whether the new note should link to it. If the new note "
        "changes how the neighbour should be understood, give it a new context sentence and new "
        f"tags. Otherwise write {SAME} for both."
    )
    examples = (
        (
            "New note: A wine bottle -> the answer is shelf\nNeighbours:\n"
            "1. A jam jar (Sorting jars. Tags: kitchen) -> the answer is shelf\n"
            "2. A flat tyre (Mending a bicycle. Tags: repair) -> the answer is patch",
            Changes(
                neighbours=[
                    Change(number=1, link=True, context="All glass is shelved.", tags=["glass"]),
                    Change(number=2, link=False, context=SAME, tags=[SAME]),
                ]
            ),
        ),
    )
    max_tokens = 400

    note: Note
    neighbours: list[Note]

    def prompt(self) -> str:
        numbered = (f"{number}. {note}" for number, note in enumerate(self.neighbours, 1))
        return "\n".join([f"New note: {self.note}", "Neighbours:", *numbered])

    def cases(self) -> list[Case]:
        return [{"neighbours": [Rows([{"number": [n + 1]}]) for n in range(len(self.neighbours))]}]

    def check(self, answer: Changes) -> Changes:
        if not all(1 <= change.number <= len(self.neighbours) for change in answer.neighbours):
            raise Unusable("it names a neighbour that does not exist")
        return Changes(
            neighbours=[
                change.model_copy(
                    update={"context": clip(change.context, LONGEST_CONTEXT)}
                    | {"tags": few(change.tags)}
                )
                for change in answer.neighbours
            ]
        )

    def shortened(self) -> Self | None:
        fewer = self.neighbours[:-1]
        return self.model_copy(update={"neighbours": fewer}) if fewer else None

    def rule(self, embed: Embed) -> Changes:
        """Links to a neighbour that has half of the new note's words, and changes none."""
        shared = [overlap(self.note.about, neighbour.about) for neighbour in self.neighbours]
        return Changes(
            neighbours=[
                Change(number=number, link=share >= 0.5, context=SAME, tags=[SAME])
                for number, share in enumerate(shared, 1)
            ]
        )
