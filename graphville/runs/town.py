"""A living town, and its tick: think, decide, talk. The caller commits what comes of it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial

from pydantic import BaseModel

from graphville.errors import RunStopped
from graphville.graphs.conversation import Meeting, build_conversation
from graphville.language.names import People, Places
from graphville.memory.evidence import Evidence
from graphville.memory.records import Utterance
from graphville.memory.store import Row
from graphville.minds.mind import Mind, models_in_use
from graphville.nodes.context import Commons, Context
from graphville.nodes.state import Dialogue, Effects, ResidentState, Step
from graphville.runs.records import History, Setup, StateKey, StepTrace, TickRecord
from graphville.runs.residents import Resident, identity_of, in_third_person
from graphville.runs.stepper import Stepper
from graphville.scenario.schema import Intervention
from graphville.scenario.town import Knowledge, build_tree
from graphville.world import senses
from graphville.world.kernel import Kernel
from graphville.world.proposals import Event, Proposal, Talk
from graphville.world.senses import Percept, Senses
from graphville.world.state import Body, ObjectState, World
from graphville.world.tree import place_of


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
        self.residents: dict[str, Resident] = {}
        self._mind = mind
        self._stepper = stepper or Stepper()
        self._conversation = build_conversation()
        self._saved: dict[StateKey, BaseModel] = {}
        self._step_prefix = ""
        self._kernel = Kernel(self.world, settings.seed, settings.body.speed * settings.stride)

        tree, places = self.world.tree, Places(scenario.places)
        people = People(resident.name for resident in scenario.residents)
        homes = {resident.name: place_of(resident.home) for resident in scenario.residents}
        self._commons = Commons(settings, mind, tree, people, places, homes)
        knowledge = Knowledge(tree, setup.map, places)
        for described in scenario.residents:
            identity = identity_of(described, tree, people)
            resident = Resident(identity, ResidentState(known=knowledge.of(described)))
            self.residents[described.name] = resident
            self._kernel.admit(described.name, identity.home, self.now)
            for statement in identity.statements:
                resident.tell("seed", statement)

    @property
    def now(self) -> datetime:
        return self.setup.clock.at(self.ticks)

    def restore(
        self,
        ticks: int,
        digest: str,
        states: Mapping[StateKey, bytes],
        rows: Iterable[Row],
        evidence: Evidence,
    ) -> None:
        self.ticks, self.digest, self.evidence = ticks, digest, evidence
        for (kind, name), data in states.items():
            if kind == "body":
                self.world.bodies[name] = Body.model_validate_json(data)
            elif kind == "object":
                self.world.objects[name] = ObjectState.model_validate_json(data)
            else:
                self.residents[name].state = ResidentState.model_validate_json(data)
                self.residents[name].mail = []
        for memory, vector, accessed in rows:
            stream = self.residents[memory.resident].stream
            stream.extend([memory], vector[None])
            stream.touch([memory.id], accessed)
        self._kernel.take_stock()
        self._saved = self._states()

    async def tick(self, given: Sequence[Intervention] = ()) -> TickRecord:
        now, end, history = self.now, self.setup.clock.at(self.ticks + 1), History()
        # An intervention given during a stop changes the tick, and so its steps' names.
        self._step_prefix = f"{self.ticks}" + (f"+{len(given)}" if given else "")
        self._kernel.finish_work(now)
        self._publish(history, self._kernel.take_events())
        scheduled = [e for e in self.setup.scenario.events if now - (end - now) < e.at <= now]
        for number, intervention in enumerate([*scheduled, *given]):
            self._intervene(f"intervention {self.ticks}.{number}", intervention, history)

        proposals: list[Proposal] = []
        await self._together(
            history, [partial(self._think, *job, proposals) for job in self._thinkers()]
        )
        pairs = self._kernel.decide(proposals, now, end)
        self._publish(history, self._kernel.take_events())
        await self._together(history, [partial(self._talk, *pair) for pair in enumerate(pairs)])

        states = self._states()
        changed = {key: state for key, state in states.items() if state is not self._saved.get(key)}
        record = TickRecord(self.ticks, now, history, changed, history.digest(self.digest))
        self.ticks, self.digest, self._saved = self.ticks + 1, record.digest, states
        return record

    def _intervene(self, cause: str, intervention: Intervention, history: History) -> None:
        data = intervention.model_dump(mode="json", exclude={"at"}, exclude_none=True)
        self._publish(history, [Event(kind="intervention", data={"id": cause, **data})])
        self.evidence.add_intervention(cause)
        if intervention.set and intervention.to:
            self._kernel.set_state(intervention.set, intervention.to, cause)
            self._publish(history, self._kernel.take_events())
        elif intervention.whisper and intervention.text:
            resident = self.residents[intervention.whisper]
            text = in_third_person(intervention.text, resident.identity.persona.short)
            resident.tell("whisper", text, cause)

    def _thinkers(self) -> Iterable[tuple[str, list[Percept]]]:
        """Idle is free: only those whose action has ended, or who notice something, think."""
        settings = self.setup.settings.body
        snapshot = Senses(self.world, settings.sight)
        for name, resident in self.residents.items():
            percepts, resident.mail = resident.mail + snapshot.of(name), []
            new = senses.noticed(percepts, resident.state.seen, settings.attention)
            if self.world.bodies[name].act.until <= self.now or any(p.kind != "use" for p in new):
                yield name, percepts

    async def _think(
        self, name: str, percepts: list[Percept], proposals: list[Proposal], history: History
    ) -> None:
        effects = await self._step(name, "think", {"percepts": percepts}, history)
        proposals += [*effects.acts, *effects.talks]

    async def _talk(self, number: int, talk: Talk, history: History) -> None:
        async def take_turn(name: str, dialogue: Dialogue) -> list[Utterance]:
            inputs: Step = {"dialogue": dialogue}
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
        context = Context(
            self._commons,
            resident.identity,
            self.ticks,
            self.now,
            body,
            self.world.area_of(name),
            resident.stream,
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
        history.steps.append(StepTrace(name, done["path"], accessed))
        spoken = [
            Event(kind="utterance", resident=name, data=u.model_dump(mode="json"))
            for u in effects.said
        ]
        self._publish(history, spoken + effects.events)
        return effects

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
