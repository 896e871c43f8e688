"""A run's mind: sends each question to the journal, to a model or to its rule."""

import asyncio
import contextlib
import hashlib
import math
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Protocol

from graphville.errors import InputError, RunStopped
from graphville.faults import did_you_mean
from graphville.minds import forms
from graphville.minds.budget import Budget, Cost
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Journal, Origin
from graphville.minds.ledger import Ledger, Shared
from graphville.minds.question import A, Question, Unusable
from graphville.progress import Progress
from graphville.settings import Model, Settings

if TYPE_CHECKING:
    from graphville.minds.caller import Caller

MAIN, RULE = "model", "rule"
# What whoever is asking wants done before a question goes to a model.
before_a_call: ContextVar[Callable[[], Awaitable[None]] | None] = ContextVar("hook", default=None)
# The seats that a row of questions holds, by model.
_seated: ContextVar[dict[str, asyncio.Semaphore] | None] = ContextVar("seated", default=None)


class Unanswered(Exception):
    """The model gave no usable reply to a question that is measured, so the answer is missing."""


def models_in_use(settings: Settings) -> dict[str, Model]:
    named = {
        name: settings.models[name] for name in settings.routes.values() if name in settings.models
    }
    return {
        name: model for name, model in {MAIN: settings, **named}.items() if model.mind != "rules"
    }


def addresses(settings: Settings) -> list[str | None]:
    return [model.base_url for model in models_in_use(settings).values()]


def route(settings: Settings, question: Question[Any]) -> str:
    name = settings.routes.get(question.kind, settings.routes.get(question.also_routed_as, MAIN))
    return name if name != RULE and settings.models.get(name, settings).mind != "rules" else RULE


def check_settings(settings: Settings, kinds: Iterable[str]) -> None:
    kinds, targets = list(kinds), [MAIN, RULE, *settings.models]
    for kind, target in settings.routes.items():
        if kind not in kinds:
            hint = did_you_mean(kind, kinds) or f" The kinds are: {', '.join(kinds)}."
            raise InputError(f"routes: there is no kind of question called '{kind}'.{hint}")
        if target not in targets:
            raise InputError(f"routes.{kind}: '{target}' is not one of: {', '.join(targets)}.")
    for model in models_in_use(settings).values():
        if settings.max_usd is not None and model.mind == "openai" and not model.prices:
            raise InputError(
                f"--max-usd needs the prices of {model.name}, in dollars for a million tokens: "
                "give --prices PROMPT,COMPLETION or the setting `prices`."
            )


def prepare(settings: Settings, progress: Progress) -> None:
    """Fetches what must be fetched and finds what is missing, before anything is written."""
    for model in models_in_use(settings).values():
        from graphville.minds import connect

        connect.prepare(model, progress)


class Answerer(Protocol):
    """What nodes need of a mind."""

    embed: Embedder

    async def ask(self, question: Question[A], origin: Origin) -> A:
        """Raises `Unanswered` where a rule would stand in for an answer that is measured."""


