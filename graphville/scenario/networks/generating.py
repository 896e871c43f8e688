"""Draws a network with one of NetworkX's generators, and then rewires it for homophily."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random

import networkx as nx

from graphville.chance import number
from graphville.faults import Fault
from graphville.scenario.networks.network import MOST_EDGES, PARAMETERS, Edge, Network
from graphville.scenario.selection import People, hint_among
from graphville.scenario.yaml_file import KeyPath

_SHUFFLES = 20


def generated(network: Network, people: People, seed: int) -> list[Edge]:
    """Residents take the nodes by lot, so their order in the file makes nobody a hub."""
    assert network.generator
    names = sorted(people, key=lambda name: (number(seed, "network", name), name))
    lots = Random(number(seed, "network"))
    given = {key: getattr(network, key) for key in PARAMETERS[network.generator]}
    # NetworkX's own `erdos_renyi_graph` tries every pair, which a crowd has too many of.
    function = {"erdos_renyi": "fast_gnp_random"}.get(network.generator, network.generator)
    graph = getattr(nx, f"{function}_graph")(
        n=len(names), **given, **({"seed": lots} if given else {})
    )
    homophily = {key.lower(): share for key, share in network.homophily.items()}
    values = [{key: people[name].get(key, "").casefold() for key in homophily} for name in names]
    _rewire(graph, values, homophily, lots)
    return [Edge(names[a], names[b]) for a, b in graph.edges]


def _rewire(
    graph: "nx.Graph[int]", values: list[dict[str, str]], shares: Mapping[str, float], lots: Random
) -> None:
    """Cuts edges between unlike nodes, and joins the loose ends to like ones. So degrees stay."""
    ends: dict[tuple[tuple[str, str], ...], list[int]] = defaultdict(list)
    for a, b in list(graph.edges) if shares else ():
        to_match = [key for key, share in shares.items() if lots.random() < share]
        if any(values[a][key] != values[b][key] for key in to_match):
            graph.remove_edge(a, b)
            for node in (a, b):
                ends[tuple((key, values[node][key]) for key in to_match)].append(node)
    _join(graph, [node for alike in ends.values() for node in _join(graph, alike, lots)], lots)


def _join(graph: "nx.Graph[int]", ends: list[int], lots: Random) -> list[int]:
    """Returns the ends that found no new partner."""
    for _ in range(_SHUFFLES):
        lots.shuffle(ends)
        left = ends[len(ends) // 2 * 2 :]
        for a, b in zip(ends[::2], ends[1::2], strict=False):
            if a == b or graph.has_edge(a, b):
                left += a, b
            else:
                graph.add_edge(a, b)
        ends = left
    return ends


def faults_of_generator(network: Network, people: People, path: KeyPath) -> list[Fault]:
    size, faults = len(people), []
    keys = list(dict.fromkeys(key for own in people.values() for key in own))
    for key in (key for key in network.homophily if key.lower() not in keys):
        problem = f"no resident has an attribute called '{key}'.{hint_among(key, keys)}"
        faults.append(Fault((*path, "homophily"), problem))
    for key in (key for key in "kmd" if (getattr(network, key) or 0) >= size):
        faults.append(Fault((*path, key), f"should be less than the {size:,} residents."))
    if size * (network.d or 0) % 2:
        faults.append(Fault((*path, "d"), "should be even, as the number of residents is odd."))
    share = 1 if network.p is None else network.p
    degree = network.k or network.d or 2 * (network.m or 0) or share * (size - 1)
    if not faults and size * degree / 2 > MOST_EDGES:
        faults.append(Fault(path, f"would have over the limit of {MOST_EDGES:,} edges."))
    return faults
