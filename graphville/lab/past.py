"""A run as it stood at one moment, for reading only."""

from collections.abc import Collection
from datetime import datetime
from functools import cached_property

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.graphs.wiring import Wiring
from graphville.memory.records import Memory
from graphville.memory.scoring import Hit, for_questions, search
from graphville.memory.stream import Stream
from graphville.minds.embedders.embedder import Embedder
from graphville.nodes.context import Identity
from graphville.nodes.state import ResidentState
from graphville.runs.records import StateKey
from graphville.runs.roster import Roster
from graphville.runs.starting import Layer, check_addresses_trusted
from graphville.runs.storage.chroma_sync import rows_in
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.scenario.linking import match_name
from graphville.scenario.world_tree import build_tree
from graphville.settings import Settings

LONGEST_QUERY = 2000
# The kinds of memory that each faculty makes.
_MADE_BY = {
    "observation": ("observation", "dialogue"),
    "reflection": ("reflection",),
    "planning": ("plan",),
}


def hidden_kinds(faculties: Collection[str]) -> set[str]:
    return {kind for faculty in faculties for kind in _MADE_BY[faculty]}


class Past:
    """Takes in the tick that begins at `moment`, so that what happened then is remembered.

    `given` are the settings that the user gave, whose addresses may be sent the user's key.
    """

    def __init__(
        self, log: RunLog, moment: datetime | None = None, given: Layer | None = None
    ) -> None:
        self.log = log
        before = log.ticks_until(moment)
        self.ticks = min(log.ticks, before + (log.setup.clock.at(before) == moment))
        self.now = moment or log.setup.clock.at(self.ticks)
        self.tree = build_tree(log.setup.scenario)
        self.roster = Roster(log.setup, self.tree)
        self.roster.catch_up(log, self.ticks)
        self.embed = Embedder(log.setup.settings, LogJournal(log))
        self.settings: Settings = log.setup.settings
        self._streams: dict[str, Stream] = {}
        self.given = given or {}

    @property
    def residents(self) -> list[str]:
        return list(self.roster.residents)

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
        return ResidentState.model_validate_json(stored) if stored else ResidentState(known=[])

    @cached_property
    def memories(self) -> dict[str, Memory]:
        return {memory.id: memory for memory in self.log.memories(before=self.ticks)}

    def stream(self, name: str) -> Stream:
        if name not in self._streams:
            self._streams[name] = Stream()
            for row in rows_in(self.log, self.embed, name, self.ticks):
                self._streams[name].restore(*row)
        return self._streams[name]

    def recall(
        self, name: str, query: str, top: int, hide: Collection[str] = (), daily: bool = False
    ) -> list[Hit]:
        """Leaves the memories' access times as they were. `hide` names faculties."""
        if not query.strip() or len(query) > LONGEST_QUERY:
            raise InputError(f"A question or a query needs 1 to {LONGEST_QUERY:,} characters.")
        check_addresses_trusted(self.log, [self.settings.embedder_url], self.given)
        hidden = hidden_kinds(hide)
        retrieval = self.settings.retrieval if daily else for_questions(self.settings.retrieval)
        vector = self.embed([query])[0]
        return search(
            [self.stream(name)],
            query,
            vector,
            self.now,
            retrieval,
            top,
            where=lambda m: m.kind not in hidden,
            scorer=resident.plugin_set.scorer
            if (resident := self.roster.residents.get(name))
            else None,
        )

    @cached_property
    def _states(self) -> dict[StateKey, bytes]:
        return self.log.states(self.ticks)
