"""Carries out jobs, a resident's thinking or a conversation, apart from the town's clock."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any

from graphville.errors import RunStopped
from graphville.graphs.conversation import Meeting, build_conversation
from graphville.graphs.group import GroupTalk
from graphville.memory.records import Utterance
from graphville.minds.ledger import Ledger
from graphville.nodes.state import Dialogue, Effects, Listening, ResidentState, Step
from graphville.runs import meetings
from graphville.runs.executors.interrupts import Asked
from graphville.runs.executors.local import Executor, Outcome, StepRequest
from graphville.runs.interventions import Interventions
from graphville.runs.records import History, Job, Minutes, Setup, Sitting
from graphville.world.proposals import Event, Proposal, Talk
from graphville.world.things import Deed

# How much of a player's talk the resident looks back on after each answer.
LINES_DEBRIEFED = 6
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
        self._conversation = build_conversation()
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
        job = work.job
        if job.sitting:
            await self._sit(work, job.sitting)
        elif job.exchange:
            await self._answer(work)
        elif job.talk:
            await (self._chat(work, job.talk) if job.joining else self._talk(work, job.talk))
        elif job.overheard:
            await self._listen(work, next(iter(job.stances)), Listening(lines=job.overheard))
        else:
            await self._think(work)

    async def _think(self, work: RunningJob) -> None:
        ((name, stance),) = work.job.stances.items()
        inputs: Step = {"percepts": work.job.percepts, "deliveries": work.job.deliveries}
        effects = await self._step(work, name, "think", inputs)
        if not stance.controlled:
            # With plug-ins, a later node may think better of an earlier one's proposal.
            work.proposals += [*effects.acts[-1:], *effects.talks[-1:]]

    async def _talk(self, work: RunningJob, talk: Talk) -> None:
        names, max_turns = (talk.resident, talk.partner), self.setup.settings.talk.max_turns
        turn, look_back = partial(self._turn, work), partial(self._look_back, work)
        meeting = Meeting(work.job.id, names, max_turns, turn, look_back, talk.private)
        self._open(work, work.job.id, names)
        await self._conversation.ainvoke(
            {"lines": [], "silence": False}, {"recursion_limit": max_turns + 5}, context=meeting
        )

    async def _chat(self, work: RunningJob, talk: Talk) -> None:
        """Each who joins makes room for two more lines."""
        job, names = work.job, list(work.job.stances)
        self._open(work, job.id, names, members=names)
        group = self._group(work, job.id)
        most_lines = self.setup.settings.talk.max_turns + 2 * len(job.joining)
        await group.chat([talk, *job.joining], most_lines)

    async def _sit(self, work: RunningJob, sitting: Sitting) -> None:
        group = self._group(
            work,
            meetings.meeting_id(sitting.name),
            present=list(sitting.present),
            lines=list(sitting.minutes.lines),
            meeting=sitting.name,
            matter=sitting.matter,
            private=sitting.private,
        )
        await group.part(sitting.departed)
        names = list(work.job.stances) if sitting.has_a_round or work.job.joining else []
        if len(names) > 1:
            self._open(work, group.id, names, members=names, meeting=sitting.name)
        await group.join(work.job.joining)
        if sitting.has_a_round:
            await group.go_round()
        await group.pause()
        work.minutes = meetings.minuted(sitting, group.lines, group.present)
        if sitting.is_last:
            await group.part(work.minutes.present, sitting.ballot)
            votes = [event for event in work.history.events if event.kind == "vote"]
            free = (name for name in work.states if not work.job.stances[name].controlled)
            asked = [name for name in free if name in work.minutes.present]
            outcome = meetings.outcome(sitting, work.minutes.came, asked, votes)
            self._publish(work, [outcome])
            for name in work.minutes.present if sitting.ballot else ():
                told = outcome.data["text"], outcome.data["id"]
                await self._listen(work, name, Listening(outcome=told))
            work.minutes = Minutes()

    async def _answer(self, work: RunningJob) -> None:
        """A player may never speak again, so the resident looks back after each answer."""
        lines = work.job.exchange
        line, conversation = lines[-1], lines[-1].conversation
        if len(lines) == 1:
            self._open(work, conversation, [line.speaker, line.listener])
        self._hear(work, [line])
        dialogue = Dialogue(
            id=conversation,
            partner=line.speaker,
            lines=lines,
            turns_left=2,
            heard=line,
            is_resumed=True,
        )
        reply = await self._turn(work, line.listener, dialogue)
        self.on_answer(line, "".join(said.text for said in reply))
        over = {"lines": [*lines, *reply][-LINES_DEBRIEFED:], "turns_left": 0, "heard": None}
        await self._turn(work, line.listener, dialogue.model_copy(update=over))
        await self._listen(work, line.speaker, Listening(lines=[line, *reply]))

    def _group(self, work: RunningJob, conversation: str, **so_far: Any) -> GroupTalk:
        turn, look_back = partial(self._turn, work), partial(self._look_back, work)
        return GroupTalk(conversation, turn, look_back, partial(self._listen, work), **so_far)

    def _open(self, work: RunningJob, conversation: str, names: Sequence[str], **more: Any) -> None:
        where = work.job.stances[names[0]].area or work.job.stances[names[1]].area
        data = {"id": conversation, "partner": names[1], "where": where, **more}
        self._publish(work, [Event(kind="conversation", resident=names[0], data=data)])

    async def _look_back(self, work: RunningJob, dialogues: dict[str, Dialogue]) -> None:
        """Where that is faster, they think at once. Their results are kept in order either way."""
        if not self._executor.overlaps_steps:
            for name, dialogue in dialogues.items():
                await self._turn(work, name, dialogue)
            return
        turns: list[asyncio.Task[Any]] = []
        for name, dialogue in dialogues.items():
            turns.append(asyncio.create_task(self._turn(work, name, dialogue, tuple(turns))))
        # Even if one fails, the others' replies must reach the journal.
        for result in await asyncio.gather(*turns, return_exceptions=True):
            if isinstance(result, BaseException):
                raise result

    async def _turn(
        self, work: RunningJob, name: str, dialogue: Dialogue, after: Earlier = ()
    ) -> list[Utterance]:
        dictated = self._interventions.dictate(name, dialogue)
        if name not in work.states:
            return self._hear(work, [dictated] if dictated else [])
        inputs: Step = {"dialogue": dialogue.model_copy(update={"dictated": dictated})}
        phase = "debrief" if dialogue.is_over else f"turn {len(dialogue.lines)}"
        if dialogue.group:
            # One who lets a turn pass may have another with no line in between.
            phase = f"{work.job.id}, step {len(work.history.steps)}"
        return (await self._step(work, name, phase, inputs, after)).said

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

    def _hear(self, work: RunningJob, said: list[Utterance]) -> list[Utterance]:
        work.said += said
        for utterance in said:
            data = utterance.model_dump(mode="json")
            self._publish(work, [Event(kind="utterance", resident=utterance.speaker, data=data)])
        return said

    def _publish(self, work: RunningJob, events: list[Event]) -> None:
        work.history.events += events
        if work is self.running[0]:
            self.show(work)

    def show(self, work: RunningJob) -> None:
        """The oldest job is shown as it goes, and others as they land, or lines would mingle."""
        events, work.shown = work.history.events[work.shown :], len(work.history.events)
        for event in events:
            self.on_event(self.setup.clock.at(work.job.tick), event)
