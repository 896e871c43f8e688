"""What an experiment file may hold."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, ValidationError

from graphville.errors import InputError
from graphville.faults import Fault, describe
from graphville.graphs.plugin_loader import load
from graphville.lab.questioning.questionnaire import PAPER, load_questionnaire
from graphville.runs.records import Setup
from graphville.runs.starting import set_up
from graphville.scenario.linking import Linker, match_name
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import (
    MOST_HOURS,
    Name,
    Part,
    Scenario,
    ScheduledEvent,
    Text,
    Time,
    Topic,
)
from graphville.scenario.selection import Groups
from graphville.scenario.surveys import Survey
from graphville.scenario.yaml_file import Document, KeyPath, read_yaml
from graphville.settings import Faculty, merge, with_implied_mind

MOST_SEEDS, MOST_CONDITIONS = 1000, 26
# A fork shares these with its past.
_SHARED_WITH_THE_PAST = ("stride", "embedder", "embedder_url")


def _seeds_from_count(seeds: Any) -> Any:
    is_count = isinstance(seeds, str) and seeds.isdecimal()
    return list(range(min(int(seeds), MOST_SEEDS + 1))) if is_count else seeds


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Seeds = Annotated[
    list[int], BeforeValidator(_seeds_from_count), Field(min_length=1, max_length=MOST_SEEDS)
]
Faculties = Annotated[list[Faculty], BeforeValidator(as_list)]
Sources = Annotated[list[str], BeforeValidator(as_list)]
Phrases = Annotated[list[Text], BeforeValidator(as_list)]


class Condition(Part):
    """`without` switches faculties off. `hide` only hides their memories in questioning."""

    settings: dict[str, Any] = {}
    events: list[ScheduledEvent] = []
    plugins: Sources = []
    without: Faculties = []
    hide: Faculties = []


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
    condition: Name | None = None


class Plan(Part):
    """What any experiment file may hold, whether of a town or of a team."""

    seeds: Seeds = [0]
    settings: dict[str, Any] = {}
    plugins: Sources = []
    published: list[Published] = []

    def faults(self, conditions: Collection[str]) -> list[Fault]:
        twice = [Fault(("seeds",), "has a seed twice.")] * (len(set(self.seeds)) < len(self.seeds))
        return twice + [
            Fault(("published", i, "condition"), f"there is no condition called '{p.condition}'.")
            for i, p in enumerate(self.published)
            if p.condition not in (None, *conditions)
        ]


class Experiment(Plan):
    scenario: str
    hours: float | None = Field(None, gt=0, le=MOST_HOURS)
    groups: Groups = {}
    fork_at: Time | None = None
    topics: dict[Name, Topic] = {}
    accounts: dict[Name, Account] = {}
    judge: bool = True
    surveys: dict[Name, Survey] = {}
    conditions: dict[Name, Condition] = Field(min_length=1, max_length=MOST_CONDITIONS)
    questions: list[Item] = []
    questionnaire: str | None = None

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
        town = town.model_copy(update={"events": events, "surveys": {}})
        return replace(set_up(town, *layers), plugin_set=plugin_set)

    def with_paths_from(self, folder: Path) -> "Experiment":
        """With the paths of its plug-ins starting from a folder. Installed names stay."""

        def found(part: Experiment | Condition) -> dict[str, Any]:
            paths = ((folder / source, source) for source in part.plugins)
            return {"plugins": [str(path) if path.is_file() else name for path, name in paths]}

        conditions = {name: c.model_copy(update=found(c)) for name, c in self.conditions.items()}
        return self.model_copy(update={**found(self), "conditions": conditions})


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
    """Checks every condition before anything is run. Paths in it start from its own folder."""
    document = read_yaml(path)
    plan = read_plan(Experiment, document, settings, seeds).with_paths_from(path.parent)
    beside = path.parent / plan.scenario
    town = load_scenario(beside if beside.is_file() else plan.scenario)
    town = town.model_copy(update={"groups": town.groups | plan.groups})
    linker = Linker(town)
    linker.check_attributes(town)
    topics = town.topics | {name: linker.topic(name, topic) for name, topic in plan.topics.items()}
    town = town.model_copy(update={"topics": topics, "hours": plan.hours or town.hours})
    for event in town.events:
        linker.intervention(event)
    surveys = {
        name: linker.survey(name, s, town) for name, s in (town.surveys | plan.surveys).items()
    }
    town = town.model_copy(update={"surveys": surveys})
    items = list(plan.questions)
    if source := plan.questionnaire:
        groups = load_questionnaire(source if source == PAPER else str(path.parent / source))
        items += [Item(ask=ask, group=group) for group, asks in groups.items() for ask in asks]

    faults = linker.faults + plan.faults(plan.conditions)
    common = plan.setup(town, Condition(), 0)
    last_tick = common.clock.ticks_in(timedelta(hours=town.hours)) - 1
    if plan.fork_at and not 0 < common.tick_of(plan.fork_at) <= last_tick:
        faults.append(Fault(("fork_at",), "should be after the start and before the end."))
    named: list[tuple[KeyPath, list[str]]] = [
        *((("questions", i, "to"), item.to) for i, item in enumerate(plan.questions)),
        *((("accounts", name, "known_by"), a.known_by) for name, a in plan.accounts.items()),
    ]
    for name, condition in plan.conditions.items():
        here, linker = ("conditions", name), Linker(town)
        for event in sorted([*town.events, *condition.events], key=lambda event: event.at):
            linker.intervention(event, (*here, "events"))
        faults += linker.faults
        if any(
            e.at < (plan.fork_at or town.start) or common.tick_of(e.at) > last_tick
            for e in condition.events
        ):
            faults.append(
                Fault((*here, "events"), "has one outside the time that this condition runs.")
            )
        faults += [
            Fault(where, f"there is nobody called '{who}'.")
            for where, names in named
            for who in names
            if not match_name(who, list(linker.standing))
        ]
        if plan.fork_at and set(condition.settings) & set(_SHARED_WITH_THE_PAST):
            faults.append(Fault((*here, "settings"), "cannot change a fork's stride or embedder."))
        if plan.fork_at and condition.plugins:
            problem = "must be those of the fork's past: list them at the top of the file."
            faults.append(Fault((*here, "plugins"), problem))
        try:
            plan.setup(town, condition, 0).plugin_set.blueprint()
        except InputError as error:
            key = "plugins" if "plug-in" in str(error) else "settings"
            faults.append(Fault((*here, key), " ".join(str(error).split())))
    if faults:
        raise document.refuse(list(dict.fromkeys(faults)))
    return plan.model_copy(update={"questions": items}), town
