"""Which of several answers is the most believable from this resident?"""

from pydantic import BaseModel

from graphville.minds.grammar import Case, Rows
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.header import bullets
from graphville.text.words import clip, overlap


class Ranking(BaseModel):
    best_first: list[str]


class Judge(Question[Ranking]):
    kind = "judge"
    answer = Ranking
    instruction = (
        "Rank the answers by how believable they are from this person, given what is known of "
        "them. List every label once, the most believable first."
    )
    examples = (
        (
            "Known:\n- Ann runs the Mill\nQuestion: What is your job?\n"
            "A: I am a sailor.\nB: I run the Mill.\nC: I don't know.",
            Ranking(best_first=["B", "C", "A"]),
        ),
    )

    memories: list[str]
    question: str
    answers: dict[str, str]

    def prompt(self) -> str:
        answers = [f"{label}: {clip(text, 500)}" for label, text in self.answers.items()]
        return "\n".join(
            [*bullets("Known:", self.memories), f"Question: {self.question}", *answers]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"best_first": list(self.answers)}

    def cases(self) -> list[Case]:
        return [{"best_first": [Rows(fewest=len(self.answers), most=len(self.answers))]}]

    def check(self, answer: Ranking) -> Ranking:
        if sorted(answer.best_first) != sorted(self.answers):
            raise Unusable("it does not rank each answer once")
        return answer

    def rule(self, embed: Embed) -> Ranking:
        known = " ".join(self.memories)
        return Ranking(
            best_first=sorted(self.answers, key=lambda a: -overlap(self.answers[a], known))
        )
