"""Would others care to hear this? It is asked only of a small model.

Its numbers for importance do not tell news from chat, and it passes on whatever it is reminded of.
"""

from typing import Literal

from pydantic import BaseModel

from graphville.minds.question import Question

Sort = Literal[
    "a public event",
    "big news",
    "a private arrangement",
    "a remark or a feeling",
    "everyday work or a pastime",
]


class Value(BaseModel):
    sort: Sort

    @property
    def is_worth_telling(self) -> bool:
        return self.sort in ("a public event", "big news")


def _example(fact: str, sort: Sort) -> tuple[str, Value]:
    return fact, Value(sort=sort)


class NewsValue(Question[Value]):
    kind = "news_value"
    also_routed_as = "debrief"
    answer = Value
    instruction = (
        "Say what a fact is about: a public event that anyone may attend, big news that "
        "neighbours would talk about, a private arrangement between a few people, a remark or a "
        "feeling, or everyday work or a pastime."
    )
    examples = (
        _example("Odo agreed to help Yara with the stores", "a private arrangement"),
        _example("The plane has been grounded", "big news"),
        _example("Vesna is interested in Quin's idea", "a remark or a feeling"),
        _example("Quin invited Zeb to the concert in the Dome", "a public event"),
        _example("Zeb is working on a new soup", "everyday work or a pastime"),
        _example("Yara asked Odo to tea on Friday at 4pm", "a private arrangement"),
        _example("Odo is to be the new chief", "big news"),
        _example("Zeb and Quin discussed the rota", "a remark or a feeling"),
        _example("Vesna will check the first-aid boxes", "everyday work or a pastime"),
        _example("Yara suggested that they work on it together", "a private arrangement"),
    )
    max_tokens = 16

    fact: str

    def prompt(self) -> str:
        return self.fact
