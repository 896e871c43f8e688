"""A graph that can still be rewired, which LangGraph's own builder cannot be."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import networkx as nx
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.nodes.context import Context
from graphville.nodes.state import Step

Cognition = CompiledStateGraph[Step, Context, Step, Step]
View = Runtime[Context]
Node = Callable[[Step, View], Awaitable[Step]]
Router = Callable[[Step, View], Awaitable[str]]
Condition = Callable[[Step, View], Awaitable[bool]]


@dataclass(frozen=True)
class Exit:
    """Where a node leads. The router picks a label; with one way out there is no need of one."""

    targets: Mapping[str, str]
    router: Router | None = None

    async def label(self, state: Step, runtime: View) -> str:
        return await self.router(state, runtime) if self.router else next(iter(self.targets))


def to(target: str) -> Exit:
    return Exit({"otherwise": target})


@dataclass
class Blueprint:
    """`nodes` are in the order in which they are best read."""

    nodes: dict[str, Node]
    exits: dict[str, Exit]
    _renamed: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, node: Node, then: str) -> None:
        """A node that only an edge added later leads to."""
        then = self._find(then, END)
        self._place(name, node, [*self.nodes, END].index(then))
        self.exits[name] = to(then)

    def add_before(self, anchor: str, name: str, node: Node) -> None:
        anchor = self._find(anchor, END)
        self._redirect(anchor, name)
        self.add(name, node, anchor)

    def add_after(self, anchor: str, name: str, node: Node) -> None:
        anchor = self._find(anchor, START)
        self._place(name, node, [START, *self.nodes].index(anchor))
        self.exits[name], self.exits[anchor] = self.exits[anchor], to(name)

    def replace(self, old: str, name: str, node: Node) -> None:
        """The old name still finds it, so that plug-ins written apart work together."""
        old = self._find(old)
        position = list(self.nodes).index(old)
        del self.nodes[old]
        self._place(name, node, position)
        self.exits[name] = self.exits.pop(old)
        self._redirect(old, name)
        self._renamed[old] = name

    def remove(self, name: str) -> None:
        """Whatever led to it now leads where it would have."""
        name = self._find(name)
        del self.nodes[name]
        onward = self.exits.pop(name)
        if name in onward.targets.values():
            raise InputError(f"'{name}' has an edge to itself, so it cannot be removed.")
        for source, way in self.exits.items():
            if name in way.targets.values():
                self.exits[source] = _joined(way, name, onward)

    def add_edge(self, source: str, target: str, label: str, when: Condition) -> None:
        source, target = self._find(source, START), self._find(target, END)
        usual = self.exits[source]
        if label in usual.targets:
            raise InputError(f"'{source}' already has an edge called '{label}'. Rename this one.")

        async def router(state: Step, runtime: View) -> str:
            return label if await when(state, runtime) else await usual.label(state, runtime)

        self.exits[source] = Exit({**usual.targets, label: target}, router)

    def check(self) -> None:
        edges = [
            (source, end) for source, way in self.exits.items() for end in way.targets.values()
        ]
        reached = nx.descendants(nx.DiGraph(edges), START)
        if stranded := [name for name in self.nodes if name not in reached]:
            raise InputError(
                f"no edge leads to the node '{stranded[0]}'. Place it `before` or `after` another, "
                "or add an edge to it."
            )

    def compile(
        self,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
        adapt: Callable[[Any], Any] = lambda function: function,
        builder: StateGraph[Any, Any, Any, Any] | None = None,
    ) -> Cognition:
        """`adapt` wraps every node and router. `builder` is an empty graph with other schemas."""
        graph = builder or StateGraph(Step, context_schema=Context)
        for name, node in self.nodes.items():
            graph.add_node(name, adapt(node))
        for source, way in self.exits.items():
            targets: dict[Hashable, str] = dict(way.targets.items())
            if way.router:
                graph.add_conditional_edges(source, adapt(way.router), targets)
            else:
                graph.add_edge(source, *way.targets.values())
        return graph.compile(checkpointer, name="resident")

    def _find(self, name: str, *also: str) -> str:
        name = {"START": START, "END": END}.get(name, name)
        while name not in self.nodes and self._renamed.get(name, name) != name:
            name = self._renamed[name]
        if name not in (*self.nodes, *also):
            hint = did_you_mean(name, self.nodes) or f" The nodes are: {', '.join(self.nodes)}."
            raise InputError(f"there is no node called '{name.strip('_')}'.{hint}")
        return name

    def _place(self, name: str, node: Node, position: int) -> None:
        if name in self.nodes:
            raise InputError(f"there is already a node called '{name}'. Rename it, or replace it.")
        if not name.isidentifier() or name.strip("_").lower() in _NOT_NAMES:
            raise InputError(f"a node cannot be called '{name}'. Give its function another name.")
        nodes = list(self.nodes.items())
        self.nodes = dict([*nodes[:position], (name, node), *nodes[position:]])

    def _redirect(self, old: str, new: str) -> None:
        for source, way in self.exits.items():
            targets = {label: new if end == old else end for label, end in way.targets.items()}
            self.exits[source] = Exit(targets, way.router)


# LangGraph's own, and the words that Mermaid would not take for a node.
_NOT_NAMES = ("start", "end", "interrupt", "graph", "subgraph", "style", "class", "click")


def _joined(way: Exit, removed: str, onward: Exit) -> Exit:
    targets = {label: end for label, end in way.targets.items() if end != removed}
    for label, end in onward.targets.items():
        if end not in targets.values():
            targets[f"{label}, past {removed}" if label in targets else label] = end
    labels = {end: label for label, end in targets.items()}

    async def router(state: Step, runtime: View) -> str:
        label = await way.label(state, runtime)
        if way.targets[label] != removed:
            return label
        return labels[onward.targets[await onward.label(state, runtime)]]

    return Exit(targets, router if len(targets) > 1 else None)
