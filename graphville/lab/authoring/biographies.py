"""Has a model add a short life story to each resident of a town that was just made."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from graphville.errors import InputError
from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.questioning.file_journal import FileJournal
from graphville.lab.questioning.inquiry import for_each
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin
from graphville.minds.mind import Mind, prepare
from graphville.minds.question import Embed, Question
from graphville.progress import Progress
from graphville.scenario.values import statements
from graphville.settings import Settings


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
    residents: list[dict[str, Any]], settings: Settings, kept: Path, progress: Progress
) -> None:
    """Replies are `kept` as they come, so that a stop loses none."""
    if settings.mind == "rules":
        raise InputError(
            "Only a model can write biographies. Name one, or leave --biographies out."
        )
    prepare(settings, progress)
    mind, author = (
        Mind(settings, FileJournal(kept), Embedder(settings)),
        fingerprint(of_settings(settings)),
    )

    async def write(resident: dict[str, Any]) -> None:
        person = ", ".join(str(resident[key]) for key in ("name", "age", "traits"))
        attributes = (f"{key}: {value}" for key, value in (resident["attributes"] or {}).items())
        question = InventBiography(person=person, facts=[*resident["about"][:2], *attributes])
        if story := (await mind.ask(question, Origin(0, author))).story:
            resident["about"] += statements(story)
        else:
            progress.note(
                f"The model gave no usable biography of {resident['name']}, who has none."
            )

    try:
        await for_each(residents, write, settings.concurrency, progress, "Writing biographies")
    finally:
        await mind.close()
