"""What towns are made from: venues and people, from the stock or from a model's sketch."""

from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from graphville.scenario.yaml_file import read_yaml

NEIGHBOURHOOD = 25


@dataclass
class Venue:
    name: str
    open: str
    rooms: dict[str, list[str]]
    roles: list[str]
    staff: int = 1
    workers: list["Person"] = field(default_factory=list)


@dataclass(eq=False)
class Person:
    """Whatever is left blank is made up. `about` has `{}` for the person's name."""

    name: str = ""
    role: str = ""
    work: Venue | None = None
    traits: str = ""
    project: str = ""
    age: int = 0
    home: str = ""
    about: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    ties: dict["Person", str] = field(default_factory=dict)


@dataclass
class Sketch:
    """What a model thought up for the first neighbourhood. The stock fills any blanks."""

    name: str = ""
    venues: list[Venue] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    dwelling: str = ""
    occasion: str = ""
    rumour: str = ""


@cache
def stock() -> dict[str, Any]:
    data = read_yaml(Path(__file__).parent / "stock.yaml").data
    return {
        key: [word.strip() for word in value.split(",")] if isinstance(value, str) else value
        for key, value in data.items()
    }


def stock_venues(district: str, residents: int) -> list[Venue]:
    return [
        Venue(f"{district} {v['name']}", v["open"], v["rooms"], v["roles"], int(v["staff"]))
        for v in stock()["venues"][: 2 + residents // 4]
    ]


def compounds(kind: str) -> list[str]:
    return [a + b for a, b in product(stock()[f"{kind}_starts"], stock()[f"{kind}_ends"])]
