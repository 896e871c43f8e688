"""An experiment on a town: which run each condition needs, and how to bring it to its end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from graphville.lab.experiments.cells import Cell, Writers
from graphville.lab.experiments.measuring import cell_of, observe
from graphville.lab.experiments.plots import plot_spread
from graphville.lab.experiments.results import OWN_COLUMNS
from graphville.lab.experiments.schema import Condition, Experiment
from graphville.lab.fingerprint import LIMITS, fingerprint, of_plugins, of_settings
from graphville.lab.past import Past
from graphville.lab.reports.plots import file_names
from graphville.lab.reports.surveys import COLUMNS as ANSWER_COLUMNS
from graphville.lab.reports.tables import Row
from graphville.runs.fork import fork
from graphville.runs.records import Setup
from graphville.runs.run import RunOptions, Watcher, live
from graphville.runs.starting import create_run, ticks_in
from graphville.runs.storage import inbox
from graphville.runs.storage.account import RUNS
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.aiming import with_names
from graphville.scenario.recurring import occurring
from graphville.scenario.schema import Scenario
from graphville.settings import Settings, with_models_named


class CommonPast(NamedTuple):
    """The run that a seed's conditions are forked from."""

    folder: Path
    setup: Setup


@dataclass(frozen=True)
class Towns:
    """`town` is the baseline's."""

    plan: Experiment
    town: Scenario

    @property
    def baselines(self) -> dict[str, str]:
        return dict.fromkeys(self.plan.conditions, next(iter(self.plan.conditions)))

    def setup(self, condition: str, seed: int = 0) -> Setup:
        return self.plan.setup(self.town_of(condition), self.plan.arm(condition), seed)

    def town_of(self, condition: str) -> Scenario:
        return self.plan.arm(condition).town or self.town

    def run_of(self, condition: str, setup: Setup, runs: Path) -> tuple[Path, CommonPast | None]:
        """A run's folder is named after all that can change its result. So conditions that differ
        only in their interviews share a run, and editing the file never mixes old runs with new."""
        plan, town, arm = self.plan, self.town_of(condition), self.plan.arm(condition)
        if not plan.fork_at:
            return runs / _name(setup), None
        common = plan.setup(town, Condition(), setup.settings.seed)
        hours = (plan.fork_at - town.start) / timedelta(hours=1)
        common = replace(common, scenario=common.scenario.model_copy(update={"hours": hours}))
        parent = runs / _name(common)
        name = _name(setup, parent.name, *(arm.filled(e).model_dump_json() for e in arm.events))
        return runs / name, CommonPast(parent, common)

    def settings(self, condition: str) -> Settings:
        return self.setup(condition).settings

    async def cell(self, condition: str, seed: int, out: Path, watcher: Watcher) -> Cell:
        own, setup = self.plan.conditions[condition], self.setup(condition, seed)
        folder, start = self.run_of(condition, setup, out / RUNS)
        watcher.note(f"Seed {seed}: {condition} ({_state_of(folder)})")
        if not (folder / LOG_NAME).exists():
            await _create(folder, setup, own, start, watcher)
        await _finish(folder, setup, watcher)
        with RunLog.open(folder) as log:
            past = Past(log, given=_changeable_settings(setup), plugin_set=setup.plugin_set)
            observed = await observe(self.plan, condition, past, watcher)
            return cell_of(past, observed, condition, self._factors(condition), self.plan.subgroups)

    def _factors(self, condition: str) -> Row:
        """A factor that has the name of another column, such as `model`, becomes `factor_model`."""
        levels = self.plan.arm(condition).levels if self.plan.factors else {}
        return {
            f"factor_{factor}" if factor in self._columns else factor: level
            for factor, level in levels.items()
        }

    @cached_property
    def _columns(self) -> set[str]:
        towns = list(map(self.town_of, self.plan.conditions))
        known = {key for town in towns for each in town.residents for key in each.attributes}
        return {*OWN_COLUMNS, *ANSWER_COLUMNS, *known, *(key for t in towns for key in t.groups)}

    def plots(self, cells: Sequence[Cell]) -> Writers:
        topics = file_names(dict.fromkeys(topic for cell in cells for topic in cell.curves))
        hours = max(self.town_of(condition).hours for condition in self.plan.conditions)
        return {
            f"spread-{name}.png": partial(plot_spread, cells, topic, hours)
            for topic, name in topics.items()
        }


def _state_of(folder: Path) -> str:
    if not (folder / LOG_NAME).exists():
        return f"starting {folder.name}"
    with RunLog.open(folder) as log:
        return f"{'resuming' if log.ticks < log.planned_ticks else 'reusing'} {folder.name}"


async def _create(
    folder: Path, setup: Setup, condition: Condition, start: CommonPast | None, watcher: Watcher
) -> None:
    if not start:
        return create_run(folder, setup, watcher)
    if not (start.folder / LOG_NAME).exists():
        create_run(start.folder, start.setup, watcher)
    await _finish(start.folder, start.setup, watcher)
    fork(
        start.folder,
        folder,
        None,
        fresh=True,
        then=lambda log: _apply_condition(log, setup, condition),
    )


async def _finish(folder: Path, setup: Setup, watcher: Watcher) -> None:
    await live(folder, watcher, _changeable_settings(setup), options=RunOptions(setup.plugin_set))


def _apply_condition(log: RunLog, setup: Setup, condition: Condition) -> None:
    log.put(
        earlier_settings=[[log.ticks, log.setup.settings.model_dump(mode="json")]],
        settings=with_models_named(setup.settings).model_dump(mode="json"),
        planned_ticks=ticks_in(setup, setup.scenario.hours),
    )
    events = with_names(condition.events, setup.scenario, setup.settings.seed)
    for number, event in enumerate(occurring(events, setup.scenario.start, setup.scenario.end)):
        inbox.store(log, setup.tick_of(event.at), {f"condition {number}": condition.filled(event)})


def _name(setup: Setup, *more: str) -> str:
    scenario = setup.scenario.model_dump_json(exclude={"topics", "surveys"})
    digest = fingerprint(scenario, of_settings(setup.settings), of_plugins(setup.plugin_set), more)
    return f"seed{setup.settings.seed}-{digest}"


def _changeable_settings(setup: Setup) -> dict[str, Any]:
    """With the addresses, which the user has named and so trusts."""
    addresses = {"mind", "base_url", "models", "embedder_url"}
    return setup.settings.model_dump(mode="json", include={*LIMITS, *addresses})
