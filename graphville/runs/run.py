"""A run, in the hands of the one process that may write to it."""

import errno
import gc
import secrets
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from chromadb.errors import ChromaError

from graphville.errors import InputError, RunStopped
from graphville.graphs.plugin_loader import as_needed
from graphville.graphs.plugin_set import PluginSet
from graphville.memory.records import Utterance
from graphville.minds.budget import Cost
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin
from graphville.minds.ledger import UnusableReplies, cannot_write
from graphville.minds.mind import Mind, models_in_use
from graphville.progress import Progress
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.executors.interrupts import Asked
from graphville.runs.executors.local import Executor, LocalExecutor
from graphville.runs.executors.ray_cluster import Cluster
from graphville.runs.records import TickRecord
from graphville.runs.room_kinds import as_read_by
from graphville.runs.roster import Roster
from graphville.runs.simulation import Simulation
from graphville.runs.starting import Layer, amended, change_terms
from graphville.runs.storage import inbox
from graphville.runs.storage.account import CAPS, Account, caps_in
from graphville.runs.storage.checkpoints import Saver, checkpointed
from graphville.runs.storage.chroma_sync import ChromaSync
from graphville.runs.storage.folder import owning
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.runs.storage.measures import set_aside_final_waves
from graphville.scenario.schema import Intervention
from graphville.world.proposals import Event


@dataclass(frozen=True)
class RunOptions:
    """What a process brings to a run. A run's folder never names these, as each runs code."""

    plugin_set: PluginSet = field(default_factory=PluginSet)
    cluster: Cluster | None = None


class Watcher(Progress):
    """Told of things as they happen, which is before their tick is committed."""

    def began(self, run: "Run") -> None: ...

    def event(self, now: datetime, event: Event) -> None: ...

    def fallback(self, origin: Origin, kind: str, problem: str) -> None: ...

    def answered(self, resident: str, reply: str) -> None:
        """A player's line has its reply, which the resident has yet to think over."""

    def ticked(self, run: "Run") -> None: ...

    def ended(self) -> None: ...


@dataclass
class Run:
    log: RunLog
    town: Simulation
    mind: Mind
    journal: LogJournal
    chroma: ChromaSync
    saver: Saver | None
    # Whether surveys may have taken the present moment for the end of the run.
    _may_have_ended: bool = True

    @property
    def spent(self) -> Cost:
        return self.mind.ledger.budget.spent

    def stop(self, reason: str) -> None:
        """Stops at the next call or the next tick, once the replies on their way are in."""
        self.mind.ledger.halt(RunStopped(reason))

    async def tick(self) -> TickRecord:
        if self.mind.ledger.stop:
            raise self.mind.ledger.stop
        try:
            return await self._tick()
        except UnusableReplies:
            # A better model should get to answer what this one could not.
            if self.saver:
                await self.saver.start_over(self.town.ticks)
            self.journal.forgive(self.town.ticks)
            raise
        except Asked as asked:
            inbox.await_answer(self.log, asked.resident)
            raise
        except Exception:
            self.stop("A tick failed.")
            raise

    async def _tick(self) -> TickRecord:
        log, town = self.log, self.town
        if self._may_have_ended:
            set_aside_final_waves(log)
        self._may_have_ended = town.ticks + 1 >= log.planned_ticks
        inbox.collect(log)
        given, settled = log.interventions(town.ticks), town.roster.settled
        record = await town.tick(given, last=town.ticks + 1 >= log.planned_ticks)
        self._save(log.commit, record, settled)
        town.executor.committed(record)
        self.chroma.follow(record)
        if self.saver:
            await self.saver.tick_done()
        return record

    async def talk(self, talk: Intervention, watcher: Watcher) -> str:
        """Logs it for the open tick, and does that tick's interventions now. One that fails is
        taken back, so that it can be said again."""
        log, town = self.log, self.town
        inbox.collect(log)
        talk = inbox.checked(log, talk)
        if (body := town.world.bodies.get(talk.target)) and body.asleep:
            raise InputError(f"{talk.target} is asleep.")
        key = f"talk {secrets.token_hex(8)}"
        inbox.store(log, town.ticks, {key: talk})
        given = log.interventions(town.ticks)
        cause = (
            f"intervention {town.ticks}.{len(town.setup.scheduled(town.ticks)) + len(given) - 1}"
        )
        replies: list[str] = []

        def on_answer(line: Utterance, reply: str) -> None:
            if cause in line.evidence:
                replies.append(reply)
                watcher.answered(line.listener, reply)

        town.jobs.on_answer = on_answer
        try:
            await self._intervene(given)
        except Exception:
            self.stop("A talk failed.")
            await town.jobs.settle()
            if self.saver:
                await self.saver.start_over(town.ticks)
            log.db.execute("DELETE FROM interventions WHERE id = ?", [key])
            raise
        return "".join(replies)

    async def _intervene(self, given: Sequence[Intervention]) -> None:
        settled = self.town.roster.settled
        record = await self.town.intervene(given)
        self._save(self.log.preview, record, settled)

    def _save(self, write: Callable[[TickRecord], None], record: TickRecord, settled: int) -> None:
        with self.log.transaction():
            self.journal.save_vectors()
            write(record)
            if self.town.roster.settled != settled:
                self.log.put(graphs=self.town.roster.graphs())

    async def wind_down(self) -> None:
        """Lets the replies that late jobs are waiting for reach the journal."""
        self.stop("The run is closed.")
        await self.town.jobs.settle()


