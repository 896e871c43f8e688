"""A run as pictures: the town, a mark on the timeline for each step, and each step's frame."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.lab.reports.votes import tally_of, votes_in
from graphville.runs.storage.log import RunLog
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Resident
from graphville.scenario.world_tree import own_room
from graphville.text.names import People
from graphville.viewer.schemas import (
    Conversation,
    Frame,
    Happening,
    Origin,
    Person,
    Thing,
    TimelineEntry,
    Town,
)
from graphville.world.clock import stamp
from graphville.world.kernel import Kernel
from graphville.world.proposals import Event
from graphville.world.state import Body, World
from graphville.world.tree import is_object

Done = Mapping[str, Any]
_LEAVES_THEM = {"visit": "visitor", "control": "controlled", "release": "resident"}
_TOLD = ("reflection", "intervention", "object", "rejection", "deal", "meeting", "vote", "message")


class Frames:
    """It reads each step's marks once, so it can follow a run that is still being lived."""

    def __init__(self, log: RunLog) -> None:
        self.log = log
        self._marks: list[TimelineEntry] = []
        self._interventions: list[tuple[int, Done]] = []
        self._present = self._initial_roles()
        self._asleep: set[str] = set()

    def town(self) -> Town:
        setup = self.log.setup
        residents, settings = setup.scenario.residents, setup.settings
        people = people_of(self.log)
        return {
            "name": setup.scenario.name,
            "mind": "rules" if settings.mind == "rules" else settings.name,
            "start": stamp(setup.clock.start),
            "stride": settings.stride,
            "rows": setup.map.rows,
            "areas": setup.map.areas,
            "private": [p for p in setup.tree.children() if setup.tree.rules(p).private],
            "residents": [
                {"name": r.name, "short": people.short(r.name), "home": r.home} for r in residents
            ],
            "feeds": list(setup.scenario.feeds),
            "is_a_feed_alone": setup.scenario.is_a_feed_alone,
        }

    def marks(self) -> list[TimelineEntry]:
        # An act matters here only for whether it is sleep, which SQLite reads far faster.
        query = """SELECT kind, resident, CASE kind WHEN 'intervention' THEN data
            WHEN 'act' THEN json_extract(data, '$.asleep') END
            FROM events WHERE tick = ? AND kind NOT IN ('walk', 'plan', 'utterance') ORDER BY n"""
        for step in range(len(self._marks), self.log.ticks):
            rows = self.log.db.execute(query, [step]).fetchall()
            for kind, name, data in rows:
                if kind == "act":
                    (self._asleep.add if data else self._asleep.discard)(name)
                elif kind == "intervention":
                    self._interventions.append((step, json.loads(data)))
                    _follow(self._present, [self._interventions[-1][1]])
            kinds = Counter(kind for kind, _, _ in rows)
            self._marks.append(
                {
                    "present": len(self._present),
                    "awake": len(self._present.keys() - self._asleep),
                    "conversations": kinds["conversation"],
                    "reflections": kinds["reflection"],
                    "interventions": kinds["intervention"],
                }
            )
        return self._marks

    def roles_at(self, step: int, then: Iterable[Done] = ()) -> dict[str, str]:
        """Who is in town at a step, and as what."""
        self.marks()
        roles = self._initial_roles()
        _follow(roles, [*(done for at, done in self._interventions if at <= step), *then])
        return roles

    def residents(self) -> dict[str, Resident]:
        """As they were described. Those who came later count, and those who left."""
        self.marks()
        added = [Resident(**done["add"]) for _, done in self._interventions if "add" in done]
        return {r.name: r for r in [*self.log.setup.scenario.residents, *added]}

    def resident(self, name: str) -> Resident:
        everyone = self.residents()
        if found := match_name(name, list(everyone)):
            return everyone[found]
        raise InputError(f"There is no resident called '{name}'.{did_you_mean(name, everyone)}")

    def frame(self, step: int) -> Frame:
        """Until the first step is lived, step 0 shows everyone at home."""
        check_step(self.log, step)
        roles = self.roles_at(step)
        bodies = self._bodies(list(roles), step) if self.log.ticks else self._at_home()
        kinds = ("walk", "conversation", "utterance", *_TOLD)
        events = [event for _, event in self.log.events(*kinds, since=step, before=step + 1)]
        people = {name: _person(name, roles[name], body) for name, body in bodies.items()}
        for event in events:
            if event.kind == "walk" and event.resident in people:
                people[event.resident]["path"] = event.data["path"]
        return {
            "step": step,
            "time": stamp(self.log.setup.clock.at(step)),
            "people": list(people.values()),
            "objects": self._objects(bodies.values(), step),
            "conversations": _conversations(events),
            "events": [self._happening(event, step) for event in events if event.kind in _TOLD],
        }

    def _happening(self, event: Event, step: int) -> Happening:
        """The end of a meeting has its votes, as the report counts them."""
        data = event.data
        if event.kind == "meeting" and "tally" in data:
            cast = [
                v for v in votes_in(self.log, step, step + 1) if v["meeting"] == data["meeting"]
            ]
            meeting = self.log.setup.scenario.meeting(data["meeting"])
            question = (meeting.vote and meeting.vote.question) or meeting.matter
            tally = tally_of(cast, list(data["tally"]))
            data = data | {"question": question, "votes": cast, "tally": tally}
        return {"kind": event.kind, "resident": event.resident, "data": data}

    def _initial_roles(self) -> dict[str, str]:
        return {resident.name: "resident" for resident in self.log.setup.scenario.residents}

    def _bodies(self, names: list[str], step: int) -> dict[str, Body]:
        query = """SELECT value, (SELECT data FROM states WHERE kind = 'body' AND name = value
            AND tick <= ? ORDER BY tick DESC LIMIT 1) FROM json_each(?)"""
        rows = self.log.db.execute(query, [step, json.dumps(names)]).fetchall()
        return {name: Body.model_validate_json(zlib.decompress(data)) for name, data in rows}

    def _at_home(self) -> dict[str, Body]:
        setup = self.log.setup
        world = World(setup.tree, setup.map)
        kernel = Kernel(world, setup.settings.seed, tiles_a_tick=0)
        for resident in setup.scenario.residents:
            kernel.admit(resident.name, own_room(resident, setup.tree), setup.clock.start)
        return world.bodies

    def _objects(self, bodies: Iterable[Body], step: int) -> dict[str, Thing]:
        """As residents see them: a use hides an old state, unless an intervention set it."""
        query = """SELECT name, data, max(tick) FROM states WHERE kind = 'object' AND tick <= ?
            GROUP BY name"""
        objects: dict[str, Thing] = {
            body.act.address: {"state": body.act.object_state, "alarming": False, "in_use": True}
            for body in bodies
            if body.arrived and body.act.object_state and is_object(body.act.address)
        }
        for address, data, _ in self.log.db.execute(query, [step]):
            lasting = json.loads(zlib.decompress(data))
            if lasting.get("cause") or address not in objects:
                alarming = lasting.get("alarming", False)
                objects[address] = {
                    "state": lasting["state"],
                    "alarming": alarming,
                    "in_use": False,
                }
        return objects


