"""All that a team's run starts from."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.chance import chance
from graphville.errors import InputError
from graphville.faults import describe
from graphville.minds.mind import RULE, route
from graphville.runs.starting import Layer, settings_from
from graphville.settings import Settings
from graphville.teams.options import TeamOptions, ToolOptions
from graphville.teams.questions.rate import Rate
from graphville.teams.tasks import helpdesk
from graphville.teams.tasks.files import read_tasks
from graphville.teams.tasks.scorer import load_scorer
from graphville.teams.tasks.task import Task, member_names
from graphville.teams.tools import sql
from graphville.teams.tools.loading import UserTools

USUAL_SIZE, HELPDESK_LENGTH = 3, 40
# Tasks can be long. An endpoint that has less room says so, and is then sent less.
ENDPOINT_CONTEXT = 16_384


@dataclass(frozen=True)
class TeamSetup:
    """`source` identifies the tasks by their content, wherever their file is kept."""

    name: str
    source: str
    tasks: list[Task]
    options: TeamOptions
    settings: Settings
    user_tools: UserTools = field(default_factory=UserTools)
    scorer_digest: str | None = None
    has_databases: bool = False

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
        options = self.options.model_dump(exclude={"count", "scorer", *ToolOptions.model_fields})
        if self.user_tools.tools or self.has_databases:
            options |= self.options.model_dump(include={"rounds", "result_length"})
        if self.user_tools.tools:
            options["tools"] = self.user_tools.digest
        settings = self.settings.model_dump(include={"mind", "seed", "profile", "embedder"})
        sizes = {len(self.members(task)) for task in self.tasks}
        size = (
            None
            if any(t.brief.profiles for t in self.tasks) and not self.options.size
            else max(sizes)
        )
        scorer = bool(self.options.scorer)
        return {"tasks": self.source, **options, "size": size, "scorer": scorer, **settings}


def set_up_team(
    tasks: str | Sequence[str],
    given: Mapping[str, Any],
    *layers: Layer,
    tools: UserTools | None = None,
) -> TeamSetup:
    """`tasks` is helpdesk, a file, or several files that make one stream."""
    options, settings = team_options(given), _with_long_context(settings_from(*layers))
    names, tools = [tasks] if isinstance(tasks, str) else list(tasks), tools or UserTools()
    if names == [helpdesk.NAME]:
        if options.scorer:
            raise InputError("helpdesk marks its own tasks. Leave out the scorer.")
        size, length = options.size or USUAL_SIZE, options.count or HELPDESK_LENGTH
        stream = helpdesk.tasks(settings.seed, size, length)
        return TeamSetup(helpdesk.NAME, helpdesk.NAME, stream, options, settings, tools)
    if not names or helpdesk.NAME in names:
        raise InputError("Give either helpdesk alone, or one or more files of tasks.")
    paths, scorer = list(map(Path, names)), load_scorer(options.scorer) if options.scorer else None
    stream = [task for path in paths for task in read_tasks(path, scorer)]
    if not options.in_order:
        # A file that runs from hard to easy would pass for learning.
        order = sorted(range(len(stream)), key=lambda row: chance(settings.seed, "task", row))
        stream = [stream[row] for row in order]
    source = hashlib.sha256(b"\n".join(path.read_bytes() for path in paths)).hexdigest()[:16]
    name, digest = "+".join(path.stem for path in paths), scorer.digest if scorer else None
    has_databases = any(task.database for task in stream)
    if has_databases and any(tool.name == sql.NAME for tool in tools.tools):
        raise InputError(f"Database tasks have a tool called '{sql.NAME}'. Rename yours.")
    stream = stream[: options.count]
    return TeamSetup(name, source, stream, options, settings, tools, digest, has_databases)


def team_options(given: Mapping[str, Any]) -> TeamOptions:
    try:
        return TeamOptions.model_validate(given)
    except ValidationError as error:
        faults = "\n".join(f"  {fault}" for fault in describe(error, TeamOptions))
        raise InputError(f"This team cannot be formed:\n{faults}") from None


def _with_long_context(settings: Settings) -> Settings:
    def room(model: Any) -> dict[str, int]:
        is_unset = model.mind == "openai" and "context" not in model.model_fields_set
        return {"context": ENDPOINT_CONTEXT} if is_unset else {}

    models = {name: m.model_copy(update=room(m)) for name, m in settings.models.items()}
    return settings.model_copy(update={**room(settings), "models": models})
