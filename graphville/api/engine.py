"""Holds a run open between calls. All of it runs on one event loop, in a thread of its own."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.runtime import Runtime

from graphville.api.observations import Happening, Observation, observation
from graphville.errors import InputError
from graphville.files import FileIdentity
from graphville.graphs.blueprint import Cognition
from graphville.lab.past import Past
from graphville.lab.questioning.interview import Answer, interviewing
from graphville.lab.reports.narration import Narrator
from graphville.lab.reports.tables import Row
from graphville.lab.surveys.taking import survey_on_request
from graphville.minds.journal import Origin
from graphville.nodes.state import Step
from graphville.runs.executors.graph_runner import whole
from graphville.runs.executors.local import LocalExecutor, StepRequest
from graphville.runs.run import Run, RunOptions, Watcher, disk_faults_stop, opened
from graphville.runs.starting import Layer, change_terms
from graphville.runs.storage.checkpoints import serializer
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.schema import Intervention
from graphville.text.phrases import speaking
from graphville.world.senses import Senses

_LOG = logging.getLogger("graphville")


class LoggingWatcher(Watcher):
    """Python shows warnings even where a program has not set logging up."""

    def note(self, message: str) -> None:
        _LOG.warning("%s", message)

    def fallback(self, origin: Origin, kind: str, problem: str) -> None:
        outcome = "Nothing was recorded for" if origin.measured else "The rule answered"
        _LOG.warning("%s %s's '%s' question: %s.", outcome, origin.resident, kind, problem)


class Engine:
    def __init__(self, folder: Path, options: RunOptions, changes: Layer) -> None:
        self.folder, self.options, self.changes = folder, options, changes
        self._ownership, self._services = AsyncExitStack(), AsyncExitStack()
        self._run: Run | None = None
        self._turn = asyncio.Lock()
        self._file: FileIdentity | None = None
        self.latest: Observation

    @property
    def is_deleted(self) -> bool:
        return self._file is not None and self._file.is_gone()

    async def open(self) -> None:
        RunLog.open(self.folder).close()
        self._ownership.enter_context(owning(self.folder))
        self._log = self._ownership.enter_context(RunLog.open(self.folder, write=True))
        self._file = FileIdentity(self.folder / LOG_NAME)
        change_terms(self._log, self.changes, None, LoggingWatcher(), goes_on=True)
        async with self._running() as run:
            self._narrator = Narrator(len(run.town.residents), run.town.setup.scenario.language)
            self._update_observation(run)

    async def close(self) -> None:
        if self._run:
            self._run.stop("The town was closed.")
        async with self._turn, self._ownership:
            await self._services.aclose()

    async def step(self, ticks: int) -> list[Happening]:
        happenings = []
        async with self._running() as run:
            if run.town.ticks + ticks > self._log.planned_ticks:
                self._log.put(planned_ticks=run.town.ticks + ticks)
            for _ in range(ticks):
                record = await run.tick()
                self._update_observation(run)
                for event in record.history.events:
                    told = self._narrator.tell(event)
                    text = "\n".join([told.headline, *told.details]) if told else ""
                    happenings.append(
                        Happening(record.now, event.kind, event.resident, event.data, text)
                    )
        return happenings

    async def talk(self, line: Intervention) -> str:
        async with self._running() as run:
            reply = await run.talk(line, LoggingWatcher())
            self._update_observation(run)
            return reply

    def interrupt(self) -> None:
        if self._run:
            self._run.stop("Interrupted.")

    async def interview(self, name: str, question: str, role: str) -> Answer:
        async with self._running():
            past = Past(self._log, given=self.changes, plugin_set=self.options.plugin_set)
            name = past.find(name)
            async with interviewing(past, LoggingWatcher(), role) as interviewer:
                return await interviewer.ask(name, question)

    async def survey(self, name: str | None, keys: dict[str, Any]) -> list[Row]:
        async with self._running():
            past = Past(self._log, given=self.changes, plugin_set=self.options.plugin_set)
            waves = await survey_on_request(past, name, keys, LoggingWatcher())
        return [row for wave in waves for row in wave.rows()]

    async def cognition(
        self, name: str, call: Callable[[Any], Any]
    ) -> tuple[Cognition, dict[str, Any]]:
        """`call` runs a coroutine on this loop, from whichever thread LangGraph is in."""
        async with self._running() as run:
            town, name = run.town, Past(self._log).find(name)
            if not isinstance(town.executor, LocalExecutor) or name not in town.residents:
                raise InputError(f"{name}'s mind is not here: they have left, or are on Ray.")
            resident, senses = (
                town.residents[name],
                Senses(town.world, town.setup.settings.body.sight),
            )
            with speaking(town.setup.scenario.language):
                percepts = resident.mail + senses.of(name)
            inputs = whole({"me": resident.state, "percepts": percepts})
            view = Runtime(
                context=town.executor.context(
                    StepRequest("", name, town.ticks, town.stance(name), {})
                )
            )

        async def on_this_loop(function: Any, state: Step) -> Any:
            async with self._turn:
                if self._run is not run or town.ticks != view.context.tick:
                    raise InputError("The town has moved on. Call cognition() again.")
                with speaking(town.setup.scenario.language):
                    return await function(state, view)

        def adapt(function: Any) -> Callable[[Step], Any]:
            return lambda state: call(on_this_loop(function, state))

        graph = resident.plugin_set.blueprint().compile(InMemorySaver(serde=serializer()), adapt)
        return graph.with_config({"configurable": {"thread_id": name}}), dict(inputs)

    @asynccontextmanager
    async def _running(self) -> AsyncIterator[Run]:
        """A tick that raised leaves the town half changed, so the next call loads it again."""
        async with self._turn:
            if self.is_deleted:
                raise InputError(
                    f"The run in {self.folder} was deleted or moved while this town was open. "
                    "Call graphville.load() again."
                )
            if self._run and self._run.mind.ledger.stop:
                self._run = None
                await self._services.aclose()
            try:
                with disk_faults_stop():
                    self._run = self._run or await self._services.enter_async_context(
                        opened(self._log, LoggingWatcher(), self.options)
                    )
                    yield self._run
            except Exception as error:
                self._log.explain(error)
                raise

    def _update_observation(self, run: Run) -> None:
        town = run.town
        self.latest = observation(town, town.ticks >= self._log.planned_ticks)
