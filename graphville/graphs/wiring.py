"""The shape of a compiled graph, as plain data that can be stored and drawn."""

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


def wiring_of(compiled: Any) -> Wiring:
    edges = [
        Edge(source=e.source, target=e.target, label=str(e.data or ""), conditional=e.conditional)
        for e in compiled.get_graph().edges
    ]
    return Wiring(nodes=[START, *(n for n in compiled.nodes if n != START), END], edges=edges)
