"""What an experiment file may hold."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, PrivateAttr, ValidationError, model_validator

from graphville.errors import InputError
from graphville.faults import Fault, describe
from graphville.graphs.plugin_loader import load
from graphville.lab.experiments import checks, contrasts
from graphville.lab.experiments.conditions import CONDITION, Arm, Factors, crossed
from graphville.lab.experiments.conditions import Condition as Condition
from graphville.lab.experiments.conditions import Sources as Sources
from graphville.lab.experiments.conditions import as_list as as_list
from graphville.lab.experiments.contrasts import Comparison, Contrast, Levels
from graphville.lab.questioning.questionnaire import PAPER, load_questionnaire
from graphville.runs.records import Setup
from graphville.runs.starting import set_up
from graphville.scenario.linking import Linker
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import MOST_HOURS, Name, Part, Scenario, Text, Time, Topic
from graphville.scenario.selection import AttributeNames, Groups
from graphville.scenario.surveys import Survey
from graphville.scenario.yaml_file import Document, read_yaml
from graphville.settings import merge, with_implied_mind, without_keys
from graphville.world.clock import stamp

MOST_SEEDS, MOST_CONDITIONS = 1000, 256
EXPERIMENT_FILE = "experiment.yaml"


def _seeds_from_count(seeds: Any) -> Any:
    is_count = isinstance(seeds, str) and seeds.isdecimal()
    return list(range(min(int(seeds), MOST_SEEDS + 1))) if is_count else seeds


Seeds = Annotated[
    list[int], BeforeValidator(_seeds_from_count), Field(min_length=1, max_length=MOST_SEEDS)
]
Phrases = Annotated[list[Text], BeforeValidator(as_list)]


class Item(Part):
    """A question. It is marked if it states what a right answer says, or does not."""

    ask: Text
    to: Annotated[list[Name], BeforeValidator(as_list)] = []
    group: Name = "questions"
    knows: bool | None = None
    says: Phrases = []
    never_says: Phrases = []


class Account(Part):
    """A story as its separate details, to count how many of them have reached someone."""

    details: Phrases = Field(min_length=1)
    known_by: Annotated[list[Name], BeforeValidator(as_list)] = Field(min_length=1)


class Published(Part):
    """Another study's figure. It is shown beside a measure, and changes nothing."""

    measure: Text
    value: float = Field(allow_inf_nan=False)
    source: Text
    condition: Text | None = None
    relative_to: Text | None = Field(None, description="The value is a ratio to this condition.")


class Plan(Part):
    """What any experiment file may hold, whether of a town or of a team."""

    seeds: Seeds = [0]
    settings: dict[str, Any] = {}
    plugins: Sources = []
    published: list[Published] = []
    contrasts: dict[Text, Contrast] = {}

    def faults(self, conditions: Collection[str]) -> list[Fault]:
        twice = [Fault(("seeds",), "has a seed twice.")] * (len(set(self.seeds)) < len(self.seeds))
        unknown = [
            Fault(("published", i, key), f"there is no condition called '{name}'.")
            for i, p in enumerate(self.published)
            for key, name in (("condition", p.condition), ("relative_to", p.relative_to))
            if name not in (None, *conditions)
        ]
        return twice + unknown + contrasts.chosen(self.contrasts, self.levels(conditions))[1]

    def levels(self, conditions: Collection[str]) -> Levels:
        return {name: {CONDITION: name} for name in conditions}

    def comparisons(self, conditions: Collection[str]) -> dict[str, Comparison]:
        """Those that are wanted besides each condition's with its baseline."""
        return contrasts.chosen(self.contrasts, self.levels(conditions))[0]

    def files(self) -> dict[str, Any]:
        """What the files that it was read from hold, by name, with no key and no path."""
        return {EXPERIMENT_FILE: _shareable(self.model_dump(mode="json", exclude_defaults=True))}


