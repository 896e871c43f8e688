"""A-Mem: which keywords, context and tags describe this experience?"""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import FIELD, SENTENCE, nearest_words
from graphville.text.words import clip

MOST_WORDS, LONGEST_WORD, LONGEST_CONTEXT = 5, 40, 160


class Annotation(BaseModel):
    keywords: Annotated[list[str], FIELD]
    context: Annotated[str, SENTENCE]
    tags: Annotated[list[str], FIELD]


class Annotate(Question[Annotation]):
    kind = "annotate"
    answer = Annotation
    instruction = (
        "Describe the note so that it can be found again: three keywords, one sentence on its "
        "context, and two broad tags."
    )
    examples = (
        (
            "Note: Where does a jam jar go? -> the answer is shelf",
            Annotation(
                keywords=["jam jar", "glass", "shelf"],
                context="Sorting waste, where glass is kept for reuse.",
                tags=["recycling", "household"],
            ),
        ),
    )
    max_tokens = 150

    task: str
    content: str

    def prompt(self) -> str:
        return f"Note: {self.task} -> {self.content}"

    def check(self, answer: Annotation) -> Annotation:
        context = clip(answer.context, LONGEST_CONTEXT)
        return Annotation(keywords=few(answer.keywords), context=context, tags=few(answer.tags))

    def rule(self, embed: Embed) -> Annotation:
        keywords = nearest_words([self.task], embed)
        context = clip(self.task, LONGEST_CONTEXT)
        return Annotation(keywords=keywords, context=context, tags=keywords[:1])


def few(words: list[str]) -> list[str]:
    return [clip(word, LONGEST_WORD) for word in list(dict.fromkeys(words))[:MOST_WORDS]]
