"""Runs a team and reports on it, for the `team` command and for Python programs."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from graphville.graphs.plugins import Plugin
from graphville.lab.experiments.runner import run_experiment
from graphville.lab.experiments.schema import Plan
from graphville.minds.mind import models_in_use
from graphville.teams import loop
from graphville.teams.identity import comparison_folder, default_folder
from graphville.teams.options import TeamOptions
from graphville.teams.report import finish
from graphville.teams.setup import TeamSetup, set_up_team
from graphville.teams.signals import sigterm_stops
from graphville.teams.sweep import Teams
from graphville.teams.tools.loading import load_tools

RUNS = Path("runs")
Files = str | Path | Sequence[str | Path]


class _Logged(loop.TeamWatcher):
    def note(self, message: str) -> None:
        logging.getLogger("graphville").warning("%s", message)


async def arun_team(
    tasks: Files,
    *,
    out: str | Path | None = None,
    tools: Sequence[object] = (),
    plugins: Sequence[str | Path | Plugin] = (),
    experience: str | Path | None = None,
    baseline: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Takes a team through its tasks, or resumes it, and returns what `team --json` prints.

    A tool is a typed function or a LangChain tool. `options` are the command's flags and settings.
    """
    own = {name: options.pop(name) for name in TeamOptions.model_fields if name in options}
    user_tools = load_tools(_listed(plugins), _listed(tools))
    setup = set_up_team(list(map(str, _listed(tasks))), own, options, tools=user_tools)
    folder, earlier = (Path(path) if path else None for path in (out, experience))
    return await run_and_report(setup, _Logged(), folder, earlier, baseline)


def run_team(tasks: Files, **options: Any) -> dict[str, Any]:
    """The same as `arun_team`, for code that does not await. It also works in a notebook."""
    running = asyncio.new_event_loop()
    task = running.create_task(arun_team(tasks, **options))
    try:
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(running.run_until_complete, task).result()
            except KeyboardInterrupt:
                running.call_soon_threadsafe(task.cancel)
                raise
    finally:
        running.close()


async def run_and_report(
    setup: TeamSetup,
    watcher: loop.TeamWatcher,
    out: Path | None,
    experience: Path | None,
    baseline: bool,
) -> dict[str, Any]:
    folder = out or default_folder(RUNS, setup, experience)
    is_free = not models_in_use(setup.settings)
    with sigterm_stops():
        await loop.run_team(folder, setup, watcher, experience, baseline or is_free)
        return finish(folder, setup)


async def compare(
    setups: Sequence[TeamSetup], watcher: loop.TeamWatcher, out: Path | None
) -> dict[str, Any]:
    """The same tasks with each kind of memory. The first of the setups has none."""
    seed = setups[0].settings.seed
    named = {(str(setup.options.memory), seed): setup for setup in setups}
    teams = Teams(Plan(seeds=[seed]), {name: "none" for name, _ in named}, named)
    results = await run_experiment(teams, out or comparison_folder(RUNS, setups[0]), watcher)
    cells = [cell.row() for cell in results.cells]
    return {"caption": teams.caption(results.cells), "cells": cells, "files": results.files}


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
