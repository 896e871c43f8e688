"""The shape of a compiled graph, as plain data that can be stored and drawn."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import Any

from langgraph.constants import END, START
from pydantic import BaseModel


class Edge(BaseModel, frozen=True):
    source: str
    target: str
    label: str = ""
    conditional: bool = False


class Wiring(BaseModel, frozen=True):
    """`nodes` are in the order in which they are best read, from START to END."""

    nodes: list[str]
    edges: list[Edge]

    def expanded(self, subgraphs: Mapping[str, "Wiring"]) -> "Wiring":
        """With the subgraphs in place of their nodes. What several of them have is drawn once."""
        nodes = (subgraphs[n].nodes[1:-1] if n in subgraphs else [n] for n in self.nodes)
        found = [edge for edge in self.edges if not {edge.source, edge.target} & set(subgraphs)]
        for name, inner in subgraphs.items():
            way_in = next(edge for edge in self.edges if edge.target == name)
            way_out = next(edge for edge in self.edges if edge.source == name)
            for edge in inner.edges:
                is_shared = all(edge.source in other.nodes for other in subgraphs.values())
                source = way_in.source if edge.source == START else edge.source
                target = way_out.target if edge.target == END else edge.target
                label = edge.label or way_in.label * is_shared
                found.append(Edge(source=source, target=target, label=label))
        labels = {(e.source, e.target): dict[str, None]() for e in found}
        for edge in found:
            labels[edge.source, edge.target][edge.label] = None
        ways = Counter(source for source, _ in labels)
        edges = [
            Edge(
                source=a, target=b, label=", ".join(names) * (ways[a] > 1), conditional=ways[a] > 1
            )
            for (a, b), names in labels.items()
        ]
        return Wiring(nodes=list(dict.fromkeys(chain(*nodes))), edges=edges)


def wiring_of(compiled: Any) -> Wiring:
    edges = [
        Edge(source=e.source, target=e.target, label=str(e.data or ""), conditional=e.conditional)
        for e in compiled.get_graph().edges
    ]
    return Wiring(nodes=[START, *(n for n in compiled.nodes if n != START), END], edges=edges)
