"""Who runs residents' steps: by default this process, which then holds every stream."""

import asyncio
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

from graphville.memory.store import Row
from graphville.minds.mind import Answerer, models_in_use
from graphville.nodes.context import Commons, Context
from graphville.nodes.state import Effects, ResidentState, Step
from graphville.nodes.talk.hear import listen
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.records import Setup, Stance, StepTrace, TickRecord
from graphville.runs.roster import Roster
from graphville.runs.storage.checkpoints import Saver
from graphville.text.phrases import speaking

# With no model, enough to fill the embedder's batches.
STEPS_AT_ONCE = 256


@dataclass(frozen=True)
class StepRequest:
    """One run of one resident's graph. `name` is the same whenever this very step is run."""

    name: str
    resident: str
    tick: int
    stance: Stance
    inputs: Step
    # To its plug-ins' calls of `interrupt()`, in order.
    answers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    state: ResidentState
    effects: Effects
    trace: StepTrace


class Executor(Protocol):
    # Whether one job may run several steps at once.
    overlaps_steps: bool
    saver: Saver | None

    def load(self, rows: Iterable[Row]) -> None:
        """Takes the memories that the run has so far."""

    def job(self) -> AbstractAsyncContextManager[object]:
        """Surrounds steps that follow one another."""

    async def step(self, request: StepRequest) -> Outcome:
        """Also adds to the resident's stream."""

    def committed(self, record: TickRecord) -> None: ...


class LocalExecutor:
    def __init__(self, setup: Setup, roster: Roster, mind: Answerer, runner: GraphRunner) -> None:
        self.setup, self._roster, self._mind, self._runner = setup, roster, mind, runner
        self.saver = runner.saver
        models = models_in_use(setup.settings)
        at_once = setup.settings.concurrency if models else STEPS_AT_ONCE
        self._turns = asyncio.Semaphore(at_once)
        self.overlaps_steps = bool(models) and at_once > 1

    def load(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if resident := self._roster.residents.get(row[0].resident):
                resident.stream.restore(*row)

    def job(self) -> AbstractAsyncContextManager[object]:
        """Where the town need not wait, those who need no model mustn't queue behind the slow."""
        is_hurried = self.setup.settings.staleness and models_in_use(self.setup.settings)
        return nullcontext() if is_hurried else self._turns

    def context(self, request: StepRequest) -> Context:
        roster, stance, resident = (
            self._roster,
            request.stance,
            self._roster.residents[request.resident],
        )
        return Context(
            Commons(
                self.setup.settings,
                self._mind,
                roster.tree,
                self.setup.map,
                roster.people,
                roster.places,
                roster.homes,
                roster.items,
            ),
            resident.identity,
            request.tick,
            self.setup.clock.at(request.tick),
            stance.body,
            stance.area,
            resident.stream,
            len(resident.past),
            stance.controlled,
            resident.plugin_set.scorer,
            resident.plugin_set.actions,
            stance.lots,
            resident.plugin_set.channels,
        )

    async def step(self, request: StepRequest) -> Outcome:
        resident, context = self._roster.residents[request.resident], self.context(request)
        inputs = request.inputs
        if resident.past and not len(resident.stream):
            inputs = {**inputs, "effects": Effects(memories=resident.past)}
        told = (percept for percept in inputs.get("percepts", ()) if percept.kind == "seed")
        await self._mind.embed.ready([percept.text for percept in told])
        with speaking(self.setup.scenario.language):
            if "listening" in inputs:
                done = await listen(inputs, context)
            else:
                done = await self._runner.step(
                    request.name, resident.plugin_set, inputs, context, request.answers
                )
        effects, trace = done["effects"], StepTrace(request.resident, done["visits"], request.tick)
        await self._mind.embed.ready([memory.text for memory in effects.memories])
        self.keep(request.resident, effects, trace)
        return Outcome(done["me"], effects, trace)

    def keep(self, name: str, effects: Effects, trace: StepTrace) -> None:
        stream = self._roster.residents[name].stream
        stream.extend(effects.memories, self._mind.embed([m.text for m in effects.memories]))
        stream.touch(trace.accessed, self.setup.clock.at(trace.began))

    def committed(self, record: TickRecord) -> None:
        """Nothing here can be lost apart from the run itself."""
