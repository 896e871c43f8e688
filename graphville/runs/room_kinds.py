"""Fills in the `kind` and the `bed` of each room for which a scenario gives none.

The rules guess at once, which serves a map, an estimate and a run on the rules. A model is asked
before the first tick, and the run keeps its answers in its scenario.
"""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from graphville.minds.journal import Origin
from graphville.minds.mind import Mind, models_in_use, route
from graphville.questions.rooms import Furnished, Rooms, Use
from graphville.rules.answers.rooms import use_of
from graphville.scenario.schema import Place, Room, Scenario
from graphville.world.tree import place_of

# So many fit one question and its answer in a small model's context, in any script.
MOST_ROOMS, MOST_BYTES = 12, 2000


def guessed(scenario: Scenario) -> Scenario:
    """A room in which the rules see nothing is left as it is."""
    read = cache(use_of)

    def changes(place: str, room: Furnished, given: Room) -> dict[str, object]:
        found = {} if given.kind else _keys(read(room))
        return found | {"guessed": True} if found.get("kind") not in (None, "other") else {}

    return _changed(scenario, changes)


def questions_about(scenario: Scenario) -> list[Rooms]:
    """Rooms that are alike are asked about once."""
    rooms = sorted({room for _, room in _unread(scenario)})
    return [Rooms(rooms=some) for some in _in_batches(rooms)]


async def as_read_by(mind: Mind, scenario: Scenario) -> Scenario:
    """A small model only adds to the rules' guesses, as it misses some plain bedrooms. Its choice
    of a bed is not used, as it takes a room's first object for one."""
    settings, unread, questions = mind.ledger.settings, _unread(scenario), questions_about(scenario)
    models = models_in_use(settings)
    asked = (models.get(route(settings, each)) for each in questions)
    is_small = any(model and model.props != "none" for model in asked)
    # Where no reply is usable, the guess stands.
    mind.by_rule = lambda question: None
    answers = await asyncio.gather(*(mind.ask(each, Origin(0, "", "start")) for each in questions))
    uses = {
        room: use
        for question, answer in zip(questions, answers, strict=True)
        if answer
        for room, use in zip(question.rooms, answer.rooms, strict=True)
    }

    def changes(place: str, room: Furnished, given: Room) -> dict[str, object]:
        if (place, room) not in unread or room not in uses:
            return {}
        keys = _keys(uses[room])
        if is_small:
            keys = {} if given.guessed else keys | {"bed": None}
        return keys | {"guessed": False}

    return _changed(scenario, changes)


def _unread(scenario: Scenario) -> set[tuple[str, Furnished]]:
    """Each with its place. A room's kind matters only in a home, or among other rooms."""
    newcomers = (event.add for event in scenario.events if event.add)
    homes = {place_of(resident.home) for resident in (*scenario.residents, *newcomers)}
    return {
        (place, (name, tuple(room.objects)))
        for place, given in scenario.places.items()
        for name, room in given.rooms.items()
        if (room.guessed or not room.kind) and (place in homes or len(given.rooms) > 1)
    }


def _keys(use: Use) -> dict[str, object]:
    """A bed counts only in a bedroom, or a sofa would shut the guests out of a parlour."""
    if use.sort == "bedroom":
        return {"kind": use.sort, "bed": use.bed}
    return {"kind": use.sort if use.sort == "bathroom" else "other", "bed": None}


def _in_batches(rooms: Iterable[Furnished]) -> Iterator[list[Furnished]]:
    batch: list[Furnished] = []
    for room in rooms:
        if batch and (len(batch) == MOST_ROOMS or len(str([*batch, room]).encode()) > MOST_BYTES):
            yield batch
            batch = []
        batch.append(room)
    yield from [batch] if batch else []


def _changed(
    scenario: Scenario, changes: Callable[[str, Furnished, Room], dict[str, object]]
) -> Scenario:
    """The scenario itself, if nothing changes."""
    places: dict[str, Place] = {}
    for name, place in scenario.places.items():
        rooms = {
            label: room.model_copy(update=keys)
            for label, room in place.rooms.items()
            if (keys := changes(name, (label, tuple(room.objects)), room))
        }
        places |= {name: place.model_copy(update={"rooms": place.rooms | rooms})} if rooms else {}
    return scenario.model_copy(update={"places": scenario.places | places}) if places else scenario
