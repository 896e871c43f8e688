"""A run as it stood at one moment, for reading only."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from functools import cached_property

import numpy as np

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.graphs.plugin_loader import as_needed
from graphville.graphs.plugin_set import PluginSet
from graphville.graphs.wiring import Wiring
from graphville.memory.answering import Answers
from graphville.memory.forgetting import Forgotten
from graphville.memory.records import Memory, memory_id
from graphville.memory.scoring import Hit, Scorer, search
from graphville.memory.stream import Stream
from graphville.minds.embedders.embedder import Embedder
from graphville.nodes.briefing import Briefing, is_hidden
from graphville.nodes.context import Identity
from graphville.nodes.state import ResidentState
from graphville.progress import Progress
from graphville.questions.know_oneself import KnowOneself
from graphville.rules.gatherings import is_taking_part
from graphville.runs.records import StateKey
from graphville.runs.roster import Roster
from graphville.runs.starting import Layer, check_addresses_trusted
from graphville.runs.storage.chroma_sync import rows_in
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.runs.storage.migration import resident_state
from graphville.scenario.earlier_memories import past_of
from graphville.scenario.linking import match_name
from graphville.scenario.world_tree import build_tree
from graphville.settings import Settings
from graphville.world.proposals import Event
from graphville.world.state import Body
from graphville.world.tree import place_of

LONGEST_QUERY = 2000
# No mind has rated a seed before the first tick.
UNRATED_IMPORTANCE = 5
# The kinds of memory that each faculty makes.
_MADE_BY = {
    "observation": ("observation", "dialogue", "note", "episode"),
    "reflection": ("reflection",),
    "planning": ("plan",),
}


def hidden_kinds(faculties: Collection[str]) -> set[str]:
    return {kind for faculty in faculties for kind in _MADE_BY[faculty]}


class Past:
    """Takes in the tick that begins at `moment`, unless `with_its_tick` is false.

    `given` are the settings that the user gave, whose addresses may be sent the user's key.
    `plugin_set` holds the run's plug-ins, if the user gave them: one may bring its own scorer.
    """

    def __init__(
        self,
        log: RunLog,
        moment: datetime | None = None,
        given: Layer | None = None,
        plugin_set: PluginSet | None = None,
        with_its_tick: bool = True,
    ) -> None:
        self.log = log
        self.plugin_set = plugin_set or PluginSet()
        if self.plugin_set.plugins:
            as_needed(self.plugin_set, log.plugins)
        before = log.ticks_until(moment)
        self.now = moment or log.setup.clock.at(before)
        # A player's talk has begun the open tick.
        begun = log.ticks + bool(log.done_early())
        self.ticks = min(begun, before + (with_its_tick and log.setup.clock.at(before) == self.now))
        self.tree = build_tree(log.setup.scenario)
        self.roster = Roster(log.setup, self.tree)
        self.roster.catch_up(log, self.ticks)
        self.embed = Embedder(log.setup.settings, LogJournal(log))
        self.settings: Settings = log.setup.settings
        self._streams: dict[str, Stream] = {}
        self._answers: dict[str, Answers] = {}
        self._forgotten: dict[str, Forgotten] = {}
        self.given = given or {}

    @property
    def residents(self) -> list[str]:
        return list(self.roster.residents)

    @cached_property
    def minds(self) -> str:
        """Who answered the run's questions, like 'openai'. A run that was forked or resumed with
        another mind has several: 'rules and openai'. Fallbacks are counted in its report."""
        used = [self.log.settings_at(0), self.settings]
        named = [model for settings in used for model in (settings, *settings.models.values())]
        kinds = {model.name: model.mind for model in named}
        calls = "SELECT model, min(tick) FROM calls WHERE tick < ? GROUP BY model ORDER BY 2, 1"
        first_calls = dict(self.log.db.execute(calls, [self.ticks]))
        # What was planned before any model was called, the rules planned.
        plans = "SELECT 1 FROM memories WHERE kind = 'plan' AND created >= ? AND tick < ?"
        start, until = self.log.setup.clock.start, min(first_calls.values(), default=self.ticks)
        by_rules = self.log.db.execute(plans, [start.isoformat(), until]).fetchone()
        found = ["rules"] * bool(by_rules) + [kinds.get(name, name) for name in first_calls]
        if self.settings.mind == "rules" or not found:
            found.append(self.settings.mind)
        return " and ".join(dict.fromkeys(found))

    def note_missing_plugins(self, progress: Progress) -> None:
        """A run keeps only its plug-ins' names, so it cannot tell whether one had a scorer."""
        if self.log.plugins and not self.plugin_set.plugins:
            progress.note(
                f"This run was made with plug-ins ({', '.join(self.log.plugins)}) that are not "
                "loaded now, so memories are retrieved by the built-in scorer. If one of them has "
                "its own scorer, give them with --plugin."
            )

    def find(self, name: str) -> str:
        """Takes a full name or a first name, in any letter case. Those who left count too."""
        names = [*self.residents, *self.roster.departed]
        if found := match_name(name, names):
            return found
        hint = did_you_mean(name, names) or f" Some that there are: {', '.join(names[:5])}."
        raise InputError(f"There is no resident called '{name}'.{hint}")

    def identity(self, name: str) -> Identity:
        return self.roster.departed.get(name) or self.roster.residents[name].identity

    def wiring(self, name: str) -> Wiring:
        """The shape of a resident's own graph."""
        return self.log.wiring(name)

    def state(self, name: str) -> ResidentState:
        stored = self._states.get(("resident", name))
        return resident_state(stored) if stored else ResidentState(known=[])

    @cached_property
    def memories(self) -> dict[str, Memory]:
        return {memory.id: memory for memory in self.log.memories(before=self.ticks)}

    def load_seed_memories(self) -> None:
        """Before the first tick the log holds no memories, yet residents can be questioned on
        those that the scenario gives them."""
        if not min(self.ticks, self.log.ticks):
            for memory in self._first_memories():
                self.memories.setdefault(memory.id, memory)
            self._streams.clear()
            self._answers.clear()

    def stream(self, name: str) -> Stream:
        if name not in self._streams:
            stream = Stream(self.log.setup.scenario.language)
            for row in rows_in(self.log, self.embed, name, self.ticks):
                stream.restore(*row)
            if not min(self.ticks, self.log.ticks) and not len(stream):
                own = [memory for memory in self.memories.values() if memory.resident == name]
                stream.extend(own, self.embed([memory.text for memory in own]))
            self._streams[name] = stream
        return self._streams[name]

    def view(self, name: str, hide: Collection[str] = ()) -> Briefing:
        """The resident, as its own questions would have it now. `hide` names faculties."""
        setup, described = self.log.setup, self.roster.described[name]
        place, doing, has = "", "", setup.items.counted(described.has)
        if stored := self._states.get(("body", name)):
            body = Body.model_validate_json(stored)
            place, doing, has = place_of(setup.map.area_at(body.tile)), body.act.activity, body.has
        return Briefing(
            self.identity(name),
            self.state(name),
            self.stream(name),
            len(past_of(described, self.roster.people, setup.clock.start)),
            self.roster.people,
            self.settings,
            self.now,
            "" if setup.scenario.is_a_feed_alone else place,
            doing,
            has,
            hidden_kinds(hide),
        )

    def has_forgotten(self, memory: Memory) -> bool:
        name, rule = memory.resident, self.settings.forgetting
        if name not in self._forgotten:
            stream = self.stream(name) if rule else Stream()
            self._forgotten[name] = Forgotten(stream, self.now, rule, self._removed[name])
        return memory in self._forgotten[name]

    def remembered(self, name: str) -> list[Memory]:
        return [memory for memory in self.stream(name).memories if not self.has_forgotten(memory)]

    def recall(
        self,
        name: str,
        query: str,
        top: int,
        hide: Collection[str] = (),
        daily: bool = False,
        where: Callable[[Memory], bool] = lambda memory: True,
    ) -> list[Hit]:
        """Leaves the memories' access times as they were. `hide` names faculties."""
        if not query.strip() or len(query) > LONGEST_QUERY:
            raise InputError(f"A question or a query needs 1 to {LONGEST_QUERY:,} characters.")
        check_addresses_trusted(self.log, [self.settings.embedder_url], self.given)
        hidden, stream, retrieval = hidden_kinds(hide), self.stream(name), self.settings.retrieval

        def is_held(memory: Memory) -> bool:
            return (
                not is_hidden(memory, hidden) and not self.has_forgotten(memory) and where(memory)
            )

        scorer = self.scorer(name)
        if daily:
            vector = self.embed([query])[0]
            return search([stream], query, vector, self.now, retrieval, top, (), is_held, scorer)
        if name not in self._answers:
            embed_words = self.embed if self.embed.is_local else None
            self._answers[name] = Answers(stream, self.embed, embed_words)
        held = np.fromiter(map(is_held, stream.memories), bool)
        return self._answers[name].search(query, self.now, retrieval, top, held, scorer)

    def scorer(self, name: str) -> Scorer | None:
        """The scorer that a plug-in gave this resident, if any, even if they have left."""
        return self.plugin_set.for_resident(self.identity(name), self.roster.linker.standing).scorer

    def intention_behind(self, tick: int, act: Event) -> str | None:
        """The id of the intention that an act carries out. Version 0.1.0 logged none, but gave
        such an act one of a few fixed names, and cited the promise."""
        data = act.data
        is_old = tick < self._first_tick_with_intentions and data.get("because")
        promise = data["because"][0] if is_old and is_taking_part(data["activity"]) else None
        return data.get("intention") or promise

    @cached_property
    def _first_tick_with_intentions(self) -> int:
        """Residents have had them since they first read their own stories."""
        query = "SELECT tick FROM steps WHERE instr(visits, ?) ORDER BY tick LIMIT 1"
        row = self.log.db.execute(query, [f'["{KnowOneself.kind}"']).fetchone()
        return int(row[0]) if row else self.ticks

    def _first_memories(self) -> Iterator[Memory]:
        for name, resident in self.roster.residents.items():
            yield from resident.past
            for position, seed in enumerate(resident.mail, len(resident.past)):
                yield Memory(
                    id=memory_id(name, position),
                    resident=name,
                    kind="seed",
                    text=seed.text,
                    created=self.now,
                    importance=UNRATED_IMPORTANCE,
                    source="seed",
                    people=tuple(p for p in self.roster.people.find(seed.text) if p != name),
                )

    @cached_property
    def _removed(self) -> defaultdict[str | None, list[str]]:
        removed = defaultdict[str | None, list[str]](list)
        for _, event in self.log.events("forgetting", before=self.ticks):
            removed[event.resident] += event.data["memories"]
        return removed

    @cached_property
    def _states(self) -> dict[StateKey, bytes]:
        return self.log.states(self.ticks)