def _shareable(plan: Any, key: str = "") -> Any:
    if key == "settings":
        return without_keys(plan)
    if key == "plugins" and isinstance(plan, list):
        return [Path(source).name for source in plan]
    if key == "events" and isinstance(plan, list):
        return list(map(_as_it_was_timed, plan))
    return {k: _shareable(v, k) for k, v in plan.items()} if isinstance(plan, dict) else plan


def _as_it_was_timed(event: dict[str, Any]) -> dict[str, Any]:
    at, is_undated = datetime.fromisoformat(event["at"]), event.pop("undated", None)
    return event | {"at": f"{at:%H:%M}" if is_undated else stamp(at)}


class Experiment(Plan):
    """Once it is loaded, each of its `conditions` is an `Arm`."""

    scenario: str | None = None
    hours: float | None = Field(None, gt=0, le=MOST_HOURS)
    groups: Groups = {}
    fork_at: Time | None = None
    topics: dict[Name, Topic] = {}
    accounts: dict[Name, Account] = {}
    judge: bool = True
    surveys: dict[Name, Survey] = {}
    conditions: dict[Name, Condition] = {}
    factors: Factors = {}
    subgroups: AttributeNames = []
    questions: list[Item] = []
    questionnaire: str | None = None
    _files: dict[str, Any] = PrivateAttr({})

    @model_validator(mode="after")
    def _has_conditions(self) -> "Experiment":
        if not (self.conditions or self.factors):
            raise ValueError("an experiment needs `conditions`, `factors` or both.")
        count = math.prod(map(len, self.factors.values())) * max(1, len(self.conditions))
        if count > MOST_CONDITIONS:
            raise ValueError(f"there are {count:,} conditions, and the limit is {MOST_CONDITIONS}.")
        return self

    def arm(self, condition: str) -> Arm:
        arm = self.conditions[condition]
        assert isinstance(arm, Arm)
        return arm

    def levels(self, conditions: Collection[str]) -> Levels:
        return {name: self.arm(name).levels for name in conditions}

    def comparisons(self, conditions: Collection[str]) -> dict[str, Comparison]:
        if self.factors and not self.contrasts:
            return contrasts.main_effects(self.levels(conditions))
        return super().comparisons(conditions)

    def files(self) -> dict[str, Any]:
        return self._files

    def setup(self, town: Scenario, condition: Condition, seed: int) -> Setup:
        without = {"without": condition.without} if condition.without else {}
        events = (
            town.events
            if self.fork_at
            else sorted([*town.events, *condition.events], key=lambda e: e.at)
        )
        layers = (with_implied_mind(self.settings), condition.settings, without, {"seed": seed})
        # Plug-ins first: the settings may route their questions.
        plugin_set = load([*self.plugins, *condition.plugins])
        # Surveys only measure, so they are no part of a run, and editing one repeats none.
        setup = set_up(town.model_copy(update={"events": events, "surveys": {}}), *layers)
        # Lots are drawn first, so that every wording reaches the same people.
        return replace(setup, scenario=condition.filled(setup.scenario), plugin_set=plugin_set)


P = TypeVar("P", bound=Plan)


def read_plan(
    kind: type[P], document: Document, settings: dict[str, Any] | None, seeds: int | None
) -> P:
    """`settings` and `seeds` override the file's, though not a condition's own settings."""
    try:
        plan = kind.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, kind)) from None
    if seeds and seeds > MOST_SEEDS:
        raise InputError(f"--seeds should be at most {MOST_SEEDS:,}.")
    given = merge(plan.settings, with_implied_mind(settings or {}))
    return plan.model_copy(
        update={"settings": given, "seeds": list(range(seeds)) if seeds else plan.seeds}
    )


