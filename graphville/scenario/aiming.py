"""Turns an event that is aimed at an attribute or a share into events that name residents."""

from collections.abc import Sequence

from graphville.scenario.schema import AIMED_BY, Scenario, ScheduledEvent


def with_names(
    events: Sequence[ScheduledEvent], scenario: Scenario, seed: int
) -> list[ScheduledEvent]:
    """A run stores these, so its log says whom each treatment reached."""
    named: list[ScheduledEvent] = []
    for event in events:
        if not event.selects:
            named.append(event)
            continue
        people = {resident.name: resident.attributes for resident in scenario.residents}
        before = (e for e in [*scenario.events, *named] if e.at <= event.at and not e.selects)
        for earlier in sorted(before, key=lambda e: e.at):
            people |= {earlier.add.name: earlier.add.attributes} if earlier.add else {}
            people.pop(earlier.remove or "", None)
        named += aimed_at(event, event.chosen(people, seed))
    return named


def aimed_at(event: ScheduledEvent, names: list[str]) -> list[ScheduledEvent]:
    """One announcement reaches them all. Any other event is repeated for each."""
    targets: Sequence[str | list[str]] = [name for name in names if name != event.give]
    if event.announce and names:
        targets = [names]
    plain, key = {"among": None, "share": None}, AIMED_BY[event.kind]
    return [event.model_copy(update={**plain, key: target}) for target in targets]
