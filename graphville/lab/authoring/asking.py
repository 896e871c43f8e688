"""Puts questions to a mind while a town is being made, before there is a run."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.questioning.file_journal import FileJournal
from graphville.lab.questioning.inquiry import for_each
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.mind import Mind, prepare
from graphville.minds.question import A, Question
from graphville.progress import Progress
from graphville.settings import Settings


class Asker:
    def __init__(self, mind: Mind, settings: Settings, progress: Progress) -> None:
        self._mind, self._settings, self._progress = mind, settings, progress
        self._origin = Origin(0, fingerprint(of_settings(settings)))
        self.name = "The rules mind" if settings.mind == "rules" else settings.name

    async def each(self, questions: Sequence[Question[A] | None], title: str) -> list[A | None]:
        """In order. Like questions are asked once, and None is not asked."""
        distinct = {question.prompt(): question for question in questions if question}
        answers: dict[str, A] = {}

        async def ask(prompt: str) -> None:
            answers[prompt] = await self._mind.ask(distinct[prompt], self._origin)

        if distinct:
            await for_each(list(distinct), ask, self._settings.concurrency, self._progress, title)
        return [answers[question.prompt()] if question else None for question in questions]


@asynccontextmanager
async def asking(settings: Settings, kept: Path, progress: Progress) -> AsyncIterator[Asker]:
    """A model's replies are `kept` as they come, so that a stop loses none."""
    prepare(settings, progress)
    is_free = settings.mind == "rules"
    journal = Scratch() if is_free else FileJournal(kept)
    mind = Mind(settings, journal, Embedder(settings))
    mind.on_fallback = lambda origin, kind, problem: progress.note(
        f"The model gave no usable answer to {kind} ({problem}), so the rules answered it."
    )
    try:
        yield Asker(mind, settings, Progress() if is_free else progress)
    finally:
        await mind.close()
