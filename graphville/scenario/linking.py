"""Matches the names and addresses in a scenario, or an intervention, to what they refer to."""

from collections.abc import Collection
from datetime import timedelta
from typing import Literal, TypeVar

from graphville.faults import MOST_LISTED, Fault, did_you_mean
from graphville.scenario.aiming import aimed_at, with_groups
from graphville.scenario.feed_linking import FeedLinker, faults_in_feeds
from graphville.scenario.feeds import FEED_EVENTS
from graphville.scenario.items import Items, areas_of
from graphville.scenario.meetings import Meeting
from graphville.scenario.schema import (
    FOR_AN_AUDIENCE,
    Intervention,
    Map,
    Resident,
    Scenario,
    ScheduledEvent,
    Topic,
    split_address,
)
from graphville.scenario.selection import EVERYONE as EVERYONE
from graphville.scenario.selection import hint_among
from graphville.scenario.surveys import MOST_TIMES, Survey
from graphville.scenario.world_tree import addresses
from graphville.scenario.yaml_file import KeyPath
from graphville.world.clock import stamp
from graphville.world.tree import is_object, name_of, place_of

Standing = Literal["resident", "controlled", "visitor", "gone"]
AnyIntervention = TypeVar("AnyIntervention", bound=Intervention)

# Looking for a likeness is slow, so a huge file with many faults has hints for only its first.
MOST_COMPARED = 500_000
_PRESENT: tuple[Standing, ...] = ("resident", "controlled", "visitor")
# Whom each kind of intervention may be done to, and how it leaves them.
_RULES: dict[str, tuple[tuple[Standing, ...], Standing | None]] = {
    "whisper": (("resident", "controlled"), None),
    "forget": (("resident", "controlled"), None),
    "answer": (("resident", "controlled"), None),
    "remove": (("resident", "controlled", "visitor"), "gone"),
    "give": (_PRESENT, None),
    "control": (("resident",), "controlled"),
    "release": (("controlled",), "resident"),
    "move": (("controlled", "visitor"), None),
    "speak": (("controlled", "visitor"), None),
    "talk": (("controlled", "visitor"), None),
}
_STANDINGS: dict[Standing, str] = {
    "resident": "is not under your control. Take `control` first, or come on a `visit`.",
    "controlled": "is already under your control.",
    "visitor": "is a visitor, who can only `move`, `speak`, `talk` or be removed.",
    "gone": "has left town by then.",
}


