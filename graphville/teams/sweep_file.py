"""What an experiment file about teams may hold."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field, ValidationError

from graphville.errors import InputError
from graphville.faults import describe
from graphville.lab.experiments.schema import Seeds, as_list
from graphville.scenario.schema import Part
from graphville.scenario.yaml_file import read_yaml
from graphville.teams.memory.records import Recall, Topology
from graphville.teams.options import MemoryKind, ToolOptions
from graphville.teams.setup import TeamSetup, set_up_team
from graphville.teams.tasks import helpdesk
from graphville.teams.tasks.files import MOST_MEMBERS, MOST_TASKS
from graphville.teams.tools.loading import load_tools

MOST_RUNS = 10_000
Listed = BeforeValidator(as_list)


class Sweep(Part, ToolOptions):
    tasks: Annotated[list[str], Listed] = Field(min_length=1)
    plugins: Annotated[list[str], Listed] = []
    count: int | None = Field(None, ge=1, le=MOST_TASKS)
    in_order: bool = False
    scorer: str | None = None
    judge: bool = False
    seeds: Seeds = [0]
    settings: dict[str, Any] = {}
    size: Annotated[list[Annotated[int, Field(ge=1, le=MOST_MEMBERS)]], Listed] = []
    memory: Annotated[list[MemoryKind], Listed] = ["local"]
    consolidate_every: Annotated[list[Annotated[int, Field(ge=1)]], Listed] = Field(
        [5], min_length=1
    )
    recall: Annotated[list[Recall], Listed] = Field(["procedures"], min_length=1)

    def memories(self) -> list[dict[str, Any]]:
        """No memory, which every other is measured against, and then each combination."""
        topologies = [kind for kind in self.memory if kind in get_args(Topology)]
        others = dict.fromkeys(kind for kind in ["none", *self.memory] if kind not in topologies)
        combinations = dict.fromkeys(product(topologies, self.consolidate_every, self.recall))
        names = ("memory", "consolidate_every", "recall")
        return [
            *({"memory": kind} for kind in others),
            *(dict(zip(names, levels, strict=True)) for levels in combinations),
        ]


def load_sweep(path: Path) -> list[TeamSetup]:
    """Checks every run before any is begun. Paths in the file start from its own folder."""
    document = read_yaml(path)
    try:
        plan = Sweep.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, Sweep)) from None
    sizes: list[int | None] = [*dict.fromkeys(plan.size)]
    teams = list(product(dict.fromkeys(plan.seeds), sizes or [None]))
    if len(teams) * len(plan.memories()) > MOST_RUNS:
        raise InputError(f"{path} asks for more than the limit of {MOST_RUNS:,} runs. Split it.")
    tasks = [name if name == helpdesk.NAME else str(path.parent / name) for name in plan.tasks]
    tools = load_tools([file if (file := path.parent / p).is_file() else p for p in plan.plugins])
    common = plan.model_dump(include={"count", "in_order", "judge", *ToolOptions.model_fields})
    common["scorer"] = plan.scorer and str(path.parent / plan.scorer)
    setups = []
    for seed, size in teams:
        setup = set_up_team(
            tasks, common | {"size": size}, plan.settings, {"seed": seed}, tools=tools
        )
        setups += [
            replace(setup, options=setup.options.model_copy(update=m)) for m in plan.memories()
        ]
    return setups
