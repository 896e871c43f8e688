"""An interviewer's question, answered from memory."""

from pydantic import BaseModel

from graphville.questions.informed import Citations, Informed
from graphville.text.words import capitalised

MOST_EARLIER = 4


class Testimony(BaseModel):
    answer: str
    knows: bool = True
    because: Citations


class Interview(Informed[Testimony]):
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

    recalled: list[int] = []
    role: str
    question: str
    earlier: list[tuple[str, str]] = []

    def prompt(self) -> str:
        return "\n".join(
            [
                *self.known(),
                *(f"Asked: {q}\nAnswered: {a}" for q, a in self.earlier[-MOST_EARLIER:]),
                f"{capitalised(self.role)} asks {self.header.name}: {self.question}",
            ]
        )
