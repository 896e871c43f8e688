"""What is this text in a questionnaire for? It is asked only in measuring, and only of a small
model, whose answers are led astray by a consent form or a heading."""

from typing import Literal

from pydantic import BaseModel

from graphville.minds.question import Embed, Question
from graphville.questions.survey import abridged

Sort = Literal[
    "gives facts or a story",
    "explains a task or a scale",
    "asks for consent",
    "thanks or reassures",
    "names the next topic",
]


class Purpose(BaseModel):
    sort: Sort

    @property
    def bears_on_answers(self) -> bool:
        return self.sort in ("gives facts or a story", "explains a task or a scale")


def _example(text: str, sort: Sort) -> tuple[str, Purpose]:
    return text, Purpose(sort=sort)


class Preamble(Question[Purpose]):
    kind = "preamble"
    also_routed_as = "survey"
    answer = Purpose
    instruction = (
        "Say what a text in a questionnaire does: gives facts or a story, explains a task or a "
        "scale, asks for consent, thanks or reassures, or names the next topic. A text with any "
        "facts or story for the reader to judge is of the first sort."
    )
    examples = (
        _example("Next, a few things about your diet. Do be frank.", "names the next topic"),
        _example("Thanks! Now imagine that your train is an hour late.", "gives facts or a story"),
        _example(
            "The Dairy Institute runs this study. It takes ten minutes, and you may stop at any "
            "time. By going on, you agree to take part.",
            "asks for consent",
        ),
        _example("You have ten coins to share with a stranger.", "explains a task or a scale"),
        _example("Nearly there! Take your time. Nobody will see your name.", "thanks or reassures"),
        _example("The next part is on zoos. Most now run at a loss.", "gives facts or a story"),
    )
    max_tokens = 24
    may_be_refused = True

    text: str

    def prompt(self) -> str:
        return self.text

    def shortened(self) -> "Preamble | None":
        return Preamble(text=shorter) if (shorter := abridged(self.text)) != self.text else None

    def rule(self, embed: Embed) -> Purpose:
        return Purpose(sort="gives facts or a story")
