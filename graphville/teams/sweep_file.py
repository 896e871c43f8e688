"""What an experiment file about teams may hold."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from graphville.errors import InputError
from graphville.lab.experiments.schema import Plan, Sources, as_list, read_plan
from graphville.scenario.yaml_file import read_yaml
from graphville.teams.memory.records import Recall, Topology
from graphville.teams.options import MemoryKind, ToolOptions
from graphville.teams.setup import set_up_team
from graphville.teams.sweep import Teams
from graphville.teams.tasks import helpdesk
from graphville.teams.tasks.files import MOST_MEMBERS, MOST_TASKS
from graphville.teams.tools.loading import load_tools

MOST_RUNS = 10_000
Listed = BeforeValidator(as_list)


class Sweep(Plan, ToolOptions):
    tasks: Sources = Field(min_length=1)
    count: int | None = Field(None, ge=1, le=MOST_TASKS)
    in_order: bool = False
    scorer: str | None = None
    judge: bool = False
    size: Annotated[list[Annotated[int, Field(ge=1, le=MOST_MEMBERS)]], Listed] = []
    memory: Annotated[list[MemoryKind], Listed] = ["local"]
    consolidate_every: Annotated[list[Annotated[int, Field(ge=1)]], Listed] = Field(
        [5], min_length=1
    )
    recall: Annotated[list[Recall], Listed] = Field(["procedures"], min_length=1)

    def memories(self) -> dict[str, dict[str, Any]]:
        """No memory, which every other is measured against, and then each combination, by name."""
        topologies = [kind for kind in self.memory if kind in get_args(Topology)]
        found: dict[str, dict[str, Any]] = {
            kind: {"memory": kind} for kind in ["none", *self.memory] if kind not in topologies
        }
        for kind, every, recall in product(topologies, self.consolidate_every, self.recall):
            name = kind + f", every {every}" * (len(self.consolidate_every) > 1)
            name += f", {recall}" * (len(self.recall) > 1)
            found[name] = {"memory": kind, "consolidate_every": every, "recall": recall}
        return found


def load_sweep(path: Path, settings: dict[str, Any], seeds: int | None) -> Teams:
    """Checks every run before any is begun. Paths in the file start from its own folder."""
    document = read_yaml(path)
    plan = read_plan(Sweep, document, settings, seeds)
    sizes: list[int | None] = [*dict.fromkeys(plan.size)]
    if len(plan.seeds) * max(1, len(sizes)) * len(plan.memories()) > MOST_RUNS:
        raise InputError(f"{path} asks for more than the limit of {MOST_RUNS:,} runs. Split it.")
    tasks = [name if name == helpdesk.NAME else str(path.parent / name) for name in plan.tasks]
    tools = load_tools([file if (file := path.parent / p).is_file() else p for p in plan.plugins])
    common = plan.model_dump(include={"count", "in_order", "judge", *ToolOptions.model_fields})
    common["scorer"] = plan.scorer and str(path.parent / plan.scorer)
    baselines, setups = {}, {}
    for seed, size in product(plan.seeds, sizes or [None]):
        given, of_size = common | {"size": size}, f"size {size}, " * (len(sizes) > 1)
        setup = set_up_team(tasks, given, plan.settings, {"seed": seed}, tools=tools)
        for name, memory in plan.memories().items():
            options = setup.options.model_copy(update=memory)
            setups[of_size + name, seed] = replace(setup, options=options)
            baselines[of_size + name] = f"{of_size}none"
    if faults := plan.faults(baselines):
        raise document.refuse(faults)
    return Teams(plan, baselines, setups)
