"""Who came to a gathering: those whom an intention that rests on news of it took there."""

from datetime import datetime, timedelta
from typing import Any

import networkx as nx

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import judgement_by_words
from graphville.lab.questioning.inquiry import RULES
from graphville.lab.questioning.judgements import Judgement
from graphville.rules.claims import key_words
from graphville.rules.gatherings import is_taking_part
from graphville.runs.storage.chroma_sync import evidence_in
from graphville.scenario.schema import Topic
from graphville.world.proposals import Event
from graphville.world.tree import place_of

ON_TIME = timedelta(hours=1)
MOST_GROUNDS = 4


def attendees(past: Past, topic: Topic, judgement: Judgement | None) -> list[str] | None:
    """None if the topic has no time and place, or it is not judged why someone came."""
    if not (topic.place and topic.at):
        return None
    if not (came := _comers(past, topic)):
        return []
    if not judgement:
        # The rules can tell that someone came for it, but not that they did not.
        confirmed = attendees(past, topic, judgement_by_words(past, topic.statement))
        return confirmed if confirmed == list(came) else None
    evidence, guests = evidence_in(past.log, past.ticks).graph, []
    verdicts = (pair for own in judgement.readings.values() for pair in own.verdicts.items())
    supporting = {memory for memory, verdict in verdicts if verdict == "supported"}
    for name, intention in came.items():
        if supporting & {intention, *nx.descendants(evidence, intention)}:
            guests.append(name)
        elif judgement.judged_by == RULES:
            # The rules miss most wordings, so for them one telling word is enough.
            names = " ".join([*past.residents, topic.place])
            if key_words(topic.statement, names) & key_words(past.memories[intention].text):
                guests.append(name)
        elif judgement.supports(name, _grounds(past, intention)) is None:
            return None
    return guests


def grounds(past: Past, topic: Topic) -> dict[str, list[str]]:
    """For each who came, the memories that say what for."""
    return {name: _grounds(past, intention) for name, intention in _comers(past, topic).items()}


def _grounds(past: Past, intention: str) -> list[str]:
    cited = (memory for memory in past.memories[intention].evidence if memory in past.memories)
    return [*cited, intention][-MOST_GROUNDS:]


def _comers(past: Past, topic: Topic) -> dict[str, str]:
    """They were at the place, near the time, for an intention that was set for about then."""
    if not (topic.place and topic.at):
        return {}
    setup, place, at = past.log.setup, place_of(topic.place), topic.at
    first, last = setup.tick_of(at - ON_TIME), setup.tick_of(at + ON_TIME)
    where = dict(past.roster.homes)
    intentions: dict[str, dict[str, Any]] = {}
    coming: dict[str, str | None] = {}
    guests: dict[str, str] = {}

    def record_guests() -> None:
        guests.update(
            {name: why for name, why in coming.items() if why and where.get(name) == place}
        )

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
            coming[name] = past.intention_behind(tick, event) if is_coming(tick, event) else None
        elif event.data["start"]:
            intentions[event.data["id"]] = event.data
    if past.ticks > first:
        record_guests()
    return guests


def _is_host(past: Past, topic: Topic, name: str, intention: dict[str, Any]) -> bool:
    """The first person whom the topic names. If it names nobody, whoever lives or works at the
    place and had the intention from its own story or inner voice."""
    if named := past.roster.people.find(topic.statement):
        return name == named[0]
    identity, origin = past.identity(name), past.memories[intention["id"]]
    belongs = intention["place"] in (place_of(identity.home), place_of(identity.work or ""))
    return belongs and all(past.memories[memory].kind == "seed" for memory in origin.evidence)
