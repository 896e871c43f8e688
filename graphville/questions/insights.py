"""What follows from these memories? Each insight cites the ones that it rests on."""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo
from graphville.text.words import unstopped

MOST_CITED = 4
_ONE_SENTENCE = '[^ \\n|"-] [^\\n|.。]* [.。]?'


class Insight(BaseModel):
    """The numbers come first, or a small model writes an essay and never gets to them."""

    because: list[int]
    insight: str


class Conclusions(BaseModel):
    insights: list[Insight]


class Insights(Question[Conclusions]):
    kind = "insights"
    answer = Conclusions
    instruction = (
        "Answer a person's questions with insights drawn from their numbered memories: general "
        "conclusions, not repeats. Give the numbers that each rests on, then one short sentence."
    )
    examples = (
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
    max_tokens = 300
    temperature = 0.3

    header: Header
    memories: list[Memo]
    questions: list[str]
    most: int

    def prompt(self) -> str:
        remembered = self.header.remembered(self.memories)
        return "\n".join([str(self.header), *remembered, *self.questions, "Short insights:"])

    def grammar(self) -> str:
        insight = grammar.cells(grammar.numbers(self._last(), MOST_CITED), _ONE_SENTENCE)
        return grammar.lines(insight, 1, self.most)

    def check(self, answer: Conclusions) -> Conclusions:
        for insight in answer.insights:
            if not insight.because or not all(1 <= n <= self._last() for n in insight.because):
                raise Unusable("it cites a memory that does not exist, or none at all")
        drawn = (Insight(insight=unstopped(i.insight), because=i.because) for i in answer.insights)
        return Conclusions(insights=list(drawn)[: self.most])

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)
