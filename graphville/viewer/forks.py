"""How a fork has gone otherwise than its parent."""

import json
from collections import Counter
from collections.abc import Iterator

from graphville.lab.past import Past
from graphville.runs.storage.log import RunLog
from graphville.viewer.kin import parent_of
from graphville.viewer.schemas import Comparison, Moment
from graphville.viewer.society import spreads
from graphville.viewer.story import Story

_COUNTED = {
    "conversation": "Conversations",
    "reflection": "Reflections",
    "intervention": "Interventions",
}


def comparison(log: RunLog) -> Comparison | None:
    with parent_of(log) as parent:
        if not parent or parent.setup.map.rows != log.setup.map.rows:
            return None
        first = log.get("forked")["ticks"]
        return _compared(parent, log, range(first, min(parent.ticks, log.ticks)))


def _compared(parent: RunLog, fork: RunLog, steps: range) -> Comparison:
    theirs, ours = (
        [moment for moment in Story(log).lived(steps.start) if moment["step"] in steps]
        for log in (parent, fork)
    )
    before, after = (dict(_figures(log, steps)) if steps else {} for log in (parent, fork))
    only_fork = _without(ours, theirs)
    return {
        "steps": steps.stop,
        "figures": [(name, before[name], after[name]) for name in after if name in before],
        "only_parent": _without(theirs, ours),
        "only_fork": only_fork,
        "shared": len(ours) - len(only_fork),
    }


def _figures(log: RunLog, steps: range) -> Iterator[tuple[str, int | None]]:
    events = log.events(*_COUNTED, since=steps.start, before=steps.stop)
    counts = Counter[str](event.kind for _, event in events)
    yield from ((name, counts[kind]) for kind, name in _COUNTED.items())
    for topic in spreads(Past(log, log.setup.clock.at(steps[-1]))):
        is_whole = topic["judged_steps"] >= steps.stop and not topic["missing"]
        yield f"Know of {topic['name']}", len(topic["knowers"]) if is_whole else None


def _without(moments: list[Moment], others: list[Moment]) -> list[Moment]:
    known = {json.dumps(moment) for moment in others}
    return [moment for moment in moments if json.dumps(moment) not in known]
