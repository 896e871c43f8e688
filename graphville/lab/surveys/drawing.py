"""The probabilities from which a person's answer is drawn."""

from graphville.lab.questioning.inquiry import Inquiry
from graphville.lab.surveys.simplifying import is_small
from graphville.minds.journal import Origin
from graphville.questions.survey import Guess, Pick
from graphville.settings import Settings

# Options that are less likely together are not worth a call to tell them apart.
NEGLIGIBLE = 0.02


def drawn_by(settings: Settings) -> type[Guess | Pick]:
    return Guess if is_small(settings) else Pick


async def odds_of(guess: Guess, origin: Origin, inquiry: Inquiry) -> dict[str, float]:
    """By letter. They are empty if the server gives none, or if the reply is unusable."""
    said, odds = await inquiry.measure(guess, origin), dict[str, float]()
    for letters, p in said.odds.items() if said else ():
        shares = dict.fromkeys(letters, 1 / len(letters))
        if 1 < len(letters) < len(guess.allowed) and p >= NEGLIGIBLE:
            narrower = guess.model_copy(update={"among": letters})
            shares = await odds_of(narrower, origin, inquiry) or shares
        odds |= {letter: odds.get(letter, 0) + p * share for letter, share in shares.items()}
    return dict(sorted(odds.items()))
