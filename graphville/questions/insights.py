"""What follows from these memories? Each insight cites the ones that it rests on."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from pydantic import BaseModel

from graphville.minds.grammar import JSON_ONLY, Case, Count, Rows, Shape
from graphville.minds.question import Unusable
from graphville.questions.informed import Informed
from graphville.text.words import unstopped

MOST_CITED = 4
_ONE_SENTENCE = Shape('[^ \\n|"-] [^\\n|.。]* [.。]?')
_INSIGHTS = (
    "general conclusions, not repeats. Give the numbers that each rests on, then one short "
    "sentence. It moves them if they would now do something that they had not meant to."
)


class Insight(BaseModel):
    """The numbers come first, or a small model writes an essay and never gets to them."""

    because: Annotated[list[int], Count(1, MOST_CITED)]
    insight: Annotated[str, _ONE_SENTENCE]
    moves_them: Annotated[bool, JSON_ONLY] = False


class Conclusions(BaseModel):
    insights: list[Insight]


class Raised(BaseModel):
    questions: Annotated[list[str], JSON_ONLY] = []


class Musing(Conclusions, Raised):
    """The questions come first."""


class Insights(Informed[Conclusions]):
    kind = "insights"
    answer: ClassVar[type[BaseModel]] = Conclusions
    instruction = (
        f"Answer a person's questions with insights drawn from their numbered memories: {_INSIGHTS}"
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Ann\nAnn remembers:\n1. Bob is mending a net\n2. Cy is late\n3. Bob was at sea all "
            "night\nWhat is Bob like?\nWhat bothers Ann?\nShort insights:",
            Conclusions(
                insights=[
                    Insight(because=[1, 3], insight="Bob works very hard"),
                    Insight(because=[2], insight="Ann cannot count on Cy"),
                ]
            ),
        ),
    )
    stands_alone = True
    max_tokens = 300
    temperature = 0.3

    questions: list[str]
    most: int

    def prompt(self) -> str:
        return "\n".join([*self.known(), *self.questions, "Short insights:"])

    def cases(self) -> list[Case]:
        return [{"insights": [Rows(super().cases(), 1, self.most)]}]

    def check(self, answer: Conclusions) -> Conclusions:
        for insight in answer.insights:
            if not insight.because or not set(insight.because) <= set(self.numbered):
                raise Unusable("it cites a memory that does not exist, or none at all")
        drawn = (i.model_copy(update={"insight": unstopped(i.insight)}) for i in answer.insights)
        return answer.model_copy(update={"insights": list(drawn)[: self.most]})


class Muse(Insights):
    """`Focus` and `Insights` in one, for a capable model."""

    answer = Musing
    instruction = (
        "Ask the broad questions that a person's numbered memories raise, above all the latest. "
        f"Then answer them with insights: {_INSIGHTS}"
    )
    examples = ()

    questions: list[str] = []
    count: int

    def prompt(self) -> str:
        return "\n".join([*self.known(), f"{self.count} questions, and short insights:"])
