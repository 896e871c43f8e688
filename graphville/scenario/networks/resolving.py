"""A scenario's networks as edges between residents."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from graphville.scenario.networks.network import THE_TOWNS, Edge, Network
from graphville.scenario.yaml_file import KeyPath

if TYPE_CHECKING:
    from graphville.scenario.schema import Scenario

# It is given a network, where that is in the file, and the outside accounts that it may name.
Change = Callable[[Network, KeyPath, Collection[str]], Network]


def with_each_network(scenario: "Scenario", change: Change) -> "Scenario":
    feeds = {
        name: feed.model_copy(
            update={"follows": change(feed.follows, ("feeds", name, "follows"), feed.accounts)}
        )
        for name, feed in scenario.feeds.items()
        if feed.follows
    }
    network = scenario.network and change(scenario.network, (THE_TOWNS,), ())
    return scenario.model_copy(update={"network": network, "feeds": scenario.feeds | feeds})


def with_networks_drawn(scenario: "Scenario", seed: int) -> "Scenario":
    """A run stores the edges, so that another version of NetworkX cannot change its past."""
    return with_each_network(scenario, lambda network, *_: _drawn(network, scenario, seed))


def _drawn(network: Network, scenario: "Scenario", seed: int) -> Network:
    if not network.generator:
        return network
    from graphville.scenario.networks.generating import generated

    people = {resident.name: resident.attributes for resident in scenario.residents}
    return Network.model_construct(edges=generated(network, people, seed), directed=False)


def edges(network: Network, scenario: "Scenario", seed: int) -> list[tuple[str, str]]:
    """A feed's follows, each as the follower and the followed."""
    if network.file == THE_TOWNS and scenario.network:
        return list(_kinds(_drawn(scenario.network, scenario, seed), is_mutual=True))
    return list(_kinds(_drawn(network, scenario, seed), is_mutual=False))


def acquaintances(scenario: "Scenario") -> dict[str, dict[str, str]]:
    """Whom each resident of a drawn scenario knows, with the kind of tie if the edge has one."""
    known: dict[str, dict[str, str]] = {}
    pairs = _kinds(scenario.network, is_mutual=True) if scenario.network else {}
    for (name, other), kind in pairs.items():
        known.setdefault(name, {})[other] = kind
    return known


def _kinds(network: Network, is_mutual: bool) -> dict[tuple[str, str], str]:
    """`is_mutual` holds unless the network says. An edge's own kind comes before its mirror's."""
    given = network.edges or []
    if is_mutual if network.directed is None else not network.directed:
        given = [*given, *(Edge(target, source, kind) for source, target, kind in given)]
    kinds: dict[tuple[str, str], str] = {}
    for source, target, kind in given:
        kinds[source, target] = kinds.get((source, target)) or kind
    return kinds
