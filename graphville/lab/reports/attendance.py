"""Who came to a gathering: those whom an intention took there."""

from datetime import datetime, timedelta
from typing import Any

from graphville.lab.past import Past
from graphville.rules.gatherings import is_taking_part
from graphville.scenario.schema import Topic
from graphville.world.proposals import Event
from graphville.world.tree import place_of

ON_TIME = timedelta(hours=1)


def attendees(past: Past, topic: Topic) -> list[str] | None:
    """They were at the place, near the time, for an intention that was set for about then."""
    if not (topic.place and topic.at):
        return None
    setup, place, at = past.log.setup, place_of(topic.place), topic.at
    first, last = setup.tick_of(at - ON_TIME), setup.tick_of(at + ON_TIME)
    where = dict(past.roster.homes)
    intentions: dict[str, dict[str, Any]] = {}
    coming: dict[str, bool] = {}
    guests: dict[str, None] = {}

    def record_guests() -> None:
        guests.update({name: None for name in coming if coming[name] and where.get(name) == place})

    def is_coming(tick: int, act: Event) -> bool:
        behind = past.intention_behind(tick, act)
        if not behind or place_of(act.data["address"]) != place:
            return False
        if not (intention := intentions.get(behind)):
            # It is from version 0.1.0.
            return is_taking_part(act.data["activity"], as_guest=True)
        start, end = (datetime.fromisoformat(intention[key]) for key in ("start", "end"))
        is_host = _is_host(past, topic, act.resident or "", intention)
        return start <= at + ON_TIME and end > at and not is_host

    previous, kinds = 0, ("act", "walk", "intention")
    for tick, event in past.log.events(*kinds, before=min(past.ticks, last + 1)):
        if tick != previous and tick > first:
            record_guests()
        previous, name = tick, event.resident or ""
        if event.kind == "walk":
            where[name] = place_of(event.data["to"])
        elif event.kind == "act":
            coming[name] = is_coming(tick, event)
        elif event.data["start"]:
            intentions[event.data["id"]] = event.data
    if past.ticks > first:
        record_guests()
    return list(guests)


def _is_host(past: Past, topic: Topic, name: str, intention: dict[str, Any]) -> bool:
    """The first person whom the topic names. If it names nobody, whoever lives or works at the
    place and had the intention from its own story or inner voice."""
    if named := past.roster.people.find(topic.statement):
        return name == named[0]
    identity, origin = past.identity(name), past.memories[intention["id"]]
    belongs = intention["place"] in (place_of(identity.home), place_of(identity.work or ""))
    return belongs and all(past.memories[memory].kind == "seed" for memory in origin.evidence)
