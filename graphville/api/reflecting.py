"""Runs the residents' own `reflect` node for a stream that has no town around it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from langgraph.runtime import Runtime

from graphville.api.engine import LoggingWatcher
from graphville.api.entries import OWNER
from graphville.memory.stream import Stream
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Scratch
from graphville.minds.mind import Mind, prepare
from graphville.nodes.context import Commons, Context, Identity
from graphville.nodes.reflect import reflect
from graphville.nodes.state import Effects, ResidentState
from graphville.questions.header import Persona
from graphville.rules.mind import RulesMind
from graphville.settings import Settings
from graphville.text.names import People, Places
from graphville.world.proposals import Act
from graphville.world.state import Body
from graphville.world.tiles import TileMap
from graphville.world.tree import TOWN, WorldTree


def reflection(
    stream: Stream, hidden: list[str], name: str, settings: Settings, embed: Embedder
) -> Effects:
    """It has a thread of its own, so that it also works inside a running event loop."""
    watcher = LoggingWatcher()
    prepare(settings, watcher)

    async def think() -> Effects:
        mind = Mind(settings, Scratch(), embed)
        context = _alone(stream, name, settings, mind)
        mind.by_rule = RulesMind(context.commons, embed, settings.talk.min_turns)
        mind.on_fallback = watcher.fallback
        me = ResidentState(known=[], forgotten=hidden)
        try:
            return (await reflect({"me": me}, Runtime(context=context)))["effects"]
        finally:
            await mind.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, think()).result()


def _alone(stream: Stream, name: str, settings: Settings, mind: Mind) -> Context:
    """A resident with no story, in a town with no places."""
    now, nowhere = datetime.now(), TileMap(rows=[], areas={})
    commons = Commons(settings, mind, WorldTree(), nowhere, People([name]), Places([]), {})
    identity = Identity(Persona(name=name, short=name), TOWN, TOWN, None, [])
    act = Act(resident=OWNER, activity="", step="", emoji="", address=TOWN, until=now)
    body = Body(home=TOWN, tile=(0, 0), goal=(0, 0), act=act)
    return Context(commons, identity, 0, now, body, TOWN, stream)
