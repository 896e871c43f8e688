"""Copies a run's past into a new run that owes it nothing."""

import math
import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from graphville.runs.storage import inbox
from graphville.runs.storage.folder import new_log
from graphville.runs.storage.log import RunLog
from graphville.runs.storage.measures import inherit_replies
from graphville.settings import Settings

_BY_TICK = ("ticks", "events", "steps", "memories", "states", "late", "calls", "interventions")


def fork(
    source: Path,
    target: Path,
    at: datetime | None,
    fresh: bool = False,
    then: Callable[[RunLog], None] = lambda log: None,
) -> datetime:
    """Returns the time at which the fork stands.

    Unless `fresh`, it inherits its parent's later replies and interventions: left alone it does
    just what its parent did, and it pays only for the questions that are new. `then` may change the
    fork before it comes to exist.
    """
    with RunLog.open(source) as parent:
        ticks = parent.ticks_until(at)
        with new_log(target) as child, child.transaction():

            def copy(table: str, query: str, *values: int) -> None:
                rows = parent.db.execute(query, values)
                marks = ", ".join("?" * len(rows.description))
                child.db.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

            copy("meta", "SELECT * FROM meta WHERE key NOT IN ('settings', 'earlier_settings')")
            copy("vectors", "SELECT * FROM vectors")
            for table in _BY_TICK:
                copy(table, f"SELECT * FROM {table} WHERE tick < ?", ticks)
            if not fresh:
                for table in ("interventions", "late"):
                    copy(table, f"SELECT * FROM {table} WHERE tick >= ?", ticks)
                copy("inherited", "SELECT * FROM calls WHERE tick >= ?", ticks)
                unused = "tick >= ? AND key NOT IN (SELECT key FROM calls)"
                copy("inherited", f"SELECT * FROM inherited WHERE {unused}", ticks)
            earlier = parent.get("earlier_settings") or []
            child.put(
                settings=_without_keys(parent.get("settings")),
                earlier_settings=[[min(until, ticks), _without_keys(s)] for until, s in earlier],
            )
            if renamed := parent.get("renamed_until"):
                child.put(renamed_until=min(renamed, ticks))
            lived = max(parent.ticks, parent.get("arrivals_until") or 0)
            child.put(arrivals_until=0 if fresh else lived)
            if not fresh:
                inbox.store(child, parent.ticks, inbox.waiting(parent))
            whence = {"parent": _path_from(target, source), "digest": parent.digest(ticks)}
            child.put(forked={"ticks": ticks, **whence})
            changes = child.db.total_changes
            then(child)
            is_altered = child.db.total_changes > changes
        # A renamed town's replies would hold the old names.
        if not is_altered:
            inherit_replies(source, target, ticks if fresh else math.inf)
        return parent.setup.clock.at(ticks)


def _path_from(fork: Path, parent: Path) -> str:
    """Relative, so that the two can be moved together. On another drive, only the name."""
    fork, parent = fork.resolve(), parent.resolve()
    is_near = fork.anchor == parent.anchor
    return Path(os.path.relpath(parent, fork.parent)).as_posix() if is_near else parent.name


def _without_keys(stored: dict[str, Any]) -> dict[str, Any]:
    """A run that 0.1.0 wrote may hold a key in an address or in `extra_body`."""
    return Settings.model_validate(stored).model_dump(mode="json")
