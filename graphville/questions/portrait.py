"""What sort of person gave these answers? It is asked only in measuring, and only of a small model,
which is blind to a long list of answers and predicts the same for everyone."""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Shape, one_of
from graphville.minds.question import Embed, Question
from graphville.questions.survey import ANSWERED, Said, transcript

_UNKNOWN = "Not known"
ASKED = "Portray this person's politics, outlook and circumstances."
# With no limit on its phrases, a small model copies out the answers.
_PHRASE = "[^ .,;(|\\n] [^.,;(|\\n]*"
# Free to hedge, it calls nearly everyone a moderate.
_SIDE = f'{one_of(["A liberal", "A conservative"])} (", " {_PHRASE})?'


class Likeness(BaseModel):
    politics: Annotated[str, Shape(f'"Politics: " ({_SIDE} | "{_UNKNOWN}") "."')]
    outlook: Annotated[str, Shape(f'"Outlook: " {_PHRASE} "."')]
    circumstances: Annotated[str, Shape(f'"Circumstances: " {_PHRASE} (", " {_PHRASE})? "."')]


def _likeness(politics: str, outlook: str, circumstances: str) -> Likeness:
    return Likeness(
        politics=f"Politics: {politics}.",
        outlook=f"Outlook: {outlook}.",
        circumstances=f"Circumstances: {circumstances}.",
    )


def _prompt(*lines: str) -> str:
    return "\n".join([ANSWERED, *lines, "", ASKED])


class Portrait(Question[Likeness]):
    kind = "portrait"
    also_routed_as = "survey"
    answer = Likeness
    instruction = (
        "You read what a person answered, and portray them as an expert would, in a few words for "
        "each of three things. Commit to the likeliest view, and give no evidence."
    )
    examples = (
        (
            _prompt("Backs the Tories.", "Is retired.", "Locks the door by day.", "Owns a yacht."),
            _likeness("A conservative, backs the Tories", "Strict and wary", "Retired, well off"),
        ),
        (
            _prompt("Studies art.", "Often lends things.", "Canvassed for Labour.", "Has debts."),
            _likeness("A liberal, backs Labour", "Generous and hopeful", "Young, short of money"),
        ),
        (
            _prompt("Has three children.", "Sees friends daily.", "Plays darts."),
            _likeness(_UNKNOWN, "Sociable and carefree", "A busy parent"),
        ),
    )
    max_tokens = 160
    may_be_refused = True

    profile: list[Said]

    def prompt(self) -> str:
        return _prompt(*transcript(self.profile))

    def shortened(self) -> "Portrait | None":
        return Portrait(profile=self.profile[:-1]) if self.profile[1:] else None

    def rule(self, embed: Embed) -> Likeness:
        """The rules read no table, and so have nothing to say."""
        return _likeness(_UNKNOWN, _UNKNOWN, _UNKNOWN)
