"""Where everyone is and what state things are in."""

from dataclasses import dataclass, field

from graphville.world.proposals import Act, Frozen, Rejection
from graphville.world.things import Goods, Offer, Result, Stock
from graphville.world.tiles import Tile, TileMap
from graphville.world.tree import WorldTree

IDLE = "idle"


class Body(Frozen):
    home: str
    tile: Tile
    goal: Tile
    act: Act
    rejections: tuple[Rejection, ...] = ()
    has: dict[str, int] = {}
    # Those made to it, which it has yet to answer.
    offers: tuple[Offer, ...] = ()
    results: tuple[Result, ...] = ()

    @property
    def arrived(self) -> bool:
        return self.tile == self.goal

    @property
    def asleep(self) -> bool:
        return self.act.asleep and self.arrived


class ObjectState(Frozen):
    """A state that lasts until someone changes it. `cause` is the intervention that set it."""

    state: str
    alarming: bool = False
    cause: str | None = None


@dataclass
class World:
    tree: WorldTree
    map: TileMap
    bodies: dict[str, Body] = field(default_factory=dict)
    objects: dict[str, ObjectState] = field(default_factory=dict)
    goods: Goods = field(default_factory=Goods)
    stocks: dict[str, Stock] = field(default_factory=dict)

    def held_by(self, holder: str) -> dict[str, int]:
        """By a stock's address or a person's name."""
        found = self.stocks.get(holder) or self.bodies.get(holder)
        return found.has if found else {}

    def area_of(self, resident: str) -> str:
        return self.map.area_at(self.bodies[resident].tile)
