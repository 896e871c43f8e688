"""An experiment on a town: which run each condition needs, and how to bring it to its end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from graphville.lab.experiments.cells import Cell, Writers
from graphville.lab.experiments.measuring import measured
from graphville.lab.experiments.plots import plot_spread
from graphville.lab.experiments.schema import Condition, Experiment
from graphville.lab.fingerprint import LIMITS, fingerprint, of_plugins, of_settings
from graphville.lab.past import Past
from graphville.lab.reports.plots import file_names
from graphville.runs.fork import fork
from graphville.runs.records import Setup
from graphville.runs.run import RunOptions, Watcher, live
from graphville.runs.starting import create_run, ticks_in
from graphville.runs.storage import inbox
from graphville.runs.storage.account import RUNS
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.aiming import with_names
from graphville.scenario.schema import Scenario
from graphville.settings import Settings, with_models_named


class CommonPast(NamedTuple):
    """The run that a seed's conditions are forked from."""

    folder: Path
    setup: Setup


@dataclass(frozen=True)
class Towns:
    plan: Experiment
    town: Scenario

    @property
    def baselines(self) -> dict[str, str]:
        return dict.fromkeys(self.plan.conditions, next(iter(self.plan.conditions)))

    def setup(self, condition: str, seed: int = 0) -> Setup:
        return self.plan.setup(self.town, self.plan.conditions[condition], seed)

    def settings(self, condition: str) -> Settings:
        return self.setup(condition).settings

    async def cell(self, condition: str, seed: int, out: Path, watcher: Watcher) -> Cell:
        own, setup = self.plan.conditions[condition], self.setup(condition, seed)
        folder, start = _run_of(self.plan, self.town, own, setup, out / RUNS)
        watcher.note(f"Seed {seed}: {condition} ({_state_of(folder)})")
        if not (folder / LOG_NAME).exists():
            await _create(folder, setup, own, start, watcher)
        await _finish(folder, setup, watcher)
        with RunLog.open(folder) as log:
            past = Past(log, given=_changeable_settings(setup), plugin_set=setup.plugin_set)
            return await measured(self.plan, self.town, condition, past, watcher)

    def plots(self, cells: Sequence[Cell]) -> Writers:
        topics = file_names(dict.fromkeys(topic for cell in cells for topic in cell.curves))
        return {
            f"spread-{name}.png": partial(plot_spread, cells, topic, self.town.hours)
            for topic, name in topics.items()
        }


def _run_of(
    plan: Experiment, town: Scenario, condition: Condition, setup: Setup, runs: Path
) -> tuple[Path, CommonPast | None]:
    """A run's folder is named after all that can change its result. So conditions that differ only
    in their interviews share a run, and editing the file never mixes old runs with new."""
    if not plan.fork_at:
        return runs / _name(setup), None
    common = plan.setup(town, Condition(), setup.settings.seed)
    hours = (plan.fork_at - town.start) / timedelta(hours=1)
    common = replace(common, scenario=common.scenario.model_copy(update={"hours": hours}))
    parent = runs / _name(common)
    name = _name(setup, parent.name, condition.model_dump_json(include={"events"}))
    return runs / name, CommonPast(parent, common)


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
    for number, event in enumerate(events):
        inbox.store(log, setup.tick_of(event.at), {f"condition {number}": event})


def _name(setup: Setup, *more: str) -> str:
    scenario = setup.scenario.model_dump_json(exclude={"topics", "surveys"})
    digest = fingerprint(scenario, of_settings(setup.settings), of_plugins(setup.plugin_set), more)
    return f"seed{setup.settings.seed}-{digest}"


def _changeable_settings(setup: Setup) -> dict[str, Any]:
    """With the addresses, which the user has named and so trusts."""
    addresses = {"mind", "base_url", "models", "embedder_url"}
    return setup.settings.model_dump(mode="json", include={*LIMITS, *addresses})
