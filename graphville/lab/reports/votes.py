"""Who came to each meeting, and how they voted."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from graphville.runs.storage.log import RunLog
from graphville.world.clock import stamp

if TYPE_CHECKING:
    from graphville.lab.past import Past

VOTE_COLUMNS = ["meeting", "time", "resident", "choice", "reason", "secret", "fallback", "memory"]


def votes(past: "Past") -> Iterator[dict[str, Any]]:
    return votes_in(past.log, 0, past.ticks)


def votes_in(log: RunLog, since: int, before: int) -> Iterator[dict[str, Any]]:
    """`fallback` marks a vote that is missing, as the model gave no usable reply. Versions before
    0.4.0 logged the rules' vote in its place."""
    failed = "SELECT tick, resident FROM calls WHERE kind = 'vote' AND outcome = 'fallback'"
    fallbacks = set(log.db.execute(failed))
    for tick, event in log.events("vote", "meeting", since=since, before=before):
        data = event.data
        ballot = log.setup.scenario.meeting(data["meeting"]).vote
        blank = dict.fromkeys(VOTE_COLUMNS) | {
            "meeting": data["meeting"],
            "time": stamp(log.setup.clock.at(tick)),
            "secret": ballot and ballot.secret,
            "fallback": True,
        }
        if event.kind == "meeting":
            yield from (blank | {"resident": name} for name in data.get("missing", ()))
        elif (tick, event.resident) in fallbacks:
            yield blank | {"resident": event.resident}
        else:
            cast = {key: data[key] for key in ("choice", "reason", "memory")}
            yield blank | cast | {"resident": event.resident, "fallback": False}


def tally_of(cast: list[dict[str, Any]], choices: list[str]) -> dict[str, int]:
    counts = Counter(vote["choice"] for vote in cast)
    return {choice: counts[choice] for choice in choices}


def meetings(past: "Past") -> dict[str, dict[str, Any]]:
    """`result` is the choice with the most votes, and None after a tie or with no votes."""
    found: dict[str, dict[str, Any]] = {}
    every = list(votes(past))
    logged = [event.data for _, event in past.log.events("meeting", before=past.ticks)]
    setup, ticks = past.log.setup, max(past.ticks, past.log.planned_ticks)
    for name, meeting in setup.scenario.meetings_before(setup.clock.at(ticks)).items():
        told = {
            key: value for data in logged if data["meeting"] == name for key, value in data.items()
        }
        cast = [vote for vote in every if vote["meeting"] == name]
        missing = [vote["resident"] for vote in cast if vote["fallback"]]
        tally = tally_of(cast, list(told["tally"])) if "tally" in told else {}
        most = [choice for choice, count in tally.items() if 0 < count == max(tally.values())]
        found[name] = {
            "matter": meeting.matter,
            "place": meeting.place or None,
            "at": stamp(meeting.at),
            "secret": meeting.vote.secret if meeting.vote else None,
            "held": "came" in told,
            "asked": told.get("asked", []),
            "came": told.get("came", []),
            "tally": tally or None,
            "result": most[0] if len(most) == 1 else None,
            "votes": {vote["resident"]: vote["choice"] for vote in cast if not vote["fallback"]},
            "missing": missing,
            "fallbacks": len(missing),
        }
    return found
