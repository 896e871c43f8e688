"""Puts questions to a mind about a run's past. Nothing that is asked reaches the run's log."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.past import Past
from graphville.lab.questioning.file_journal import FileJournal
from graphville.minds import mind as minds
from graphville.minds.budget import Cost
from graphville.minds.journal import Origin, Scratch
from graphville.minds.question import A, Question
from graphville.progress import Progress
from graphville.rules.mind import RulesMind
from graphville.runs.starting import amended, check_addresses_trusted
from graphville.settings import Model, Settings
from graphville.text.phrases import speaking

T = TypeVar("T")
RULES = "rules"
# The folder, in a run's, for survey answers and the replies that measuring has paid for.
MEASURES = "measures"
_NO_CAPS = {"max_calls": None, "max_tokens": None, "max_usd": None}


@dataclass(frozen=True)
class Reply(Generic[A]):
    """`mind` names who answered. With `fell_back`, the rules stood in for a model."""

    answer: A
    mind: str
    fell_back: bool = False


class Inquiry:
    def __init__(self, past: Past, settings: Settings, journal: Scratch, spent: Cost) -> None:
        self.settings, self.journal = settings, journal
        self._language = past.log.setup.scenario.language
        self._mind = minds.Mind(settings, journal, past.embed, spent)
        self._mind.by_rule = RulesMind(past.roster, past.embed, settings.talk.min_turns)
        # What is routed to the rules is theirs to answer, whatever a model once said.
        self._mind.journaled = -1
        self.budget = self._mind.ledger.budget

    def mind_for(self, question: type[Question[Any]]) -> str:
        return mind_for(self.settings, question)

    async def measure(self, question: Question[A], origin: Origin) -> A | None:
        """The answer of the mind that `mind_for` names, or None if its replies were unusable."""
        with speaking(self._language), suppress(minds.Unanswered):
            return await self._mind.ask(question, replace(origin, measured=True))
        return None

    async def ask(self, question: Question[A], origin: Origin) -> Reply[A]:
        """For an answer that someone is waiting to hear, which the rules give if a model cannot."""
        if (answer := await self.measure(question, origin)) is not None:
            return Reply(answer, self.mind_for(type(question)))
        with speaking(self._language):
            return Reply(self._mind.by_rule(question), RULES, fell_back=True)

    async def each(
        self, items: Sequence[T], do: Callable[[T], Awaitable[None]], progress: Progress, title: str
    ) -> None:
        await for_each(items, do, self.settings.concurrency, progress, title)

    async def close(self) -> None:
        await self._mind.close()


async def for_each(
    items: Sequence[T],
    do: Callable[[T], Awaitable[None]],
    at_once: int,
    progress: Progress,
    title: str,
) -> None:
    """After a failure, the work under way is finished before the error is raised."""
    queue, done = iter(items), 0

    async def work() -> None:
        nonlocal done
        for item in queue:
            await do(item)
            done += 1
            advance(done, len(items))

    with progress.task(title) as advance:
        workers = (work() for _ in range(at_once))
        for result in await asyncio.gather(*workers, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result


def model_for(settings: Settings, question: type[Question[Any]]) -> Model | None:
    return minds.models_in_use(settings).get(settings.routes.get(question.kind, minds.MAIN))


def mind_for(settings: Settings, question: type[Question[Any]]) -> str:
    return model.name if (model := model_for(settings, question)) else RULES


def settings_for(past: Past) -> Settings:
    """The run's own, under those that the user gave. The run's caps were for the run."""
    return amended(past.settings, {**_NO_CAPS, **past.given})


@asynccontextmanager
async def inquiring(
    past: Past, progress: Progress, kept_in: Path | None = None, spent: Cost | None = None
) -> AsyncIterator[Inquiry]:
    """Replies that are `kept_in` a folder are not paid for twice. The caps are for this sitting,
    unless something has been `spent` under them before: then the kept replies count too."""
    settings = settings_for(past)
    check_addresses_trusted(past.log, minds.addresses(settings), past.given)
    minds.prepare(settings, progress)
    journal = Scratch()
    if kept_in and minds.models_in_use(settings):
        name = fingerprint(of_settings(settings))
        journal = FileJournal(kept_in / MEASURES / f"calls-{name}.jsonl")
        spent = spent and spent + journal.spent()
    inquiry = Inquiry(past, settings, journal, spent or Cost())
    try:
        yield inquiry
    finally:
        await inquiry.close()
