"""Makes a town of any size from a seed: households, jobs, acquaintances, and things to talk of.

A town is a chain of neighbourhoods, each with its own venues, so every size is equally lively.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import combinations, count, pairwise
from typing import Any, TypeVar

from graphville.chance import number, pick_weighted
from graphville.lab.authoring.population import Drawn
from graphville.lab.authoring.stock import (
    NEIGHBOURHOOD,
    Person,
    Sketch,
    Venue,
    compounds,
    stock,
    stock_venues,
)
from graphville.rules.everyday import BED, outing_at
from graphville.text.times import at_minute, say_clock, say_date
from graphville.text.words import capitalised
from graphville.world.clock import stamp
from graphville.world.tree import join, place_of

MOST_MADE = 50_000
START, GATHERING = datetime(2025, 3, 3, 8), datetime(2025, 3, 3, 17)
HOUSEHOLD_SIZES = (1, 1, 2, 2, 2, 3, 3, 4)
T = TypeVar("T")


def make_town(
    residents: int, seed: int, sketch: Sketch | None = None, drawn: Sequence[Drawn] = ()
) -> dict[str, Any]:
    """A scenario, ready for `as_yaml`. `drawn` has what a population fixes of each resident."""
    return _TownBuilder(seed, sketch or Sketch(), drawn).town(residents)


def populate_town(name: str, places: dict[str, Any]) -> dict[str, Any]:
    """A scenario for places that have nobody in them yet."""
    return {"name": name, **_TownBuilder(0, Sketch()).populated(places)}


class _TownBuilder:
    def __init__(self, seed: int, sketch: Sketch, drawn: Sequence[Drawn] = ()) -> None:
        self._drawn = iter(drawn)
        self._seed, self._draws, self._sketch = seed, count(), sketch
        self._places: dict[str, Any] = {}
        self._people: list[Person] = []
        self._topics: dict[str, Any] = {}
        self._names = {person.name for person in sketch.people}
        self._firsts = self._shuffled_forever(stock()["first_names"])
        self._surnames = self._shuffled_forever(stock()["surnames"], compounds("surname"))

    def town(self, residents: int) -> dict[str, Any]:
        parts = max(1, round(residents / NEIGHBOURHOOD))
        names = self._shuffled(compounds("district"))[:parts]
        before: list[Person] = []
        for index, name in enumerate(names):
            size = residents // parts + (index < residents % parts)
            before = self._neighbourhood(name, size, before)
        name = self._sketch.name or names[0]
        return {"name": name, **self._scenario(self._places, self._people), "topics": self._topics}

    def populated(self, places: dict[str, Any]) -> dict[str, Any]:
        """Someone for each bedroom, with a job in one of the other places."""
        homes = [
            join(name, room)
            for name, place in places.items()
            for room, things in place["rooms"].items()
            if BED.search(f"{room} {things}") or "bedroom" in room.lower()
        ] or [next(reversed(places))] * 2
        lived_in = set(map(place_of, homes))
        venues = [
            Venue(name, "09:00-17:00", {}, ["manager", "assistant"])
            for name in places
            if name not in lived_in
        ]
        people = [Person(home=home, age=self._pick(range(25, 65))) for home in homes]
        for person in people:
            person.name = f"{next(self._firsts)} {next(self._surnames)}"
            if venues:
                self._employ(person, venues)
            self._describe(person, venues)
        for a, b in pairwise(people):
            _relate(a, b, "friend")
        return self._scenario(places, people)

    def _scenario(self, places: dict[str, Any], people: list[Person]) -> dict[str, Any]:
        uses = Counter(person.name.split()[0] for person in people)
        residents = [_resident(person, uses[person.name.split()[0]] == 1) for person in people]
        return {"start": stamp(START), "hours": 12, "places": places, "residents": residents}

    def _neighbourhood(self, name: str, size: int, before: list[Person]) -> list[Person]:
        people, venues = self._sketch.people[:size], self._sketch.venues
        if before:
            people = []
            venues = [Venue(f"{v.name} in {name}", v.open, v.rooms, v.roles) for v in venues]
        venues = venues or stock_venues(name, size)
        for venue in venues:
            self._places[venue.name] = {"open": venue.open, "rooms": venue.rooms}
        people += [Person() for _ in range(size - len(people))]
        for person, drawn in zip(people, self._drawn, strict=False):
            person.age, person.attributes = drawn.age or 0, drawn.attributes
            person.traits = drawn.traits or person.traits
        waiting = self._shuffled(people)
        while waiting:
            members = min(self._pick(HOUSEHOLD_SIZES), max(1, size // 2))
            household, waiting = waiting[:members], waiting[members:]
            self._house(household, name)
        for person in people:
            self._employ(person, venues)
            self._describe(person, venues)
        for venue in venues:
            for a, b in combinations(venue.workers, 2):
                _relate(a, b, "classmate" if "student" in a.role + b.role else "colleague")
        for index, person in enumerate(people):
            # Each befriends someone who came earlier, which makes the town one network.
            is_abroad = before and (index == 0 or self._pick(range(5)) == 0)
            circle = before if is_abroad else people[:index] or people
            _relate(person, self._pick(circle), self._pick(("friend", "friend", "close friend")))
        self._add_gathering_and_rumour(name, people, venues)
        self._people += people
        return people

    def _house(self, members: list[Person], district: str) -> None:
        """A couple and their grown children, unless the members have names or ages already."""
        is_family, surname = (
            not any(person.name or person.age for person in members),
            next(self._surnames),
        )
        age = self._pick(range(44, 60) if len(members) > 2 else range(24, 76))
        for index, person in enumerate(members):
            child = is_family and index > 1
            if person.age and index:
                surname = next(self._surnames)
            usual = self._pick(range(18, 25)) if child else age + self._pick(range(-3, 4))
            person.age = person.age or usual
            while not person.name:
                name = f"{next(self._firsts)} {surname}"
                person.name = "" if name in self._names else name
            self._names.add(person.name)
        dwelling = self._pick(stock()["homes"])
        plain = f"{members[0].name.split()[-1]} {self._sketch.dwelling or dwelling}"
        options = (plain, f"{plain} in {district}")
        numbered = (f"{plain} {n} in {district}" for n in count(2))
        home = next(n for names in (options, numbered) for n in names if n not in self._places)
        rooms: dict[str, list[str]] = {}
        for index, person in enumerate(members):
            shares = is_family and index < 2
            room = "main bedroom" if shares else f"{person.name.split()[0]}'s room"
            rooms[room], person.home = ["bed", "wardrobe"], join(home, room)
        rooms["living room"] = ["kitchen table", "stove", "kitchen sink", "sofa", "bookshelf"]
        self._places[home] = {"rooms": rooms | {"bathroom": ["shower", "toilet"]}}
        for (i, a), (j, b) in combinations(enumerate(members), 2):
            if is_family and i < 2 <= j:
                a.ties[b], b.ties[a] = "grown-up child", "parent"
            else:
                _relate(a, b, "partner" if is_family and j < 2 else "housemate")

    def _employ(self, person: Person, venues: list[Venue]) -> None:
        empty = [venue for venue in venues if not venue.workers]
        if not person.role and person.age > 67 and not empty:
            person.about.append(f"{{}} is a retired {self._pick(venues).roles[0]}")
            return
        weights = {i: venue.staff / (1 + len(venue.workers)) ** 2 for i, venue in enumerate(venues)}
        drawn = venues[pick_weighted(weights, self._seed, next(self._draws))]
        venue = person.work = person.work or (empty[0] if empty and person.age > 24 else drawn)
        leads = not person.role and person.age > 24
        leads = leads and all(worker.role != venue.roles[0] for worker in venue.workers)
        suited = [role for role in venue.roles[1:] if ("student" in role) == (person.age < 35)]
        others = suited or venue.roles[1:] or venue.roles
        person.role = person.role or (venue.roles[0] if leads else self._pick(others))
        title = f"the {person.role}" if leads else _with_article(person.role)
        person.about.append(f"{{}} is {title} at {venue.name}")
        venue.workers.append(person)

    def _describe(self, person: Person, venues: list[Venue]) -> None:
        words, opens = stock(), int(person.work.open[:2]) if person.work else 9
        manner, virtue = self._pick(words["manners"]), self._pick(words["virtues"])
        person.traits = person.traits or f"{manner}, {virtue}"
        opens_up = person.work is not None and person.work.workers[0] is person
        wakes = min(opens, 9) * 60 + (-90 if opens_up else self._pick((-90, -60, -60, 0, 0, 60)))
        rising, bed = (say_clock(at_minute(START, m)) for m in (wakes, wakes + 16 * 60))
        person.about += [
            f"{{}} is {person.project or self._pick(words['projects'])}",
            f"{{}} wakes at {rising} and goes to bed at {bed}",
            f"{{}} enjoys {self._pick(words['pastimes'])}",
        ]
        haunts = [v for v in venues if v is not person.work and outing_at(v.name)]
        if self._pick(range(3)) > 0 and haunts:
            haunt = self._pick(haunts)
            first, last = int(haunt.open[:2]), int(haunt.open[6:8])
            hour = max(first, 8) if opens > 8 else last - self._pick((1, 2))
            since, until = (say_clock(at_minute(START, h * 60)) for h in (hour, hour + 1))
            person.about.append(f"{{}} visits {haunt.name} from {since} to {until}")

    def _add_gathering_and_rumour(
        self, district: str, people: list[Person], venues: list[Venue]
    ) -> None:
        """One gathering and one rumour. The first neighbourhood's are the town's topics."""
        sketch = Sketch() if self._people else self._sketch
        venue = max(venues, key=lambda venue: venue.open[6:] >= "19:00")
        host, gossip = (venue.workers or people)[0], people[-1]
        occasion = _with_article(sketch.occasion or self._pick(stock()["occasions"]))
        rumour = sketch.rumour or self._pick(stock()["rumours"]).format(district)
        when = f"on {say_date(GATHERING)} at {say_clock(GATHERING)}"
        host.about.append(
            f"{{}} is holding {occasion} at {venue.name} {when} and wants everyone to come"
        )
        gossip.about.append(f"{{}} heard that {rumour}")
        self._topics = self._topics or {
            "gathering": {
                "statement": f"{host.name} is holding {occasion}",
                "place": venue.name,
                "at": stamp(GATHERING),
            },
            "rumour": {"statement": capitalised(rumour)},
        }

    def _pick(self, options: Sequence[T]) -> T:
        return options[number(self._seed, next(self._draws)) % len(options)]

    def _shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: number(self._seed, next(self._draws)))

    def _shuffled_forever(self, *lists: list[str]) -> Iterator[str]:
        while True:
            for options in lists:
                yield from self._shuffled(options)


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def _relate(a: Person, b: Person, relation: str) -> None:
    if a is not b and b not in a.ties:
        a.ties[b] = b.ties[a] = relation


def _resident(person: Person, goes_by_first_name: bool) -> dict[str, Any]:
    name = person.name.split()[0] if goes_by_first_name else person.name
    ties = [f"{other.name} is {name}'s {relation}" for other, relation in person.ties.items()]
    return {
        "name": person.name,
        "age": person.age,
        "traits": person.traits,
        "home": person.home,
        "work": person.work and person.work.name,
        "attributes": person.attributes or None,
        "about": [statement.replace("{}", name, 1) for statement in person.about] + ties,
    }
