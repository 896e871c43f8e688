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
from graphville.minds.local import tuning
from graphville.minds.local.embedded import Embedded
from graphville.minds.local.weights import weights
from graphville.minds.servers import server_for
from graphville.progress import Progress
from graphville.settings import OPENAI_URL, Model, ReplyFormat


def prepare(model: Model, progress: Progress) -> None:
    """Fetches the weights, or checks that the server is there, before a run is written."""
    if model.mind == "embedded":
        if not tuning.kept(weights(model.name, progress)):
            progress.note_once("Measuring how llama.cpp runs fastest here. This happens once.")
    else:
        keys.reveal(model.extra_body, "extra_body")
        check_reachable(access_to(model.base_url, model.api_key_env))


@asynccontextmanager
async def connect(model: Model, ledger: Ledger, origin: Origin) -> AsyncIterator[Caller]:
    async with AsyncExitStack() as stack:
        known: ReplyFormat | None
        if model.mind == "embedded":
            serving = server_for(weights(model.name, Progress()), model.context)
            endpoint: Endpoint = Embedded(model, await stack.enter_async_context(serving))
            access, known = endpoint.access, endpoint.dialect.format
        else:
            access = access_to(model.base_url, key_name_for(model, ledger.settings))
            known = model.format or ("json_schema" if access.url == OPENAI_URL else None)
            endpoint = Endpoint(model, access, known or "grammar")
        stack.push_async_callback(endpoint.close)
        caller = Caller(endpoint, ledger)
        if known is None:
            await caller.probe(Origin(origin.tick))
        may_be_llama_cpp = endpoint.dialect.format == "grammar" or access.url.startswith("http:")
        if may_be_llama_cpp:
            await caller.count_slots()
        yield caller
