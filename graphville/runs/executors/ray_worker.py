"""A Ray worker: it owns a shard of the residents' streams, and runs their graphs.

It has no key, no journal and no disk. Questions for a model go back to the run's owner.
"""

import asyncio
import itertools
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from graphville.errors import RunStopped
from graphville.memory.store import Row
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin
from graphville.minds.mind import RULE, route
from graphville.minds.question import A, Question, Vectors
from graphville.rules.mind import RulesMind
from graphville.runs.executors.graph_runner import GraphRunner
from graphville.runs.executors.local import LocalExecutor, Outcome, StepRequest
from graphville.runs.records import Setup
from graphville.runs.roster import Roster
from graphville.scenario.schema import Intervention
from graphville.scenario.world_tree import build_tree


@dataclass
class Order:
    """`changes` to the roster come first. `redone` are steps to keep without running them."""

    changes: list[tuple[Intervention, str]] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    redone: list[Outcome] = field(default_factory=list)
    jobs: list[StepRequest] = field(default_factory=list)
    answers: dict[int, Any] = field(default_factory=dict)


@dataclass
class Receipt:
    outcomes: dict[str, Outcome | RunStopped] = field(default_factory=dict)
    questions: dict[int, tuple[Question[Any], Origin]] = field(default_factory=dict)
    vectors: dict[str, Vectors] = field(default_factory=dict)


class Worker:
    """Ray would run an actor that has a coroutine on a loop of its own, so those are kept apart."""

    def __init__(self, setup: Setup, journaled: float) -> None:
        self._shift, self._loop = Shift(setup, journaled), asyncio.new_event_loop()

    def exchange(self, order: Order) -> Receipt:
        return self._loop.run_until_complete(self._shift.exchange(order))


class Shift:
    """It stands in for its residents' mind, and for its embedder's journal.

    Up to the tick `journaled`, even a question for a rule may have a reply in the journal.
    """

    def __init__(self, setup: Setup, journaled: float) -> None:
        self._settings, self._journaled = setup.settings, journaled
        self.embed = Embedder(setup.settings, self)
        self._roster = Roster(setup, build_tree(setup.scenario))
        self._rules = RulesMind(self._roster, self.embed, setup.settings.talk.min_turns)
        self._executor = LocalExecutor(setup, self._roster, self, GraphRunner())
        self._receipt = Receipt()
        self._numbers = itertools.count()
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._blocked: Counter[str] = Counter()
        self._may_be_still = asyncio.Event()

    async def exchange(self, order: Order) -> Receipt:
        """Returns when every step is either done or waiting for a model."""
        for intervention, cause in order.changes:
            self._roster.change(intervention, cause)
        self._executor.load(order.rows)
        for done in order.redone:
            if done.trace.resident in self._roster.residents:
                self._executor.keep(done.trace.resident, done.effects, done.trace)
        await self._work(order)
        receipt, self._receipt = self._receipt, Receipt()
        return receipt

    async def ask(self, question: Question[A], origin: Origin) -> A:
        if origin.tick > self._journaled and route(self._settings, question) == RULE:
            return self._rules(question)
        number, answer = next(self._numbers), asyncio.get_running_loop().create_future()
        self._answers[number] = answer
        self._receipt.questions[number] = question, origin
        self._blocked[origin.resident] += 1
        self._may_be_still.set()
        try:
            answered: A = await answer
            return answered
        finally:
            self._blocked[origin.resident] -= 1

    def vector(self, text: str) -> Vectors | None:
        return None

    def record_vectors(self, vectors: dict[str, Vectors], paid: bool) -> None:
        self._receipt.vectors |= vectors

    async def _work(self, order: Order) -> None:
        for number, answer in order.answers.items():
            waiting = self._answers.pop(number)
            (waiting.set_exception if isinstance(answer, Exception) else waiting.set_result)(answer)
        for request in order.jobs:
            self._tasks[request.resident] = asyncio.create_task(self._run(request))
        # Those just answered wake in this pause, and so no longer count as blocked.
        await asyncio.sleep(0)
        while any(not self._blocked[resident] for resident in self._tasks):
            self._may_be_still.clear()
            await self._may_be_still.wait()

    async def _run(self, request: StepRequest) -> None:
        try:
            self._receipt.outcomes[request.name] = await self._executor.step(request)
        except Exception as error:
            stop = error if isinstance(error, RunStopped) else RunStopped(f"On a worker: {error!r}")
            self._receipt.outcomes[request.name] = stop
        del self._tasks[request.resident]
        self._may_be_still.set()