def people_of(log: RunLog) -> People:
    """The first residents, called as the prompts call them."""
    stories = {resident.name: resident.about for resident in log.setup.scenario.residents}
    return People(stories, stories, log.setup.scenario.language)


def origin_of(log: RunLog) -> Origin | None:
    """A fork that 0.1.0 made does not name its parent, but the viewer named it after it."""
    if forked := log.get("forked"):
        named_after = log.folder.resolve().name.rpartition("-fork-")[0]
        return {"parent": forked.get("parent") or named_after or None, "step": forked["ticks"]}
    return None


def check_step(log: RunLog, step: int) -> None:
    last = max(0, log.ticks - 1)
    if not 0 <= step <= last:
        raise InputError(f"The run has steps 0 to {last}. Give one of those.")


def _follow(roles: dict[str, str], interventions: Iterable[Done]) -> None:
    for done in interventions:
        if "add" in done:
            roles[done["add"]["name"]] = "resident"
        for kind in done.keys() & _LEAVES_THEM:
            roles[done[kind]] = _LEAVES_THEM[kind]
        if "remove" in done:
            roles.pop(done["remove"], None)


def _person(name: str, standing: str, body: Body) -> Person:
    person: Person = {
        "name": name,
        "standing": standing,
        "tile": body.tile,
        "address": body.act.address,
        "activity": body.act.activity,
        "doing": body.act.step,
        "emoji": body.act.emoji,
        "asleep": body.asleep,
    }
    if body.has:
        person["has"] = dict(body.has)
    return person


def _conversations(events: list[Event]) -> list[Conversation]:
    talks: dict[str, Conversation] = {}
    for event in events:
        name, data = event.resident or "", event.data
        if event.kind == "conversation":
            between = tuple(data.get("members") or (name, data["partner"]))
            talks[data["id"]] = {"between": between, "where": data["where"], "lines": []}
            if "meeting" in data:
                talks[data["id"]]["meeting"] = data["meeting"]
        elif event.kind == "utterance":
            talks[data["conversation"]]["lines"].append({"speaker": name, "text": data["text"]})
    return [talk for talk in talks.values() if talk["lines"]]
