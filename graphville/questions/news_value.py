"""Would others care to hear this? It is asked only of a small model.

Its numbers for importance do not tell news from chat, and it passes on whatever it is reminded of.
"""

from typing import Literal

from pydantic import BaseModel

from graphville.minds.question import Question

Reply = Literal["yes", "no"]


class Value(BaseModel):
    """Given sorts of fact to choose from, a small model calls half of all small talk big news."""

    is_news: Reply

    @property
    def is_worth_telling(self) -> bool:
        return self.is_news == "yes"


def _prompt(fact: str) -> str:
    return f"{fact}\nWould the whole town want to know that?"


def _example(fact: str, reply: Reply) -> tuple[str, Value]:
    return _prompt(fact), Value(is_news=reply)


class NewsValue(Question[Value]):
    kind = "news_value"
    also_routed_as = "debrief"
    answer = Value
    instruction = (
        "Say whether people who are not involved would talk about a fact. They talk about public "
        "events, big changes, mishaps and scandals. They do not talk about chats, favours, small "
        "plans or daily work."
    )
    examples = (
        _example("Odo agreed to help Yara with the stores", "no"),
        _example("The plane has been grounded", "yes"),
        _example("Vesna wants to see Quin's sketches", "no"),
        _example("Quin will meet Odo at the Jetty", "no"),
        _example("Quin invited Zeb to the midwinter concert in the Dome", "yes"),
        _example("Zeb is working on a new soup", "no"),
        _example("Yara invited Odo to tea on Friday at 4pm", "no"),
        _example("Odo has been awarded a polar medal", "yes"),
        _example("Zeb mentioned Quin's interest in the rota", "no"),
        _example("Vesna has broken off her engagement", "yes"),
        _example("Vesna gives Zeb lessons", "no"),
        _example("Yara asked about Odo's visit to the Lab", "no"),
    )
    max_tokens = 16

    fact: str

    def prompt(self) -> str:
        return _prompt(self.fact)
