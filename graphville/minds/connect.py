"""Opens a model for questions. A new kind of provider is added here, and to `settings.Model.mind`.

The embedded model is a server too, which we start ourselves. See `endpoints/` for the rest.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from graphville import keys
from graphville.minds.caller import Caller
from graphville.minds.endpoints.access import access_to, check_reachable, key_name_for
from graphville.minds.endpoints.chat import Endpoint
from graphville.minds.journal import Origin
from graphville.minds.ledger import Ledger
from graphville.minds.local import hub, server
from graphville.minds.local.prefixes import PrefixKeeper
from graphville.minds.local.weights import weights
from graphville.progress import Progress
from graphville.settings import OPENAI_URL, Model, ReplyFormat

# A server of our own cannot vanish unnoticed, but other work can starve it of the processor.
EMBEDDED_TIMEOUT = 900.0


def prepare(model: Model, progress: Progress) -> None:
    """Fetches the weights, or checks that the server is there, before a run is written."""
    if model.mind == "embedded":
        weights(model.name, progress)
    else:
        keys.reveal(model.extra_body, "extra_body")
        check_reachable(access_to(model.base_url, model.api_key_env))


@asynccontextmanager
async def connect(model: Model, ledger: Ledger, origin: Origin) -> AsyncIterator[Caller]:
    async with AsyncExitStack() as stack:
        if model.mind == "embedded":
            file, prefixes = weights(model.name, Progress()), hub.cache_folder() / "prefixes"
            access = await stack.enter_async_context(server.serve(file, model.context, prefixes))
            model = model.model_copy(update={"timeout": model.timeout or EMBEDDED_TIMEOUT})
            known: ReplyFormat | None = model.format or "grammar"
            endpoint: Endpoint = PrefixKeeper(model, access, known or "grammar", file, prefixes)
        else:
            access = access_to(model.base_url, key_name_for(model, ledger.settings))
            known = model.format or ("json_schema" if access.url == OPENAI_URL else None)
            endpoint = Endpoint(model, access, known or "grammar")
        stack.push_async_callback(endpoint.close)
        caller = Caller(endpoint, ledger)
        if known is None:
            await caller.probe(Origin(origin.tick))
        may_be_llama_cpp = endpoint.dialect.format == "grammar" or access.url.startswith("http:")
        if model.mind == "openai" and may_be_llama_cpp:
            await caller.count_slots()
        yield caller
