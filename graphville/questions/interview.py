"""An interviewer's question, answered from memory."""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question
from graphville.questions.header import Header, Memo, citations
from graphville.text.words import capitalised

MOST_CITED, MOST_EARLIER = 3, 4


class Testimony(BaseModel):
    answer: str
    knows: bool = True
    because: list[int]


class Interview(Question[Testimony]):
    """`recalled` are the numbers of what retrieval found, the best first. Some may be the
    header's facts."""

    kind = "interview"
    answer = Testimony
    instruction = (
        "Answer as the person asked, in a sentence or two, from their numbered facts and memories "
        "alone. Say who told you any hearsay. If they don't say, answer that you don't know. Then "
        "give `knows`: no if your answer is a denial or that you don't know, and otherwise yes. "
        "Then give the numbers that you used."
    )
    examples = (
        (
            'Ann\n1. Ann runs the Mill\nAnn remembers:\n2. Cy said to Ann: "I am selling my boat '
            'on Friday."\nA friend asks Ann: What is Cy selling?',
            Testimony(answer="Cy told me that he is selling his boat on Friday.", because=[2]),
        ),
        (
            "Bob\n1. Bob is a smith\nA friend asks Bob: Do you know who won the race?",
            Testimony(answer="No, I haven't heard about that.", knows=False, because=[]),
        ),
    )
    max_tokens = 130

    header: Header
    memories: list[Memo]
    recalled: list[int] = []
    role: str
    question: str
    earlier: list[tuple[str, str]] = []

    def prompt(self) -> str:
        return "\n".join(
            [
                str(self.header),
                *self.header.remembered(self.memories),
                *(f"Asked: {q}\nAnswered: {a}" for q, a in self.earlier[-MOST_EARLIER:]),
                f"{capitalised(self.role)} asks {self.header.name}: {self.question}",
            ]
        )

    @property
    def numbered(self) -> dict[int, Memo]:
        return dict(enumerate([*self.header.facts, *self.memories], 1))

    def grammar(self) -> str:
        cited = grammar.optional(grammar.numbers(len(self.numbered), MOST_CITED))
        return grammar.cells(grammar.TEXT, grammar.YES_OR_NO, cited)

    def check(self, answer: Testimony) -> Testimony:
        because = citations(answer.because, len(self.numbered))
        return answer.model_copy(update={"because": because})
