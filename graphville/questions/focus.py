"""Given the latest memories, what is most worth thinking about?"""

from pydantic import BaseModel, Field

from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.questions.inputs import Persona, bullets
from graphville.text.phrases import worded


class Questions(BaseModel):
    questions: list[str] = Field(min_length=1)


class Focus(Question[Questions]):
    kind = "focus"
    answer = Questions
    instruction = "Given a person's latest memories, ask the most salient broad questions."
    examples = (
        (
            "Ann's memories:\n- Bob is mending a net\n- Ann is counting coins\n2 questions:",
            Questions(questions=["What matters to Bob?", "What is Ann worried about?"]),
        ),
    )
    max_tokens = 160
    temperature = 0.3

    who: Persona
    # Latest first, so that the oldest go if the prompt must shrink.
    memories: list[str]
    # The others in those memories, the one who weighs most first.
    people: list[str]
    count: int

    def closed(self) -> bool:
        return True

    def prompt(self) -> str:
        memories = bullets(f"{self.who.short}'s memories:", self.memories[::-1])
        return "\n".join([*memories, f"{self.count} questions:"])

    def grammar(self) -> str:
        question = f'[A-Z] [a-z]{{1,8}} {grammar.words(16)} "?"'
        return grammar.lines(question, self.count, self.count)

    def check(self, answer: Questions) -> Questions:
        return Questions(questions=list(dict.fromkeys(answer.questions))[: self.count])

    def rule(self, embed: Embed) -> Questions:
        people = self.people[: max(1, self.count - 1)]
        others = [worded("What is {name} like?", name=name) for name in people]
        own = worded("What matters to {name}?", name=self.who.short)
        return Questions(questions=[*others, own][: self.count])
