"""Puts questions to a mind about a run's past. Nothing that is asked reaches the run's log."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.past import Past
from graphville.lab.questioning.file_journal import FileJournal
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Call, Origin, Scratch
from graphville.minds.ledger import UnusableReplies
from graphville.minds.question import A, Question
from graphville.progress import Progress
from graphville.rules.mind import RulesMind
from graphville.runs.run import disk_faults_stop, full_disk_stops
from graphville.runs.starting import amended, check_addresses_trusted
from graphville.runs.storage.account import RUNS, Account, caps_in, payer_of
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.measures import INHERITED, MEASURES
from graphville.settings import Model, Settings
from graphville.text.phrases import speaking

T = TypeVar("T")
RULES = "rules"


@dataclass(frozen=True)
class Reply(Generic[A]):
    """`mind` names who answered. With `fell_back`, the rules stood in for a model."""

    answer: A
    mind: str
    fell_back: bool = False


class Inquiry:
    """`prepare` is done before the first call, so that what is paid for needs no endpoint."""

    def __init__(self, mind: minds.Mind, language: str, prepare: Callable[[], None]) -> None:
        self._mind, self._language, self._prepare = mind, language, prepare
        self._prepared: asyncio.Task[None] | None = None
        self.settings, self.budget = mind.ledger.settings, mind.ledger.budget
        self.embed = mind.embed
        assert isinstance(mind.ledger.journal, Scratch)
        self.journal = mind.ledger.journal

    def mind_for(self, question: type[Question[Any]]) -> str:
        return mind_for(self.settings, question)

    async def measure(self, question: Question[A], origin: Origin) -> A | None:
        """The answer of the mind that `mind_for` names, or None if its replies were unusable."""
        if self._mind.ledger.stop:
            raise self._mind.ledger.stop
        hook = minds.before_a_call.set(self._prepare_once)
        try:
            with speaking(self._language):
                return await self._mind.ask(question, replace(origin, measured=True))
        except minds.Unanswered:
            return None
        finally:
            minds.before_a_call.reset(hook)

    async def ask(self, question: Question[A], origin: Origin) -> Reply[A]:
        """For an answer that someone is waiting to hear, which the rules give if a model cannot."""
        if (answer := await self.measure(question, origin)) is not None:
            return Reply(answer, self.mind_for(type(question)))
        with speaking(self._language):
            return Reply(self._mind.by_rule(question), RULES, fell_back=True)

    def in_a_row(self) -> AbstractAsyncContextManager[None]:
        return self._mind.in_a_row()

    async def each(
        self, items: Sequence[T], do: Callable[[T], Awaitable[None]], progress: Progress, title: str
    ) -> None:
        await for_each(items, do, self.settings.concurrency, progress, title)

    async def _prepare_once(self) -> None:
        async def prepare() -> None:
            self._prepare()

        self._prepared = self._prepared or asyncio.create_task(prepare())
        await self._prepared


async def for_each(
    items: Sequence[T],
    do: Callable[[T], Awaitable[None]],
    at_once: int,
    progress: Progress,
    title: str,
) -> None:
    """After a failure, the work under way is finished before the error is raised."""
    waiting, done = list(reversed(items)), 0

    async def work() -> None:
        nonlocal done
        try:
            while waiting:
                await do(waiting.pop())
                done += 1
                advance(done, len(items))
        finally:
            waiting.clear()

    if not items:
        return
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
    """The run's own, under those that the user gave."""
    return amended(past.settings, past.given)


@asynccontextmanager
async def inquiring(past: Past, progress: Progress) -> AsyncIterator[Inquiry]:
    """The run's caps hold for all its calls, these too. Another cap, which the user gave, is for
    this inquiry alone."""
    settings, log = settings_for(past), past.log
    caps = [c for c in caps_in(settings) if getattr(settings, c) == getattr(past.settings, c)]

    def prepare() -> None:
        check_addresses_trusted(log, minds.addresses(settings), past.given)
        minds.prepare(settings, progress)

    probes = LogJournal(log).probes()
    async with measuring(log.folder, settings, past.embed, progress, caps, probes) as mind:
        mind.by_rule = RulesMind(past.roster, past.embed, settings.talk.min_turns)
        yield Inquiry(mind, log.setup.scenario.language, prepare)


@asynccontextmanager
async def measuring(
    folder: Path,
    settings: Settings,
    embed: Embedder,
    progress: Progress,
    caps: Collection[str] = (),
    known: Iterable[Call] = (),
) -> AsyncIterator[minds.Mind]:
    """A mind whose replies are kept in a run's or an experiment's folder, and count in its
    account. `caps` are those of the settings that limit the whole account."""
    with disk_faults_stop():
        journal = Scratch()
        if minds.models_in_use(settings) and os.access(folder, os.W_OK):
            name = f"calls-{fingerprint(of_settings(settings))}.jsonl"
            journal = FileJournal(folder / MEASURES / name, _other_journals(folder, name), known)
    mind = minds.Mind(settings, journal, embed, account=Account(folder, settings, caps, progress))
    # What is routed to the rules is theirs to answer, whatever a model once said.
    mind.journaled = -1
    try:
        with full_disk_stops():
            yield mind
    finally:
        await mind.close()
        if isinstance(mind.ledger.stop, UnusableReplies) and isinstance(journal, FileJournal):
            # A server that has been mended should get to answer what it could not.
            journal.forgive()
    if mind.ledger.stop:
        raise mind.ledger.stop


def _other_journals(folder: Path, name: str) -> Iterable[Path]:
    """A fork's parent, or another run of the same experiment, may have been asked the same."""
    yield folder / MEASURES / INHERITED / name
    if (payer := payer_of(folder)) != folder:
        runs = (run for run in sorted((payer / RUNS).iterdir()) if not run.samefile(folder))
        yield from (run / MEASURES / name for run in runs)
