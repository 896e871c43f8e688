"""Carries out jobs, a resident's thinking or a conversation, apart from the town's clock."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from graphville.errors import RunStopped
from graphville.graphs.conversation import Meeting, build_conversation
from graphville.memory.records import Utterance
from graphville.minds.ledger import Ledger
from graphville.nodes.state import Dialogue, Effects, ResidentState, Step
from graphville.runs.executors.local import Executor, StepRequest, takes_turns
from graphville.runs.interventions import Interventions
from graphville.runs.records import History, Job, Setup
from graphville.world.proposals import Event, Proposal, Talk


@dataclass(eq=False)
class RunningJob:
    """Nothing in it reaches the town until it lands."""

    job: Job
    states: dict[str, ResidentState]
    history: History = field(default_factory=History)
    proposals: list[Proposal] = field(default_factory=list)
    said: list[Utterance] = field(default_factory=list)
    shown: int = 0
    task: "asyncio.Task[None]" = field(init=False)


class JobRunner:
    def __init__(
        self, setup: Setup, executor: Executor, interventions: Interventions, ledger: Ledger
    ) -> None:
        self.setup, self._executor = setup, executor
        self._interventions, self._ledger = interventions, ledger
        self.on_event: Callable[[datetime, Event], None] = lambda now, event: None
        self.running: list[RunningJob] = []
        self._conversation = build_conversation()
        self._errors: list[Exception] = []

    def start(self, job: Job, states: dict[str, ResidentState]) -> None:
        work = RunningJob(job, states)
        work.task = asyncio.create_task(self._run(work))
        self.running.append(work)

    async def check(self) -> None:
        """Raises the first error, once every reply on its way has been journaled."""
        if self._errors:
            await self.settle()
            raise self._errors[0]

    async def settle(self) -> None:
        await asyncio.gather(*(work.task for work in self.running))

    async def _run(self, work: RunningJob) -> None:
        try:
            async with self._executor.job():
                if self._errors:
                    return
                talk = work.job.talk
                await (self._talk(work, talk) if talk else self._think(work))
        except Exception as error:
            self._errors.append(error)
            self._ledger.halt(error if isinstance(error, RunStopped) else RunStopped(str(error)))

    async def _think(self, work: RunningJob) -> None:
        ((name, stance),) = work.job.stances.items()
        inputs: Step = {"percepts": work.job.percepts, "deliveries": work.job.deliveries}
        effects = await self._step(work, name, "think", inputs)
        if not stance.controlled:
            # With plug-ins, a later node may think better of an earlier one's proposal.
            work.proposals += [*effects.acts[-1:], *effects.talks[-1:]]

    async def _talk(self, work: RunningJob, talk: Talk) -> None:
        async def take_turn(name: str, dialogue: Dialogue) -> list[Utterance]:
            dictated = self._interventions.dictate(name, dialogue)
            if name not in work.states:
                return self._hear(work, [dictated] if dictated else [])
            inputs: Step = {"dialogue": dialogue.model_copy(update={"dictated": dictated})}
            phase = "debrief" if dialogue.is_over else f"turn {len(dialogue.lines)}"
            return (await self._step(work, name, phase, inputs)).said

        job, max_turns = work.job, self.setup.settings.talk.max_turns
        meeting = Meeting(job.id, (talk.resident, talk.partner), max_turns, take_turn)
        where = job.stances[talk.resident].area
        data = {"id": meeting.id, "partner": talk.partner, "where": where}
        self._publish(work, [Event(kind="conversation", resident=talk.resident, data=data)])
        await self._conversation.ainvoke(
            {"lines": [], "silence": False}, {"recursion_limit": max_turns + 5}, context=meeting
        )

    async def _step(self, work: RunningJob, name: str, phase: str, inputs: Step) -> Effects:
        job = work.job
        label = f"{job.prefix} | {name} | {phase}"
        given: Step = {"me": work.states[name], **inputs}
        done = await self._executor.step(
            StepRequest(label, name, job.tick, job.stances[name], given)
        )
        work.states[name] = done.state
        work.history.memories += done.effects.memories
        work.history.steps.append(done.trace)
        self._hear(work, done.effects.said)
        self._publish(work, done.effects.events)
        return done.effects

    def _hear(self, work: RunningJob, said: list[Utterance]) -> list[Utterance]:
        work.said += said
        for utterance in said:
            data = utterance.model_dump(mode="json")
            self._publish(work, [Event(kind="utterance", resident=utterance.speaker, data=data)])
        return said

    def _publish(self, work: RunningJob, events: list[Event]) -> None:
        work.history.events += events
        if takes_turns(self.setup.settings):
            self.show(work)

    def show(self, work: RunningJob) -> None:
        """Jobs that run at once are shown only as they land, or their lines would mingle."""
        events, work.shown = work.history.events[work.shown :], len(work.history.events)
        for event in events:
            self.on_event(self.setup.clock.at(work.job.tick), event)
