"""What sort of person gave these answers? It is asked only in measuring, and only of a small model,
which is blind to a long list of answers and predicts the same for everyone."""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Shape
from graphville.minds.question import Embed, Question
from graphville.questions.survey import ANSWERED, Said, transcript

_SENTENCE = Shape('[^ .|\\n] [^.|\\n]* "."')
_UNKNOWN = "Not known."
ASKED = "Portray this person's politics, outlook and circumstances."


class Likeness(BaseModel):
    politics: Annotated[str, Shape(f'"Politics: " {_SENTENCE}')]
    outlook: Annotated[str, Shape(f'"Outlook: " {_SENTENCE}')]
    circumstances: Annotated[str, Shape(f'"Circumstances: " {_SENTENCE}')]


class Portrait(Question[Likeness]):
    kind = "portrait"
    also_routed_as = "survey"
    answer = Likeness
    instruction = (
        "You read what a person answered, and portray them as an expert would, in one short "
        "sentence for each of three things. Commit to the likeliest view, and give no evidence."
    )
    examples = (
        (
            f"{ANSWERED}\nQ: Do you work?\nA: Retired\nQ: Which party do you back?\nA: It varies\n"
            f"Q: How often do you see friends?\nA: Daily\n\n{ASKED}",
            Likeness(
                politics="Politics: Centrist, with no party.",
                outlook="Outlook: Sociable, and thinks well of people.",
                circumstances="Circumstances: Old and retired.",
            ),
        ),
    )
    max_tokens = 220
    may_be_refused = True

    profile: list[Said]

    def prompt(self) -> str:
        return "\n".join([ANSWERED, *transcript(self.profile), "", ASKED])

    def shortened(self) -> "Portrait | None":
        return Portrait(profile=self.profile[:-1]) if self.profile[1:] else None

    def rule(self, embed: Embed) -> Likeness:
        """The rules read no table, and so have nothing to say."""
        return Likeness(politics=_UNKNOWN, outlook=_UNKNOWN, circumstances=_UNKNOWN)
