"""The town as a whole, with the step of each change, so that the page can show any moment."""

from collections import defaultdict

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import learnt_in
from graphville.lab.reports import measures
from graphville.lab.reports.report import usage
from graphville.memory.records import Memory
from graphville.runs.storage.account import calls_of
from graphville.scenario.schema import Topic
from graphville.viewer.schemas import Knower, Society, Spread

FALLBACKS_SHOWN = 50


def society(past: Past) -> Society:
    log, settings = past.log, past.settings
    calls = calls_of(log)
    kinds = sorted({call.kind for call in calls})
    fallbacks = [call for call in calls if call.outcome == "fallback"][-FALLBACKS_SHOWN:]
    return {
        "steps": past.ticks,
        "ties": _ties(past),
        "talks": _talks(past),
        "topics": spreads(past),
        "usage": usage(calls, priced=settings.mind != "openai" or bool(settings.prices)),
        "usage_by_question": {kind: usage(c for c in calls if c.kind == kind) for kind in kinds},
        "fallbacks": [
            {"step": c.tick, "resident": c.resident, "kind": c.kind, "problem": c.problem}
            for c in fallbacks
        ],
    }


def _talks(past: Past) -> list[list[str | int]]:
    """A meeting is logged in each of its rounds, and is one conversation."""
    began: dict[str, int] = {}
    members = defaultdict[str, dict[str, None]](dict)
    for tick, event in past.log.events("conversation"):
        began.setdefault(talk := event.data["id"], tick)
        among = event.data.get("members") or (event.resident or "", event.data["partner"])
        members[talk] |= dict.fromkeys(among)
    return [[*members[talk], tick] for talk, tick in began.items()]


def _ties(past: Past) -> list[tuple[str, str, int]]:
    """A tie begins when each of the two has a memory that names the other, unless the
    scenario's network gives it."""
    since = dict.fromkeys(sorted(measures.given_pairs(past)), -1)
    for memory in past.memories.values():
        for other in memory.people:
            if (memory.resident, other) not in since:
                step = past.log.setup.tick_of(memory.created)
                since[memory.resident, other] = -1 if memory.source == "seed" else step
    return [
        (a, b, max(step, since[b, a]))
        for (a, b), step in since.items()
        if a < b and (b, a) in since
    ]


def spreads(past: Past) -> list[Spread]:
    return [_spread(past, *named) for named in past.log.setup.scenario.topics.items()]


def _spread(past: Past, name: str, topic: Topic) -> Spread:
    spread: Spread = {
        "name": name,
        "statement": topic.statement,
        "judged_by": None,
        "judged_steps": 0,
        "knowers": [],
        "departed": [],
        "believing": None,
        "missing": [],
        "guests": measures.attendees(past, topic),
    }
    if judgement := measures.latest_judgement(past, topic.statement):
        left, readings = _departures(past), judgement.readings
        learnt, departed = (learnt_in(past, judgement, names) for names in (past.residents, left))
        is_current = judgement.is_of(past)
        spread["judged_by"] = judgement.judged_by
        # A player's talk may have added to a step since it was judged.
        spread["judged_steps"] = judgement.ticks - (
            judgement.ticks == past.ticks and not is_current
        )
        spread["knowers"] = _knowers(past, learnt)
        spread["departed"] = [{**k, "left": left[k["name"]]} for k in _knowers(past, departed)]
        spread["missing"] = [who for who, reading in readings.items() if reading.knows is None]
        if is_current and None not in (readings[who].believes for who in learnt):
            spread["believing"] = [who for who in learnt if readings[who].believes]
    return spread


def _knowers(past: Past, learnt: dict[str, Memory]) -> list[Knower]:
    sources = {knower: source for source, knower in measures.diffusion_of(learnt).edges}
    return [
        {
            "name": knower,
            "step": past.log.setup.tick_of(memory.created),
            "source": sources.get(knower),
            "memory": memory.id,
        }
        for knower, memory in learnt.items()
    ]


def _departures(past: Past) -> dict[str, int]:
    done = past.log.events("intervention", before=past.ticks)
    removed = {event.data["remove"]: step for step, event in done if "remove" in event.data}
    return {name: step for name, step in removed.items() if name not in past.roster.residents}
