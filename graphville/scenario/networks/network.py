"""What a network in a scenario may hold."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, model_validator

from graphville.scenario.part import Part
from graphville.scenario.selection import Share
from graphville.scenario.values import Name

MOST_EDGES = 2_000_000
# As a feed's `follows`, this word stands for the town's own network.
THE_TOWNS = "network"
Generator = Literal[
    "erdos_renyi",
    "watts_strogatz",
    "barabasi_albert",
    "powerlaw_cluster",
    "random_regular",
    "complete",
]
# They have NetworkX's names. Its `n` is the number of residents.
PARAMETERS: dict[Generator, tuple[str, ...]] = {
    "erdos_renyi": ("p",),
    "watts_strogatz": ("k", "p"),
    "barabasi_albert": ("m",),
    "powerlaw_cluster": ("m", "p"),
    "random_regular": ("d",),
    "complete": (),
}


class Edge(NamedTuple):
    source: str
    target: str
    kind: str = ""


def _as_networkx_has_it(name: Any) -> Any:
    words = str(name).lower().replace("-", " ").replace("\u2013", " ").split()
    return "_".join(words).removeprefix("nx.").removesuffix("_graph")


def _a_pair(value: Any) -> Any:
    if not isinstance(value, list | tuple) or len(value) not in (2, 3):
        raise ValueError("each should be two names, like [Ann, Bob] or [Ann, Bob, cousin].")
    return value


class Network(Part):
    """A file's name or a list of pairs alone will do. A stored run has only `edges`."""

    file: str | None = Field(None, description="An edge list, or GraphML.")
    edges: list[Annotated[Edge, BeforeValidator(_a_pair)]] | None = Field(
        None, max_length=MOST_EDGES
    )
    by: Name | None = Field(None, description="The attribute that edges give in place of a name.")
    directed: bool | None = Field(
        None, description="If left out, knowing goes both ways, and following one way."
    )
    generator: Annotated[Generator, BeforeValidator(_as_networkx_has_it)] | None = None
    k: int | None = Field(None, ge=2, multiple_of=2, description="Neighbours in the ring.")
    m: int | None = Field(None, ge=1, description="The edges that each new node brings.")
    d: int | None = Field(None, ge=1, description="Everyone's number of neighbours.")
    p: Share | None = Field(None, description="The chance of an edge, a rewiring or a triangle.")
    homophily: dict[Name, Share] = Field(
        {}, description="The share of edges between unlike residents to rewire, like {party: 0.8}."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_its_source_alone(cls, data: Any) -> Any:
        if isinstance(data, str) and data.strip().lower() == "nobody":
            return {"edges": []}
        if isinstance(data, str):
            return {"generator" if _as_networkx_has_it(data) in PARAMETERS else "file": data}
        return {"edges": data} if isinstance(data, list) else data

    @model_validator(mode="after")
    def _has_one_source(self) -> "Network":
        if sum(source is not None for source in (self.file, self.edges, self.generator)) != 1:
            raise ValueError("a network needs just one of: file, edges, generator.")
        given = {key for key in "kmdp" if getattr(self, key) is not None}
        if not self.generator:
            if given or self.homophily:
                raise ValueError("`k`, `m`, `d`, `p` and `homophily` go only with a `generator`.")
        elif given != set(needed := PARAMETERS[self.generator]):
            keys = " and ".join(f"`{key}`" for key in needed) or "none of `k`, `m`, `d` and `p`"
            raise ValueError(f"{self.generator} takes {keys}.")
        elif self.by or self.directed:
            raise ValueError("a generator's edges go both ways. Remove `by` and `directed`.")
        return self
