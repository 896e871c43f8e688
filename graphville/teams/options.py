"""What a user chooses about a team. The flags of `graphville team` have the same names."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from graphville.settings import Section
from graphville.teams.memory.records import Recall
from graphville.teams.tasks.files import MOST_MEMBERS, MOST_TASKS
from graphville.teams.tools.tool import LONGEST_RESULT

MemoryName = Literal["none", "local", "shared", "hybrid", "marble", "a-mem"]
MemoryKind = Annotated[MemoryName, BeforeValidator(lambda name: str(name).strip().lower())]
# These keep nothing from one task to the next.
FORGETFUL = ("none", "marble")


class ToolOptions(Section):
    rounds: int = Field(5, ge=1, le=50)
    tool_timeout: float = Field(30, gt=0, le=86_400)
    result_length: int = Field(1_000, ge=100, le=LONGEST_RESULT)


class TeamOptions(ToolOptions):
    """How a team is made up and remembers, and how its tasks are taken and marked."""

    size: int | None = Field(None, ge=1, le=MOST_MEMBERS)
    memory: MemoryKind = "local"
    consolidate_every: int = Field(5, ge=1)
    recall: Recall = "procedures"
    freeze: bool = False
    count: int | None = Field(None, ge=1, le=MOST_TASKS)
    in_order: bool = False
    scorer: str | None = None
    judge: bool = False
