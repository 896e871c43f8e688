"""Gets one question answered by one model: retries, budget and journal."""

import asyncio
import contextlib
import time
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import BaseModel

from graphville.chance import number
from graphville.errors import RunStopped
from graphville.minds import forms, grammar
from graphville.minds.endpoints.billing import Billing
from graphville.minds.endpoints.chat import COMPLAINT, Endpoint, Request
from graphville.minds.endpoints.dialect import Rejections
from graphville.minds.endpoints.failures import Failure
from graphville.minds.endpoints.pacing import Pacing
from graphville.minds.endpoints.replies import Reply, Usage
from graphville.minds.journal import Call, Origin, Outcome
from graphville.minds.ledger import Ledger, UnusableReplies
from graphville.minds.question import A, Question, Unusable

UNUSABLE_IN_A_ROW = 10
# A run stops when the rules have answered most of its latest questions, and at least so many.
LATEST_QUESTIONS, FALLBACKS_TO_STOP = 40, 10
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
    rejected: bool = False

    @property
    def is_a_refusal(self) -> bool:
        """The model's or its filter's doing, and not a server's fault."""
        return self.outcome in ("retry", "fallback") and not self.rejected


class Caller:
    def __init__(self, endpoint: Endpoint, ledger: Ledger) -> None:
        self.endpoint = endpoint
        self._ledger = ledger
        settings = ledger.settings
        self._pacing = Pacing(settings.concurrency, settings.patience, endpoint.model.timeout)
        if endpoint.has_own_queue:
            self._pacing.without_ramp()
        self._pacing.unmeasured = endpoint.dialect.format != "grammar"
        self.seats = asyncio.Semaphore(settings.concurrency)
        self._unusable_in_a_row = 0
        self._fell_back: deque[bool] = deque(maxlen=LATEST_QUESTIONS)
        self._billing = Billing(endpoint, ledger.budget.usual_tokens)

    async def count_slots(self) -> None:
        """Requests beyond a server's slots would only queue there, and time out."""
        if slots := await self.endpoint.slots():
            self.seats = asyncio.Semaphore(slots)
            if not self.endpoint.has_own_queue:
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
                room = partial(self._billing.most, request), partial(self._billing.worst, request)
                async with self.endpoint.turn(request) as request, ledger.budget.reserve(*room):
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
                raise ledger.halt(RunStopped(f"{self.endpoint.name}: {fatal.problem}.")) from None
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
        if self.endpoint.shorten_if_cut(request, reply.usage):
            return Verdict("error", f"the server cut the prompt to {reply.usage.prompt} tokens")
        if reply.out_of_thinking_room and request.may_grow:
            return Verdict("retry", NEEDS_MORE_TOKENS)
        if reply.out_of_thinking_room:
            return Verdict(unusable, "reasoning used up the tokens")
        if reply.cut_off:
            return Verdict(unusable, "the reply was cut off")
        is_an_echo = COMPLAINT in reply.text.rpartition("</think>")[2]
        if is_an_echo and COMPLAINT not in request.prompt:
            # In a line of speech, it would have the right form.
            return Verdict(unusable, "it copies the request, and does not answer it")
        try:
            return Verdict("ok", answer=forms.read(request.question, reply.text))
        except Unusable as problem:
            return Verdict(unusable, str(problem))

    def _rejected(self, request: Request, failure: Failure, rejections: Rejections) -> Verdict:
        if self.endpoint.adapt(request, failure.problem, rejections):
            return Verdict("error", failure.problem)
        if self.endpoint.accepted:
            # The server takes other questions, so only this one is at fault.
            problem = f"the server rejects this prompt ({failure.problem})"
            return Verdict("fallback", problem, rejected=True)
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
        elif request.question.may_be_refused and verdict.is_a_refusal:
            self._pacing.recovered()
        elif verdict.outcome != "error" and not isinstance(request.question, Probe):
            self._record_reply(request.question.kind, verdict, seconds)

    def _record_reply(self, kind: str, verdict: Verdict, seconds: float) -> None:
        self._pacing.replied(seconds)
        if verdict.outcome != "retry":
            self._fell_back.append(verdict.outcome == "fallback")
        if verdict.problem is None or verdict.filtered:
            self._pacing.recovered()
        if verdict.problem is None:
            self._unusable_in_a_row = 0
            return
        # The words that offend a filter may be in every prompt of one resident, and no other's.
        self._unusable_in_a_row += not verdict.filtered
        fallbacks, latest = sum(self._fell_back), len(self._fell_back)
        if self._unusable_in_a_row >= UNUSABLE_IN_A_ROW:
            fault = f"{UNUSABLE_IN_A_ROW} replies in a row were unusable"
        elif fallbacks >= FALLBACKS_TO_STOP and 2 * fallbacks > latest:
            fault = f"{fallbacks} of its latest {latest} questions got no usable reply"
        else:
            return
        raise UnusableReplies(
            f"{self.endpoint.name}: {fault}; the last, to a '{kind}' question, because "
            f"{verdict.problem}. `graphville doctor` shows what this model can answer. "
            "Resume with another --model, or route that question to its rule."
        )

    def _record_cost(self, request: Request, usage: Usage) -> float | None:
        """Returns the cost in dollars, if prices are known."""
        cost = self._billing.cost(usage)
        self._ledger.budget.spent += cost
        if usage.prompt and not isinstance(request.question, Probe):
            self._billing.note(request, usage)
        return cost.usd if self.endpoint.model.prices else None
