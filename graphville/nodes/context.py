"""What nodes are lent for one step, to read and never to change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from graphville.memory.scoring import Scorer
from graphville.memory.stream import Stream
from graphville.minds.mind import Answerer
from graphville.questions.header import Persona
from graphville.settings import Settings
from graphville.text.names import People, Places
from graphville.world.actions import Action
from graphville.world.channels import CHANNELS
from graphville.world.channels.channel import Channel
from graphville.world.state import Body
from graphville.world.things import Lot
from graphville.world.tiles import TileMap
from graphville.world.tree import WorldTree


@dataclass(frozen=True)
class Identity:
    """The part of a resident that the scenario fixes."""

    persona: Persona
    home: str
    bed: str
    work: str | None
    statements: list[str]
    # Those whom it knows from the start, by its home, its work or the network, and as what.
    acquainted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Commons:
    """What all residents of a run have in common. `people` and `places` only recognise names."""

    settings: Settings
    mind: Answerer
    tree: WorldTree
    map: TileMap
    people: People
    places: Places
    homes: dict[str, str]
    items: Sequence[str] = ()


@dataclass(frozen=True)
class Context:
    """One resident's view: its own body and its own stream, and nobody else's."""

    commons: Commons
    identity: Identity
    tick: int
    now: datetime
    body: Body
    area: str
    stream: Stream
    earlier_memories: int = 0
    controlled: bool = False
    scorer: Scorer | None = None
    # Those that its plug-ins add.
    actions: Mapping[str, Action] = field(default_factory=dict)
    # The stock that it can see.
    lots: Sequence[Lot] = ()
    channels: Mapping[str, Channel] = field(default_factory=CHANNELS.copy)
