"""What a run's log adds up to."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, get_args

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import matched_by
from graphville.lab.reports import holdings, surveys
from graphville.lab.reports.measures import Knowledge, density, knowledge_as_stored, topic_figures
from graphville.lab.reports.network.summary import network_figures
from graphville.lab.reports.votes import meetings
from graphville.lab.surveys.waves import waves_in
from graphville.memory.records import Kind
from graphville.minds.journal import Call
from graphville.runs.storage.account import calls_of
from graphville.world.clock import stamp


def report(past: Past, knowledge: Knowledge | None = None) -> dict[str, Any]:
    """Makes no model calls. Without `knowledge`, it shows the verdicts that are stored."""
    log = past.log
    setup, settings = log.setup, log.setup.settings
    topics = setup.scenario.topics
    knowledge = knowledge or knowledge_as_stored(past, topics)
    events = Counter(dict(log.db.execute("SELECT kind, count(*) FROM events GROUP BY kind")))
    memories = dict(log.db.execute("SELECT kind, count(*) FROM memories GROUP BY kind"))
    calls = calls_of(log)
    kinds = sorted({call.kind for call in calls})
    return {
        "name": setup.scenario.name,
        "digest": log.digest(),
        "mind": settings.mind,
        "minds": past.minds,
        "profile": settings.profile,
        "seed": settings.seed,
        "residents": len(past.residents),
        "feed_alone": setup.scenario.is_a_feed_alone,
        "start": stamp(setup.clock.start),
        "now": stamp(setup.clock.at(log.ticks)),
        "end": stamp(setup.clock.at(log.planned_ticks)),
        "finished": log.ticks >= log.planned_ticks,
        "memories": {kind: memories.get(kind, 0) for kind in get_args(Kind)},
        "conversations": len({event.data["id"] for _, event in log.events("conversation")}),
        "utterances": events["utterance"],
        "reflections": events["reflection"],
        "rejected_proposals": events["rejection"],
        "without": settings.without,
        "measured_by": "memories",
        "judged_by": knowledge.judged_by,
        "matched_by": knowledge.judged_by and matched_by(knowledge.judged_by),
        "topics": {name: topic_figures(knowledge, name, topic) for name, topic in topics.items()},
        "meetings": meetings(past),
        "surveys": surveys.figures(past),
        "density": density(past),
        "network": network_figures(past, knowledge, waves_in(log.folder)),
        **holdings.figures(past),
        "model": {
            "name": settings.name,
            **usage(calls, priced=settings.mind != "openai" or bool(settings.prices)),
            "by_model": dict(Counter(call.model for call in calls)),
            "by_question": {kind: usage(c for c in calls if c.kind == kind) for kind in kinds},
            "problems": dict(Counter(c.problem for c in calls if c.problem and c.outcome != "ok")),
        },
    }


def usage(calls: Iterable[Call], priced: bool = False) -> dict[str, Any]:
    """`retries` are unusable replies that were asked again; `errors` are requests that got none."""
    calls = list(calls)
    outcomes = Counter(call.outcome for call in calls)
    costs = [call.cost_usd for call in calls if call.cost_usd is not None]
    return {
        "calls": len(calls),
        "prompt_tokens": sum(call.prompt_tokens for call in calls),
        "completion_tokens": sum(call.completion_tokens for call in calls),
        "cost_usd": round(sum(costs), 6) if costs or priced else None,
        "retries": outcomes["retry"] + outcomes["void"],
        "errors": outcomes["error"],
        "fallbacks": outcomes["fallback"],
        "calls_without_usage": sum(bool(call.tokens_estimated) for call in calls),
        "seconds": round(sum(call.seconds for call in calls), 1),
    }
