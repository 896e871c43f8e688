"""Who is in town: residents, those of them under the user's control, and visitors."""

from dataclasses import dataclass, field
from typing import Any, Literal

from graphville.graphs.plugin_set import PluginSet
from graphville.memory.records import Memory
from graphville.memory.stream import Stream
from graphville.nodes.context import Identity
from graphville.nodes.state import ResidentState
from graphville.questions.header import Persona
from graphville.runs.records import Setup
from graphville.runs.storage.log import EVERY_TICK, RunLog
from graphville.scenario import schema
from graphville.scenario.acquaintance import Acquaintance
from graphville.scenario.earlier_memories import past_of
from graphville.scenario.linking import Linker
from graphville.scenario.own_words import known_attributes
from graphville.scenario.schema import Intervention
from graphville.scenario.world_tree import Knowledge, own_bed, own_room
from graphville.text.names import People, Places
from graphville.text.phrases import speaking
from graphville.text.words import clip
from graphville.world.proposals import Act, Proposal
from graphville.world.senses import Percept
from graphville.world.tree import WorldTree, place_of


@dataclass
class Resident:
    identity: Identity
    state: ResidentState
    plugin_set: PluginSet
    # What it remembers from before the start, which its first step stores.
    past: list[Memory]
    stream: Stream
    # Seeds and whispers, which reach the resident at its next step.
    mail: list[Percept] = field(default_factory=list)

    def tell(
        self, kind: Literal["seed", "whisper", "forget"], text: str, cause: str | None = None
    ) -> None:
        self.mail.append(Percept(kind=kind, subject="", state="", text=text, cause=cause))


class Roster:
    """It follows from the scenario and the logged interventions, so it needs no saving."""

    def __init__(self, setup: Setup, tree: WorldTree) -> None:
        scenario = setup.scenario
        self.residents: dict[str, Resident] = {}
        self.departed: dict[str, Identity] = {}
        # As the scenario or an intervention gave them, with those who have left.
        self.described: dict[str, schema.Resident] = {}
        self._scenario, self._language = scenario, scenario.language
        self.homes: dict[str, str] = {}
        self.controlled: set[str] = set()
        private = (place for place in scenario.places if tree.rules(place).private)
        self.places = Places(
            scenario.places, [*private, *(each.name for each in scenario.residents)]
        )
        self.items = setup.items.names
        self.linker = Linker(scenario)
        self._stories = {each.name: each.about for each in scenario.residents}
        self.people = People(self.linker.standing, self._stories, self._language)
        self.tree = tree
        # Each intervention that was done, with its id.
        self.changes: list[tuple[Intervention, str]] = []
        self._plugin_set, self._start = setup.all_plugins, scenario.start
        self._fitted: dict[PluginSet, list[str]] = {}
        self._acquaintance = Acquaintance(scenario)
        self._knowledge = Knowledge(tree, setup.map, self.places)
        for described in scenario.residents:
            self._settle(described, None)

    def present(self) -> list[str]:
        return [name for name, standing in self.linker.standing.items() if standing != "gone"]

    @property
    def settled(self) -> int:
        """How many have ever lived here."""
        return sum(map(len, self._fitted.values()))

    def graphs(self) -> list[dict[str, Any]]:
        """Each graph's shape and who has it, so that it can be drawn without the plug-ins."""
        return [
            {key: each.model_dump() for key, each in plugin_set.wirings().items()}
            | {"residents": names}
            for plugin_set, names in self._fitted.items()
        ]

    def refit(self, plugin_set: PluginSet) -> None:
        if plugin_set != self._plugin_set:
            self._plugin_set = plugin_set
            for resident in self.residents.values():
                resident.plugin_set = plugin_set.for_resident(
                    resident.identity, self.linker.standing
                )

    def rules_for(self, proposal: Proposal) -> list[Any]:
        """Those of its plug-ins. A visitor is under the ones that are for everybody."""
        resident = self.residents.get(proposal.resident)
        plugin_set = resident.plugin_set if resident else self._plugin_set.for_anyone()
        return list(plugin_set.act_rules if isinstance(proposal, Act) else plugin_set.talk_rules)

    def catch_up(self, log: RunLog, before: int = EVERY_TICK) -> None:
        for _, event in log.events("intervention", before=before):
            if "skipped" not in event.data:
                given = {key: value for key, value in event.data.items() if key != "id"}
                self.change(Intervention.model_validate(given), event.data["id"])

    def change(self, given: Intervention, cause: str) -> Intervention | str:
        """Returns the intervention with its names made exact, or why it cannot be done."""
        linked = self.linker.intervention(given)
        if faults := self.linker.faults:
            self.linker.faults = []
            return " ".join(fault.problem for fault in faults)
        name = linked.subject
        self.changes.append((given, cause))
        if linked.add or linked.visit:
            self._stories |= {name: linked.add.about} if linked.add else {}
            self.people = People(self.linker.standing, self._stories, self._language)
        if linked.add:
            for address in filter(None, (linked.add.home, linked.add.work)):
                self.tree.give_key(name, address)
            self._settle(linked.add, cause)
        elif linked.remove and name in self.residents:
            self.departed[name] = self.residents.pop(name).identity
        elif linked.control:
            self.controlled.add(name)
        elif linked.release:
            self.controlled.remove(name)
        return linked

    def _settle(self, described: schema.Resident, cause: str | None) -> None:
        name, short = described.name, self.people.short(described.name)
        statements = schema.statements(described.about, self._language)
        self.described[name] = described
        with speaking(self._language):
            statements += known_attributes(self._scenario, described, short)
            past = past_of(described, self.people, self._start)
        role, traits = clip(statements[0], 160), described.traits or ""
        persona = Persona(name=name, short=short, role=role, age=described.age, traits=traits)
        room = own_room(described, self.tree)
        bed, acquainted = own_bed(room, self.tree), self._acquaintance.of(described)
        identity = Identity(persona, room, bed, described.work, statements, acquainted)
        plugin_set = self._plugin_set.for_resident(identity, self.linker.standing)
        self._fitted.setdefault(plugin_set, []).append(name)
        state = ResidentState(known=self._knowledge.of(described))
        self.residents[name] = Resident(
            identity,
            state,
            plugin_set,
            past,
            Stream(self._language),
        )
        self.homes[name] = place_of(described.home)
        for statement in statements:
            self.residents[name].tell("seed", statement, cause)