class Mind:
    """With `offline`, no model is called: what the journal lacks, the rule answers."""

    def __init__(
        self,
        settings: Settings,
        journal: Journal,
        embed: Embedder,
        spent: Cost | None = None,
        offline: bool = False,
        account: Shared | None = None,
    ) -> None:
        self.ledger = Ledger(settings, journal, Budget(settings, spent or Cost()), account)
        self.embed = embed
        # A town replaces this with its rules mind.
        self.by_rule: Callable[[Question[Any]], Any] = lambda question: question.rule(embed)
        self.on_fallback: Callable[[Origin, str, str], None] = lambda origin, kind, problem: None
        # How many questions each resident has with a model, and how long the latest took.
        self.waiting: Counter[str] = Counter()
        self.latencies: deque[float] = deque(maxlen=50)
        # Up to this tick, even a question for a rule may have a reply that a model once gave.
        self.journaled: float = math.inf
        self._offline = offline
        self._callers: dict[str, Caller] = {}
        self._requests: dict[str, asyncio.Task[Any]] = {}
        self._connecting = asyncio.Lock()
        self._resources = contextlib.AsyncExitStack()

    async def ask(self, question: Question[A], origin: Origin) -> A:
        name = route(self.ledger.settings, question)
        if name == RULE and origin.tick > self.journaled:
            return self._rule(question)
        key = _key(question, origin)
        is_settled, answer = self._from_journal(question, key)
        if not is_settled and (name == RULE or self._offline):
            return self._rule(question)
        if not is_settled:
            if prepare := before_a_call.get():
                await prepare()
            await self._take_a_seat(name)
            answer = await self._wait_for(question, key, name, origin)
        return self._stand_in(question, origin) if answer is None else answer

    @contextlib.asynccontextmanager
    async def in_a_row(self) -> AsyncIterator[None]:
        """For questions that begin alike and follow each other. No more such rows are under way
        than the server has slots, or each would push another's text out of its cache."""
        seats: dict[str, asyncio.Semaphore] = {}
        token = _seated.set(seats)
        try:
            yield
        finally:
            _seated.reset(token)
            for seat in seats.values():
                seat.release()

    async def _take_a_seat(self, name: str) -> None:
        if (seats := _seated.get()) is not None and name in self._callers and name not in seats:
            await self._callers[name].seats.acquire()
            seats[name] = self._callers[name].seats

    def _from_journal(self, question: Question[A], key: str) -> tuple[bool, A | None]:
        """Whether the journal settles a question, and its answer unless no reply was usable."""
        for call in self.ledger.journal.calls(key):
            if call.outcome == "fallback":
                return True, None
            if call.outcome == "ok":
                # Only a later version, with a stricter reading, can find it unusable.
                with contextlib.suppress(Unusable):
                    return True, forms.read(question, call.reply)
        return False, None

    async def _wait_for(
        self, question: Question[A], key: str, name: str, origin: Origin
    ) -> A | None:
        """All who ask the same at once share one request, which outlives them."""
        if key not in self._requests:
            self._requests[key] = asyncio.create_task(self._request(question, key, name, origin))
            self._requests[key].add_done_callback(lambda _: self._requests.pop(key))
        self.waiting[origin.resident] += 1
        try:
            answer: A | None = await asyncio.shield(self._requests[key])
        except asyncio.CancelledError:
            self.ledger.halt(RunStopped("Interrupted."))
            raise
        finally:
            self.waiting[origin.resident] -= 1
        return answer

    async def _request(
        self, question: Question[A], key: str, name: str, origin: Origin
    ) -> A | None:
        async with self.ledger.spending():
            # Another process may have paid for it meanwhile.
            is_settled, answer = self._from_journal(question, key)
            if is_settled:
                return answer
            caller, asked = await self.caller(name, origin), time.monotonic()
            answer = await caller.ask(question, key, origin)
        self.latencies.append(time.monotonic() - asked)
        if answer is None:
            problem = self.ledger.journal.calls(key)[-1].problem
            self.on_fallback(origin, question.kind, problem or "")
        return answer

    def _stand_in(self, question: Question[A], origin: Origin) -> A:
        if origin.measured:
            raise Unanswered
        return self._rule(question)

    def _rule(self, question: Question[A]) -> A:
        answer: A = self.by_rule(question)
        return answer

    async def caller(self, name: str, origin: Origin) -> "Caller":
        """A model is started, or first contacted, only when a question needs it."""
        async with self._connecting:
            if self.ledger.stop:
                raise self.ledger.stop
            if name not in self._callers:
                # The OpenAI client takes a second or more to import, which rules can do without.
                from graphville.minds.connect import connect

                model = models_in_use(self.ledger.settings)[name]
                try:
                    opened = connect(model, self.ledger, origin)
                    self._callers[name] = await self._resources.enter_async_context(opened)
                except InputError as error:
                    raise self.ledger.halt(RunStopped(str(error))) from None
        return self._callers[name]

    async def close(self) -> None:
        """Replies on their way reach the journal first, even if whoever asked was cancelled."""
        await asyncio.gather(*self._requests.values(), return_exceptions=True)
        await self._resources.aclose()


def _key(question: Question[Any], origin: Origin) -> str:
    """Names the question, not the request, so it holds whichever model or endpoint answers."""
    asked = f"{origin.resident}\n{question.kind}\n{question.model_dump_json()}"
    return f"{origin.tick}:{hashlib.sha256(asked.encode()).hexdigest()[:24]}"
