"""All that a team's run starts from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from graphville.chance import chance
from graphville.errors import InputError
from graphville.faults import describe
from graphville.minds.mind import RULE, route
from graphville.runs.starting import Layer, settings_from
from graphville.settings import Section, Settings
from graphville.teams.memory.records import Recall, Topology
from graphville.teams.questions.rate import Rate
from graphville.teams.tasks import helpdesk
from graphville.teams.tasks.files import MOST_MEMBERS, MOST_TASKS, read_tasks
from graphville.teams.tasks.scorer import load_scorer
from graphville.teams.tasks.task import Task, member_names

USUAL_SIZE, HELPDESK_LENGTH = 3, 40
# Tasks can be long. An endpoint that has less room says so, and is then sent less.
ENDPOINT_CONTEXT = 16_384


class TeamOptions(Section):
    """How a team is made up and remembers, and how its tasks are taken and marked."""

    size: int | None = Field(None, ge=1, le=MOST_MEMBERS)
    memory: Topology = "local"
    consolidate_every: int = Field(5, ge=1)
    recall: Recall = "procedures"
    freeze: bool = False
    count: int | None = Field(None, ge=1, le=MOST_TASKS)
    in_order: bool = False
    scorer: str | None = None
    judge: bool = False


@dataclass(frozen=True)
class TeamSetup:
    """`source` identifies the tasks by their content, wherever their file is kept."""

    name: str
    source: str
    tasks: list[Task]
    options: TeamOptions
    settings: Settings

    @property
    def judge(self) -> str | None:
        """The name of the model that judges, if anything is judged."""
        if not (self.options.judge or any(task.criteria for task in self.tasks)):
            return None
        name = route(self.settings, Rate(task="", work="", criteria=[]))
        return "rules" if name == RULE else self.settings.models.get(name, self.settings).name

    def members(self, task: Task) -> list[str]:
        return member_names(self.options.size or len(task.brief.profiles) or USUAL_SIZE)

    def shape(self) -> dict[str, Any]:
        """What a run's past depends on, and so cannot change when it is resumed."""
        options = self.options.model_dump(exclude={"count", "scorer"})
        settings = self.settings.model_dump(include={"mind", "seed", "profile", "embedder"})
        sizes = {len(self.members(task)) for task in self.tasks}
        size = (
            None
            if any(t.brief.profiles for t in self.tasks) and not self.options.size
            else max(sizes)
        )
        scorer = bool(self.options.scorer)
        return {"tasks": self.source, **options, "size": size, "scorer": scorer, **settings}


def set_up_team(tasks: str, given: Mapping[str, Any], *layers: Layer) -> TeamSetup:
    try:
        options = TeamOptions.model_validate(given)
    except ValidationError as error:
        faults = "\n".join(f"  {fault}" for fault in describe(error, TeamOptions))
        raise InputError(f"This team cannot be formed:\n{faults}") from None
    settings = _with_long_context(settings_from(*layers))
    if tasks == helpdesk.NAME:
        if options.scorer:
            raise InputError("helpdesk marks its own tasks. Leave out the scorer.")
        size, length = options.size or USUAL_SIZE, options.count or HELPDESK_LENGTH
        return TeamSetup(
            tasks, tasks, helpdesk.tasks(settings.seed, size, length), options, settings
        )
    path = Path(tasks)
    stream = read_tasks(path, load_scorer(options.scorer) if options.scorer else None)
    if not options.in_order:
        # A file that runs from hard to easy would pass for learning.
        order = sorted(range(len(stream)), key=lambda row: chance(settings.seed, "task", row))
        stream = [stream[row] for row in order]
    source = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    return TeamSetup(path.stem, source, stream[: options.count], options, settings)


def _with_long_context(settings: Settings) -> Settings:
    def room(model: Any) -> dict[str, int]:
        is_unset = model.mind == "openai" and "context" not in model.model_fields_set
        return {"context": ENDPOINT_CONTEXT} if is_unset else {}

    models = {name: m.model_copy(update=room(m)) for name, m in settings.models.items()}
    return settings.model_copy(update={**room(settings), "models": models})
