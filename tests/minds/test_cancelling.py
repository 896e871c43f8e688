import asyncio

from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.mind import Mind
from graphville.questions.importance import Importance
from graphville.settings import resolve


def test_a_reply_on_its_way_is_journaled_even_if_the_asker_is_cancelled(server):
    server.latency = 0.2
    settings = resolve({"base_url": server.url, "format": "json_schema", "profile": "paper"})

    async def interrupted():
        mind = Mind(settings, journal := Scratch(), Embedder(settings))
        asking = asyncio.create_task(mind.ask(Importance(text="Rain", nature="sight"), Origin(0)))
        while not server.requests:
            await asyncio.sleep(0.01)
        asking.cancel()
        await mind.close()
        return journal.recorded

    assert [call.outcome for call in asyncio.run(interrupted())] == ["ok"]
