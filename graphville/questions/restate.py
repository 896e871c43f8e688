"""What does this answer say of the person? It is asked only in measuring, and only of a small
model, which misreads an answer that stands apart from a long question."""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Shape
from graphville.minds.question import Embed, Question
from graphville.questions.survey import Said, transcript


class Statement(BaseModel):
    sentence: Annotated[str, Shape("[^ |\\n] [^|\\n]*")]


def _example(question: str, answer: str, sentence: str) -> tuple[str, Statement]:
    return transcript([(question, answer)])[0], Statement(sentence=sentence)


class Restate(Question[Statement]):
    kind = "restate"
    also_routed_as = "survey"
    answer = Statement
    instruction = (
        "Restate a person's answer to a survey as one very short sentence about them, which "
        "begins with a verb and is clear without the question. Add nothing."
    )
    examples = (
        _example(
            "Thinking back over the last month, how often, if at all, did you take a bus?",
            "Never",
            "Took no bus last month.",
        ),
        _example(
            "Views on zoos differ. How far do you agree with this? Zoos do more harm than good.",
            "Strongly disagree",
            "Strongly denies that zoos do harm.",
        ),
        _example(
            "Do you think that children learn best by play, or that they need drill?",
            "By drill",
            "Thinks children need drill.",
        ),
        _example("Which soap did you last buy?", "Can't remember", "Forgets which soap it was."),
        _example(
            "How do you feel about your DENTIST? (from 1 (cold) to 7 (warm))",
            "6",
            "Feels warm towards the dentist.",
        ),
    )
    max_tokens = 60
    may_be_refused = True

    said: Said

    def prompt(self) -> str:
        return transcript([self.said])[0]

    def rule(self, embed: Embed) -> Statement:
        return Statement(sentence=" ".join(self.said))