def load_experiment(
    path: Path, settings: dict[str, Any] | None = None, seeds: int | None = None
) -> tuple[Experiment, Scenario]:
    """With the baseline's town. Checks every condition before anything is run. Paths in the file
    start from its own folder."""
    document, folder = read_yaml(path), path.parent
    plan = read_plan(Experiment, document, settings, seeds)
    items = list(plan.questions)
    if source := plan.questionnaire:
        groups = load_questionnaire(source if source == PAPER else str(folder / source))
        items += [Item(ask=ask, group=group) for group, asks in groups.items() for ask in asks]
    written = plan.model_copy(update={"questions": items, "questionnaire": None})
    arms, faults = crossed(plan.conditions, plan.factors)
    sources = {name: arm.scenario or plan.scenario or "" for name, arm in arms.items()}
    if not all(sources.values()):
        raise document.refuse([Fault(("scenario",), "is required.")])
    blanks = {blank for arm in arms.values() for blank in arm.wording}
    scenarios = {
        source: load_scenario(
            folder / source if (folder / source).is_file() else source, blanks=blanks
        )
        for source in dict.fromkeys(sources.values())
    }
    towns = {source: _town(plan, each, blanks, faults) for source, each in scenarios.items()}
    for name, arm in arms.items():
        town = towns[sources[name]]
        events = [event.counted_from(plan.fork_at or town.start) for event in arm.events]
        arms[name] = arm.model_copy(update={"town": town, "events": events} | _plugins(arm, folder))
    plan = written.model_copy(update={"conditions": arms, **_plugins(plan, folder)})
    plan._files = _files(written, scenarios)
    faults += plan.faults(arms) + checks.of_wording(plan, list(towns.values()))
    # A fault of one level would show in every condition that has it.
    first: dict[tuple[Any, str], Fault] = {}
    for name in arms:
        for fault in checks.of_a_condition(plan, name, towns[sources[name]]):
            first.setdefault((fault.path[-1] if plan.factors else fault.path, fault.problem), fault)
    if faults := faults + list(first.values()):
        raise document.refuse(list(dict.fromkeys(faults)))
    return plan, next(iter(towns.values()))


def _plugins(part: Experiment | Condition, folder: Path) -> dict[str, list[str]]:
    """Installed names stay as they are."""
    paths = ((folder / source, source) for source in part.plugins)
    return {"plugins": [str(path) if path.is_file() else name for path, name in paths]}


def _files(plan: Experiment, scenarios: dict[str, Scenario]) -> dict[str, Any]:
    """Each scenario is written out with the files that it names, so that they stand alone."""
    stems = Counter(Path(source).stem.casefold() for source in scenarios)
    names = {
        source: f"scenarios/{stem}{f'-{n}' * (stems[stem.casefold()] > 1)}.yaml"
        for n, source in enumerate(scenarios, 1)
        if (stem := Path(source).stem)
    }
    data = Plan.files(plan)[EXPERIMENT_FILE]
    factors = (data.get("conditions", {}), *data.get("factors", {}).values())
    for part in (data, *(level for levels in factors for level in levels.values())):
        if (source := part.pop("scenario", None)) in names:
            part["scenario"] = names[source]
    towns = {
        names[s]: each.model_dump(mode="json", exclude_defaults=True)
        for s, each in scenarios.items()
    }
    return {EXPERIMENT_FILE: data, **towns}


def _town(
    plan: Experiment, town: Scenario, blanks: Collection[str], faults: list[Fault]
) -> Scenario:
    """A scenario with what the experiment adds to it."""
    town = town.model_copy(update={"groups": town.groups | plan.groups})
    linker = Linker(town, blanks)
    linker.check_attributes(town)
    topics = town.topics | {name: linker.topic(name, topic) for name, topic in plan.topics.items()}
    town = town.model_copy(update={"topics": topics, "hours": plan.hours or town.hours})
    for event in town.events:
        linker.intervention(event)
    surveys = {
        name: linker.survey(name, s, town) for name, s in (town.surveys | plan.surveys).items()
    }
    faults += linker.faults + checks.of_subgroups(plan.subgroups, town)
    return town.model_copy(update={"surveys": surveys})
