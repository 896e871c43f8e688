"""Runs the residents' own `reflect` node for a stream that has no town around it."""

from collections.abc import Iterable
from datetime import datetime

from langgraph.runtime import Runtime

from graphville.api.entries import OWNER
from graphville.memory.records import Memory, memory_id, position_of
from graphville.memory.stream import ACCESSED, Rows, Stream
from graphville.minds.mind import Mind
from graphville.nodes.context import Commons, Context, Identity
from graphville.nodes.reflect import reflect
from graphville.nodes.state import ResidentState
from graphville.questions.header import Persona
from graphville.rules.mind import RulesMind
from graphville.settings import Settings
from graphville.text.names import People, Places
from graphville.world.proposals import Act
from graphville.world.state import Body
from graphville.world.tiles import TileMap
from graphville.world.tree import TOWN, WorldTree


async def reflection(
    whole: Stream, rows: Rows, name: str, mind: Mind
) -> tuple[list[Memory], list[str]]:
    """The insights from these rows alone, and the ids of what was recalled for them."""
    settings, stream = mind.ledger.settings, Stream(whole.language)
    # The node is given a stream of their own, so that nothing else can reach a prompt.
    alone = {"evidence": (), "source": "observation"}
    own = [
        whole.memories[row].model_copy(update={"id": memory_id(name, position), **alone})
        for position, row in enumerate(rows)
    ]
    stream.extend(own, whole.vectors()[rows])
    stream.columns()[:, ACCESSED] = whole.columns()[rows, ACCESSED]
    context = _alone(stream, name, settings, mind)
    mind.by_rule = RulesMind(context.commons, mind.embed, settings.talk.min_turns)
    me = ResidentState(known=[])
    done = (await reflect({"me": me}, Runtime(context=context)))["effects"]
    # An insight may rest on one drawn just before it, which will follow the whole stream.
    later = range(len(whole), len(whole) + len(done.memories))
    ids = [memory_id(OWNER, row) for row in (*rows, *later)]

    def in_the_whole(cited: Iterable[str]) -> tuple[str, ...]:
        return tuple(ids[position_of(each)] for each in cited)

    drawn = [m.model_copy(update={"evidence": in_the_whole(m.evidence)}) for m in done.memories]
    return drawn, list(in_the_whole(done.accessed))


def _alone(stream: Stream, name: str, settings: Settings, mind: Mind) -> Context:
    """A resident with no story, in a town with no places."""
    now, nowhere = datetime.now(), TileMap(rows=[], areas={})
    commons = Commons(settings, mind, WorldTree(), nowhere, People([name]), Places([]), {})
    identity = Identity(Persona(name=name, short=name), TOWN, TOWN, None, [])
    act = Act(resident=OWNER, activity="", step="", emoji="", address=TOWN, until=now)
    body = Body(home=TOWN, tile=(0, 0), goal=(0, 0), act=act)
    return Context(commons, identity, 0, now, body, TOWN, stream)
