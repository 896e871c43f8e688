"""Who lives with whom, so that no home contradicts what its people said of theirs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from graphville.chance import number, pick
from graphville.lab.authoring.stock import HOUSEHOLD_SIZES, Person


def households(people: Sequence[Person], seed: int) -> list[list[Person]]:
    """No stranger stands in for someone's family: it is simply not in the town."""
    named: dict[str, list[Person]] = defaultdict(list)
    by_size: dict[int, list[Person]] = defaultdict(list)
    families, children = list[list[Person]](), list[Person]()
    for position in sorted(range(len(people)), key=lambda n: number(seed, "household", n)):
        given = (person := people[position]).given
        if given.household:
            named[given.household].append(person)
        elif person.is_a_child:
            children.append(person)
        elif given.has_family and given.household_size != 1:
            families.append([person])
        else:
            by_size[given.household_size].append(person)
    shared = [home for size, alike in by_size.items() for home in _shared(alike, size, seed)]
    for home in [*families, *shared] * max(HOUSEHOLD_SIZES):
        if children and len(home) < (home[0].given.household_size or len(home) + 1):
            home.append(children.pop())
    homes = [*named.values(), *families, *shared, *([child] for child in children)]
    return [homes[n] for n in sorted(range(len(homes)), key=lambda n: number(seed, "street", n))]


def _shared(people: list[Person], size: int, seed: int) -> Iterator[list[Person]]:
    """Homes of that size or, if it is 0, of the usual sizes."""
    start, draws = 0, count()
    while start < len(people):
        usual = min(pick(HOUSEHOLD_SIZES, seed, "size", next(draws)), max(1, len(people) // 2))
        yield people[start : (start := start + (size or usual))]
