"""Gets one question answered by one model: retries, budget and journal."""

import asyncio
import contextlib
import time
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from graphville.chance import number
from graphville.errors import RunStopped
from graphville.minds import forms, grammar
from graphville.minds.budget import Cost
from graphville.minds.endpoints.chat import Endpoint, Request
from graphville.minds.endpoints.dialect import Rejections
from graphville.minds.endpoints.failures import Failure
from graphville.minds.endpoints.pacing import Pacing
from graphville.minds.endpoints.replies import Reply, Usage
from graphville.minds.journal import Call, Origin, Outcome
from graphville.minds.ledger import Ledger, UnusableReplies
from graphville.minds.question import A, Question, Unusable

UNUSABLE_IN_A_ROW = 10
# The limit was at fault and not the model, so such a reply uses up no attempt.
NEEDS_MORE_TOKENS = "reasoning used up the tokens, so more are allowed"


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


@dataclass(frozen=True)
class Verdict:
    """What came of one request. `failure` is one that is still to be waited out, or fatal."""

    outcome: Outcome
    problem: str | None = None
    answer: Any = None
    failure: Failure | None = None
    filtered: bool = False


class Caller:
    def __init__(self, endpoint: Endpoint, ledger: Ledger) -> None:
        self.endpoint = endpoint
        self._ledger = ledger
        settings = ledger.settings
        self._pacing = Pacing(settings.concurrency, settings.patience, endpoint.model.timeout)
        self._pacing.unmeasured = endpoint.dialect.format != "grammar"
        self._unusable_in_a_row = 0
        self._has_answered = False
        # The most by which a bill has passed what was reserved for it.
        self._excess = Usage()

    async def count_slots(self) -> None:
        """Requests beyond a server's slots would only queue there, and time out."""
        if slots := await self.endpoint.slots():
            self._pacing.at_most(slots)

    async def probe(self, origin: Origin) -> None:
        """Finds out whether the endpoint enforces grammars, and how fast it is."""
        endpoint = self.endpoint
        key = f"probe {endpoint.access.url} {endpoint.model.name}"
        while not (settled := [c for c in self._ledger.journal.calls(key) if c.outcome == "ok"]):
            await self._attempt(Probe(), key, origin, Rejections())
        if settled[0].problem is None:
            # Real questions are some thirty times as long.
            self._pacing.replied(5 * settled[0].seconds)
        self._pacing.unmeasured = settled[0].problem is not None
        if settled[0].reply != "graphville":
            endpoint.dialect = replace(endpoint.dialect, format="json_schema")

    async def ask(self, question: Question[A], key: str, origin: Origin) -> A | None:
        """None means that the attempts are used up, and the rule must answer."""
        rejections = Rejections()
        while True:
            verdict = await self._attempt(question, key, origin, rejections)
            if verdict.outcome in ("ok", "fallback"):
                answer: A | None = verdict.answer
                return answer

    async def _attempt(
        self, question: Question[A], key: str, origin: Origin, rejections: Rejections
    ) -> Verdict:
        ledger, earlier = self._ledger, self._ledger.journal.calls(key)
        unusable = [c for c in earlier if c.outcome == "retry" and c.problem != NEEDS_MORE_TOKENS]
        is_last = len(unusable) + 1 >= ledger.settings.attempts
        async with self._pacing.slot():
            await self._wait_our_turn()
            try:
                seed = number(ledger.settings.seed, key, len(earlier))
                request = self.endpoint.request(question, seed, unusable, rejections)
                async with ledger.budget.reserve(lambda: self._most_cost(request)):
                    reply, failure, seconds = await self._send(request)
                    verdict = self._judge(request, reply, failure, rejections, is_last)
                    usd = self._record_cost(request, reply.usage)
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
                            outcome=verdict.outcome,
                            problem=verdict.problem,
                            prompt_tokens=reply.usage.prompt,
                            completion_tokens=reply.usage.completion,
                            tokens_estimated=reply.usage.estimated,
                            cost_usd=usd,
                            seconds=seconds,
                        ),
                        request.chat,
                    )
                self._follow_up(request, verdict, seconds)
            except Failure as fatal:
                raise ledger.halt(RunStopped(f"{self._name}: {fatal.problem}.")) from None
            except RunStopped as stop:
                raise ledger.halt(stop) from None
        return verdict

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
            reply, failure = Reply(usage=request.most if failed.billed else Usage()), failed
        return reply, failure, time.monotonic() - started

    def _judge(
        self,
        request: Request,
        reply: Reply,
        failure: Failure | None,
        rejections: Rejections,
        is_last: bool,
    ) -> Verdict:
        if failure and failure.nature in ("passing", "limited", "fatal"):
            return Verdict("error", failure.problem, failure=failure)
        if isinstance(request.question, Probe):
            return Verdict("ok", failure.problem if failure else None)
        unusable: Outcome = "fallback" if is_last else "retry"
        if failure and failure.nature == "rejected":
            return self._rejected(request, failure, rejections)
        if failure and failure.nature == "filtered":
            return Verdict("fallback", failure.problem, filtered=True)
        if failure:
            return Verdict(unusable, failure.problem)
        if reply.filtered:
            return Verdict("fallback", "a content filter withheld the reply", filtered=True)
        if reply.out_of_thinking_room and request.may_grow:
            return Verdict("retry", NEEDS_MORE_TOKENS)
        if reply.out_of_thinking_room:
            return Verdict(unusable, "reasoning used up the tokens")
        if reply.cut_off:
            return Verdict(unusable, "the reply was cut off")
        try:
            return Verdict("ok", answer=forms.read(request.question, reply.text))
        except Unusable as problem:
            return Verdict(unusable, str(problem))

    def _rejected(self, request: Request, failure: Failure, rejections: Rejections) -> Verdict:
        if self.endpoint.adapt(request, failure.problem, rejections):
            return Verdict("error", failure.problem)
        if self.endpoint.accepted:
            # The server takes other questions, so only this one is at fault.
            return Verdict("fallback", f"the server rejects this prompt ({failure.problem})")
        return Verdict("error", failure.problem, failure=replace(failure, nature="fatal"))

    def _follow_up(self, request: Request, verdict: Verdict, seconds: float) -> None:
        """Returns unless the run must stop."""
        if verdict.failure and verdict.failure.nature == "fatal":
            raise verdict.failure
        if verdict.failure:
            self._pacing.failed(verdict.failure, seconds)
        elif verdict.problem == NEEDS_MORE_TOKENS:
            self.endpoint.think_longer(request)
            self._pacing.unmeasured = True
        elif (verdict.filtered and self._has_answered) or (
            request.question.may_be_refused and verdict.outcome in ("retry", "fallback")
        ):
            # No reason to stop: the offending words may be in every prompt of one resident.
            self._pacing.recovered()
        elif verdict.outcome != "error" and not isinstance(request.question, Probe):
            self._record_reply(request.question.kind, verdict.problem, seconds)

    def _record_reply(self, kind: str, problem: str | None, seconds: float) -> None:
        self._pacing.replied(seconds)
        self._unusable_in_a_row = self._unusable_in_a_row + 1 if problem else 0
        if problem is None:
            self._has_answered = True
            self._pacing.recovered()
        elif self._unusable_in_a_row >= UNUSABLE_IN_A_ROW:
            raise UnusableReplies(
                f"{self._name}: {UNUSABLE_IN_A_ROW} replies in a row were unusable; the last, to a "
                f"'{kind}' question, because {problem}. `graphville doctor` shows what this model "
                "can answer. Resume with another --model, or route that question to its rule."
            )

    def _most_cost(self, request: Request) -> Cost:
        most, excess = request.most, self._excess
        return self._cost(Usage(most.prompt + excess.prompt, most.completion + excess.completion))

    def _record_cost(self, request: Request, usage: Usage) -> float | None:
        """Returns the cost in dollars, if prices are known."""
        cost = self._cost(usage)
        self._ledger.budget.spent += cost
        self._excess = Usage(
            max(self._excess.prompt, usage.prompt - request.most.prompt),
            max(self._excess.completion, usage.completion - request.most.completion),
        )
        return cost.usd if self.endpoint.model.prices else None

    def _cost(self, usage: Usage) -> Cost:
        prices = self.endpoint.model.prices
        usd = prices.of(usage.prompt, usage.completion, usage.cached) if prices else 0.0
        return Cost(1, usage.prompt + usage.completion, usd)

    @property
    def _name(self) -> str:
        embedded = self.endpoint.model.mind == "embedded"
        return "The embedded model" if embedded else f"The endpoint {self.endpoint.access.url}"
