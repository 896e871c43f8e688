"""What went on in one resident's mind, as the log has it."""

import json
import zlib
from collections.abc import Callable, Iterable
from typing import Any

from graphville.memory.records import Memory
from graphville.runs.records import StepTrace
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import Resident
from graphville.viewer.schemas import PlanItem, Profile, Remembered, Thought
from graphville.world.clock import stamp

Calls = list[dict[str, Any]]
_CALL_COLUMNS = """tick resident node kind model prompt reply outcome problem prompt_tokens
    completion_tokens seconds""".split()


def profile(log: RunLog, resident: Resident) -> Profile:
    return {
        "name": resident.name,
        "age": resident.age,
        "traits": resident.traits,
        "about": resident.about,
        "home": resident.home,
        "work": resident.work,
        "wiring": log.wiring(resident.name).model_dump(),
        "talk": log.wiring(resident.name, talk=True).model_dump(),
    }


def remembered(log: RunLog, memory: Memory) -> Remembered:
    return {
        "id": memory.id,
        "step": log.setup.tick_of(memory.created),
        "time": stamp(memory.created),
        "kind": memory.kind,
        "text": memory.text,
        "importance": memory.importance,
        "source": memory.source,
        "evidence": list(memory.evidence),
        "hearsay": memory.hearsay,
    }


def latest_thought(log: RunLog, name: str, step: int) -> Thought | None:
    """Idle is free, so the last time that the resident's graph ran may be an earlier step."""
    query = "SELECT tick FROM steps WHERE tick <= ? AND resident = ? ORDER BY tick DESC LIMIT 1"
    for (last,) in log.db.execute(query, [step, name]).fetchall():
        traces = [trace for _, trace in log.steps(name, since=last, before=last + 1)]
        return thought(log, name, last, traces, lambda began: calls(log, name, began))
    return None


def thought(
    log: RunLog, name: str, step: int, traces: list[StepTrace], calls_at: Callable[[int], Calls]
) -> Thought:
    """Under bounded staleness, a thought's calls were made in the step in which it began."""
    query = """SELECT data FROM states WHERE kind = 'resident' AND name = ? AND tick <= ?
        ORDER BY tick DESC LIMIT 1"""
    state = json.loads(zlib.decompress(log.db.execute(query, [name, step]).fetchone()[0]))
    return {
        "step": step,
        "passes": [[visit.model_dump(mode="json") for visit in trace.visits] for trace in traces],
        "calls": [call for began in sorted({t.began for t in traces}) for call in calls_at(began)],
        "state": {key: json.loads(kept) for key, kept in state.get("kept", {}).items()},
        "plan": _plan(state.get("agenda", ())),
    }


def calls(log: RunLog, name: str | None = None, step: int | None = None) -> Calls:
    query = f"""SELECT key, attempt, {", ".join(_CALL_COLUMNS)} FROM calls
        WHERE coalesce(?, tick) = tick AND coalesce(?, resident) = resident ORDER BY rowid"""
    keys, journal, found = ["step", *_CALL_COLUMNS[1:]], LogJournal(log), []
    for key, attempt, *row in log.db.execute(query, [step, name]).fetchall():
        call = dict(zip(keys, row, strict=True))
        found.append(call | {"messages": journal.chat(key, attempt, call["prompt"])})
    return found


def _plan(items: Iterable[dict[str, Any]]) -> list[PlanItem]:
    return [
        {
            "start": item["start"][:16].replace("T", " "),
            "end": item["end"][:16].replace("T", " "),
            "activity": item["activity"],
            "where": item["where"],
            "parts": _plan(item.get("parts", ())),
        }
        for item in items
    ]
