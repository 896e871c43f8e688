"""How other processes intervene in a run: they leave a file, and its owner logs it."""

import secrets
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from graphville.errors import InputError, RunStopped
from graphville.faults import describe
from graphville.runs import feeds
from graphville.runs.roster import Roster
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import Intervention
from graphville.scenario.world_tree import build_tree
from graphville.text.words import capitalised

INBOX_NAME = "inbox"


def send(folder: Path, intervention: Intervention) -> datetime:
    """Checks it against the town as it will then be, and returns the earliest time it can apply."""
    with RunLog.open(folder) as log:
        now, linked = log.setup.clock.at(log.ticks), checked(log, intervention)
    # The name only orders the files. What the run records is the tick that takes them in.
    path = folder / INBOX_NAME / f"{time.time_ns()}-{secrets.token_hex(4)}.new"
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(linked.model_dump_json(exclude_none=True), "utf-8")
        path.rename(path.with_suffix(".json"))
    except OSError as error:
        raise InputError(f"Cannot write to {path.parent}: {error.strerror}.") from None
    return now


def checked(log: RunLog, intervention: Intervention) -> Intervention:
    """With its names made exact."""
    roster = Roster(log.setup, build_tree(log.setup.scenario))
    roster.catch_up(log, log.ticks)
    for earlier in [
        *log.setup.scheduled(log.ticks),
        *log.interventions(log.ticks),
        *waiting(log).values(),
    ]:
        roster.change(earlier, "")
    name, here = (intervention.visit or "").casefold(), roster.linker.standing
    is_taken = any(name in resident.casefold().split() for resident in roster.described)
    if is_taken and name not in map(str.casefold, here):
        raise InputError(
            f"The name '{intervention.visit}' is taken by a resident. Give the visitor another "
            "name, or take `control` of the resident."
        )
    if isinstance(linked := roster.change(intervention, ""), str):
        raise InputError(capitalised(linked))
    # A post that is called by a name may itself still be waiting.
    boards = feeds.boards_in(log).values() if linked.subject.startswith(f"{linked.feed} ") else ()
    known = log.get("additions") or feeds.additions_of(log.setup.plugin_set)
    if problem := feeds.hindrance(linked, known, boards):
        raise InputError(capitalised(problem))
    return linked


def await_answer(log: RunLog, resident: str) -> None:
    """Notes whose plug-in has stopped the run with a question."""
    log.put(asked=[resident, log.ticks, _answers(log)])


def answer(folder: Path, text: str) -> None:
    with RunLog.open(folder) as log:
        resident, *when = log.get("asked") or [""]
        if when != [log.ticks, _answers(log)]:
            raise InputError("No question is waiting for an answer. Resume the run without one.")
    try:
        send(folder, Intervention(answer=resident, text=text))
    except ValidationError as error:
        raise InputError(f"The answer's {describe(error, Intervention)[0]}") from None


def _answers(log: RunLog) -> int:
    return sum(bool(i.answer) for i in [*log.interventions(log.ticks), *waiting(log).values()])


def waiting(log: RunLog) -> dict[str, Intervention]:
    found = {}
    for path in sorted((log.folder / INBOX_NAME).glob("*.json")):
        try:
            found[path.name] = Intervention.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            continue
        except ValidationError:
            raise RunStopped(f"{path} is not an intervention. Mend it or remove it.") from None
    return found


def store(log: RunLog, tick: int, interventions: Mapping[str, Intervention]) -> None:
    rows = [
        (key, tick, i.model_dump_json(exclude={"at"}, exclude_none=True))
        for key, i in interventions.items()
    ]
    log.db.executemany("INSERT OR IGNORE INTO interventions VALUES (?, ?, ?)", rows)


def collect(log: RunLog) -> None:
    """Logs before it deletes, so a kill in between neither loses one nor repeats it."""
    if found := waiting(log):
        with log.transaction():
            store(log, log.ticks, found)
        for name in found:
            (log.folder / INBOX_NAME / name).unlink()
