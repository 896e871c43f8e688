"""A graph that can still be rewired, which LangGraph's own builder cannot be."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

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
# A resident has a graph for its step in daily life, for its turn in a talk, and for leaving one.
Occasion = Literal["step", "turn", "parting"]
# The names by which plug-ins find their place, in all three.
STAGES = ("perceive", "retrieve", "reflect", "plan", "react", "converse")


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
    """`nodes` are in the order in which they are best read. One that is None only holds a place,
    for other edits to find. `stages` gives the nodes behind a name, where they are not just the
    node of that name, and `spared` gives what is left of a node when its stage is replaced."""

    occasion: Occasion
    nodes: dict[str, Node | None]
    exits: dict[str, Exit]
    stages: dict[str, tuple[str, ...]] = field(default_factory=dict)
    spared: dict[str, Node] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.stages = {name: self.stages.get(name, (name,)) for name in STAGES}

    def one_of(self, **by_occasion: Node) -> Node | None:
        return by_occasion.get(self.occasion)

    def add(self, name: str, node: Node | None, then: str) -> None:
        """A node that only an edge added later leads to."""
        self._claim(name)
        then = self._find(then, END)[0]
        self._place(name, node, [*self.nodes, END].index(then), to(then))

    def add_before(self, anchor: str, name: str, node: Node | None) -> None:
        self.add(name, node, anchor)
        way = self.exits.pop(name)
        self._redirect(self._find(anchor, END)[0], name)
        self.exits[name] = way

    def add_after(self, anchor: str, name: str, node: Node | None) -> None:
        self._claim(name)
        last = self._find(anchor, START)[-1]
        self._place(name, node, [START, *self.nodes].index(last), self.exits[last])
        self.exits[last] = to(name)

    def replace(self, old: str, name: str, node: Node | None) -> None:
        """The old name still finds it, so that plug-ins written apart work together."""
        self.add_after(old, _NEW, node)
        replaced = self._find(old)
        for stage, nodes in self.stages.items():
            self.stages[stage] = (*nodes, _NEW) if nodes[-1] == replaced[-1] else nodes
        for each in replaced:
            if each in self.spared:
                self.nodes[each] = self.spared[each]
            else:
                self._drop(each)
        self._claim(name, replacing=old)
        self._rename(_NEW, name)

    def remove(self, name: str) -> None:
        for each in self._find(name):
            self._drop(each)

    def add_edge(self, source: str, target: str, label: str, when: Condition) -> None:
        last, target = self._find(source, START)[-1], self._find(target, END)[0]
        usual = self.exits[last]
        if label in usual.targets:
            raise InputError(f"'{source}' already has an edge called '{label}'. Rename this one.")

        async def router(state: Step, runtime: View) -> str:
            return label if await when(state, runtime) else await usual.label(state, runtime)

        self.exits[last] = Exit({**usual.targets, label: target}, router)

    def reached(self) -> set[str]:
        edges = [(one, end) for one, way in self.exits.items() for end in way.targets.values()]
        return nx.descendants(nx.DiGraph(edges), START)

    def compile(
        self,
        checkpointer: BaseCheckpointSaver[Any] | None = None,
        adapt: Callable[[Any], Any] = lambda function: function,
        builder: StateGraph[Any, Any, Any, Any] | None = None,
    ) -> Cognition:
        """`adapt` wraps every node and router. `builder` is an empty graph with other schemas."""
        for name in self.nodes.keys() - self.reached():
            del self.nodes[name], self.exits[name]
        for name in [name for name, node in self.nodes.items() if node is None]:
            self._drop(name)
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

    def _find(self, name: str, *also: str) -> tuple[str, ...]:
        name = {"START": START, "END": END}.get(name, name)
        if name not in (*self.stages, *also):
            hint = did_you_mean(name, self.stages) or f" The nodes are: {', '.join(self.stages)}."
            raise InputError(f"there is no node called '{name.strip('_')}'.{hint}")
        return self.stages.get(name, (name,))

    def _claim(self, name: str, replacing: str = "") -> None:
        """A built-in node that is only a part of a stage gives its name up."""
        if name in self.nodes and name in self.stages and name != replacing:
            raise InputError(f"there is already a node called '{name}'. Rename it, or replace it.")
        if not name.isidentifier() or name.strip("_").lower() in _NOT_NAMES:
            raise InputError(f"a node cannot be called '{name}'. Give its function another name.")
        if name in self.nodes:
            self._rename(name, f"usual_{name}")

    def _place(self, name: str, node: Node | None, position: int, way: Exit) -> None:
        nodes = list(self.nodes.items())
        self.nodes = dict([*nodes[:position], (name, node), *nodes[position:]])
        self.exits[name], self.stages[name] = way, (name,)

    def _rename(self, old: str, new: str) -> None:
        def named(name: str) -> str:
            return new if name == old else name

        self.nodes = {named(name): node for name, node in self.nodes.items()}
        self.spared = {named(name): node for name, node in self.spared.items()}
        self.stages = {stage: tuple(map(named, nodes)) for stage, nodes in self.stages.items()}
        if old == _NEW:
            self.stages = {new: self.stages.pop(_NEW)} | self.stages
        self.exits[new] = self.exits.pop(old)
        self._redirect(old, new)

    def _drop(self, name: str) -> None:
        """Whatever led to it now leads where it would have."""
        del self.nodes[name]
        onward = self.exits.pop(name)
        if name in onward.targets.values():
            raise InputError(f"'{name}' has an edge to itself, so it cannot be removed.")
        left = (
            (stage, tuple(n for n in nodes if n != name)) for stage, nodes in self.stages.items()
        )
        self.stages = {stage: nodes for stage, nodes in left if nodes}
        if not onward.router:
            self._redirect(name, *onward.targets.values())
        for source, way in self.exits.items():
            if name in way.targets.values():
                self.exits[source] = _joined(way, name, onward)

    def _redirect(self, old: str, new: str) -> None:
        for source, way in self.exits.items():
            targets = {label: new if end == old else end for label, end in way.targets.items()}
            self.exits[source] = Exit(targets, way.router)


_NEW = "_replacement"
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
