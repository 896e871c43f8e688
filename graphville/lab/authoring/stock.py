"""What towns are made from: venues and people, from the stock or from a model's sketch."""

from dataclasses import dataclass, field
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from graphville.scenario.yaml_file import read_yaml

NEIGHBOURHOOD, ADULT = 25, 16
HOUSEHOLD_SIZES = (1, 1, 2, 2, 2, 3, 3, 4)


@dataclass
class Venue:
    name: str
    open: str
    rooms: dict[str, list[str]]
    roles: list[str]
    staff: int = 1
    workers: list["Person"] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    """A role such as 'a nurse' or 'retired', and one of the `workplaces`. Either may be blank."""

    role: str = ""
    workplace: str = ""


@dataclass
class Given:
    """What a population fixes of one person. No age, traits or kin are made up for a row."""

    age: int | None = None
    # The band that the age is drawn from.
    ages: range = range(0)
    traits: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    interview: list[dict[str, str]] = field(default_factory=list)
    is_a_row: bool = False
    sex: str = ""
    job: Job | None = None
    household: str = ""
    household_size: int = 0
    has_family: bool = False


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
    given: Given = field(default_factory=Given)
    ties: dict["Person", str] = field(default_factory=dict)

    @property
    def is_a_child(self) -> bool:
        return self.given.age is not None and self.given.age < ADULT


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


def workplaces() -> dict[str, Any]:
    return {venue["name"]: venue for venue in [*stock()["venues"], *stock()["workplaces"]]}


def stock_venue(district: str, kind: str) -> Venue:
    v = workplaces()[kind]
    return Venue(f"{district} {kind}", v["open"], v["rooms"], v["roles"], int(v["staff"]))


def stock_venues(district: str, residents: int) -> list[Venue]:
    return [stock_venue(district, v["name"]) for v in stock()["venues"][: 2 + residents // 4]]


def compounds(kind: str) -> list[str]:
    return [a + b for a, b in product(stock()[f"{kind}_starts"], stock()[f"{kind}_ends"])]
