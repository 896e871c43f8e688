"""An interviewer's question, answered from memory."""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Persona, numbered

MOST_CITED = 3


class Recollection(BaseModel):
    """`spoken` is the memory in the resident's own words. `bears` says that it is on the point."""

    text: str
    spoken: str = ""
    bears: bool = False
    importance: int = 1


class Testimony(BaseModel):
    answer: str
    because: list[int]


class Interview(Question[Testimony]):
    kind = "interview"
    answer = Testimony
    instruction = (
        "Answer as the person asked, in a sentence or two, from their numbered memories alone, "
        "and give the numbers that you used. Say who told you any hearsay. If the memories don't "
        "say, answer that you don't know, with the number 0."
    )
    examples = (
        (
            '1. Bob is late\n2. (Hearsay) Cy said to Ann: "I am selling my boat on Friday."\n'
            "A friend asks Ann: What is Cy selling?",
            Testimony(answer="Cy told me that he is selling his boat on Friday.", because=[2]),
        ),
        (
            "1. Bob is mending a net\nA friend asks Bob: Do you know who won the race?",
            Testimony(answer="No, I haven't heard about that.", because=[0]),
        ),
    )
    max_tokens = 130

    who: Persona
    role: str
    now: str
    question: str
    # Those that bear on the question come first.
    memories: list[Recollection]
    earlier: list[tuple[str, str]] = []
    # The people that the question asks the resident to choose between.
    options: list[str] = []

    def prompt(self) -> str:
        earlier = [f"Asked: {q}\nAnswered: {a}" for q, a in self.earlier[-4:]]
        intro = f"{self.who}. {self.who.role}. It is {self.now}."
        return "\n".join(
            [intro, *numbered([m.text for m in self.memories]), *earlier, self._asked()]
        )

    def grammar(self) -> str:
        number = grammar.one_of(map(str, range(len(self.memories), -1, -1)))
        return f'{grammar.TEXT} {grammar.BAR} {number} (", " {number}){{0,{MOST_CITED - 1}}}'

    def check(self, answer: Testimony) -> Testimony:
        if not set(answer.because) <= set(range(len(self.memories) + 1)):
            raise Unusable("it cites a memory that does not exist")
        return Testimony(answer=answer.answer, because=[n for n in answer.because if n])

    def _asked(self) -> str:
        return f"{self.role[:1].upper()}{self.role[1:]} asks {self.who.short}: {self.question}"
