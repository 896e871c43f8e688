"""Marks an answer by what it says. That turns on meaning, so it is a question to the mind."""

from collections.abc import Sequence

from pydantic import BaseModel

from graphville.lab.questioning.answers import Answer
from graphville.lab.questioning.inquiry import Inquiry
from graphville.minds.journal import Origin
from graphville.minds.question import Embed, Question
from graphville.rules.saying import says


class Reading(BaseModel):
    says: bool


def _prompt(question: str, answer: str, phrase: str) -> str:
    return f'Question: {question}\nAnswer: {answer}\nDoes the answer say "{phrase}"?'


def _example(question: str, answer: str, phrase: str, holds: bool) -> tuple[str, Reading]:
    return _prompt(question, answer, phrase), Reading(says=holds)


class Says(Question[Reading]):
    kind = "verify"
    answer = Reading
    instruction = (
        "You mark answers. Say whether the answer tells the questioner what the phrase means, in "
        "any words. It does not if it only has the same words, denies the phrase, or leaves the "
        "matter open. Do not judge whether the answer is true."
    )
    examples = (
        _example("What is your trade?", "I shoe horses at the Forge.", "blacksmith", True),
        _example("Who rang the bell?", "It was not Cy. Di rang it.", "Cy", False),
        _example("Can you swim?", "Not a stroke.", "no", True),
        _example("Will it snow?", "There is no telling, this early.", "no", False),
        _example("Where is the dance?", "At the Barn, from eight.", "Barn", True),
        _example("Is the Mill sold?", "I have wondered if it is sold.", "sold", False),
    )
    max_tokens = 12

    question: str
    said: str
    phrase: str

    def prompt(self) -> str:
        return _prompt(self.question, self.said, self.phrase)

    def rule(self, embed: Embed) -> Reading:
        return Reading(says=says(self.said, self.phrase))


async def is_right(
    inquiry: Inquiry,
    answer: Answer,
    knows: bool | None,
    wanted: Sequence[str],
    unwanted: Sequence[str],
) -> bool | None:
    """In a phrase, 'a|b' means either. None if there is nothing to mark, or if the mark turns on
    a reply that was unusable."""

    async def has(phrase: str) -> bool | None:
        found: bool | None = False
        for way in filter(None, map(str.strip, phrase.split("|"))):
            question = Says(question=answer.question, said=answer.answer, phrase=way)
            reading = await inquiry.measure(question, Origin(0, answer.resident, "verify"))
            if reading and reading.says:
                return True
            found = found if reading else None
        return found

    if knows not in (None, answer.knows):
        return False
    is_marked = knows is not None or bool(wanted or unwanted)
    for phrases, should in ((wanted, True), (unwanted, False)):
        for phrase in phrases:
            if (found := await has(phrase)) is None:
                is_marked = False
            elif found != should:
                return False
    return is_marked or None
