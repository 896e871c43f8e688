"""Makes a town of any size from a seed: households, jobs, acquaintances, and things to talk of.

A town is a chain of neighbourhoods, each with its own venues, so every size is equally lively.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate, combinations, count, pairwise
from typing import Any, TypeVar

from graphville.chance import number, pick_weighted
from graphville.lab.authoring.households import households
from graphville.lab.authoring.stock import (
    HOUSEHOLD_SIZES,
    NEIGHBOURHOOD,
    Given,
    Job,
    Person,
    Sketch,
    Venue,
    compounds,
    stock,
    stock_venue,
    stock_venues,
)
from graphville.rules.everyday import BED, outing_at
from graphville.text.times import at_minute, say_clock, say_date
from graphville.text.words import capitalised
from graphville.world.clock import stamp
from graphville.world.tree import join, place_of

MOST_MADE = 50_000
START, GATHERING = datetime(2025, 3, 3, 8), datetime(2025, 3, 3, 17)
SCHOOL_AGE, LIVES_WITH = 5, "lives with"
T = TypeVar("T")


def make_town(
    residents: int, seed: int, sketch: Sketch | None = None, given: Sequence[Given] = ()
) -> dict[str, Any]:
    """A scenario, ready for `as_yaml`. `given` has what a population fixes of each resident."""
    return _TownBuilder(seed, sketch or Sketch()).town(given or [Given()] * residents)


def populate_town(name: str, places: dict[str, Any]) -> dict[str, Any]:
    """A scenario for places that have nobody in them yet."""
    return {"name": name, **_TownBuilder(0, Sketch()).populated(places)}


class _TownBuilder:
    def __init__(self, seed: int, sketch: Sketch) -> None:
        self._seed, self._draws, self._sketch = seed, count(), sketch
        self._places: dict[str, Any] = {}
        self._people: list[Person] = []
        self._topics: dict[str, Any] = {}
        self._names = {person.name for person in sketch.people}
        self._firsts = self._shuffled_forever(stock()["first_names"])
        self._surnames = self._shuffled_forever(stock()["surnames"], compounds("surname"))

    def town(self, given: Sequence[Given]) -> dict[str, Any]:
        """Its residents are in the order given."""
        parts = max(1, round(len(given) / NEIGHBOURHOOD))
        names = self._shuffled(compounds("district"))[:parts]
        sizes = [len(given) // parts + (index < len(given) % parts) for index in range(parts)]
        is_stated = any(map(_is_stated, given))
        people = (
            [] if is_stated or any(each.job for each in given) else self._sketch.people[: sizes[0]]
        )
        people += [Person() for _ in range(len(given) - len(people))]
        for person, own in zip(people, given, strict=True):
            person.given, person.age, person.traits = own, own.age or 0, own.traits or person.traits
        waiting = deque(households(people, self._seed) if is_stated else ([p] for p in people))
        before: list[Person] = []
        for name, end in zip(names, accumulate(sizes), strict=True):
            homes, housed = [], len(self._people)
            while housed < end:
                homes.append(waiting.popleft())
                housed += len(homes[-1])
            before = self._neighbourhood(name, homes, is_stated, before) if homes else before
        name = self._sketch.name or names[0]
        return {"name": name, **self._scenario(self._places, people), "topics": self._topics}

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

    def _neighbourhood(
        self, name: str, homes: list[list[Person]], is_stated: bool, before: list[Person]
    ) -> list[Person]:
        """Unless the `homes` are stated, their people are dealt into households anew."""
        people, venues = [person for home in homes for person in home], [*self._sketch.venues]
        if before:
            venues = [Venue(f"{v.name} in {name}", v.open, v.rooms, v.roles) for v in venues]
        venues = venues or stock_venues(name, len(people))
        self._places |= {venue.name: {} for venue in venues}
        for household in homes if is_stated else self._dealt(people):
            self._house(household, name)
        staffed = [*venues]
        for person in people:
            if person.is_a_child:
                is_a_pupil = (person.given.age or 0) >= SCHOOL_AGE
                job = Job("a pupil", "School") if is_a_pupil else Job("a small child")
                self._take_job(person, job, name, venues)
            elif person.given.job:
                self._take_job(person, person.given.job, name, venues)
            else:
                self._employ(person, staffed)
            self._describe(person, venues)
        self._places |= {venue.name: {"open": venue.open, "rooms": venue.rooms} for venue in venues}
        for venue in venues:
            for a, b in combinations(venue.workers, 2):
                _relate(a, b, "classmate" if _is_learning(a) or _is_learning(b) else "colleague")
        for index, person in enumerate(people):
            # Each befriends someone who came earlier, which makes the town one network.
            is_abroad = before and (index == 0 or self._pick(range(5)) == 0)
            circle = before if is_abroad else people[:index] or people
            _relate(person, self._pick(circle), self._pick(("friend", "friend", "close friend")))
        self._add_gathering_and_rumour(name, people, venues)
        self._people += people
        return people

    def _dealt(self, people: list[Person]) -> Iterator[list[Person]]:
        waiting = self._shuffled(people)
        while waiting:
            members = min(self._pick(HOUSEHOLD_SIZES), max(1, len(people) // 2))
            yield waiting[:members]
            waiting = waiting[members:]

    def _house(self, members: list[Person], district: str) -> None:
        """A couple and their grown children, unless the members have names or ages already."""
        is_family, surname = (
            not any(person.name or person.age or _is_stated(person.given) for person in members),
            next(self._surnames),
        )
        age = self._pick(range(44, 60) if len(members) > 2 else range(24, 76))
        for index, person in enumerate(members):
            child = is_family and index > 1
            if (person.age or _is_stated(person.given)) and index:
                surname = next(self._surnames)
            usual = self._pick(range(18, 25)) if child else age + self._pick(range(-3, 4))
            # A row with no age gets none, but its made-up job should suit anyone.
            person.age = person.age or (min(usual, 60) if person.given.is_a_row else usual)
            while not person.name:
                first = next(self._firsts)
                sex = "female" if first in stock()["womens_names"] else "male"
                fits = person.given.sex in (sex, "other", "")
                if fits and f"{first} {surname}" not in self._names:
                    person.name = f"{first} {surname}"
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
            elif a.given.household or a.is_a_child or b.is_a_child:
                _relate(a, b, LIVES_WITH)
            else:
                _relate(a, b, "partner" if is_family and j < 2 else "housemate")

    def _take_job(self, person: Person, job: Job, district: str, venues: list[Venue]) -> None:
        """The job that a population gives, at a workplace that is built if need be."""
        if job.workplace:
            wanted = stock_venue(district, job.workplace)
            venues += [wanted] * all(venue.name != wanted.name for venue in venues)
            person.work = next(venue for venue in venues if venue.name == wanted.name)
            person.work.workers.append(person)
        person.role = job.role
        doing = f"is {job.role}" if job.role else "works" if person.work else f"lives in {district}"
        person.about.append(
            f"{{}} {doing} at {person.work.name}" if person.work else f"{{}} {doing}"
        )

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
        if person.is_a_child:
            return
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
        people = [person for person in people if not person.is_a_child] or people
        host, gossip = ([w for w in venue.workers if w in people] or people)[0], people[-1]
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


def _is_stated(given: Given) -> bool:
    """Whether its household follows a population, and is not the generator's to make up."""
    return given.is_a_row or given.has_family or bool(given.household_size)


def _with_article(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def _is_learning(person: Person) -> bool:
    return "student" in person.role or person.is_a_child


def _relate(a: Person, b: Person, relation: str) -> None:
    if a is not b and b not in a.ties:
        a.ties[b] = b.ties[a] = relation


def _resident(person: Person, goes_by_first_name: bool) -> dict[str, Any]:
    name = person.name.split()[0] if goes_by_first_name else person.name
    ties = [
        f"{name} {tie} {other.name}" if tie == LIVES_WITH else f"{other.name} is {name}'s {tie}"
        for other, tie in person.ties.items()
    ]
    return {
        "name": person.name,
        "age": person.given.age if person.given.is_a_row else person.age,
        "traits": (person.given.traits or None) if person.given.is_a_row else person.traits,
        "home": person.home,
        "work": person.work and person.work.name,
        "attributes": person.given.attributes or None,
        "about": [statement.replace("{}", name, 1) for statement in person.about] + ties,
        "interview": person.given.interview or None,
    }
