"""The embedded model as an endpoint: several questions at once, each in a slot of its own."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from itertools import takewhile

from graphville.minds.endpoints.chat import Endpoint, Request
from graphville.minds.endpoints.failures import Failure
from graphville.minds.endpoints.replies import Reply
from graphville.minds.local.prefixes import Prefixes
from graphville.minds.local.server import TIMEOUT, Server
from graphville.minds.local.slots import Slots, Text
from graphville.settings import Model

# A grammar leaves no room for thought, so a model that would begin with one is told not to.
_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


class Embedded(Endpoint):
    has_own_queue = True
    keeps_limits = True

    def __init__(self, model: Model, server: Server) -> None:
        model = model.model_copy(update={"timeout": model.timeout or TIMEOUT})
        super().__init__(model, server.access, model.format or "grammar")
        self.name = "The embedded model"
        # Our server has just the context that we gave it, and refuses a prompt that is too long.
        self.dialect = replace(self.dialect, ceiling=model.context)
        self._may_cut_prompts = False
        self._server = server
        self._slots, self._prefixes = Slots(server.options.slots), Prefixes(server)

    @asynccontextmanager
    async def turn(self, request: Request) -> AsyncIterator[Request]:
        prefix = tuple(takewhile(lambda message: request.prompt not in message[1], request.chat))
        async with self._slots.take(Text(prefix, request.prompt)) as slot:
            if prefix and prefix != slot.holds.prefix:
                slot.holds = Text()
                await self._prefixes.load(prefix, slot.number)
            switches = _NO_THINKING if request.format == "grammar" else {}
            yield replace(request, body=switches | request.body | {"id_slot": slot.number})

    async def send(self, request: Request, timeout: float) -> Reply:
        try:
            return await super().send(request, timeout)
        except Failure as failure:
            if failure.nature == "passing" and await self._server.has_ended(within=1):
                cause = self._server.why_ended("stopped")
                raise Failure("fatal", str(cause).rstrip(".")) from None
            raise
