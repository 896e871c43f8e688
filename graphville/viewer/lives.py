"""What a resident intends, how it stands with others and what it last decided, step by step."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from graphville.runs.storage.log import RunLog
from graphville.runs.storage.migration import resident_state
from graphville.viewer.schemas import Life
from graphville.world.proposals import Event

KINDS = ("intention", "decision", "review")
_OF_A_TIE = {"kind", "liking", "trust", "feeling", "talks", "last_talk"}
# A resident's open intentions, and its ties.
Held = tuple[list[dict[str, Any]], dict[str, dict[str, Any]]]


def life(
    log: RunLog, name: str, since: int, events: Iterable[tuple[int, Event]] | None = None
) -> list[Life]:
    """One entry for each step in which something changed. `events` are its own, if at hand."""
    decisions: dict[int, dict[str, Any]] = {}
    reviews: dict[int, str] = {}
    closed: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for step, event in _own_events(log, name, since) if events is None else events:
        if event.kind == "decision":
            decisions[step] = event.data
        elif event.kind == "review":
            reviews[step] = event.data["day"]
        elif event.data["status"] != "open":
            closed[step].append(event.data)
    query = "SELECT tick, data FROM states WHERE kind = 'resident' AND name = ? AND tick >= ?"
    states = dict(log.db.execute(query, [name, since]))
    found: list[Life] = []
    held = before = _held(log, name, since)
    for step in sorted(
        step for step in {*states, *decisions, *closed, *reviews} if step < log.ticks
    ):
        held = _read(states[step]) if step in states else held
        if held != before or step in decisions or step in closed or step in reviews:
            found.append(
                {
                    "step": step,
                    "intentions": held[0],
                    "closed": closed[step],
                    "ties": held[1],
                    "decision": decisions.get(step),
                }
            )
        if reviews.get(step):
            found[-1]["review"] = reviews[step]
        before = held
    return found


def _own_events(log: RunLog, name: str, since: int) -> Iterable[tuple[int, Event]]:
    query = """SELECT tick, kind, data FROM events WHERE tick >= ? AND resident = ?
        AND kind IN (?, ?, ?) ORDER BY tick, n"""
    rows = log.db.execute(query, [since, name, *KINDS]).fetchall()
    return [(step, Event(kind=kind, data=json.loads(data))) for step, kind, data in rows]


def _held(log: RunLog, name: str, before: int) -> Held:
    query = """SELECT data FROM states WHERE kind = 'resident' AND name = ? AND tick < ?
        ORDER BY tick DESC LIMIT 1"""
    row = log.db.execute(query, [name, before]).fetchone()
    return _read(row[0]) if row else ([], {})


def _read(stored: bytes) -> Held:
    state = resident_state(zlib.decompress(stored))
    ties = {
        other: tie.model_dump(mode="json", include=_OF_A_TIE) for other, tie in state.ties.items()
    }
    intentions = [intention.model_dump(mode="json") for intention in state.intentions]
    return intentions, {other: tie for other, tie in ties.items() if any(tie.values())}
