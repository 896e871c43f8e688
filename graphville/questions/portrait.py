"""Which way does this person lean in politics, and which answer shows it? It is asked only in
measuring, and only of a small model, which overlooks what bears on a question from afar."""

from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import Case, Label
from graphville.minds.question import Embed, Question
from graphville.text.words import one_line

ASKED = "What are this person's politics?"
_NO_CLUE, _UNKNOWN = "None", "Not known"


class Leaning(BaseModel):
    """A small model that need not quote a clue gives a side to people who have shown none."""

    clue: Annotated[str, Label("Clue: ")]
    side: Annotated[Literal["Liberal", "Conservative", "Not known"], Label("Politics: ")]

    @property
    def facts(self) -> list[str]:
        is_shown = self.clue != _NO_CLUE and self.side != _UNKNOWN
        return [f"A {self.side.lower()}.", self.clue] * is_shown


def _prompt(*facts: str) -> str:
    return "\n".join([*facts, ASKED])


class Portrait(Question[Leaning]):
    kind = "portrait"
    also_routed_as = "survey"
    answer = Leaning
    instruction = (
        "From a person's answers to a survey, quote the one that best shows their politics, and "
        "say which way it leans. If none shows a side, say so."
    )
    examples = (
        (
            _prompt("Is retired.", "Backs the Tories.", "Owns a boat."),
            Leaning(clue="Backs the Tories.", side="Conservative"),
        ),
        (
            _prompt("Has three children.", "Follows the news.", "Lives by the sea."),
            Leaning(clue=_NO_CLUE, side="Not known"),
        ),
        (
            _prompt("Studies art.", "Has debts.", "Canvassed for Labour."),
            Leaning(clue="Canvassed for Labour.", side="Liberal"),
        ),
    )
    max_tokens = 30
    may_be_refused = True

    facts: list[str]

    def prompt(self) -> str:
        return _prompt(*self.facts)

    def choices(self) -> dict[str, list[str]]:
        return {"clue": [*map(one_line, self.facts), _NO_CLUE]}

    def cases(self) -> list[Case]:
        return [{"clue": self.choices()["clue"][:-1]}, {"clue": [_NO_CLUE], "side": [_UNKNOWN]}]

    def reply_limit(self) -> int:
        return self.max_tokens + max(len(fact.encode()) for fact in self.facts) // 2

    def rule(self, embed: Embed) -> Leaning:
        """The rules read no table, and so have nothing to say."""
        return Leaning(clue=_NO_CLUE, side="Not known")
