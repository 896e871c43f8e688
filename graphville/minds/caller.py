"""Gets one question answered by one model: retries, budget and journal."""

import asyncio
import contextlib
import time
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from graphville.chance import number
from graphville.errors import RunStopped
from graphville.minds import forms, grammar
from graphville.minds.budget import Cost
from graphville.minds.endpoints.chat import Endpoint, Reply, Request
from graphville.minds.endpoints.failures import Failure
from graphville.minds.endpoints.pacing import Pacing
from graphville.minds.journal import Call, Origin, Outcome
from graphville.minds.ledger import Ledger, UnusableReplies
from graphville.minds.question import A, Question, Unusable

UNUSABLE_IN_A_ROW = 10
NO_REPLY = Reply("", False, 0, 0, False)


class Word(BaseModel):
    word: str


class Probe(Question[Word]):
    """Only a server that enforces the grammar can come up with the word."""

    kind = "probe"
    answer = Word
    instruction = "Reply with one word."
    max_tokens = 16

    def prompt(self) -> str:
        return "Hello."

    def grammar(self) -> str:
        return grammar.literal("graphville")


class Caller:
    def __init__(self, endpoint: Endpoint, ledger: Ledger) -> None:
        self.endpoint = endpoint
        self._ledger = ledger
        settings = ledger.settings
        self._pacing = Pacing(settings.concurrency, settings.patience, endpoint.model.timeout)
        self._pacing.unmeasured = endpoint.dialect.format != "grammar"
        self._unusable_in_a_row = 0

    async def probe(self, origin: Origin) -> None:
        """Finds out whether the endpoint enforces grammars, and how fast it is."""
        endpoint = self.endpoint
        key = f"probe {endpoint.access.url} {endpoint.model.name}"
        while not (settled := [c for c in self._ledger.journal.calls(key) if c.outcome == "ok"]):
            await self._attempt(Probe(), key, origin)
        if settled[0].problem is None:
            # Real questions are some thirty times as long.
            self._pacing.replied(5 * settled[0].seconds)
        self._pacing.unmeasured = settled[0].problem is not None
        if settled[0].reply != "graphville":
            endpoint.dialect = replace(endpoint.dialect, format="json_schema")

    async def ask(self, question: Question[A], key: str, origin: Origin) -> A | None:
        """None means that the attempts are used up, and the rule must answer."""
        while True:
            outcome, answer = await self._attempt(question, key, origin)
            if outcome in ("ok", "fallback"):
                return answer

    async def _attempt(
        self, question: Question[A], key: str, origin: Origin
    ) -> tuple[Outcome, A | None]:
        ledger, earlier = self._ledger, self._ledger.journal.calls(key)
        unusable = [call for call in earlier if call.outcome == "retry"]
        async with self._pacing.slot():
            await self._wait_our_turn()
            try:
                seed = number(ledger.settings.seed, key, len(earlier))
                request = self.endpoint.request(question, seed, unusable)
                async with ledger.budget.reserve(
                    self._cost(request.prompt_tokens, request.max_tokens)
                ):
                    reply, failure, seconds = await self._send(request)
                    outcome, problem, answer = self._judge(request, reply, failure, len(unusable))
                    cost = self._cost(reply.prompt_tokens, reply.completion_tokens)
                    ledger.budget.spent += cost
                    ledger.journal.record(
                        Call(
                            key=key,
                            attempt=len(earlier),
                            tick=origin.tick,
                            resident=origin.resident,
                            node=origin.node,
                            kind=question.kind,
                            model=self.endpoint.model.name,
                            prompt=request.prompt,
                            reply=reply.text,
                            outcome=outcome,
                            problem=problem,
                            prompt_tokens=reply.prompt_tokens,
                            completion_tokens=reply.completion_tokens,
                            tokens_estimated=reply.tokens_estimated,
                            cost_usd=cost.usd if self.endpoint.model.prices else None,
                            seconds=seconds,
                        )
                    )
                if failure and outcome == "error":
                    self._weather(failure, request, seconds)
                elif not isinstance(question, Probe):
                    self._note(question.kind, problem, seconds)
            except Failure as fatal:
                raise ledger.halt(RunStopped(f"{self._name}: {fatal.problem}.")) from None
            except RunStopped as stop:
                raise ledger.halt(stop) from None
        return outcome, answer

    async def _wait_our_turn(self) -> None:
        while not self._ledger.stop and (pause := self._pacing.pause()):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._ledger.stopping.wait(), pause)

    async def _send(self, request: Request) -> tuple[Reply, Failure | None, float]:
        if self._ledger.stop:
            raise self._ledger.stop
        started = time.monotonic()
        try:
            reply, failure = await self.endpoint.send(request, self._pacing.timeout()), None
        except Failure as failed:
            reply, failure = NO_REPLY, failed
        return reply, failure, time.monotonic() - started

    def _judge(
        self, request: Request, reply: Reply, failure: Failure | None, retries: int
    ) -> tuple[Outcome, str | None, Any]:
        if isinstance(request.question, Probe) and (not failure or failure.nature == "rejected"):
            return "ok", failure.problem if failure else None, None
        if failure:
            return "error", failure.problem, None
        try:
            if reply.cut_off:
                raise Unusable(
                    "the reply was cut off" if reply.text else "reasoning used up the tokens"
                )
            return "ok", None, forms.read(request.question, reply.text)
        except Unusable as unusable:
            last = retries + 1 >= self._ledger.settings.attempts
            return "fallback" if last else "retry", str(unusable), None

    def _weather(self, failure: Failure, request: Request, seconds: float) -> None:
        """Returns if the request is worth sending again."""
        if failure.nature == "passing":
            if self._pacing.failed(seconds, failure.overloaded, failure.retry_after):
                remedy = "Resume when it is back, or with another --base-url"
                raise Failure("fatal", f"it keeps failing: {failure.problem}. {remedy}")
        elif failure.nature == "fatal" or not self.endpoint.adapt(request, failure.problem):
            raise failure

    def _note(self, kind: str, problem: str | None, seconds: float) -> None:
        self._pacing.replied(seconds)
        self._unusable_in_a_row = self._unusable_in_a_row + 1 if problem else 0
        if problem is None:
            self._pacing.recovered()
        elif self._unusable_in_a_row >= UNUSABLE_IN_A_ROW:
            raise UnusableReplies(
                f"{self._name}: {UNUSABLE_IN_A_ROW} replies in a row were unusable; the last, to a "
                f"'{kind}' question, because {problem}. `graphville doctor` shows what this model "
                "can answer. Resume with another --model, or route that question to its rule."
            )

    def _cost(self, prompt_tokens: int, completion_tokens: int) -> Cost:
        prices = self.endpoint.model.prices
        usd = prices.of(prompt_tokens, completion_tokens) if prices else 0.0
        return Cost(1, prompt_tokens + completion_tokens, usd)

    @property
    def _name(self) -> str:
        embedded = self.endpoint.model.mind == "embedded"
        return "The embedded model" if embedded else f"The endpoint {self.endpoint.access.url}"