async def live(
    folder: Path,
    watcher: Watcher,
    changes: Layer | None = None,
    hours: float | None = None,
    options: RunOptions | None = None,
) -> None:
    """Takes a run to the end of its planned span, from wherever it stands."""
    options = options or RunOptions()
    RunLog.open(folder).close()
    with owning(folder), RunLog.open(folder, write=True) as log, disk_faults_stop():
        if log.ticks < log.planned_ticks or hours is not None:
            as_needed(options.plugin_set, log.plugins)
        if changes is not None:
            change_terms(log, changes, hours, watcher)
            change_caps(log, changes)
        if log.ticks < log.planned_ticks:
            async with opened(log, watcher, options) as run:
                watcher.began(run)
                with collecting_seldom():
                    while run.town.ticks < log.planned_ticks:
                        await run.tick()
                        watcher.ticked(run)
                watcher.ended()
                # A signal during the last tick must stop what would follow the run, too.
                if run.mind.ledger.stop:
                    raise run.mind.ledger.stop


def change_caps(log: RunLog, changes: Layer) -> None:
    """Even a finished run takes new caps, which hold for whatever still measures it."""
    old = log.setup.settings
    new = amended(old, changes)
    # Dollars mean nothing without the prices of the run's own model.
    is_same = (new.name, new.models) == (old.name, old.models)
    keys = {*CAPS, "prices"} if is_same else {"max_calls", "max_tokens"}
    if (limits := new.model_dump(include=keys)) != old.model_dump(include=keys):
        log.put(settings=log.get("settings") | limits)


@asynccontextmanager
async def opened(log: RunLog, watcher: Watcher, options: RunOptions) -> AsyncIterator[Run]:
    setup = replace(log.setup, plugin_set=as_needed(options.plugin_set, log.plugins))
    settings, journal = setup.settings, LogJournal(log, write=True)
    embedder = Embedder(settings, journal)
    caps = caps_in(settings)
    account = Account(log.folder, settings, caps, watcher) if caps else None
    mind = Mind(settings, journal, embedder, journal.spent(), account=account)
    mind.journaled = journal.last_tick()
    async with AsyncExitStack() as stack:
        stack.push_async_callback(mind.close)
        mind.on_fallback = watcher.fallback
        if models_in_use(settings) and not (log.ticks or log.done_early()):
            try:
                setup = replace(setup, scenario=await as_read_by(mind, setup.scenario))
            except UnusableReplies:
                journal.forgive(0)
                raise
            log.put(scenario=setup.scenario.model_dump(mode="json", exclude_defaults=True))
        saver = None
        if (models_in_use(settings) or settings.keep_checkpoints) and not options.cluster:
            saver = await stack.enter_async_context(
                checkpointed(log.folder, settings.keep_checkpoints)
            )
        chroma = ChromaSync(log, mind.embed, watcher)
        stack.callback(chroma.close)

        def make_executor(roster: Roster) -> Executor:
            if options.cluster is None:
                return LocalExecutor(setup, roster, mind, GraphRunner(saver))
            workers = stack.enter_context(options.cluster.joined(settings, watcher))
            # Only now, as Ray reads its settings on import.
            from graphville.runs.executors.ray_executor import RayExecutor

            executor = RayExecutor(setup, roster, mind, log, journal, workers, watcher)
            stack.callback(executor.close)
            return executor

        town = Simulation(setup, mind, make_executor)
        if log.ticks:
            town.restore(log, chroma.rows(), log.ticks)
        town.arrivals.logged = log.arrivals
        run = Run(log, town, mind, journal, chroma, saver)
        stack.push_async_callback(run.wind_down)
        if early := log.done_early():
            await town.intervene(early)
        town.jobs.on_event = watcher.event
        yield run


@contextmanager
def disk_faults_stop() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError, ChromaError) as error:
        raise cannot_write(error) from None


@contextmanager
def full_disk_stops() -> Iterator[None]:
    """For work in which any other fault of a file is the user's to correct."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise cannot_write(error) from None
        raise


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """At its usual pace, Python's garbage collector takes a sixth of a large town's time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
