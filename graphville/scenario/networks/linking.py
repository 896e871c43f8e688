"""Takes in the networks' files, and matches each edge's ends to residents."""

import os
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from graphville.errors import InputError
from graphville.faults import Fault, did_you_mean
from graphville.scenario.aiming import with_groups
from graphville.scenario.networks.files import EdgeFile, read_edges
from graphville.scenario.networks.generating import faults_of_generator
from graphville.scenario.networks.network import THE_TOWNS, Edge, Network
from graphville.scenario.networks.resolving import with_each_network
from graphville.scenario.schema import Scenario
from graphville.scenario.selection import People, hint_among
from graphville.scenario.yaml_file import KeyPath
from graphville.text.words import clip, one_line

MOST_STRANGERS_SHOWN = 10


def with_linked_networks(
    scenario: Scenario, folder: Path, notes: list[str]
) -> tuple[Scenario, list[Fault]]:
    faults: list[Fault] = []

    def linked(network: Network, path: KeyPath, accounts: Collection[str]) -> Network:
        people = {r.name: r.attributes for r in with_groups(scenario, 0).residents}
        if network.generator:
            faults.extend(faults_of_generator(network, people, path))
        elif network.file == THE_TOWNS and path != (THE_TOWNS,):
            if not scenario.network:
                faults.append(Fault(path, "the scenario has no `network` to follow."))
        else:
            try:
                names = _Names(people, network.by, accounts)
                given = _edges_given(network, folder, names)
            except InputError as error:
                faults.append(Fault(path, str(error)))
                return network
            notes.extend(f"{network.file}: {note}" for note in given.notes)
            edges = names.linked(given, network.file, path, faults)
            directed = given.directed if network.directed is None else network.directed
            return Network.model_construct(edges=edges, directed=directed)
        return network

    return with_each_network(scenario, linked), faults


def _edges_given(network: Network, folder: Path, names: "_Names") -> EdgeFile:
    if not network.file:
        return EdgeFile([(None, edge) for edge in network.edges or ()])
    path = folder / network.file.strip().replace("\\", "/")
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises if the name is too long)
        hint = did_you_mean(path.name, (file.name for file in folder.iterdir()))
        raise InputError(f"there is no file {clip(str(path), 200)}.{hint}")
    return read_edges(path, lambda text: bool(names.fitting(text)))


class _Names:
    """Matches as `match_name` does, but by an index, as a crowd has many edges."""

    def __init__(self, people: People, by: str | None, accounts: Collection[str]) -> None:
        self._accounts, self._by = accounts, by and by.lower()
        keys = list(dict.fromkeys(key for own in people.values() for key in own))
        if self._by and self._by not in keys:
            hint = hint_among(self._by, keys)
            raise InputError(f"no resident has an attribute called '{by}'.{hint}")
        self._called = {n: own.get(self._by, "") if self._by else n for n, own in people.items()}
        self._called |= {account: account for account in accounts}
        self._whole, self._first, self._any = (defaultdict[str, list[str]](list) for _ in range(3))
        for name, called in self._called.items():
            self._whole[_folded(called)].append(name)
            for position, word in enumerate([] if by else _folded(called).split()):
                (self._any if position else self._first)[word].append(name)

    def fitting(self, text: str) -> list[str]:
        if not (key := _folded(text)):
            return []
        return self._whole.get(key) or self._first.get(key) or self._any.get(key) or []

    def linked(
        self, given: EdgeFile, file: str | None, path: KeyPath, faults: list[Fault]
    ) -> list[Edge]:
        """Nobody is their own neighbour, and an outside account follows nobody."""
        edges, strangers = dict[Edge, None](), dict[str, int | None]()
        for line, edge in given.edges:
            sources, targets = self.fitting(edge.source), self.fitting(edge.target)
            for text, found in ((edge.source, sources), (edge.target, targets)):
                if len(found) != 1:
                    strangers.setdefault(text, line)
            if sources and targets and sources != targets and sources[0] not in self._accounts:
                edges[Edge(sources[0], targets[0], clip(one_line(edge.kind), 80))] = None
        for text, line in list(strangers.items())[:MOST_STRANGERS_SHOWN]:
            where = f"{file}, line {line}: " if line else f"{file}: " if file else ""
            is_first = line == 1 and not any(map(self.fitting, given.edges[0][1][:2]))
            hint = " If this line is a header, call its columns source and target." * is_first
            faults.append(Fault(path, where + self._problem(text) + hint))
        if (more := len(strangers) - MOST_STRANGERS_SHOWN) > 0:
            faults.append(Fault(path, f"{more:,} more names in its edges fit nobody."))
        return list(edges)

    def _problem(self, text: str) -> str:
        if not text.strip():
            return "an edge needs two names, like Ann,Bob."
        shown = clip(one_line(text), 100)
        if several := self.fitting(text):
            return f"an edge's '{shown}' could be {several[0]} or {several[1]}."
        hint = did_you_mean(shown, filter(None, self._called.values()))
        if self._by:
            return f"an edge leads to nobody: no resident's {self._by} is '{shown}'.{hint}"
        if any(map(str.isdigit, shown)) and not hint:
            hint = " If it is the value of an attribute, name that, as in `by: id`."
        return f"an edge leads to nobody: there is no resident called '{shown}'.{hint}"


def _folded(text: str) -> str:
    """Tools that forbid spaces in a name put underscores there."""
    return one_line(text.replace("_", " ").replace("\u2019", "'")).casefold().removeprefix("@")
