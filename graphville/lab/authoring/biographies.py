"""Has a model add a short life story to each resident of a town that was just made."""

from typing import Any

from pydantic import BaseModel

from graphville.lab.authoring.asking import Asker
from graphville.lab.authoring.population import Population
from graphville.minds.question import Embed, Question
from graphville.scenario.values import statements
from graphville.text.words import clip

MOST_FACTS = 30


class Life(BaseModel):
    story: str


class InventBiography(Question[Life]):
    kind = "invent_biography"
    answer = Life
    instruction = (
        "Write three short sentences about this person: their past, what they care about, and "
        "what worries them. Fit all that is given, without repeating it and without stereotype. "
        "Name nobody else."
    )
    examples = (
        (
            "Ann Lee, 52, blunt, loyal\nAnn is the miller at the Mill\nschooling: left at 16",
            Life(
                story="Ann took over the Mill when her father fell ill. She taught herself "
                "bookkeeping, and is proud of owing nothing. She fears that nobody will follow her."
            ),
        ),
    )
    max_tokens = 160
    temperature = 0.7

    person: str
    facts: list[str]

    def prompt(self) -> str:
        return "\n".join([self.person, *self.facts])

    def rule(self, embed: Embed) -> Life:
        return Life(story="")


async def add_biographies(
    residents: list[dict[str, Any]], population: Population, asker: Asker
) -> None:
    def question(resident: dict[str, Any]) -> InventBiography:
        person = ", ".join(str(resident[key]) for key in ("name", "age", "traits") if resident[key])
        known = population.known(resident["attributes"] or {})
        facts = [f"{clip(key, 200)}: {clip(value, 200)}" for key, value in known.items()]
        return InventBiography(person=person, facts=[*resident["about"][:2], *facts[:MOST_FACTS]])

    lives = await asker.each(list(map(question, residents)), "Writing biographies")
    for resident, life in zip(residents, lives, strict=True):
        resident["about"] += statements(life.story if life else "")
