"""Carries out jobs, a resident's thinking or a conversation, apart from the town's clock."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, cast

from langchain_core.runnables import RunnableConfig

from graphville import __version__
from graphville.errors import RunStopped
from graphville.graphs.conversation import Company, build_conversation
from graphville.graphs.floor import Floor
from graphville.memory.records import Utterance
from graphville.minds.ledger import Ledger
from graphville.nodes.state import Dialogue, Effects, Listening, ResidentState, Step
from graphville.runs import meetings
from graphville.runs.executors.interrupts import Asked
from graphville.runs.executors.local import Executor, Outcome, StepRequest
from graphville.runs.interventions import Interventions
from graphville.runs.records import (
    Answering,
    Chatting,
    History,
    Job,
    Meeting,
    Minutes,
    Overhearing,
    Setup,
    Thinking,
    Voting,
)
from graphville.world.proposals import Event, Proposal
from graphville.world.things import Deed

# How much of a player's talk the resident looks back on after each answer.
LINES_DEBRIEFED = 6
MOST_NODES_A_TALK = 100_000
# Steps that run beside another, and whose results come before its own.
Earlier = Sequence[asyncio.Task[Any]]


@dataclass(eq=False)
class RunningJob:
    """Nothing in it reaches the town until it lands."""

    job: Job
    states: dict[str, ResidentState]
    history: History = field(default_factory=History)
    proposals: list[Proposal] = field(default_factory=list)
    deeds: list[Deed] = field(default_factory=list)
    said: list[Utterance] = field(default_factory=list)
    minutes: Minutes | None = None
    shown: int = 0
    task: "asyncio.Task[None]" = field(init=False)


class JobRunner:
    def __init__(
        self, setup: Setup, executor: Executor, interventions: Interventions, ledger: Ledger
    ) -> None:
        self.setup, self._executor = setup, executor
        self._interventions, self._ledger = interventions, ledger
        self.on_event: Callable[[datetime, Event], None] = lambda now, event: None
        self.on_answer: Callable[[Utterance, str], None] = lambda line, reply: None
        self.running: list[RunningJob] = []
        # The floor follows from the lines, so its checkpoints are only worth having to look at.
        saver = executor.saver
        self._conversation = build_conversation(saver if saver and saver.keeps else None)
        self._errors: list[Exception] = []

    def start(self, job: Job, states: dict[str, ResidentState]) -> RunningJob:
        work = RunningJob(job, states)
        work.task = asyncio.create_task(self._run(work))
        self.running.append(work)
        return work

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
                await self._carry_out(work)
        except Exception as error:
            self._errors.append(error)
            self._ledger.halt(error if isinstance(error, RunStopped) else RunStopped(str(error)))

    async def _carry_out(self, work: RunningJob) -> None:
        match job := work.job:
            case Thinking():
                await self._think(work, job)
            case Chatting():
                await self._chat(work, job)
            case Meeting():
                await self._meet(work, job)
            case Voting():
                await self._vote(work, job)
            case Answering():
                await self._answer(work, job)
            case Overhearing():
                await self._listen(work, next(iter(job.stances)), Listening(lines=job.lines))

    async def _think(self, work: RunningJob, job: Thinking) -> None:
        ((name, stance),) = job.stances.items()
        inputs: Step = {"percepts": job.percepts, "deliveries": job.deliveries}
        effects = await self._step(work, name, "think", inputs)
        if not stance.controlled:
            # With plug-ins, a later node may think better of an earlier one's proposal.
            work.proposals += [*effects.acts[-1:], *effects.talks[-1:]]

    async def _chat(self, work: RunningJob, job: Chatting) -> None:
        """All hear it from its first line. Each beyond two makes room for two more."""
        names, (first, *joining) = list(job.stances), job.talks
        self._open(work, job.id, names, **({"members": names} if joining else {}))
        most = self.setup.settings.talk.max_turns + 2 * len(joining)
        floor = Floor(id=job.id, present=names, approaches=job.talks, most_lines=most)
        await self._converse(work, floor.model_copy(update={"private": first.private}))

    async def _meet(self, work: RunningJob, job: Meeting) -> None:
        sitting, names = job.sitting, list(job.stances)
        lines, latecomers = meetings.catching_up(sitting)
        for name, minutes in latecomers.items():
            await self._listen(work, name, minutes)
        floor = Floor(
            id=meetings.meeting_id(sitting.name),
            present=list(dict.fromkeys([*sitting.present, *names])),
            lines=lines,
            approaches=job.guests,
            rounds=int(sitting.has_a_round),
            closes=sitting.is_last,
            leaving=sitting.departed,
            meeting=sitting.name,
            **sitting.model_dump(include={"matter", "private", "ballot"}),
        )
        if len(names) > 1 and (sitting.has_a_round or job.guests):
            self._open(work, floor.id, names, members=names, meeting=sitting.name)
        floor = await self._converse(work, floor)
        work.minutes = meetings.minuted(sitting, floor.lines, floor.present)
        if sitting.is_last:
            votes = [event for event in work.history.events if event.kind == "vote"]
            voters = [n for n in floor.stayed if n in work.states and not job.stances[n].controlled]
            outcome = meetings.outcome(sitting, work.minutes.came, voters, votes)
            self._publish(work, [outcome])
            for name in floor.stayed if sitting.ballot else ():
                told = outcome.data["text"], outcome.data["id"]
                await self._listen(work, name, Listening(outcome=told))
            work.minutes = Minutes()

    async def _vote(self, work: RunningJob, job: Voting) -> None:
        """As the end of a meeting in which nothing was said."""
        (name,), key = job.stances, meetings.meeting_id(job.poll)
        alone = Dialogue(
            id=key, others=[], partner=name, lines=[], meeting=job.poll, ballot=job.ballot
        )
        await self._take_part(work, name, alone)

    async def _answer(self, work: RunningJob, job: Answering) -> None:
        """A player may never speak again, so the resident looks back after each answer."""
        line = job.lines[-1]
        if len(job.lines) == 1:
            self._open(work, line.conversation, line.people)
        self._hear(work, [line])
        talk = Dialogue(
            id=line.conversation, others=[line.speaker], partner=line.speaker, lines=job.lines
        )
        turn = talk.model_copy(update={"heard": [line], "turns_left": 2})
        reply = [said] if (said := await self._take_part(work, line.listener, turn)) else []
        self.on_answer(line, said.text if said else "")
        lines = [*job.lines, *reply][-LINES_DEBRIEFED:]
        await self._take_part(work, line.listener, talk.model_copy(update={"lines": lines}))
        await self._listen(work, line.speaker, Listening(lines=[line, *reply]))

    async def _converse(self, work: RunningJob, floor: Floor) -> Floor:
        """If it only pauses, everyone has by then taken in what was said."""
        company = Company(partial(self._take_part, work), partial(self._part, work))
        thread = {"thread_id": f"{work.job.prefix} | {work.job.id} | floor (v{__version__})"}
        config = RunnableConfig(recursion_limit=MOST_NODES_A_TALK, configurable=thread)
        done = await self._conversation.ainvoke({"floor": floor}, config, context=company)
        floor = cast(Floor, done["floor"])
        for name, lines in floor.unheard.items():
            if lines:
                await self._listen(work, name, Listening(lines=lines))
        return floor

    def _open(self, work: RunningJob, conversation: str, names: Sequence[str], **more: Any) -> None:
        where = work.job.stances[names[0]].area or work.job.stances[names[1]].area
        data = {"id": conversation, "partner": names[1], "where": where, **more}
        self._publish(work, [Event(kind="conversation", resident=names[0], data=data)])

    async def _part(self, work: RunningJob, dialogues: dict[str, Dialogue]) -> None:
        """Where that is faster, they think at once. Their results are kept in order either way."""
        if not self._executor.overlaps_steps:
            for name, dialogue in dialogues.items():
                await self._take_part(work, name, dialogue)
            return
        steps: list[asyncio.Task[Any]] = []
        for name, dialogue in dialogues.items():
            steps.append(asyncio.create_task(self._take_part(work, name, dialogue, tuple(steps))))
        # Even if one fails, the others' replies must reach the journal.
        for result in await asyncio.gather(*steps, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result

    async def _take_part(
        self, work: RunningJob, name: str, dialogue: Dialogue, after: Earlier = ()
    ) -> Utterance | None:
        """Runs a resident's turn or its parting. A visitor has neither, but may have a line."""
        dictated = self._interventions.dictate(name, dialogue)
        if name not in work.states:
            self._hear(work, [dictated] if dictated else [])
            return dictated
        inputs: Step = {"dialogue": dialogue.model_copy(update={"dictated": dictated})}
        # One who lets a turn pass may have another with no line in between.
        part = f"turn {len(work.history.steps)}" if dialogue.turns_left else "parting"
        said = (await self._step(work, name, f"{work.job.id}, {part}", inputs, after)).said
        return said[-1] if said else None

    async def _listen(self, work: RunningJob, name: str, listening: Listening) -> None:
        if name in work.states:
            await self._step(work, name, "listen", {"listening": listening})

    async def _step(
        self, work: RunningJob, name: str, phase: str, inputs: Step, after: Earlier = ()
    ) -> Effects:
        job = work.job
        label = f"{job.prefix} | {name} | {phase}"
        given: Step = {"me": work.states[name], **inputs}
        done = await self._answering(StepRequest(label, name, job.tick, job.stances[name], given))
        if after:
            await asyncio.wait(after)
        work.states[name] = done.state
        work.history.memories += done.effects.memories
        work.history.steps.append(done.trace)
        work.deeds += [] if job.stances[name].controlled else done.effects.deeds
        self._hear(work, done.effects.said)
        self._publish(work, done.effects.events)
        return done.effects

    async def _answering(self, request: StepRequest) -> Outcome:
        while True:
            try:
                return await self._executor.step(request)
            except Asked:
                if (answer := self._interventions.next_answer(request.resident)) is None:
                    raise
                request = replace(request, answers=(*request.answers, answer))

    def _hear(self, work: RunningJob, said: list[Utterance]) -> None:
        work.said += said
        for utterance in said:
            data = utterance.model_dump(mode="json")
            self._publish(work, [Event(kind="utterance", resident=utterance.speaker, data=data)])

    def _publish(self, work: RunningJob, events: list[Event]) -> None:
        work.history.events += events
        if work is self.running[0]:
            self.show(work)

    def show(self, work: RunningJob) -> None:
        """The oldest job is shown as it goes, and others as they land, or lines would mingle."""
        events, work.shown = work.history.events[work.shown :], len(work.history.events)
        for event in events:
            self.on_event(self.setup.clock.at(work.job.tick), event)
