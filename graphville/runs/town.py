"""A living town, and its tick: think, decide, talk. The caller commits what comes of it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from pydantic import BaseModel

from graphville.errors import RunStopped
from graphville.graphs.conversation import Meeting, build_conversation
from graphville.memory.evidence import Evidence
from graphville.memory.records import Utterance
from graphville.memory.store import Row
from graphville.minds.mind import Mind, models_in_use
from graphville.nodes.context import Commons, Context
from graphville.nodes.state import Dialogue, Effects, ResidentState, Step
from graphville.runs.archive import evidence_in
from graphville.runs.cast import Cast, Resident
from graphville.runs.hand import Hand
from graphville.runs.log import RunLog
from graphville.runs.records import History, Setup, StateKey, StepTrace, TickRecord
from graphville.runs.stepper import Stepper
from graphville.scenario.schema import Intervention
from graphville.scenario.town import build_tree
from graphville.settings import Settings
from graphville.world import senses
from graphville.world.kernel import Kernel
from graphville.world.proposals import Event, Proposal, Talk
from graphville.world.senses import Percept, Senses
from graphville.world.state import Body, ObjectState, World


class Town:
    """After a tick that raised, it is half changed: load another from the log."""

    def __init__(self, setup: Setup, mind: Mind, stepper: Stepper | None = None) -> None:
        scenario, settings = setup.scenario, setup.settings
        self.setup = setup
        self.ticks = 0
        self.digest = ""
        self.on_event: Callable[[datetime, Event], None] = lambda now, event: None
        self.world = World(build_tree(scenario), setup.map)
        self.evidence = Evidence()
        self.cast = Cast(setup, self.world.tree)
        self._mind = mind
        self._stepper = stepper or Stepper()
        self._conversation = build_conversation()
        self._saved: dict[StateKey, BaseModel] = {}
        self._step_prefix = ""
        self._kernel = Kernel(self.world, settings.seed, settings.body.speed * settings.stride)
        self._hand = Hand(self.cast, self.world, self._kernel)
        for name, resident in self.residents.items():
            self._kernel.admit(name, resident.identity.home, self.now)

    @property
    def residents(self) -> dict[str, Resident]:
        return self.cast.residents

    def adopt(self, settings: Settings) -> None:
        """Lives on under other settings, as a fork in an experiment may."""
        self.setup = replace(self.setup, settings=settings)
        self._kernel.tiles_a_tick = settings.body.speed * settings.stride

    @property
    def now(self) -> datetime:
        return self.setup.clock.at(self.ticks)

    def restore(self, log: RunLog, rows: Iterable[Row]) -> None:
        """Takes up where the log ends. `rows` are its memories, from wherever they are kept."""
        self.ticks, self.digest, self.evidence = log.ticks, log.digest(), evidence_in(log)
        self.cast.catch_up(log)
        states = log.states()
        present = self.cast.present()
        self.world.bodies = {
            name: Body.model_validate_json(states["body", name]) for name in present
        }
        for name, resident in self.residents.items():
            resident.state = ResidentState.model_validate_json(states["resident", name])
            resident.mail = []
        for (kind, name), data in states.items():
            if kind == "object":
                self.world.objects[name] = ObjectState.model_validate_json(data)
        for row in rows:
            if row[0].resident in self.residents:
                self.residents[row[0].resident].stream.restore(*row)
        self._kernel.take_stock()
        self._saved = self._states()

    async def tick(self, given: Sequence[Intervention] = ()) -> TickRecord:
        now, end, history = self.now, self.setup.clock.at(self.ticks + 1), History()
        # An intervention given during a stop changes the tick, and so its steps' names.
        self._step_prefix = f"{self.ticks}" + (f"+{len(given)}" if given else "")
        self._kernel.finish_work(now)
        self._publish(history, self._kernel.take_events())
        for number, intervention in enumerate([*self.setup.scheduled(self.ticks), *given]):
            cause = f"intervention {self.ticks}.{number}"
            self.evidence.add_intervention(cause)
            done = self._hand.apply(intervention, cause, now)
            self._publish(history, [done, *self._kernel.take_events()])

        proposals: list[Proposal] = []
        await self._together(
            history, [partial(self._think, *job, proposals) for job in self._thinkers()]
        )
        proposals += self._hand.proposals(proposals, now)
        pairs = self._kernel.decide(proposals, now, end)
        self._publish(history, self._kernel.take_events())
        await self._together(history, [partial(self._talk, *pair) for pair in enumerate(pairs)])
        self._publish(history, self._hand.unsaid())

        states = self._states()
        changed = {key: state for key, state in states.items() if state is not self._saved.get(key)}
        record = TickRecord(self.ticks, now, history, changed, history.digest(self.digest))
        self.ticks, self.digest, self._saved = self.ticks + 1, record.digest, states
        return record

    def _thinkers(self) -> Iterable[tuple[str, list[Percept]]]:
        """Idle is free: only those whose action has ended, or who notice something, think."""
        settings = self.setup.settings.body
        snapshot = Senses(self.world, settings.sight)
        for name, resident in self.residents.items():
            percepts, resident.mail = resident.mail + snapshot.of(name), []
            new = senses.noticed(percepts, resident.state.seen, settings.attention)
            is_done = (
                self.world.bodies[name].act.until <= self.now and name not in self.cast.controlled
            )
            if is_done or any(percept.kind != "use" for percept in new):
                yield name, percepts

    async def _think(
        self, name: str, percepts: list[Percept], proposals: list[Proposal], history: History
    ) -> None:
        effects = await self._step(name, "think", {"percepts": percepts}, history)
        proposals += [*effects.acts, *effects.talks]

    async def _talk(self, number: int, talk: Talk, history: History) -> None:
        async def take_turn(name: str, dialogue: Dialogue) -> list[Utterance]:
            dictated = self._hand.dictate(name, dialogue)
            if name not in self.residents:
                return self._hear(history, [dictated] if dictated else [])
            inputs: Step = {"dialogue": dialogue.model_copy(update={"dictated": dictated})}
            return (await self._step(name, f"turn {len(dialogue.lines)}", inputs, history)).said

        max_turns, pair = self.setup.settings.talk.max_turns, (talk.resident, talk.partner)
        meeting = Meeting(f"talk {self.ticks}.{number}", pair, max_turns, take_turn)
        data = {"id": meeting.id, "partner": talk.partner, "where": self.world.area_of(pair[0])}
        self._publish(history, [Event(kind="conversation", resident=talk.resident, data=data)])
        await self._conversation.ainvoke(
            {"lines": [], "over": False}, {"recursion_limit": max_turns + 5}, context=meeting
        )

    async def _step(self, name: str, phase: str, inputs: Step, history: History) -> Effects:
        """Runs one resident's graph, and keeps what it did to its own memory."""
        resident, body = self.residents[name], self.world.bodies[name]
        cast, area = self.cast, self.world.area_of(name)
        commons = Commons(
            self.setup.settings, self._mind, self.world.tree, cast.people, cast.places, cast.homes
        )
        context = Context(
            commons,
            resident.identity,
            self.ticks,
            self.now,
            body,
            area,
            resident.stream,
            name in cast.controlled,
        )
        step_name = f"{self._step_prefix} | {name} | {phase}"
        done = await self._stepper.step(step_name, {"me": resident.state, **inputs}, context)
        resident.state, effects = done["me"], done["effects"]

        accessed = list(dict.fromkeys(effects.accessed))
        resident.stream.extend(
            effects.memories, self._mind.embed([m.text for m in effects.memories])
        )
        resident.stream.touch(accessed, self.now)
        self.evidence.add([*effects.memories, *effects.said])
        history.memories += effects.memories
        history.steps.append(StepTrace(name, done["visits"]))
        self._hear(history, effects.said)
        self._publish(history, effects.events)
        return effects

    def _hear(self, history: History, said: list[Utterance]) -> list[Utterance]:
        self.evidence.add(said)
        for utterance in said:
            data = utterance.model_dump(mode="json")
            self._publish(history, [Event(kind="utterance", resident=utterance.speaker, data=data)])
        return said

    async def _together(
        self, history: History, jobs: list[Callable[[History], Awaitable[None]]]
    ) -> None:
        """Runs jobs at once, and files their histories in order, whichever finishes first."""
        settings, ledger = self.setup.settings, self._mind.ledger
        # One local model answers one question at a time; taking turns shows results sooner.
        serial = all(model.mind == "embedded" for model in models_in_use(settings).values())
        parts = [History() for _ in jobs]
        queue, errors = iter(zip(jobs, parts, strict=True)), []

        async def work() -> None:
            try:
                for job, part in queue:
                    await job(part)
            except Exception as error:
                errors.append(error)
                ledger.halt(error if isinstance(error, RunStopped) else RunStopped(str(error)))

        await asyncio.gather(
            *(work() for _ in range(1 if serial else min(settings.concurrency, len(jobs))))
        )
        if errors:
            raise errors[0]
        for part in parts:
            history.extend(part)

    def _publish(self, history: History, events: list[Event]) -> None:
        history.events += events
        for event in events:
            self.on_event(self.now, event)

    def _states(self) -> dict[StateKey, BaseModel]:
        states: dict[StateKey, BaseModel] = {}
        states |= {("body", name): body for name, body in self.world.bodies.items()}
        states |= {("object", name): state for name, state in self.world.objects.items()}
        states |= {("resident", name): r.state for name, r in self.residents.items()}
        return states
