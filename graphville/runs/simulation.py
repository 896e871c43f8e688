"""A living town, and its tick: think, decide, talk. The caller commits what comes of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from pydantic import BaseModel

from graphville.memory.evidence import Evidence
from graphville.memory.store import Row
from graphville.minds.mind import Mind
from graphville.rules.mind import RulesMind
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.executors.local import Executor, LocalExecutor
from graphville.runs.interventions import Interventions
from graphville.runs.jobs import JobRunner
from graphville.runs.records import History, Job, Setup, Stance, StateKey, TickRecord
from graphville.runs.roster import Resident, Roster
from graphville.runs.staleness import Staleness
from graphville.runs.storage.chroma_sync import evidence_in
from graphville.runs.storage.log import RunLog
from graphville.runs.storage.migration import resident_state
from graphville.scenario.schema import Intervention
from graphville.scenario.world_tree import build_tree
from graphville.settings import Settings
from graphville.text.phrases import speaking
from graphville.world import senses
from graphville.world.kernel import Kernel
from graphville.world.post import Delivery, Mailbox, Post
from graphville.world.proposals import Event, Proposal, Talk
from graphville.world.senses import Percept, Senses
from graphville.world.state import Body, ObjectState, World


class Simulation:
    """After a tick that raised, it is half changed: load another from the log."""

    def __init__(
        self, setup: Setup, mind: Mind, make_executor: Callable[[Roster], Executor] | None = None
    ) -> None:
        scenario, settings = setup.scenario, setup.settings
        self.setup = setup
        self.ticks = 0
        self.digest = ""
        self.world = World(build_tree(scenario), setup.map)
        self.evidence = Evidence()
        self.roster = Roster(setup, self.world.tree)
        mind.by_rule = self._rules = RulesMind(self.roster, mind.embed, settings.talk.min_turns)
        self.executor = (
            make_executor(self.roster)
            if make_executor
            else LocalExecutor(setup, self.roster, mind, GraphRunner())
        )
        self.arrivals = Staleness(mind, settings.staleness)
        self._saved: dict[StateKey, BaseModel] = {}
        self._kernel = Kernel(self.world, settings.seed, settings.body.speed * settings.stride)
        if setup.plugin_set.act_rules or setup.plugin_set.talk_rules:
            self._kernel.more_rules = self.roster.rules_for
        self._post = Post(self.world)
        self._interventions = Interventions(self.roster, self.world, self._kernel, mind, self._post)
        self.jobs = JobRunner(setup, self.executor, self._interventions, mind.ledger)
        self._unstarted: list[Job] = []
        with speaking(scenario.language):
            for described in scenario.residents:
                home = self.residents[described.name].identity.home
                self._kernel.admit(described.name, home, self.now, at=described.tile)

    @property
    def residents(self) -> dict[str, Resident]:
        return self.roster.residents

    @property
    def now(self) -> datetime:
        return self.setup.clock.at(self.ticks)

    def adopt(self, settings: Settings) -> None:
        """Lives on under other settings, as a fork in an experiment may."""
        assert isinstance(self.executor, LocalExecutor)
        self.setup = self.jobs.setup = self.executor.setup = replace(self.setup, settings=settings)
        self._rules.reader.min_turns = settings.talk.min_turns
        self.roster.refit(self.setup.all_plugins)
        self._kernel.tiles_a_tick = settings.body.speed * settings.stride

    def restore(self, log: RunLog, rows: Iterable[Row]) -> None:
        """Takes up where the log ends. `rows` are its memories, from wherever they are kept."""
        self.ticks, self.digest, self.evidence = log.ticks, log.digest(), evidence_in(log)
        self.roster.catch_up(log)
        states = log.states()
        present = self.roster.present()
        self.world.bodies = {
            name: Body.model_validate_json(states["body", name]) for name in present
        }
        for name, resident in self.residents.items():
            resident.state = resident_state(states["resident", name])
            resident.mail = []
        for (kind, name), data in states.items():
            if kind == "object":
                self.world.objects[name] = ObjectState.model_validate_json(data)
            elif kind == "mailbox":
                self._post.mailboxes[name] = Mailbox.model_validate_json(data)
        for given, cause in self.roster.changes:
            if given.notice and given.in_:
                self._post.put_up(given.notice, given.in_, cause)
        self.executor.load(rows)
        self._kernel.take_stock()
        self._saved, self._unstarted = self._states(), log.late(log.ticks - 1)

    async def tick(self, given: Sequence[Intervention] = (), last: bool = False) -> TickRecord:
        """Nobody is left behind by the `last` tick, or by one that has interventions."""
        now, history = self.now, History()
        with speaking(self.setup.scenario.language):
            await self._live(history, given, last)
        states = self._states()
        changed = {key: state for key, state in states.items() if state is not self._saved.get(key)}
        late = [work.job for work in self.jobs.running]
        record = TickRecord(self.ticks, now, history, changed, history.digest(self.digest), late)
        self.ticks, self.digest, self._saved = self.ticks + 1, record.digest, states
        return record

    def stance(self, name: str) -> Stance:
        body, area = self.world.bodies[name], self.world.area_of(name)
        return Stance(body=body, area=area, controlled=name in self.roster.controlled)

    async def _live(self, history: History, given: Sequence[Intervention], last: bool) -> None:
        now, kernel = self.now, self._kernel
        while self._unstarted:
            self._start(self._unstarted.pop(0))
        interventions = [*self.setup.scheduled(self.ticks), *given]
        # An intervention given during a stop changes the tick, and so its steps' names.
        prefix = f"{self.ticks}" + (f"+{len(given)}" if given else "")
        strict, proposals = last or bool(interventions), []
        if interventions:
            proposals += await self._land(history, talks=False, for_all=True)
            await self._land(history, talks=True, for_all=True)
        kernel.finish_work(now)
        self._publish(history, kernel.take_events())
        for number, intervention in enumerate(interventions):
            cause = f"intervention {self.ticks}.{number}"
            self.evidence.add_intervention(cause)
            done = await self._interventions.apply(intervention, cause, self.ticks, now)
            self._publish(history, [done, *kernel.take_events()])

        unaware = self._away()
        for name, percepts, deliveries in self._thinkers(unaware):
            self._send(f"think {self.ticks} {name}", prefix, [name], None, percepts, deliveries)
        fresh = await self._land(history, talks=False, for_all=strict)
        superseded = {(type(p), p.resident) for p in fresh}
        proposals = [
            p
            for p in proposals
            if (type(p), p.resident) not in superseded
            and self.roster.linker.standing[p.resident] == "resident"
        ] + fresh
        proposals += self._interventions.proposals(proposals, now)

        end = self.setup.clock.at(self.ticks + 1)
        pairs = kernel.decide(proposals, now, end, self._away(), unaware)
        self._publish(history, kernel.take_events())
        for number, talk in enumerate(pairs):
            self._send(f"talk {self.ticks}.{number}", prefix, [talk.resident, talk.partner], talk)
        await self._land(history, talks=True, for_all=strict)
        self._publish(history, self._interventions.unsaid())

    def _thinkers(self, away: set[str]) -> Iterable[tuple[str, list[Percept], list[Delivery]]]:
        """Idle is free: a resident thinks after an action or a talk, or on noticing something."""
        settings, now = self.setup.settings.body, self.now
        snapshot = Senses(self.world, settings.sight)
        for name, resident in self.residents.items():
            if name in away:
                continue
            percepts, resident.mail = resident.mail + snapshot.of(name), []
            new = senses.noticed(percepts, resident.state.seen, settings.attention)
            is_due = self.world.bodies[name].act.until <= now or resident.state.stirred
            deliveries = self._post.collect(name)
            is_news = deliveries or any(percept.kind != "use" for percept in new)
            if is_news or (is_due and name not in self.roster.controlled):
                yield name, percepts, deliveries

    def _away(self) -> set[str]:
        """Those who are still thinking or talking."""
        return {name for work in self.jobs.running for name in work.job.stances}

    def _send(
        self,
        job: str,
        prefix: str,
        names: list[str],
        talk: Talk | None = None,
        percepts: Sequence[Percept] = (),
        deliveries: Sequence[Delivery] = (),
    ) -> None:
        stances = {name: self.stance(name) for name in names}
        self._start(
            Job(
                id=job,
                tick=self.ticks,
                prefix=prefix,
                stances=stances,
                percepts=list(percepts),
                deliveries=list(deliveries),
                talk=talk,
            )
        )

    def _start(self, job: Job) -> None:
        residents = self.residents
        self.jobs.start(job, {n: residents[n].state for n in job.stances if n in residents})

    async def _land(self, history: History, talks: bool, for_all: bool) -> list[Proposal]:
        """Files jobs in the order in which they began, whichever finished first."""
        jobs = self.jobs
        of_this_phase = [work for work in jobs.running if bool(work.job.talk) == talks]
        landed = await self.arrivals.wait(self.ticks, of_this_phase, for_all)
        await jobs.check()
        for work in landed:
            for name, state in work.states.items():
                self.residents[name].state = state
            self.evidence.add([*work.history.memories, *work.said])
            history.extend(work.history)
            jobs.show(work)
        gone = set(landed)
        jobs.running = [work for work in jobs.running if work not in gone]
        return [proposal for work in landed for proposal in work.proposals]

    def _publish(self, history: History, events: list[Event]) -> None:
        history.events += events
        for event in events:
            self.jobs.on_event(self.now, event)

    def _states(self) -> dict[StateKey, BaseModel]:
        states: dict[StateKey, BaseModel] = {}
        states |= {("body", name): body for name, body in self.world.bodies.items()}
        states |= {("object", name): state for name, state in self.world.objects.items()}
        states |= {("resident", name): r.state for name, r in self.residents.items()}
        states |= {("mailbox", name): box for name, box in self._post.mailboxes.items()}
        return states
