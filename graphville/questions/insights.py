"""What follows from these memories? Each insight cites the ones that it rests on."""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo
from graphville.text.words import unstopped

MOST_CITED = 4


class Insight(BaseModel):
    insight: str
    because: list[int]


class Conclusions(BaseModel):
    insights: list[Insight]


class Insights(Question[Conclusions]):
    kind = "insights"
    answer = Conclusions
    instruction = (
        "Answer a person's questions with insights drawn from their numbered memories: short, "
        "general conclusions, not repeats. Give each with the numbers that it rests on."
    )
    examples = (
        (
            "Ann\nAnn remembers:\n1. Bob is mending a net\n2. Cy is late\n3. Bob was at sea all "
            "night\nWhat is Bob like?",
            Conclusions(insights=[Insight(insight="Bob works very hard", because=[1, 3])]),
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
        return "\n".join([str(self.header), *remembered, *self.questions])

    def grammar(self) -> str:
        insight = grammar.cells(grammar.TEXT, grammar.numbers(self._last(), MOST_CITED))
        return grammar.lines(insight, 1, self.most)

    def check(self, answer: Conclusions) -> Conclusions:
        for insight in answer.insights:
            if not insight.because or not all(1 <= n <= self._last() for n in insight.because):
                raise Unusable("it cites a memory that does not exist, or none at all")
        drawn = (Insight(insight=unstopped(i.insight), because=i.because) for i in answer.insights)
        return Conclusions(insights=list(drawn)[: self.most])

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)
