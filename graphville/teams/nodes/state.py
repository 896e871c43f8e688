"""What flows through a team's graph for one task, and what its nodes are lent."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict

from pydantic import BaseModel

from graphville.minds.journal import Origin
from graphville.minds.mind import Mind
from graphville.minds.question import A, Question
from graphville.teams.memory.a_mem import AMem, LinkedNote
from graphville.teams.memory.records import Episode, Procedure
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.memory.trials import Trial
from graphville.teams.options import TeamOptions
from graphville.teams.questions.notes import Note
from graphville.teams.questions.write import Role
from graphville.teams.tasks.task import Mark, Task
from graphville.teams.tools.tool import ToolCall
from graphville.teams.tools.toolbox import Toolbox

JUDGE, BASELINE = "judge", "baseline "
# The last two answer without notes and then with them. Notes that are only tried do not count.
Plan = Literal["no notes", "notes", "try notes", "check notes"]


class Assignment(BaseModel, frozen=True):
    member: str
    role: Role


class Turn(Assignment, frozen=True):
    """`text` is None if the member was not cleared for the task, and only handed it over.
    `own_view` is what it answered before it read the others and gave the team's answer."""

    text: str | None = None
    own_view: str | None = None
    reason: str = ""
    recalled: list[str] = []
    notes: list[Note] = []


class Attempt(NamedTuple):
    ranking: list[str]
    turns: list[Turn]


class Step(BaseModel, frozen=True):
    """One member's part in one round of tools."""

    round: int
    member: str
    notes: list[Note]
    message: str
    call: ToolCall | None


class Outcome(BaseModel, frozen=True):
    """The task score, the communication score if there is a judge, and each member's own mark.
    If the judge gave no usable marks, there are none."""

    ts: float | None
    cs: float | None
    marks: dict[str, Mark]

    @property
    def score(self) -> float | None:
        return self.ts if self.ts is None or self.cs is None else (self.ts + self.cs) / 2


class NewProcedure(BaseModel, frozen=True):
    procedure: Procedure
    replacing: list[str]


class TaskState(TypedDict, total=False):
    plan: Plan
    with_notes: bool
    # The members from the highest bid down, and then in the order of their turns.
    ranking: list[str]
    assignments: list[Assignment]
    # The members who still have a step to take with tools, the next one first.
    waiting: list[str]
    steps: list[Step]
    # What the next member to act remembers: the memories' ids, and their text.
    recalled: list[str]
    notes: list[Note]
    turns: list[Turn]
    # Of two attempts, the one that is not under way, or that does not count.
    set_aside: Attempt
    trial: Trial
    outcome: Outcome
    episodes: list[Episode]
    drawn: list[NewProcedure]
    linked_notes: list[LinkedNote]


@dataclass(frozen=True)
class TaskContext:
    """`tick` is the task's place in this stream, and `time` in the team's whole life."""

    task: Task
    members: list[str]
    mind: Mind
    options: TeamOptions
    memory: TeamMemory | AMem | None
    toolbox: Toolbox | None
    tick: int
    time: int
    judged: bool = False
    is_baseline: bool = False

    @property
    def follows_the_paper(self) -> bool:
        return self.mind.ledger.settings.profile == "paper"

    @property
    def memory_on_trial(self) -> TeamMemory | None:
        """The paper's notes need no proof. Work that a judge marks is not done twice."""
        is_tried = self.task.mark and not self.follows_the_paper
        return self.memory if is_tried and isinstance(self.memory, TeamMemory) else None

    def profile(self, member: str) -> str:
        """A database task has a profile for each cause. A smaller team shares them all out, and a
        member who works alone has no part of its own."""
        profiles = self.task.brief.profiles or ("",)
        own = profiles[self.members.index(member) % len(profiles) :: len(self.members)]
        if not self.task.database:
            return own[0]
        return " ".join(own) if len(self.members) > 1 else ""

    async def ask(self, question: Question[A], member: str, node: str) -> A:
        node = BASELINE + node if self.is_baseline else node
        return await self.mind.ask(question, Origin(self.tick, member, node, member == JUDGE))


def note_of(item: Episode | Procedure | LinkedNote) -> Note:
    if isinstance(item, LinkedNote):
        about = f"{item.task} ({item.context} Tags: {', '.join(item.tags)})"
        return Note(about=about, lesson=item.content)
    if isinstance(item, Episode):
        return Note(about=item.task, lesson=item.lesson)
    record = f"worked {item.successes} of {item.successes + item.failures} times"
    return Note(about=f"{item.title} ({record})", lesson=item.strategy)
