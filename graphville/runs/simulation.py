"""A living town, and its tick: think, decide, talk. The caller commits what comes of it."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from graphville.memory.evidence import Evidence
from graphville.memory.records import Utterance
from graphville.memory.store import Row
from graphville.minds.mind import Mind
from graphville.rules.mind import RulesMind
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.executors.local import Executor, LocalExecutor
from graphville.runs.feeds import live_feeds
from graphville.runs.interventions import Interventions
from graphville.runs.jobs import JobRunner, RunningJob
from graphville.runs.meetings import Meetings
from graphville.runs.open_tick import OpenTick
from graphville.runs.overhearing import overhearers
from graphville.runs.records import (
    Answering,
    Chatting,
    Job,
    Meeting,
    Minutes,
    Overhearing,
    Setup,
    Stance,
    StateKey,
    Thinking,
    TickRecord,
    Voting,
)
from graphville.runs.roster import Resident, Roster
from graphville.runs.staleness import Staleness
from graphville.runs.storage.chroma_sync import evidence_in
from graphville.runs.storage.log import RunLog
from graphville.runs.storage.migration import resident_state
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Intervention
from graphville.scenario.world_tree import build_tree
from graphville.settings import Settings
from graphville.text.phrases import speaking
from graphville.world import senses
from graphville.world.channels.channel import NOTED, Delivery
from graphville.world.dealer import Dealer
from graphville.world.kernel import Kernel
from graphville.world.post import Mailbox, Post, delivery_of, exposure
from graphville.world.proposals import Event, Proposal, Talk, circles
from graphville.world.scene import Scene
from graphville.world.senses import Percept, Senses, stock_in_sight
from graphville.world.state import Body, ObjectState, World
from graphville.world.things import Stock


class Simulation:
    """After a tick that raised, it is half changed: load another from the log."""

    def __init__(
        self, setup: Setup, mind: Mind, make_executor: Callable[[Roster], Executor] | None = None
    ) -> None:
        scenario, settings = setup.scenario, setup.settings
        self.setup = setup
        self.ticks = 0
        self.digest = ""
        founders = [described.name for described in scenario.residents]
        goods = setup.items.goods(lambda owner: match_name(owner, founders))
        self.world = World(
            build_tree(scenario), setup.map, goods=goods, stocks=setup.items.stocks()
        )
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
        channels = {name: each.anew() for name, each in setup.plugin_set.channels.items()}
        self._post = Post(channels | live_feeds(setup, self.roster, mind.embed))
        self._dealer = Dealer(self.world, self._kernel, settings.seed, scenario.start)
        self._dealer.more_actions = lambda name: self.residents[name].plugin_set.actions
        self._interventions = Interventions(
            setup, self.roster, self.world, self._kernel, mind, self._post, self._dealer
        )
        self.jobs = JobRunner(setup, self.executor, self._interventions, mind.ledger)
        self._meetings = Meetings(setup, self.roster, self.world, self._post)
        self._unstarted: list[Job] = []
        self._open = OpenTick()
        with speaking(scenario.language):
            for described in scenario.residents:
                home = self.residents[described.name].identity.home
                self._kernel.admit(described.name, home, self.now, at=described.tile)
                self._dealer.endow(described.name, setup.items.counted(described.has))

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

    def restore(self, log: RunLog, rows: Iterable[Row], ticks: int) -> None:
        """Takes up after so many `ticks`. `rows` are their memories, wherever they are kept."""
        self.ticks, self.digest, self.evidence = ticks, log.digest(ticks), evidence_in(log, ticks)
        self.roster.catch_up(log, ticks)
        states = log.states(ticks)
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
            elif kind == "stock":
                self.world.stocks[name] = Stock.model_validate_json(data)
            elif kind == "mailbox":
                self._post.mailboxes[name] = Mailbox.model_validate_json(data)
            elif kind == "meeting":
                self._meetings.minutes[name] = Minutes.model_validate_json(data)
        at = self.setup.clock.at
        for tick, event in log.events(*NOTED, before=ticks):
            self._post.note(event, at(tick), at(tick + 1))
        self.executor.load(rows)
        self._kernel.take_stock()
        self._saved, self._unstarted = self._states(), log.late(ticks - 1)

    async def tick(self, given: Sequence[Intervention] = (), last: bool = False) -> TickRecord:
        """Nobody is left behind by the `last` tick, or by one with interventions or a meeting."""
        with speaking(self.setup.scenario.language):
            await self._intervene(given)
            await self._live(given, last)
        record = self._record()
        self.ticks, self.digest, self._saved = self.ticks + 1, record.digest, self._states()
        self._open = OpenTick()
        return record

    async def intervene(self, given: Sequence[Intervention]) -> TickRecord:
        """Does the open tick's interventions ahead of it, and leaves the clock where it is.
        Later calls, and `tick`, must be given the same ones first."""
        with speaking(self.setup.scenario.language):
            await self._intervene(given)
        return self._record()

    def stance(self, name: str) -> Stance:
        body = self.world.bodies[name]
        area = "" if self.setup.scenario.is_a_feed_alone else self.world.area_of(name)
        lots = sum(stock_in_sight(self.world, name).values(), ())
        return Stance(body=body, area=area, controlled=name in self.roster.controlled, lots=lots)

    def _record(self) -> TickRecord:
        history, states = self._open.history, self._states()
        changed = {key: state for key, state in states.items() if state is not self._saved.get(key)}
        late = [work.job for work in self.jobs.running]
        return TickRecord(self.ticks, self.now, history, changed, history.digest(self.digest), late)

    async def _intervene(self, given: Sequence[Intervention]) -> None:
        now, kernel, tick = self.now, self._kernel, self._open
        interventions = [*self.setup.scheduled(self.ticks), *given]
        if not tick.done:
            self._dealer.begin(self.ticks, now)
            self._post.take_down(now)
            while self._unstarted:
                self._start(self._unstarted.pop(0))
            if interventions or self._meetings.is_any_sitting(self.ticks):
                tick.proposals += await self._land(talks=False, for_all=True)
                await self._land(talks=True, for_all=True)
            kernel.finish_work(now)
            self._publish(kernel.take_events())
        for number, intervention in list(enumerate(interventions))[tick.done :]:
            cause = f"intervention {self.ticks}.{number}"
            done = await self._interventions.apply(intervention, cause, self.ticks, now)
            self._publish([done, *kernel.take_events()])
            if "talk" in done.data:
                await self._answer(tick.player_line(done), f"{self.ticks}+talk {number}")
        tick.done = len(interventions)

    async def _answer(self, exchange: list[Utterance], prefix: str) -> None:
        """The resident first takes in whatever awaits it, such as its own story."""
        line = exchange[-1]
        resident, scene = self.residents[line.listener], Scene(self.world, self.now)
        deliveries = self._post.collect(line.listener, resident.plugin_set.channels, scene)
        results = self.world.bodies[line.listener].results
        if resident.mail or deliveries or results or resident.state.awake is None:
            seen = Senses(self.world, self.setup.settings.body.sight).of(line.listener)
            percepts, resident.mail = resident.mail + seen, []
            thinking = self._send(
                Thinking,
                f"think {line.id}",
                prefix,
                [line.listener],
                percepts=percepts,
                deliveries=deliveries,
            )
            self._dealer.observed([line.listener])
            self._open.proposals += await self._finish([thinking])
        work = self._send(Answering, line.id, prefix, [line.speaker, line.listener], lines=exchange)
        await self._finish([work])
        exchange += work.said[1:]

    async def _live(self, given: Sequence[Intervention], last: bool) -> None:
        now, kernel = self.now, self._kernel
        # An intervention given during a stop changes the tick, and so its steps' names.
        prefix = f"{self.ticks}" + (f"+{len(given)}" if given else "")
        strict = last or bool(self._open.done) or self._meetings.is_any_sitting(self.ticks)
        self._publish([*self._meetings.invite(self.ticks), *self._broadcasts()])

        unaware = self._away()
        for name, percepts, deliveries in self._thinkers(unaware):
            job = f"think {self.ticks} {name}"
            self._send(Thinking, job, prefix, [name], percepts=percepts, deliveries=deliveries)
        self._dealer.observed(self.world.bodies.keys() - unaware)
        fresh = await self._land(talks=False, for_all=strict)
        latest = {(type(p), p.resident): p for p in [*self._open.proposals, *fresh]}
        proposals = [
            p
            for p in self._open.proposals
            if latest[type(p), p.resident] is p
            and self.roster.linker.standing[p.resident] == "resident"
        ] + fresh
        proposals += self._interventions.proposals(proposals, now)

        end = self.setup.clock.at(self.ticks + 1)
        talks = kernel.decide(proposals, now, end, self._away(), unaware)
        self._publish(kernel.take_events())
        await self._poll(prefix)
        for number, circle in enumerate(circles(await self._meet(talks, prefix))):
            names = [name for talk in circle for name in (talk.resident, talk.partner)]
            self._send(Chatting, f"talk {self.ticks}.{number}", prefix, names, talks=circle)
        await self._land(talks=True, for_all=strict)
        self._publish(self._interventions.unsaid())
        self._interventions.drop_answers()

    async def _poll(self, prefix: str) -> None:
        for poll in self._meetings.polls(self.ticks):
            job, task = f"vote {self.ticks} {poll.name}", {"poll": poll.name, "ballot": poll.ballot}
            votes = [self._send(Voting, f"{job} {n}", prefix, [n], **task) for n in poll.present]
            await self._finish(votes)
            cast = (event for work in votes for event in work.history.events)
            self._publish([self._meetings.count(poll, cast)])

    async def _meet(self, talks: list[Talk], prefix: str) -> list[Talk]:
        """Starts the meetings' sittings, and returns the talks of those who are in none. A player
        who goes up to someone in a meeting speaks to the meeting."""
        for sitting in list(self._meetings.departures(self.ticks)):
            job = f"leave {self.ticks} {sitting.name}"
            await self._finish(
                [self._send(Meeting, job, prefix, sitting.departed, sitting=sitting)]
            )
        sittings = list(self._meetings.sittings(self.ticks))
        taken = {name for sitting in sittings for name in sitting.present}
        for sitting in sittings:
            guests = [t for t in talks if t.insistent and not t.private]
            guests = [t for t in guests if t.partner in sitting.present]
            guests = [t for t in guests if t.resident in sitting.present or t.resident not in taken]
            names = [*sitting.present, *(talk.resident for talk in guests)]
            job = f"sit {self.ticks} {sitting.name}"
            self._send(Meeting, job, prefix, names, sitting=sitting, guests=guests)
            taken.update(names)
        return [talk for talk in talks if taken.isdisjoint((talk.resident, talk.partner))]

    def _thinkers(self, away: set[str]) -> Iterable[tuple[str, list[Percept], list[Delivery]]]:
        """Idle is free: a resident thinks after an action or a talk, or on noticing something."""
        settings, now = self.setup.settings.body, self.now
        engaged = self._meetings.attending(self.ticks)
        has_places = not self.setup.scenario.is_a_feed_alone
        snapshot, scene = Senses(self.world, settings.sight, engaged), Scene(self.world, now)
        for name, resident in self.residents.items():
            if name in away:
                continue
            percepts, resident.mail = resident.mail + (snapshot.of(name) if has_places else []), []
            new = senses.noticed(percepts, resident.state.seen, settings.attention)
            is_done = has_places and self.world.bodies[name].act.until <= now
            is_due = is_done or resident.state.stirred
            deliveries = self._post.collect(name, resident.plugin_set.channels, scene)
            if name not in engaged and name not in self.roster.controlled:
                shown = self._post.show(name, resident.plugin_set.channels, scene)
                self._publish([exposure(name, each) for each in shown])
                deliveries += shown
            is_news = deliveries or any(percept.kind != "use" for percept in new)
            if is_news or (is_due and name not in self.roster.controlled):
                yield name, percepts, deliveries

    def _away(self) -> set[str]:
        """Those who are still thinking or talking."""
        return {name for work in self.jobs.running for name in work.job.stances}

    def _send(
        self, kind: type[Job], job: str, prefix: str, names: list[str], **task: Any
    ) -> RunningJob:
        stances = {name: self.stance(name) for name in names}
        return self._start(kind(id=job, tick=self.ticks, prefix=prefix, stances=stances, **task))

    def _start(self, job: Job) -> RunningJob:
        residents = self.residents
        return self.jobs.start(job, {n: residents[n].state for n in job.stances if n in residents})

    async def _land(self, talks: bool, for_all: bool) -> list[Proposal]:
        of_this_phase = [work for work in self.jobs.running if work.job.is_talk == talks]
        return await self._finish(await self.arrivals.wait(self.ticks, of_this_phase, for_all))

    async def _finish(self, landed: list[RunningJob]) -> list[Proposal]:
        """Files jobs in the order in which they began, whichever finished first."""
        jobs = self.jobs
        await asyncio.gather(*(work.task for work in landed))
        await jobs.check()
        for work in landed:
            for name, state in work.states.items():
                self.residents[name].state = state
            if isinstance(work.job, Meeting) and work.minutes:
                self._meetings.minutes[work.job.sitting.name] = work.minutes
            for event in work.history.events:
                self._follow_up(event)
            sent = (Utterance(**e.data) for e in work.history.events if e.kind == "message")
            self.evidence.add([*work.history.memories, *work.said, *sent])
            self._open.history.extend(work.history)
            jobs.show(work)
        self._dealer.settle(deed for work in landed for deed in work.deeds)
        self._publish(self._kernel.take_events())
        talks = [work for work in landed if work.said]
        overhearing = self._overhear(talks) if talks else []
        gone = set(landed)
        jobs.running = [work for work in jobs.running if work not in gone]
        if overhearing:
            await self._finish(overhearing)
        return [proposal for work in landed for proposal in work.proposals]

    def _broadcasts(self) -> Iterator[Event]:
        scene = Scene(self.world, self.now)
        for name, channel in self._post.channels.items():
            for number, text in enumerate(channel.broadcast(scene)):
                key = f"{name} {self.ticks}.{number}"
                sent = Utterance(id=key, conversation=key, speaker=name, listener="", text=text)
                yield Event(kind="message", data=sent.model_dump(mode="json") | {"channel": name})

    def _follow_up(self, event: Event) -> None:
        """Posts what the event sends, and lets memories cite it."""
        data = event.data
        if event.kind in ("intervention", "meeting", "message"):
            self.evidence.add_intervention(data["id"])
        elif event.kind == "deal":
            self.evidence.add_deal(data["id"], data["because"])
        if event.kind == "message" and data["listener"] in self.residents:
            self._post.send(data["listener"], delivery_of(data))
        self._post.note(event, self.now, self.setup.clock.at(self.ticks + 1))

    def _overhear(self, talks: list[RunningJob]) -> list[RunningJob]:
        away = self._away()
        idle = (n for n, r in self.residents.items() if n not in away and r.state.awake)
        return [
            self._send(Overhearing, f"overhear {talk.id} {name}", talk.prefix, [name], lines=lines)
            for talk, name, lines in overhearers(talks, self.world, idle, self.setup.settings)
        ]

    def _publish(self, events: list[Event]) -> None:
        self._open.history.events += events
        for event in events:
            self._follow_up(event)
            self.jobs.on_event(self.now, event)

    def _states(self) -> dict[StateKey, BaseModel]:
        states: dict[StateKey, BaseModel] = {}
        states |= {("body", name): body for name, body in self.world.bodies.items()}
        states |= {("object", name): state for name, state in self.world.objects.items()}
        states |= {("resident", name): r.state for name, r in self.residents.items()}
        states |= {("mailbox", name): box for name, box in self._post.mailboxes.items()}
        states |= {("meeting", name): kept for name, kept in self._meetings.minutes.items()}
        states |= {("stock", address): stock for address, stock in self.world.stocks.items()}
        return states
