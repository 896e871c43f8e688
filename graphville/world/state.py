"""Where everyone is and what state things are in."""

from dataclasses import dataclass, field

from graphville.world.proposals import Act, Frozen, Rejection
from graphville.world.tiles import Tile, TileMap
from graphville.world.tree import WorldTree

IDLE = "idle"


class Body(Frozen):
    home: str
    tile: Tile
    goal: Tile
    act: Act
    rejections: tuple[Rejection, ...] = ()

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

    def area_of(self, resident: str) -> str:
        return self.map.area_at(self.bodies[resident].tile)
