"""What a small model is shown in place of a person's answers and a questionnaire's texts.

Each of these questions is put once, for all who gave the same answer or see the same text.
"""

from graphville.lab.questioning.inquiry import Inquiry, model_for
from graphville.minds.journal import Origin
from graphville.questions.portrait import Portrait
from graphville.questions.preamble import Preamble
from graphville.questions.restate import Restate
from graphville.questions.survey import Pick, Said
from graphville.settings import Settings

ANYONE = Origin(0, node="survey")
# In characters. A longer answer is in the person's own words, and speaks for itself.
LONGEST_RESTATED = 120


def is_small(settings: Settings) -> bool:
    return model_for(settings, Pick) is not None and Pick.is_propped(settings)


async def restated(said: Said, inquiry: Inquiry) -> Said:
    """A question and its answer as one sentence, which stands in the question's place."""
    if len(said[1]) > LONGEST_RESTATED:
        return said
    statement = await inquiry.measure(Restate(said=said), ANYONE)
    return (statement.sentence, "") if statement else said


async def portrait_of(answers: list[Said], inquiry: Inquiry) -> list[Said]:
    """The person's side in politics and the answer that shows it, if one does."""
    facts = [" ".join(said).strip() for said in answers if len(said[1]) <= LONGEST_RESTATED]
    leaning = await inquiry.measure(Portrait(facts=facts), ANYONE) if facts else None
    return [(fact, "") for fact in leaning.facts] if leaning else []


async def is_a_formality(text: str, inquiry: Inquiry) -> bool:
    purpose = await inquiry.measure(Preamble(text=text), ANYONE)
    return purpose is not None and not purpose.bears_on_answers
