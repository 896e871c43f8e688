"""The town as a whole, with the step of each change, so that the page can show any moment."""

from graphville.lab.past import Past
from graphville.lab.reports import measures
from graphville.lab.reports.report import usage
from graphville.runs.storage.journal import LogJournal
from graphville.scenario.schema import Topic
from graphville.viewer.schemas import Society, Spread

FALLBACKS_SHOWN = 50


def society(past: Past) -> Society:
    log, settings = past.log, past.settings
    calls = list(LogJournal(log).all_calls())
    kinds = sorted({call.kind for call in calls})
    fallbacks = [call for call in calls if call.outcome == "fallback"][-FALLBACKS_SHOWN:]
    return {
        "steps": past.ticks,
        "ties": _ties(past),
        "talks": [
            (event.resident or "", event.data["partner"], tick)
            for tick, event in log.events("conversation")
        ],
        "topics": [_spread(past, *named) for named in log.setup.scenario.topics.items()],
        "usage": usage(calls, priced=settings.mind != "openai" or bool(settings.prices)),
        "usage_by_question": {kind: usage(c for c in calls if c.kind == kind) for kind in kinds},
        "fallbacks": [
            {"step": c.tick, "resident": c.resident, "kind": c.kind, "problem": c.problem}
            for c in fallbacks
        ],
    }


def _ties(past: Past) -> list[tuple[str, str, int]]:
    """A tie begins when each of the two has a memory that names the other."""
    since: dict[tuple[str, str], int] = {}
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


def _spread(past: Past, name: str, topic: Topic) -> Spread:
    learnt = measures.first_learnt(past, topic)
    sources = {knower: source for source, knower in measures.diffusion_of(learnt).edges}
    return {
        "name": name,
        "statement": topic.statement,
        "knowers": [
            {
                "name": knower,
                "step": past.log.setup.tick_of(memory.created),
                "source": sources.get(knower),
                "memory": memory.id,
            }
            for knower, memory in learnt.items()
        ],
        "guests": measures.attendees(past, topic),
    }
