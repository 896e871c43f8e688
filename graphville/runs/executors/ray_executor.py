"""Runs residents' steps on Ray workers, in one call to each for a phase or a round of talk."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import ray
from ray import cloudpickle
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from graphville.chance import number
from graphville.errors import RunStopped
from graphville.graphs.plugin_loader import MODULE_PREFIX
from graphville.memory.store import Row
from graphville.minds.journal import Origin
from graphville.minds.mind import Mind
from graphville.minds.question import Question
from graphville.progress import Progress
from graphville.runs.executors.local import Outcome, StepRequest
from graphville.runs.executors.ray_cluster import seats_in
from graphville.runs.executors.ray_worker import Order, Receipt, Worker
from graphville.runs.records import Setup, TickRecord
from graphville.runs.roster import Roster
from graphville.runs.storage.checkpoints import Saver
from graphville.runs.storage.chroma_sync import rows_in
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog

LOSSES = (
    ray.exceptions.RayActorError,
    ray.exceptions.ActorUnschedulableError,
    ray.exceptions.ObjectLostError,
)
LOSSES_IN_A_ROW = 3


@dataclass(eq=False)
class Shard:
    """The owner's books on one worker, from which another could take its place."""

    actor: Any
    order: Order = field(default_factory=Order)
    changes_sent: int = 0
    jobs: dict[str, tuple[StepRequest, "asyncio.Future[Outcome]"]] = field(default_factory=dict)
    asking: set["asyncio.Task[None]"] = field(default_factory=set)
    unlogged: list[Outcome] = field(default_factory=list)
    losses: int = 0


class RayExecutor:
    # It sends a batch when every job has asked for one step.
    overlaps_steps = False
    saver: Saver | None = None

    def __init__(
        self,
        setup: Setup,
        roster: Roster,
        mind: Mind,
        log: RunLog,
        journal: LogJournal,
        workers: int,
        progress: Progress,
    ) -> None:
        self._roster, self._mind, self._log, self._journal = roster, mind, log, journal
        self._progress = progress
        # Workers share no disk, so a plug-in's file travels as its code.
        for name in [name for name in sys.modules if name.startswith(MODULE_PREFIX)]:
            cloudpickle.register_pickle_by_value(sys.modules[name])  # type: ignore[no-untyped-call]
        self._arguments = ray.put(setup), mind.journaled
        self.calls = 0
        self.shards = [Shard(self._hire(at)) for at in range(min(workers, len(roster.residents)))]
        # How many jobs are running here, and so may be about to send a step.
        self._busy = 0
        self._stirred = asyncio.Event()
        self._failure: RunStopped | None = None
        self._pump = asyncio.create_task(self._keep_exchanging())

    def load(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.shard_of(row[0].resident).order.rows.append(row)

    @asynccontextmanager
    async def job(self) -> AsyncIterator[None]:
        self._busy += 1
        try:
            yield
        finally:
            self._rest()

    async def step(self, request: StepRequest) -> Outcome:
        if self._failure:
            raise self._failure
        shard, outcome = self.shard_of(request.resident), asyncio.get_running_loop().create_future()
        shard.jobs[request.name] = request, outcome
        shard.order.jobs.append(request)
        self._rest()
        done: Outcome = await outcome
        return done

    def committed(self, record: TickRecord) -> None:
        logged = {id(trace) for trace in record.history.steps}
        for shard in self.shards:
            shard.unlogged = [done for done in shard.unlogged if id(done.trace) not in logged]

    def close(self) -> None:
        self._pump.cancel()
        for shard in self.shards:
            ray.kill(shard.actor)

    def _hire(self, place: int) -> Any:
        # It reserves no processor, so that a smaller cluster can still take in a lost shard.
        # Ray sends such an actor to a random node, unless it is bound to one.
        seats = seats_in(ray.nodes())  # type: ignore[no-untyped-call]
        where = NodeAffinitySchedulingStrategy(seats[place % len(seats)], soft=False)
        worker = ray.remote(Worker).options(num_cpus=0, scheduling_strategy=where)
        return worker.remote(*self._arguments)

    def shard_of(self, resident: str) -> Shard:
        return self.shards[number(resident) % len(self.shards)]

    def _rest(self) -> None:
        self._busy -= 1
        self._stirred.set()

    async def _keep_exchanging(self) -> None:
        try:
            while await self._stirred.wait():
                self._stirred.clear()
                due = [shard for shard in self.shards if shard.order.jobs or shard.order.answers]
                if not self._busy:
                    await asyncio.gather(*map(self._exchange, due))
        except Exception as error:
            self._failure = RunStopped(f"Ray failed: {error}")
            for shard in self.shards:
                for name in list(shard.jobs):
                    self._deliver(shard, name, self._failure)

    async def _exchange(self, shard: Shard) -> None:
        order, shard.order = shard.order, Order()
        order.changes = self._roster.changes[shard.changes_sent :]
        shard.changes_sent, self.calls = len(self._roster.changes), self.calls + 1
        try:
            receipt: Receipt = await shard.actor.exchange.remote(order)
        except LOSSES as loss:
            await self._replace(shard, loss)
            return await self._exchange(shard)
        shard.losses = 0
        self._journal.record_vectors(receipt.vectors, paid=False)
        for name, outcome in receipt.outcomes.items():
            self._deliver(shard, name, outcome)
        for ticket, (question, origin) in receipt.questions.items():
            task = asyncio.create_task(self._answer(shard, ticket, question, origin))
            shard.asking.add(task)
            task.add_done_callback(shard.asking.discard)

    def _deliver(self, shard: Shard, name: str, outcome: Outcome | RunStopped) -> None:
        if name not in shard.jobs:
            return
        _, waiting = shard.jobs.pop(name)
        self._busy += 1
        if isinstance(outcome, RunStopped):
            waiting.set_exception(outcome)
        else:
            shard.unlogged.append(outcome)
            waiting.set_result(outcome)

    async def _answer(
        self, shard: Shard, ticket: int, question: Question[Any], origin: Origin
    ) -> None:
        answer: Any
        try:
            answer = await self._mind.ask(question, origin)
        except Exception as error:
            answer = error
        shard.order.answers[ticket] = answer
        self._stirred.set()

    async def _replace(self, shard: Shard, loss: Exception) -> None:
        """Its steps run again on the new worker, and the journal answers what they had asked."""
        shard.losses += 1
        if shard.losses > LOSSES_IN_A_ROW:
            raise RunStopped(f"a worker was lost {shard.losses} times in a row. {loss}")
        self._progress.note("A Ray worker was lost. Rebuilding its shard from the run log.")
        with suppress(ray.exceptions.RayError):
            ray.kill(shard.actor)
        await asyncio.gather(*shard.asking)
        rows = rows_in(self._log, self._mind.embed, before=self._log.ticks)
        shard.actor, shard.changes_sent = self._hire(self.shards.index(shard)), 0
        shard.order = Order(
            rows=[row for row in rows if self.shard_of(row[0].resident) is shard],
            redone=list(shard.unlogged),
            jobs=[request for request, _ in shard.jobs.values()],
        )
