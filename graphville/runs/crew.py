"""Who runs residents' steps: by default this process, which then holds every stream."""

import asyncio
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

from graphville.language.phrases import speaking
from graphville.memory.store import Row
from graphville.minds.mind import Answerer, models_in_use
from graphville.nodes.context import Commons, Context
from graphville.nodes.state import Effects, ResidentState, Step
from graphville.runs.cast import Cast
from graphville.runs.records import Setup, Stance, StepTrace, TickRecord
from graphville.runs.stepper import Stepper
from graphville.settings import Settings

# With no model, enough to fill the embedder's batches.
STEPS_AT_ONCE = 256


def takes_turns(settings: Settings) -> bool:
    """One local model answers one question at a time, and taking turns shows results sooner."""
    return {model.mind for model in models_in_use(settings).values()} == {"embedded"}


@dataclass(frozen=True)
class Job:
    """One run of one resident's graph. `name` is the same whenever this very step is run."""

    name: str
    resident: str
    tick: int
    stance: Stance
    inputs: Step


@dataclass(frozen=True)
class Outcome:
    state: ResidentState
    effects: Effects
    trace: StepTrace


class Crew(Protocol):
    def load(self, rows: Iterable[Row]) -> None:
        """Takes the memories that the run has so far."""

    def errand(self) -> AbstractAsyncContextManager[object]:
        """Surrounds steps that follow one another."""

    async def step(self, job: Job) -> Outcome:
        """Also adds to the resident's stream."""

    def committed(self, record: TickRecord) -> None: ...


class LocalCrew:
    def __init__(self, setup: Setup, cast: Cast, mind: Answerer, stepper: Stepper) -> None:
        self.setup, self._cast, self._mind, self._stepper = setup, cast, mind, stepper
        models = models_in_use(setup.settings)
        at_once = setup.settings.concurrency if models else STEPS_AT_ONCE
        self._turns = asyncio.Semaphore(1 if takes_turns(setup.settings) else at_once)

    def load(self, rows: Iterable[Row]) -> None:
        for row in rows:
            if resident := self._cast.residents.get(row[0].resident):
                resident.stream.restore(*row)

    def errand(self) -> AbstractAsyncContextManager[object]:
        """Where the town need not wait, those who need no model mustn't queue behind the slow."""
        is_hurried = self.setup.settings.staleness and models_in_use(self.setup.settings)
        return nullcontext() if is_hurried else self._turns

    def context(self, job: Job) -> Context:
        cast, stance, resident = self._cast, job.stance, self._cast.residents[job.resident]
        return Context(
            Commons(
                self.setup.settings, self._mind, cast.tree, cast.people, cast.places, cast.homes
            ),
            resident.identity,
            job.tick,
            self.setup.clock.at(job.tick),
            stance.body,
            stance.area,
            resident.stream,
            stance.controlled,
            resident.kit.scorer,
        )

    async def step(self, job: Job) -> Outcome:
        resident, context = self._cast.residents[job.resident], self.context(job)
        inputs = job.inputs
        if resident.past and not len(resident.stream):
            inputs = {**inputs, "effects": Effects(memories=resident.past)}
        told = (percept for percept in inputs.get("percepts", ()) if percept.kind == "seed")
        await self._mind.embed.ready([percept.text for percept in told])
        with speaking(self.setup.scenario.language):
            done = await self._stepper.step(job.name, resident.kit, inputs, context)
        effects, trace = done["effects"], StepTrace(job.resident, done["visits"], job.tick)
        await self._mind.embed.ready([memory.text for memory in effects.memories])
        self.keep(job.resident, effects, trace)
        return Outcome(done["me"], effects, trace)

    def keep(self, name: str, effects: Effects, trace: StepTrace) -> None:
        stream = self._cast.residents[name].stream
        stream.extend(effects.memories, self._mind.embed([m.text for m in effects.memories]))
        stream.touch(trace.accessed, self.setup.clock.at(trace.began))

    def committed(self, record: TickRecord) -> None:
        """Nothing here can be lost apart from the run itself."""
