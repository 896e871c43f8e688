"""`load` and `Town`. The run has a thread of its own, so that the plain methods work even inside
a notebook's running event loop, and the async ones never hold up the caller's."""

import asyncio
import atexit
import threading
from collections.abc import Coroutine, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import ValidationError

from graphville.api.engine import Engine, LoggingWatcher
from graphville.api.history import History
from graphville.api.observations import Happening, Observation
from graphville.errors import InputError
from graphville.faults import describe
from graphville.graphs import plugin_loader
from graphville.graphs.blueprint import Cognition
from graphville.graphs.plugin_set import PluginSet
from graphville.graphs.plugins import Plugin
from graphville.lab.estimate import cautions
from graphville.lab.questioning.interview import INTERVIEWER, Answer
from graphville.runs.executors.ray_cluster import Cluster
from graphville.runs.player import line_of
from graphville.runs.run import RunOptions
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage import inbox
from graphville.runs.storage.folder import next_folder
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import Intervention

T = TypeVar("T")
# In a notebook, a town often stays open after its variable has been given to another.
_OPEN: set["Town"] = set()


def load(
    source: str | Path = "cafe",
    *,
    out: str | Path | None = None,
    plugins: Sequence[str | Path | Plugin] = (),
    executor: Literal["local", "ray"] = "local",
    **settings: Any,
) -> "Town":
    """Starts a run of a scenario, saved in `out`, or resumes the run in the folder `source`."""
    if executor not in ("local", "ray"):
        raise InputError(f"The executor is 'local' or 'ray', not {executor!r}.")
    plugin_set = _plugin_set(plugins)
    options = RunOptions(plugin_set, Cluster() if executor == "ray" else None)
    for town in list(_OPEN):
        if town._engine.is_deleted:
            town.close()
        elif town.folder.resolve() == Path(source).resolve():
            raise InputError(
                f"This program already has {source} open. Use that town, or close() it first. "
                "Another process can read the run meanwhile, as `graphville report` does."
            )
    if (Path(source) / LOG_NAME).is_file():
        if out is not None:
            raise InputError(f"{source} is a run, which is saved where it is. Leave `out` out.")
        return Town(Engine(Path(source).absolute(), options, settings))
    setup = replace(set_up(load_scenario(source), settings), plugin_set=plugin_set)
    folder = (Path(out) if out else next_folder(source)).absolute()
    for caution in cautions(setup):
        LoggingWatcher().note(caution)
    create_run(folder, setup, LoggingWatcher())
    return Town(Engine(folder, options, {}))


def read(run: str | Path, *, plugins: Sequence[str | Path | Plugin] = ()) -> History:
    """Opens a run for reading only, even one that is live or whose plug-ins are not at hand."""
    RunLog.open(Path(run)).close()
    return History(Path(run).absolute(), _plugin_set(plugins), {})


def _plugin_set(plugins: Sequence[str | Path | Plugin]) -> PluginSet:
    return plugin_loader.load([plugins] if isinstance(plugins, str | Path | Plugin) else plugins)


async def aload(source: str | Path = "cafe", **options: Any) -> "Town":
    return await asyncio.to_thread(load, source, **options)


class Town(History):
    """A run that this program controls, made by `load`. Every tick is saved as it ends."""

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine.folder, engine.options.plugin_set, engine.changes)
        self._engine, self._loop = engine, asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        atexit.register(self.close)
        try:
            self._wait(engine.open())
        except BaseException:
            self.close()
            raise
        _OPEN.add(self)

    @property
    def now(self) -> datetime:
        return self._engine.latest.now

    def observe(self) -> Observation:
        """The town after its latest tick. It never waits, even while a step is under way."""
        return self._engine.latest

    def step(self, ticks: int = 1) -> list[Happening]:
        """Advances the simulation, even past its planned end."""
        return self._wait(self._engine.step(_checked_ticks(ticks)))

    async def astep(self, ticks: int = 1) -> list[Happening]:
        return await self._await(self._engine.step(_checked_ticks(ticks)))

    def intervene(self, **event: Any) -> None:
        """Takes the keys of a scenario's event, without `at`. It happens in the next tick."""
        try:
            inbox.send(self.folder, Intervention.model_validate(event))
        except ValidationError as error:
            raise InputError("\n".join(map(str, describe(error, Intervention)))) from None

    async def aintervene(self, **event: Any) -> None:
        await asyncio.to_thread(self.intervene, **event)

    def talk(self, speaker: str, listener: str, text: str, *, private: bool = False) -> str:
        """A visitor or a controlled resident says something, and the resident's reply is returned.

        The clock does not move. Interventions that are waiting for the next tick happen first.
        """
        return self._wait(self._engine.talk(line_of(speaker, listener, text, private)))

    async def atalk(self, speaker: str, listener: str, text: str, *, private: bool = False) -> str:
        return await self._await(self._engine.talk(line_of(speaker, listener, text, private)))

    def interview(self, name: str, question: str, role: str = INTERVIEWER) -> Answer:
        """Asks a resident one question. The run is not changed."""
        return self._wait(self._engine.interview(name, question, role))

    async def ainterview(self, name: str, question: str, role: str = INTERVIEWER) -> Answer:
        return await self._await(self._engine.interview(name, question, role))

    def answer(self, text: str) -> None:
        """Answers the `interrupt()` that stopped the last step. The next step takes it in."""
        inbox.answer(self.folder, text)

    def survey(self, name: str | None = None, **survey: Any) -> list[dict[str, Any]]:
        """Takes the keys of a scenario's survey, and returns a row for each answer. With no keys,
        it takes the scenario's own surveys that are due. The run is not changed."""
        return self._wait(self._engine.survey(name, survey))

    async def asurvey(self, name: str | None = None, **survey: Any) -> list[dict[str, Any]]:
        return await self._await(self._engine.survey(name, survey))

    def cognition(self, name: str) -> tuple[Cognition, dict[str, Any]]:
        """A resident's compiled graph, with a checkpointer, and the input of its next step.
        Running it changes nothing in the town."""
        return self._wait(self._engine.cognition(name, self._wait))

    def close(self) -> None:
        if self._loop.is_closed():
            return
        atexit.unregister(self.close)
        _OPEN.discard(self)
        try:
            self._wait(self._engine.close())
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def aclose(self) -> None:
        await asyncio.to_thread(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    def __repr__(self) -> str:
        return f"<Town at {self.now:%Y-%m-%d %H:%M}, saved in {self.folder}>"

    def _submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        if self._loop.is_closed():
            work.close()
            raise InputError(f"This town is closed. graphville.load('{self.folder}') opens it.")
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return self._submit(work).result()
        except KeyboardInterrupt:
            self._loop.call_soon_threadsafe(self._engine.interrupt)
            raise

    async def _await(self, work: Coroutine[Any, Any, T]) -> T:
        """Cancelling stops the run cleanly, so that replies on their way are not lost."""
        try:
            return await asyncio.shield(asyncio.wrap_future(self._submit(work)))
        except asyncio.CancelledError:
            self._loop.call_soon_threadsafe(self._engine.interrupt)
            raise


def _checked_ticks(ticks: int) -> int:
    if not isinstance(ticks, int) or ticks < 1:
        raise InputError(f"A step is a whole number of ticks, 1 or more, not {ticks!r}.")
    return ticks
