"""The town as a whole, with the step of each change, so that the page can show any moment."""

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import by_words
from graphville.lab.reports import measures
from graphville.lab.reports.report import usage
from graphville.memory.records import Memory
from graphville.runs.storage.journal import LogJournal
from graphville.scenario.schema import Topic
from graphville.viewer.schemas import Knower, Society, Spread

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
        "topics": spreads(past),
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


def spreads(past: Past) -> list[Spread]:
    return [_spread(past, *named) for named in past.log.setup.scenario.topics.items()]


def _spread(past: Past, name: str, topic: Topic) -> Spread:
    learnt, left = measures.first_learnt(past, topic), _departures(past)
    departed: dict[str, Memory] = {}
    theirs = (memory for memory in past.memories.values() if memory.resident in left)
    for memory, verdict in by_words(past, topic.statement, theirs):
        if verdict == "supported" and memory.resident not in departed:
            departed[memory.resident] = memory
    return {
        "name": name,
        "statement": topic.statement,
        "knowers": _knowers(past, learnt),
        "departed": [{**each, "left": left[each["name"]]} for each in _knowers(past, departed)],
        "guests": measures.attendees(past, topic),
    }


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
