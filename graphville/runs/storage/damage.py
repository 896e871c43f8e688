"""Tells a damaged run log from a bug, once something that read the log has failed."""

import sqlite3
import zlib
from typing import TYPE_CHECKING

from pydantic import BaseModel

from graphville.errors import RunStopped
from graphville.nodes.state import ResidentState
from graphville.runs.records import Minutes
from graphville.world.post import Mailbox
from graphville.world.state import Body, ObjectState
from graphville.world.things import Stock

if TYPE_CHECKING:
    from graphville.runs.storage.log import RunLog

# What reading a wrong value can raise.
SYMPTOMS = (
    sqlite3.DatabaseError, zlib.error, ValueError, LookupError, TypeError, AttributeError,
    ArithmeticError,
)  # fmt: skip
_STATES: dict[str, type[BaseModel]] = {
    "body": Body,
    "resident": ResidentState,
    "object": ObjectState,
    "mailbox": Mailbox,
    "meeting": Minutes,
    "stock": Stock,
}


def may_be_damage(error: BaseException | None) -> bool:
    if isinstance(error, RunStopped):
        # A run takes any failed statement for a full disk, even one that misses a table.
        cause = error.__context__
        code = getattr(cause, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        return isinstance(cause, sqlite3.OperationalError) and code == sqlite3.SQLITE_ERROR
    return isinstance(error, SYMPTOMS)


def find_damage(log: "RunLog") -> str | None:
    """Reads the whole log, and names the first part that is not as a run writes it."""
    checks = {
        "the database file": _file_is_sound,
        "its set-up": _setup_is_sound,
        "its events or memories": _history_is_sound,
        "its saved states": _states_are_sound,
        "its record of steps and inputs": _inputs_are_sound,
        "its record of calls and vectors": _journal_is_sound,
    }
    for part, is_sound in checks.items():
        try:
            if not is_sound(log):
                return part
        except SYMPTOMS:
            return part
    return None


def _file_is_sound(log: "RunLog") -> bool:
    return bool(log.db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))


def _setup_is_sound(log: "RunLog") -> bool:
    for (key,) in log.db.execute("SELECT key FROM meta").fetchall():
        log.get(key)
    log.settings_at(0)
    log.wiring()
    return log.planned_ticks >= 0 and all(isinstance(name, str) for name in log.plugins)


def _history_is_sound(log: "RunLog") -> bool:
    digest = ""
    for tick in range(log.ticks):
        digest = log.history(tick).digest(digest)
        if digest != log.digest(tick + 1):
            return False
    end = log.ticks + bool(log.done_early())
    beyond = [*log.events(since=end), *log.memories(since=end)]
    return not beyond


def _states_are_sound(log: "RunLog") -> bool:
    for kind, data in log.db.execute("SELECT kind, data FROM states"):
        _STATES[kind].model_validate_json(zlib.decompress(data))
    names = [resident.name for resident in log.setup.scenario.residents] if log.ticks else []
    gone = {event.data.get("remove") for _, event in log.events("intervention")}
    saved = log.states()
    return all(
        (kind, name) in saved for name in names if name not in gone for kind in ("body", "resident")
    )


def _inputs_are_sound(log: "RunLog") -> bool:
    for tick in range(log.ticks + 1):
        log.late(tick)
        log.interventions(tick)
    return set(log.last_accesses()) <= {memory.id for memory in log.memories()}


def _journal_is_sound(log: "RunLog") -> bool:
    widths = log.db.execute(
        "SELECT DISTINCT typeof(vector), length(vector) FROM vectors"
    ).fetchall()
    numbers = "typeof(prompt_tokens) || typeof(completion_tokens) || typeof(seconds)"
    odd = f"SELECT 1 FROM calls WHERE {numbers} != 'integerintegerreal'"
    log.db.execute("SELECT * FROM inherited").fetchall()
    return (
        len(widths) <= 1
        and all(kind == "blob" and length % 4 == 0 for kind, length in widths)
        and not log.db.execute(odd).fetchone()
    )
