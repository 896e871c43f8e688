"""What is each room for? Asked before the first tick, where the scenario does not say."""

from typing import Literal, get_args

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, Case, Rows
from graphville.minds.question import Question, Unusable

# A room's name, with its objects.
Furnished = tuple[str, tuple[str, ...]]
# With only the first two and "other" to choose from, a small model finds too many of them.
Sort = Literal["bathroom", "bedroom", "kitchen", "living room", "workplace", "other"]


class Use(BaseModel):
    number: int
    # Given a cell of its own words instead, a small model puts the sort there, and another here.
    room: str = ""
    sort: Sort
    bed: str | None = None


class Uses(BaseModel):
    rooms: list[Use]


def _listed(rooms: list[Furnished]) -> str:
    lines = (f"{name}: {', '.join(objects)}" if objects else name for name, objects in rooms)
    return "\n".join(["Rooms:", *(f"{number}. {line}" for number, line in enumerate(lines, 1))])


def _example(*rows: tuple[str, tuple[str, ...], Sort, str | None]) -> tuple[str, Uses]:
    uses = [
        Use(number=number, room=room, sort=sort, bed=bed)
        for number, (room, _, sort, bed) in enumerate(rows, 1)
    ]
    return _listed([row[:2] for row in rows]), Uses(rooms=uses)


class Rooms(Question[Uses]):
    kind = "rooms"
    answer = Uses
    instruction = (
        "Go through the rooms, whose names may be in any language. Give each one's number, its "
        "name and its sort. A bathroom is a toilet or a washroom that one person uses at a time. "
        "A bedroom is any room with a bed, or that is meant for sleeping: say which of its objects "
        "is the bed. The other sorts are kitchen, living room, workplace and other."
    )
    stands_alone = True
    examples = (
        _example(
            ("snug", ("settle", "hearth"), "living room", None),
            ("garret", ("trunk", "straw pallet"), "bedroom", "straw pallet"),
            ("scullery", ("sink", "mangle"), "kitchen", None),
            ("outhouse", (), "bathroom", None),
        ),
        _example(
            ("verkstad", ("svarv", "bänk"), "workplace", None),
            ("badrum", ("dusch", "handfat"), "bathroom", None),
            ("trädgård", ("rabatt", "damm"), "other", None),
            ("Olles rum", ("säng", "byrå"), "bedroom", "säng"),
        ),
    )
    max_tokens = 700

    rooms: list[Furnished]

    def prompt(self) -> str:
        return _listed(self.rooms)

    def cases(self) -> list[Case]:
        others = [sort for sort in get_args(Sort) if sort != "bedroom"]
        rows = []
        for number, (name, objects) in enumerate(self.rooms, 1):
            row = {"number": [number], "room": [name]}
            bedroom = {"sort": ["bedroom"], "bed": objects or ENDS}
            rows.append(Rows([{**row, "sort": others, "bed": ENDS}, {**row, **bedroom}]))
        return [{"rooms": rows}]

    def check(self, answer: Uses) -> Uses:
        uses = sorted(answer.rooms, key=lambda use: use.number)
        if [use.number for use in uses] != list(range(1, len(self.rooms) + 1)):
            raise Unusable(f"each room from 1 to {len(self.rooms)} needs one line")
        for use, (_, objects) in zip(uses, self.rooms, strict=True):
            spelt = {thing.casefold(): thing for thing in objects}
            use.bed = spelt.get((use.bed or "").casefold())
        return Uses(rooms=uses)
