"""Who came to each meeting, and how they voted."""

from collections.abc import Iterator
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.tables import Row
from graphville.world.clock import stamp

VOTE_COLUMNS = ["meeting", "time", "resident", "choice", "reason", "secret", "fallback", "memory"]


def votes(past: Past) -> Iterator[Row]:
    """`fallback` marks a vote that the rules cast, as the model gave no usable reply."""
    log = past.log
    failed = "SELECT tick, resident FROM calls WHERE kind = 'vote' AND outcome = 'fallback'"
    fallbacks = set(log.db.execute(failed))
    for tick, event in log.events("vote", before=past.ticks):
        cast = {"time": stamp(log.setup.clock.at(tick)), "resident": event.resident, **event.data}
        cast["fallback"] = (tick, event.resident) in fallbacks
        yield {column: cast[column] for column in VOTE_COLUMNS}


def meetings(past: Past) -> dict[str, dict[str, Any]]:
    """`result` is the choice with the most votes, and None after a tie or with no votes."""
    found: dict[str, dict[str, Any]] = {
        name: {
            "matter": meeting.matter,
            "place": meeting.place,
            "at": stamp(meeting.at),
            "secret": meeting.vote.secret if meeting.vote else None,
            "held": False,
            "asked": [],
            "came": [],
            "tally": None,
            "result": None,
            "votes": {},
            "fallbacks": 0,
        }
        for name, meeting in past.log.setup.scenario.meetings.items()
    }
    for _, event in past.log.events("meeting", before=past.ticks):
        meeting = found[event.data["meeting"]]
        meeting |= {key: event.data[key] for key in ("asked", "came", "tally") if key in event.data}
        meeting["held"] = "came" in event.data
        tally = meeting["tally"] or {}
        most = [choice for choice, count in tally.items() if count == max(tally.values())]
        meeting["result"] = most[0] if len(most) == 1 else None
    for vote in votes(past):
        found[vote["meeting"]]["votes"][vote["resident"]] = vote["choice"]
        found[vote["meeting"]]["fallbacks"] += vote["fallback"]
    return found
