"""What a team keeps of its work: episodes, and the procedures drawn from them (LLMA-Mem)."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from graphville.memory.records import Memory
from graphville.teams.tools.tool import ToolCall

Topology = Literal["local", "shared", "hybrid"]
Recall = Literal["procedures", "episodes", "history"]

# The holder of everything in the shared topology.
POOL = "team"
# A team's time is the count of its tasks. As a date, each takes an hour from here.
EPOCH = datetime(2000, 1, 1)
PASS_MARK = 50


class Episode(BaseModel, frozen=True):
    """One member's part in one task. `score` is the team's and `credit` its own, from 0 to 100."""

    id: str
    agent: str
    time: int
    task: str
    team: tuple[str, ...]
    role: str
    action: str
    score: float
    credit: float
    context: str = ""
    lesson: str = ""
    procedures_used: tuple[str, ...] = ()
    episodes_used: tuple[str, ...] = ()
    # If the answer that it gave with those notes did not count, whether that answer passed.
    worked_on_trial: bool | None = None
    tool_calls: tuple[ToolCall, ...] = ()

    @property
    def success(self) -> bool:
        return self.credit > PASS_MARK

    @property
    def notes_worked(self) -> bool:
        return self.success if self.worked_on_trial is None else self.worked_on_trial

    @property
    def text(self) -> str:
        return f"{self.task} -> {self.lesson or self.context}"

    def as_memory(self) -> Memory:
        return Memory(
            id=self.id,
            resident=holder_of(self.id),
            kind="episode",
            text=self.text,
            created=EPOCH + timedelta(hours=self.time),
            importance=_out_of_ten(self.score / 100),
            source="observation",
            people=self.team,
        )


class Procedure(BaseModel, frozen=True):
    """It starts with a success for each of its sources, and then counts its uses."""

    id: str
    agent: str
    title: str
    strategy: str
    created: int
    updated: int
    successes: int
    failures: int
    sources: tuple[str, ...]

    @property
    def reliability(self) -> float:
        return self.successes / (self.successes + self.failures)

    @property
    def text(self) -> str:
        return f"{self.title} -> {self.strategy}"

    def after(self, episode: Episode) -> "Procedure":
        count = "successes" if episode.notes_worked else "failures"
        return self.model_copy(update={count: getattr(self, count) + 1, "updated": episode.time})

    def as_memory(self) -> Memory:
        return Memory(
            id=self.id,
            resident=holder_of(self.id),
            kind="procedure",
            text=self.text,
            created=EPOCH + timedelta(hours=self.updated),
            importance=_out_of_ten(self.reliability),
            source="memories",
            evidence=self.sources,
        )


def holder_of(memory: str) -> str:
    return memory.rpartition("#")[0]


def _out_of_ten(share: float) -> int:
    return 1 + round(9 * share)
