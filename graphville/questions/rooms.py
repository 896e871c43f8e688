"""What is each room for? Asked before the first tick, where the scenario does not say."""

from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import PHRASE, Case, Rows
from graphville.minds.question import Question, Unusable

NO_BED = "none"
# A room's name, with its objects.
Furnished = tuple[str, tuple[str, ...]]
# With only the first two and "other" to choose from, a small model finds too many of them.
Sort = Literal["bathroom", "bedroom", "kitchen", "living room", "workplace", "other"]


class Use(BaseModel):
    number: int
    use: Annotated[str, PHRASE]
    sort: Sort
    bed: str = NO_BED


class Uses(BaseModel):
    rooms: list[Use]


def _listed(rooms: list[Furnished]) -> str:
    lines = (f"{name}: {', '.join(objects)}" if objects else name for name, objects in rooms)
    return "\n".join(["Rooms:", *(f"{number}. {line}" for number, line in enumerate(lines, 1))])


def _example(*rows: tuple[str, tuple[str, ...], str, Sort, str]) -> tuple[str, Uses]:
    uses = [
        Use(number=number, use=use, sort=sort, bed=bed)
        for number, (_, _, use, sort, bed) in enumerate(rows, 1)
    ]
    return _listed([row[:2] for row in rows]), Uses(rooms=uses)


class Rooms(Question[Uses]):
    kind = "rooms"
    answer = Uses
    instruction = (
        "Go through the rooms, whose names may be in any language. Give each one's number, what "
        "it is used for, its sort, and which of its objects is a bed, or none. A bathroom is a "
        "toilet or a washroom that one person uses at a time. A bedroom is any room with a bed, "
        "or that is meant for sleeping. The other sorts are kitchen, living room, workplace and "
        "other."
    )
    stands_alone = True
    examples = (
        _example(
            ("snug", ("settle", "hearth"), "sitting by the fire", "living room", NO_BED),
            ("garret", ("trunk", "straw pallet"), "sleeping", "bedroom", "straw pallet"),
            ("scullery", ("sink", "mangle"), "washing dishes", "kitchen", NO_BED),
            ("outhouse", (), "going to the toilet", "bathroom", NO_BED),
        ),
        _example(
            ("verkstad", ("svarv", "bänk"), "turning wood", "workplace", NO_BED),
            ("badrum", ("dusch", "handfat"), "showering", "bathroom", NO_BED),
            ("trädgård", ("rabatt", "damm"), "gardening", "other", NO_BED),
            ("Olles rum", ("säng", "byrå"), "sleeping", "bedroom", "säng"),
        ),
    )
    max_tokens = 700

    rooms: list[Furnished]

    def prompt(self) -> str:
        return _listed(self.rooms)

    def cases(self) -> list[Case]:
        rows = [
            Rows([{"number": [number], "bed": [NO_BED, *objects]}])
            for number, (_, objects) in enumerate(self.rooms, 1)
        ]
        return [{"rooms": rows}]

    def check(self, answer: Uses) -> Uses:
        uses = sorted(answer.rooms, key=lambda use: use.number)
        if [use.number for use in uses] != list(range(1, len(self.rooms) + 1)):
            raise Unusable(f"each room from 1 to {len(self.rooms)} needs one line")
        for use, (_, objects) in zip(uses, self.rooms, strict=True):
            spelt = {thing.casefold(): thing for thing in (NO_BED, *objects)}
            if use.sort == "bedroom" and use.bed.casefold() not in spelt:
                raise Unusable(f"the bed of room {use.number} is one of its objects, or {NO_BED}")
            use.bed = spelt.get(use.bed.casefold(), NO_BED)
        return Uses(rooms=uses)
