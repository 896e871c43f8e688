"""A team's log: the run log's journal, and one transaction for each task."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from graphville import __version__
from graphville.errors import InputError, RunStopped
from graphville.runs.storage.folder import LOCK_NAME
from graphville.runs.storage.log import RunLog, _connect
from graphville.teams.memory.a_mem import LinkedNote
from graphville.teams.memory.records import Episode
from graphville.teams.memory.trials import Trial
from graphville.teams.nodes.state import NewProcedure, Outcome, Step, Turn

TEAM_LOG, TEAM_FORMAT = "team.sqlite", 1
_UNFINISHED = f"{TEAM_LOG}.new"
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
# The table `rounds` has a row for each task.
_ROUNDS = "arm TEXT, tick INTEGER, data TEXT NOT NULL, PRIMARY KEY (arm, tick)"
# inherited: from earlier streams. team: this stream. baseline: this stream without memory.
Arm = Literal["inherited", "team", "baseline"]


class TaskRecord(BaseModel, frozen=True):
    """One task, as it was done and learnt from."""

    task: str
    gist: str
    turns: list[Turn]
    outcome: Outcome
    episodes: list[Episode] = []
    drawn: list[NewProcedure] = []
    steps: list[Step] = []
    # A-Mem's new notes, and those that they changed.
    linked_notes: list[LinkedNote] = []
    trial: Trial | None = None
    # If the team answered both without notes and with them, the turns that did not count.
    set_aside: list[Turn] = []
    # The score that guessing would have earned, as the task was marked.
    chance: float | None = None

    @property
    def turns_with_notes(self) -> list[Turn]:
        """Those of the attempt with notes, or of the only attempt."""
        was_tried = self.set_aside and self.trial and not self.trial.followed
        turns = self.set_aside if was_tried else self.turns
        return [turn for turn in turns if turn.text is not None]


class TeamLog(RunLog):
    def records(self, arm: Arm) -> list[TaskRecord]:
        rows = self.db.execute("SELECT data FROM rounds WHERE arm = ? ORDER BY tick", [arm])
        try:
            return [TaskRecord.model_validate_json(data) for (data,) in rows]
        except ValidationError:
            raise InputError(f"The team's log in {self.folder} is damaged.") from None

    def all_records(self) -> list[TaskRecord]:
        """Every task that the team's memory comes from."""
        return self.records("inherited") + self.records("team")

    def append(self, arm: Arm, tick: int, done: TaskRecord) -> None:
        row = (arm, tick, done.model_dump_json())
        self.db.execute("INSERT INTO rounds VALUES (?, ?, ?)", row)


def holds_team(folder: Path) -> bool:
    return (folder / TEAM_LOG).is_file()


def check_free(folder: Path) -> None:
    def is_leftover(path: Path) -> bool:
        return path.name == LOCK_NAME or path.name.startswith(_UNFINISHED)

    if folder.exists() and (folder.is_file() or not all(map(is_leftover, folder.iterdir()))):
        raise InputError(f"{folder} holds something other than a team. Choose another --out.")


def create_log(folder: Path, inherited: Sequence[TaskRecord], **meta: Any) -> None:
    """The caller owns the folder. The log takes its name only when it is whole."""
    for leftover in folder.glob(f"{_UNFINISHED}*"):
        leftover.unlink()
    with TeamLog.create(folder / _UNFINISHED) as log, log.transaction():
        log.db.execute(f"CREATE TABLE rounds ({_ROUNDS})")
        log.put(team_format=TEAM_FORMAT, made_by=__version__, **meta)
        for tick, done in enumerate(inherited):
            log.append("inherited", tick, done)
    (folder / _UNFINISHED).rename(folder / TEAM_LOG)


@contextmanager
def open_log(folder: Path, write: bool = False) -> Iterator[TeamLog]:
    if not holds_team(folder):
        raise InputError(f"There is no team in {folder}. `graphville team --out` makes one.")
    try:
        with closing(_connect(folder / TEAM_LOG, write)) as db:
            log = TeamLog(folder, db)
            if log.get("team_format") != TEAM_FORMAT:
                raise InputError(f"{folder} was made by a later Graphville. Upgrade to open it.")
            yield log
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").startswith(_DISK_FAULTS):
            raise RunStopped(
                f"Cannot write to {folder} ({error}). If the disk is full, free some space."
            ) from None
        raise InputError(f"Cannot use the team's log in {folder}: {error}.") from None
