"""The evidence DAG: an edge leads from a memory or an utterance to what it rests on."""

from collections.abc import Iterable, Sequence

import networkx as nx

from graphville.memory.records import Memory, Utterance


class Evidence:
    """Utterances and deals are the only bridges between residents. Seeds, observations and
    interventions are where every path ends."""

    def __init__(self) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()

    def add_intervention(self, intervention: str) -> None:
        self.graph.add_node(intervention, owner=None)

    def add_deal(self, deal: str, because: Iterable[str]) -> None:
        self.graph.add_node(deal, owner=None)
        self.graph.add_edges_from((deal, cited) for cited in because)

    def add(self, records: Sequence[Memory | Utterance]) -> None:
        """Refuses evidence that does not exist, or that is in another resident's head."""
        for record in records:
            owner = record.resident if isinstance(record, Memory) else None
            self.graph.add_node(record.id, owner=owner)
        for record in records:
            citer = record.resident if isinstance(record, Memory) else record.speaker
            for cited in record.evidence:
                if cited not in self.graph or self.graph.nodes[cited]["owner"] not in (None, citer):
                    raise ValueError(f"{record.id} cites {cited}, which {citer} cannot know")
                self.graph.add_edge(record.id, cited)

    def origins(self, record: str) -> list[str]:
        """The ends of all paths from a record."""
        reached: Iterable[str] = nx.dfs_preorder_nodes(self.graph, record)
        return [node for node in reached if not self.graph.out_degree(node)]
