"""A run, in the hands of the one process that may write to it."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from chromadb.errors import ChromaError

from graphville.errors import RunStopped
from graphville.minds.budget import Cost
from graphville.minds.embedder import Embedder
from graphville.minds.journal import Origin
from graphville.minds.ledger import UnusableReplies
from graphville.minds.mind import Mind, models_in_use
from graphville.progress import Progress
from graphville.runs import inbox
from graphville.runs.archive import Archive
from graphville.runs.folder import owning
from graphville.runs.journal import LogJournal
from graphville.runs.log import RunLog
from graphville.runs.starting import Layer, change_terms
from graphville.runs.stepper import Stepper, checkpointed
from graphville.runs.town import Town
from graphville.world.proposals import Event


class Watcher(Progress):
    """Told of things as they happen, which is before their tick is committed."""

    def began(self, run: "Run") -> None: ...

    def event(self, now: datetime, event: Event) -> None: ...

    def fallback(self, origin: Origin, kind: str, problem: str) -> None: ...

    def ticked(self, run: "Run") -> None: ...

    def ended(self) -> None: ...


@dataclass
class Run:
    log: RunLog
    town: Town
    mind: Mind
    journal: LogJournal
    archive: Archive
    stepper: Stepper

    @property
    def spent(self) -> Cost:
        return self.mind.ledger.budget.spent

    def stop(self, reason: str) -> None:
        """Stops at the next call or the next tick, once the replies on their way are in."""
        self.mind.ledger.halt(RunStopped(reason))

    async def tick(self) -> None:
        if self.mind.ledger.stop:
            raise self.mind.ledger.stop
        inbox.collect(self.log)
        try:
            record = await self.town.tick(self.log.interventions(self.town.ticks))
        except UnusableReplies:
            # A better model should get to answer what this one could not.
            await self.stepper.start_over(self.town.ticks)
            self.journal.forgive(self.town.ticks)
            raise
        with self.log.transaction():
            self.journal.save_vectors()
            self.log.commit(record)
        self.archive.follow(record)
        await self.stepper.tick_done()


async def live(
    folder: Path, watcher: Watcher, changes: Layer | None = None, hours: float | None = None
) -> None:
    """Takes a run to the end of its planned span, from wherever it stands."""
    RunLog.open(folder).close()
    with owning(folder), RunLog.open(folder, write=True) as log, _disk_faults_stop():
        if changes is not None:
            change_terms(log, changes, hours, watcher)
        if log.ticks < log.planned_ticks:
            async with opened(log, watcher) as run:
                watcher.began(run)
                while run.town.ticks < log.planned_ticks:
                    await run.tick()
                    watcher.ticked(run)
                watcher.ended()


@asynccontextmanager
async def opened(log: RunLog, watcher: Watcher) -> AsyncIterator[Run]:
    settings, journal = log.setup.settings, LogJournal(log, write=True)
    mind = Mind(settings, journal, Embedder(settings, journal), journal.spent())
    async with AsyncExitStack() as stack:
        stack.push_async_callback(mind.close)
        stepper = Stepper()
        if models_in_use(settings) or settings.keep_checkpoints:
            stepper = await stack.enter_async_context(
                checkpointed(log.folder, settings.keep_checkpoints)
            )
        archive = Archive(log, mind.embed, watcher)
        stack.callback(archive.close)
        town = Town(log.setup, mind, stepper)
        if log.ticks:
            town.restore(log, archive.rows())
        town.on_event, mind.on_fallback = watcher.event, watcher.fallback
        yield Run(log, town, mind, journal, archive, stepper)


@contextmanager
def _disk_faults_stop() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError, ChromaError) as error:
        raise RunStopped(
            f"Cannot write to the run's folder ({error}). If the disk is full, free some space."
        ) from None
