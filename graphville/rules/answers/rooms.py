"""What a room is for, by its name and its objects."""

from graphville.questions.rooms import Furnished, Rooms, Sort, Use, Uses
from graphville.rules.everyday import BATHROOM, BED
from graphville.rules.reader import Reader


def rooms(asked: Rooms, reader: Reader) -> Uses:
    return Uses(rooms=[use_of(room, number) for number, room in enumerate(asked.rooms, 1)])


def use_of(room: Furnished, number: int = 1) -> Use:
    name, objects = room
    bed = next(filter(BED.search, objects), None)
    sort: Sort = "bedroom" if bed or BED.search(name) else "other"
    sort = "bathroom" if BATHROOM.search(name) else sort
    return Use(number=number, room=name, sort=sort, bed=bed)
