"""What a call may cost, going by how far an endpoint's bills have passed our limits."""

from dataclasses import replace

from graphville.minds.budget import Cost
from graphville.minds.endpoints.chat import Endpoint, Request
from graphville.minds.endpoints.replies import MOST_UNASKED_COMPLETION, Usage

# One reply's reasoning may be this many times the longest so far.
SURPRISE = 4


class Billing:
    def __init__(self, endpoint: Endpoint, usual_tokens: int) -> None:
        self._prices = endpoint.model.prices
        self._keeps_limits = endpoint.keeps_limits
        # What earlier sittings say of the first call of this one.
        self._usual = 0 if self._keeps_limits else usual_tokens
        self._kinds_billed: set[str] = set()
        self._prompt_excess = 0
        self._least_excess, self._most_excess = MOST_UNASKED_COMPLETION, 0
        self._writes_cache = False

    def cost(self, usage: Usage) -> Cost:
        parts = usage.prompt, usage.completion, usage.cached, usage.written
        usd = self._prices.of(*parts) if self._prices else 0.0
        return Cost(1, usage.prompt + usage.completion, usd)

    def most(self, request: Request) -> Cost:
        """The room that a call needs to go out alone. Bills that vary need more of it."""
        if not self._kinds_billed:
            return self._with(request, self._usual - request.most.prompt - request.most.completion)
        return self._with(request, 2 * self._most_excess - self._least_excess)

    def worst(self, request: Request) -> Cost:
        """The room that it needs to go out beside others, whose bills may yet surprise us."""
        if self._keeps_limits or request.question.kind in self._kinds_billed:
            return self._with(request, SURPRISE * self._most_excess)
        return self._with(request, MOST_UNASKED_COMPLETION)

    def note(self, request: Request, usage: Usage) -> None:
        excess = max(0, usage.completion - request.most.completion)
        self._kinds_billed.add(request.question.kind)
        self._prompt_excess = max(self._prompt_excess, usage.prompt - request.most.prompt)
        self._least_excess = min(self._least_excess, excess)
        self._most_excess = max(self._most_excess, excess)
        self._writes_cache |= usage.written > 0

    def _with(self, request: Request, excess: int) -> Cost:
        most = request.most
        usage = Usage(most.prompt + self._prompt_excess, most.completion + max(0, excess))
        may_write = self._writes_cache or not self._kinds_billed
        written = replace(usage, written=usage.prompt * may_write)
        return max(self.cost(usage), self.cost(written), key=lambda cost: cost.usd)