class Linker:
    """Forgives letter case, and notes what it cannot match. Given interventions in order, it
    follows who is in town."""

    def __init__(self, scenario: Scenario, blanks: Collection[str] = ()) -> None:
        self._blanks = blanks
        self._addresses = {address.casefold(): address for address in addresses(scenario)}
        self.standing: dict[str, Standing] = {r.name: "resident" for r in scenario.residents}
        self.faults: list[Fault] = []
        self._items = Items(scenario)
        self._attributes = {r.name: r.attributes for r in with_groups(scenario, 0).residents}
        self._visitors: dict[str, str] = {}
        self._feeds = FeedLinker(scenario, self._author)

    def scenario(self, scenario: Scenario) -> Scenario:
        residents = [self._resident(r, ("residents", i)) for i, r in enumerate(scenario.residents)]
        self._check_things(scenario)
        self.faults += faults_in_feeds(scenario)
        in_order = sorted(enumerate(scenario.events), key=lambda event: event[1].at)
        events = [self.intervention(event, ("events", i)) for i, event in in_order]
        topics = {name: self.topic(name, topic) for name, topic in scenario.topics.items()}
        linked: dict[str, object] = {"residents": residents, "events": events, "topics": topics}
        linked["surveys"] = {
            name: self.survey(name, s, scenario) for name, s in scenario.surveys.items()
        }
        self.check_attributes(scenario)
        called = {("meetings", name): meeting for name, meeting in scenario.meetings.items()}
        called |= {
            ("polls", name): poll.as_a_meeting(scenario.start)
            for name, poll in scenario.polls.items()
        }
        for name in (name for name in scenario.polls if name in scenario.meetings):
            self.faults.append(Fault(("polls", name), "is a meeting's name too. Rename one."))
        linked["polls"] = {}
        linked["meetings"] = {
            path[1]: self._meeting(meeting, scenario, path) for path, meeting in called.items()
        }
        return scenario.model_copy(
            update={**linked, "map": scenario.map and self._map(scenario.map)}
        )

    def topic(self, name: str, topic: Topic) -> Topic:
        place = topic.place and self._address(topic.place, ("topics", name, "place"))
        return topic.model_copy(update={"place": place})

    def survey(self, name: str, survey: Survey, scenario: Scenario) -> Survey:
        path, start = ("surveys", name), scenario.start
        end = scenario.end
        moments = survey.moments(start, end)
        if survey.every and not 0 < len(moments) <= MOST_TIMES:
            problem = f"falls {len(moments):,} times in the run, and not 1 to {MOST_TIMES:,} times."
            self.faults.append(Fault((*path, "every"), problem))
        for moment in (m for m in moments if not start <= m <= end):
            problem = (
                f"{stamp(moment)} is outside the run, which is {stamp(start)} to {stamp(end)}."
            )
            self.faults.append(Fault((*path, "at"), problem))
        self.faults += survey.faults(self._attributes, path, self._blanks)
        is_for_all = not survey.to or str(survey.to).casefold() == EVERYONE
        to = None if is_for_all else self._residents(survey.to or [], (*path, "to"), "gone")
        survey = survey.drawn_as(f"survey {name}") if name else survey
        return survey.model_copy(update={"to": to})

    def check_attributes(self, scenario: Scenario) -> None:
        given = [*scenario.residents, *(event.add for event in scenario.events if event.add)]
        keys = list(dict.fromkeys(key for resident in given for key in resident.attributes))
        for part, names in (("hold_out", scenario.hold_out), ("wording", scenario.wording)):
            for key in (key for key in names if key not in keys):
                problem = f"no resident has an attribute called '{key}'.{hint_among(key, keys)}"
                self.faults.append(Fault((part,), problem))
        later = set(scenario.groups)
        for key, group in scenario.groups.items():
            path = ("groups", key)
            self.faults += group.faults(self._attributes, path)
            if key in keys:
                self.faults.append(Fault(path, "is an attribute already. Rename the group."))
            if not group.selects:
                self.faults.append(Fault(path, "needs a `share` or an `among`."))
            if later & set(group.among or ()):
                self.faults.append(Fault((*path, "among"), "can name only the groups above it."))
            later.remove(key)

    def _check_aimed(self, event: ScheduledEvent, path: KeyPath) -> None:
        """Whom it reaches turns on the seed, so the rest of it is tried on one who may be."""
        here = {n: a for n, a in self._attributes.items() if self.standing.get(n) != "gone"}
        faults, standing = event.faults(here, path), dict(self.standing)
        self.faults += faults
        for example in [] if faults else aimed_at(event, event.matching(here)[:2])[:1]:
            self.intervention(example, path)
        self.standing = standing

    def intervention(self, event: AnyIntervention, path: KeyPath = ()) -> AnyIntervention:
        if isinstance(event, ScheduledEvent) and event.selects:
            self._check_aimed(event, path)
            return event
        kind, before, here = event.kind, len(self.faults), (*path, event.kind)
        linked: dict[str, object] = {}
        standing: Standing | None = None
        if event.set:
            linked["set"] = address = self._address(event.set, here)
            if len(self.faults) == before and not is_object(address):
                self.faults.append(Fault(here, "should be 'place: room: object'."))
        elif kind in _RULES:
            allowed, standing = _RULES[kind]
            linked[kind] = self._person(event.subject, allowed, here)
        elif kind in FEED_EVENTS:
            linked |= self._feeds.link(event, path, self.faults)
        elif event.visit:
            standing, linked["visit"] = "visitor", self._visitor(event.visit, here)
        elif event.add:
            standing = "resident"
            if event.subject.casefold() in map(str.casefold, self.standing):
                self.faults.append(Fault(here, f"the name '{event.subject}' is taken."))
            linked["add"] = self._resident(event.add, here)
            self._attributes.setdefault(event.subject, event.add.attributes)
        if event.has:
            linked["has"] = self._holdings(event.has, path)
        if event.in_:
            linked["in_"] = self._area(event.in_, (*path, "in"))
        if kind in FOR_AN_AUDIENCE:
            is_for_all = not event.to or str(event.to).casefold() == EVERYONE
            to = event.to or []
            if isinstance(event, ScheduledEvent) and isinstance(to, list) and not path:
                # In a run, what was planned for several still reaches those who have stayed.
                to = [name for name in to if self.standing.get(name) != "gone"] or to
            linked["to"] = None if is_for_all else self._residents(to, (*path, "to"))
        elif event.talk:
            linked["to"] = self._person(event.target, ("resident",), (*path, "to"))
        elif event.speak and event.to:
            linked["to"] = self._person(
                event.target, ("resident", "controlled", "visitor"), (*path, "to")
            )
            if linked["to"] == linked["speak"]:
                self.faults.append(Fault((*path, "to"), "the listener should be someone else."))
        elif event.give and event.item:
            linked["to"] = self._person(event.target, _PRESENT, (*path, "to"))
            linked["item"] = self._items.spelt(event.item)
            self.faults += self._items.faults((*path, "item"), event.item)
            if linked["to"] == linked["give"]:
                self.faults.append(Fault((*path, "to"), "the receiver should be someone else."))
        elif event.to and not event.set:
            linked["to"] = self._address(split_address(event.target), (*path, "to"))
        event = event.model_copy(update=linked)
        if standing and len(self.faults) == before:
            self.standing[event.subject] = standing
            if event.visit:
                self._visitors[event.visit.casefold()] = event.visit
        return event

    def _meeting(self, meeting: Meeting, scenario: Scenario, path: KeyPath) -> Meeting:
        place = meeting.place and self._address(meeting.place, (*path, "place"))
        asked = meeting.asked
        if isinstance(asked, str) and asked.casefold() == EVERYONE:
            asked = EVERYONE
        else:
            asked = self._residents(asked, (*path, "asked"), "gone")
        hours = scenario.places[place].open if place in scenario.places else None
        times = meeting.recurrences(meeting.at, meeting.at, max(meeting.at, scenario.end))
        shut = next((at for at in times if hours and not hours.cover(at)), None)
        when = f"at {shut:%H:%M on %A, %Y-%m-%d}" if shut and meeting.every else "then"
        problems = {
            ("place", "should be a whole place."): place != place_of(place),
            **dict.fromkeys(meeting.problems(scenario.start).items(), True),
            ("at", f"{place} is closed {when} (open {hours})."): shut,
            ("asked_at", "is later than `at`."): meeting.notice < timedelta(),
            ("place", "a feed alone has no place to meet."): place and scenario.is_a_feed_alone,
            ("rounds", "can be 0 only with a `vote`."): not (meeting.rounds or meeting.vote),
            ("asked", "needs two people or more to talk."): meeting.rounds and len(asked) < 2,
        }
        self.faults += [Fault((*path, key), why) for (key, why), holds in problems.items() if holds]
        return meeting.model_copy(update={"place": place, "asked": asked})

    def _author(self, text: str) -> str | None:
        name = match_name(text, list(self.standing))
        return name if name and self.standing[name] in ("resident", "controlled") else None

    def _visitor(self, text: str, path: KeyPath) -> str:
        """One who has left may come back, and is the same person."""
        name = self._visitors.get(text.casefold())
        if name and self.standing[name] != "gone":
            self.faults.append(
                Fault(path, f"the name '{name}' is taken: they are in town already.")
            )
        elif not name and text.casefold() in map(str.casefold, self.standing):
            problem = (
                f"the name '{text}' is taken by a resident. Give the visitor another name, or take "
                "`control` of the resident."
            )
            self.faults.append(Fault(path, problem))
        return name or text

    def _residents(self, names: str | list[str], path: KeyPath, *also: Standing) -> list[str]:
        """A list, one name, or names with commas between them."""
        if isinstance(names, str):
            is_one = match_name(names, list(self.standing))
            names = [names] if is_one else names.replace("\uff0c", ",").split(",")
        found = (
            self._person(name.strip(), ("resident", "controlled", *also), path) for name in names
        )
        return list(dict.fromkeys(found))

    def _area(self, text: str, path: KeyPath) -> str:
        before, address = len(self.faults), self._address(text, path)
        if len(self.faults) == before and is_object(address):
            self.faults.append(Fault(path, "should be a place or a room, not an object."))
        return address

    def _map(self, drawn: Map) -> Map:
        areas = {self._address(a, ("map", "areas", a)): shapes for a, shapes in drawn.areas.items()}
        return drawn.model_copy(update={"areas": areas})

    def _resident(self, resident: Resident, path: KeyPath) -> Resident:
        knows = resident.knows and [self._address(a, (*path, "knows")) for a in resident.knows]
        work = resident.work and self._address(resident.work, (*path, "work"))
        home = self._address(resident.home, (*path, "home"))
        has = self._holdings(resident.has, path)
        return resident.model_copy(update={"home": home, "work": work, "knows": knows, "has": has})

    def _holdings(self, has: dict[str, int], path: KeyPath) -> dict[str, int]:
        self.faults += self._items.faults((*path, "has"), *has)
        return {self._items.spelt(item): count for item, count in has.items()}

    def _check_things(self, scenario: Scenario) -> None:
        for address, area, path in areas_of(scenario):
            self.faults += self._items.faults((*path, "key"), *filter(None, [area.key]))
            if area.stock and address in self.standing:
                self.faults.append(Fault(path, "has stock, and a resident's name. Rename one."))
            for item, supply in area.stock.items():
                self.faults += self._items.faults((*path, "stock", item, "price"), *supply.price)
                if supply.owner:
                    self._person(supply.owner, _PRESENT, (*path, "stock", item, "owner"))

    def _address(self, text: str, path: KeyPath) -> str:
        if address := self._addresses.get(text.casefold()):
            return address
        hint = self._hint(text) if len(self.faults) * len(self._addresses) < MOST_COMPARED else ""
        self.faults.append(Fault(path, f"there is no '{text}'.{hint}"))
        return text

    def _hint(self, text: str) -> str:
        known, last = self._addresses.values(), name_of(text).casefold()
        ending = [address for address in known if name_of(address).casefold() == last]
        as_deep = [address for address in known if address.count(":") == text.count(":")]
        hint = did_you_mean(text, ending) or did_you_mean(text, as_deep)
        hint = hint or (f" Did you mean '{ending[0]}'?" if ending else "")
        places = [address for address in known if address == name_of(address)]
        is_unknown_place = place_of(text).casefold() not in self._addresses
        listed = is_unknown_place and len(places) <= MOST_LISTED
        return hint or (f" The places are: {', '.join(places)}." if listed else "")

    def _person(self, text: str, allowed: tuple[Standing, ...], path: KeyPath) -> str:
        name = text if text in self.standing else match_name(text, list(self.standing))
        if name is None:
            hint = did_you_mean(text, self.standing)
            self.faults.append(Fault(path, f"there is nobody called '{text}'.{hint}"))
        elif self.standing[name] not in allowed:
            self.faults.append(Fault(path, f"{name} {_STANDINGS[self.standing[name]]}"))
        return name or text


def match_name(text: str, names: list[str]) -> str | None:
    """A full name, or one word of it that only one person has, in any letter case."""
    wanted = " ".join(text.split()).casefold()
    full = [name for name in names if name.casefold() == wanted]
    first = [name for name in names if name.casefold().split()[0] == wanted]
    found = full or first or [name for name in names if wanted in name.casefold().split()]
    return found[0] if len(found) == 1 else None
