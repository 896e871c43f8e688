"""Draws a run's lots: who is in each named group, and whom each aimed event reaches."""

from collections import Counter
from collections.abc import Sequence

from graphville.scenario.feeds import FEED_EVENTS
from graphville.scenario.networks.resolving import with_networks_drawn
from graphville.scenario.schema import AIMED_BY, FOR_AN_AUDIENCE, Scenario, ScheduledEvent


def drawn(scenario: Scenario, seed: int) -> Scenario:
    """A run stores this, so its log says who was in each group and whom each treatment reached."""
    scenario = with_groups(scenario.starting_at(scenario.start), seed)
    scenario = with_networks_drawn(scenario, seed)
    return scenario.model_copy(update={"events": with_names(scenario.events, scenario, seed)})


def with_groups(scenario: Scenario, seed: int) -> Scenario:
    """Each group becomes an attribute, yes or no, of those who live in town at the start.
    One that has been drawn stays as it is."""
    if not scenario.groups:
        return scenario
    people = {resident.name: dict(resident.attributes) for resident in scenario.residents}
    for key, group in scenario.groups.items():
        members = set(group.drawn_as(f"group {key}").chosen(people, seed))
        for name, own in people.items():
            own.setdefault(key, "yes" if name in members else "no")
    residents = [r.model_copy(update={"attributes": people[r.name]}) for r in scenario.residents]
    return scenario.model_copy(update={"residents": residents})


def with_names(
    events: Sequence[ScheduledEvent], scenario: Scenario, seed: int
) -> list[ScheduledEvent]:
    """An event's own words name its lot, so that adding another event never changes its draw."""
    named: list[ScheduledEvent] = []
    seen: Counter[str] = Counter()
    for event in events:
        if not event.selects:
            named.append(event)
            continue
        people = {resident.name: resident.attributes for resident in scenario.residents}
        before = (e for e in [*scenario.events, *named] if e.at <= event.at and not e.selects)
        for earlier in sorted(before, key=lambda e: e.at):
            people |= {earlier.add.name: earlier.add.attributes} if earlier.add else {}
            people.pop(earlier.remove or "", None)
        words = event.subject if event.kind in FEED_EVENTS else event.announce
        what = f"{event.at} {event.kind} {words or event.text or event.item}"
        seen[what] += 1
        named += aimed_at(event, event.drawn_as(f"{what} {seen[what]}").chosen(people, seed))
    return named


def aimed_at(event: ScheduledEvent, names: list[str]) -> list[ScheduledEvent]:
    """One announcement or event on a feed reaches them all. Any other is repeated for each."""
    targets: Sequence[str | list[str]] = [name for name in names if name != event.give]
    if event.kind in FOR_AN_AUDIENCE and names:
        targets = [names]
    plain, key = {"among": None, "share": None}, AIMED_BY[event.kind]
    return [event.model_copy(update={**plain, key: target}) for target in targets]
