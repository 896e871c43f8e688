"""Reads a finished run's log and measures whether its town lived sensibly."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby

from graphville.rules.everyday import meal_in
from graphville.scenario.world_tree import build_tree
from graphville.world.tree import place_of


@dataclass
class Audit:
    trespasses: list = field(default_factory=list)
    # For each resident, the meals between one sleep and the next, for each whole day.
    meals: dict = field(default_factory=dict)
    hours: dict = field(default_factory=lambda: defaultdict(Counter))
    reflections: Counter = field(default_factory=Counter)
    talks: Counter = field(default_factory=Counter)


def audit(log):
    setup, found = log.setup, Audit()
    tree, acts, rooms, doings = build_tree(setup.scenario), {}, {}, defaultdict(list)
    workplaces = {resident.name: resident.work for resident in setup.scenario.residents}
    homes = {resident.name: place_of(resident.home) for resident in setup.scenario.residents}
    by_tick = {tick: [e for _, e in group] for tick, group in groupby(log.events(), lambda e: e[0])}
    for tick in range(log.ticks):
        now = setup.clock.at(tick)
        for event in by_tick.get(tick, []):
            if event.kind == "act":
                acts[event.resident] = event.data
            elif event.kind == "walk":
                rooms[event.resident] = event.data["to"]
            elif event.kind == "reflection":
                found.reflections[event.resident] += 1
            elif event.kind == "conversation":
                found.talks.update([event.resident, event.data["partner"]])
        for room, count in Counter(rooms.values()).items():
            if room and count > (tree.rules(room).capacity or count):
                found.trespasses.append((now, room, "over capacity"))
        for name, room in rooms.items():
            place = place_of(room)
            if place != homes[name] and not tree.rules(place).open.cover(
                now, now + setup.clock.stride
            ):
                found.trespasses.append((now, name, room))
        for name, act in acts.items():
            at_work = place_of(act["address"]) == place_of(workplaces[name] or "?")
            state = "asleep" if act.get("asleep") else "at work" if at_work else "other"
            found.hours[name][state] += setup.settings.stride / 60
            doings[name].append("sleep" if act.get("asleep") else meal_in(act["activity"]))
    for name, sequence in doings.items():
        stretches = " ".join(doing for doing, _ in groupby(sequence) if doing)
        found.meals[name] = [day.split() for day in stretches.split("sleep")[1:-1]]
    return found
