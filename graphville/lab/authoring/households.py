"""Who lives with whom, so that no home contradicts what its people said of theirs."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import count

from graphville.chance import number, pick
from graphville.lab.authoring.stock import HOUSEHOLD_SIZES, Person


def households(people: Sequence[Person], seed: int) -> list[list[Person]]:
    """No stranger stands in for someone's family: it is simply not in the town."""
    named: dict[str, list[Person]] = defaultdict(list)
    by_size: dict[int, list[Person]] = defaultdict(list)
    families, children = list[list[Person]](), list[Person]()
    has_adults = not all(person.is_a_child for person in people)
    for position in sorted(range(len(people)), key=lambda n: number(seed, "household", n)):
        given = (person := people[position]).given
        if given.household:
            named[given.household].append(person)
        elif person.is_a_child and has_adults:
            children.append(person)
        elif given.has_family and given.household_size != 1:
            families.append([person])
        else:
            by_size[given.household_size].append(person)
    shared = [home for size, alike in by_size.items() for home in _shared(alike, size, seed)]
    homes = [*named.values(), *families, *shared]
    with_room = deque(home for home in [*families, *shared] if _has_room(home))
    for position, child in enumerate(children):
        home = with_room.popleft() if with_room else pick(homes, seed, "child", position)
        home.append(child)
        with_room += [home] * _has_room(home)
    return [homes[n] for n in sorted(range(len(homes)), key=lambda n: number(seed, "street", n))]


def _has_room(home: list[Person]) -> bool:
    return not 0 < home[0].given.household_size <= len(home)


def _shared(people: list[Person], size: int, seed: int) -> Iterator[list[Person]]:
    """Homes of that size or, if it is 0, of the usual sizes."""
    start, draws = 0, count()
    while start < len(people):
        usual = min(pick(HOUSEHOLD_SIZES, seed, "size", next(draws)), max(1, len(people) // 2))
        yield people[start : (start := start + (size or usual))]
