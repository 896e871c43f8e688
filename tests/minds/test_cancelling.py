import asyncio

from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.mind import Mind
from graphville.settings import resolve
from tests.minds.asking import ColourOf, red


def test_a_reply_on_its_way_is_journaled_even_if_the_asker_is_cancelled(server):
    server.script, server.latency = red, 0.2
    settings = resolve({"base_url": server.url, "format": "json_schema"})

    async def interrupted():
        mind = Mind(settings, journal := Scratch(), Embedder(settings))
        asking = asyncio.create_task(mind.ask(ColourOf(thing="a rose"), Origin(0)))
        while not server.requests:
            await asyncio.sleep(0.01)
        asking.cancel()
        await mind.close()
        return journal.recorded

    assert [call.outcome for call in asyncio.run(interrupted())] == ["ok"]
