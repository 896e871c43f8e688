"""Given the latest memories, what is most worth thinking about?"""

from typing import Annotated

from pydantic import BaseModel, Field

from graphville.minds.grammar import Case, Rows, Shape
from graphville.minds.question import Question
from graphville.questions.header import Header, Memo, bullets


class Questions(BaseModel):
    questions: Annotated[list[str], Shape('[^ \\n|"0-9-] [^\\n|?？]* [?？]')] = Field(min_length=1)


class Focus(Question[Questions]):
    kind = "focus"
    answer = Questions
    instruction = "Given a person's latest memories, ask the broad questions that they raise."
    examples = (
        (
            "Ann\nLately:\n- Bob worked all night\n- Ann cannot pay the rent\n2 questions:",
            Questions(questions=["What drives Bob?", "What is Ann worried about?"]),
        ),
    )
    stands_alone = True
    max_tokens = 160
    temperature = 0.3

    header: Header
    # Latest first, so that the oldest go if the prompt must shrink.
    memories: list[Memo]
    count: int

    def prompt(self) -> str:
        lately = bullets("Lately:", [memory.text for memory in reversed(self.memories)])
        return "\n".join([str(self.header), *lately, f"{self.count} questions:"])

    def cases(self) -> list[Case]:
        return [{"questions": [Rows(fewest=self.count, most=self.count)]}]

    def check(self, answer: Questions) -> Questions:
        return Questions(questions=list(dict.fromkeys(answer.questions))[: self.count])
