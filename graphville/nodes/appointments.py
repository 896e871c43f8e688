"""One who meant to meet someone at a time talks to them then. The mind has decided that already."""

from collections.abc import Collection

from graphville.nodes import decomposing
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Intention
from graphville.questions.timetable import replaced, under_way
from graphville.world.tree import place_of


def due(thinker: Thinker) -> list[Intention]:
    """Those whose time has come, and whose talk has not been had."""
    return [
        each
        for each in thinker.state.intentions
        if each.person and each.start and each.start <= thinker.now
        if not _has_talked(thinker, each)
    ]


def is_expected(thinker: Thinker, meant: Intention) -> bool:
    """Whether it came of the other's own words."""
    return any(thinker.memory(memory).speaker == meant.person for memory in meant.because)


def look_around(thinker: Thinker, in_sight: Collection[str]) -> None:
    """One who is not expected tries each room in turn, a tick to a room, and then waits."""
    state, area = thinker.state, thinker.context.area
    whole, *_ = under_way(state.agenda, thinker.now)
    # It looks about on arriving, even if there is nobody to see.
    is_for_someone = any(i.person and whole.because == (i.memory,) for i in state.intentions)
    state.stirred |= is_for_someone and place_of(whole.where) != thinker.place
    for meant in due(thinker):
        is_here_for_it = whole.because == (meant.memory,) and meant.place in (None, thinker.place)
        if not is_here_for_it or meant.person in in_sight or is_expected(thinker, meant):
            continue
        anywhere = whole.but(where=thinker.place, purpose="leisure")
        rooms = decomposing.rooms_for(thinker, anywhere)
        rooms = [room for room in rooms if thinker.known.rules(room).capacity != 1]
        tried = (thinker.now - (meant.start or thinker.now)) // thinker.stride
        if area in rooms and len(rooms) > 1 and tried <= len(rooms):
            onward = rooms[(rooms.index(area) + 1) % len(rooms)]
            there = whole.but(where=onward, parts=(), located=True)
            state.agenda, state.stirred = replaced(state.agenda, whole, there), True


def _has_talked(thinker: Thinker, meant: Intention) -> bool:
    """The talk in which it was agreed does not count."""
    last, made = thinker.tie(meant.person or "").last_talk, thinker.memory(meant.memory).created
    return bool(last and meant.start and last >= meant.start and last > made)
