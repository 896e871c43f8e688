"""Makes what it can of a faulty scenario, so that one fault does not hide the others."""

from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from graphville.scenario.feeds import with_all_online
from graphville.scenario.schema import Place, Resident, Room, Scenario, ScheduledEvent, Topic

M = TypeVar("M", bound=BaseModel)
NOBODY = "(stand-in)"
_EARLIEST, _LATEST = datetime(1000, 1, 1), datetime(9000, 1, 1)


def with_stand_ins(data: dict[str, Any]) -> Scenario | None:
    """Stand-ins take the place of whatever is faulty, and keep every list's numbering."""
    data = with_all_online(data)
    places = {
        name: _place(place)
        for name, place in _mapping(data.get("places")).items()
        if _valid(Room, [name])
    }
    if not places:
        return None
    home = next(iter(places))
    residents = [
        _validated_with_stand_ins(
            Resident, resident, name=f"Resident {number}", home=home, about="Unknown"
        )
        for number, resident in enumerate(_list(data.get("residents")) or [{}], 1)
    ]
    harmless = ScheduledEvent(at=_LATEST, whisper=NOBODY, text="Unknown")
    events = [
        _validated_with_stand_ins(ScheduledEvent, e, at=_LATEST) or harmless
        for e in _list(data.get("events"))
    ]
    topics = {
        name: _validated_with_stand_ins(Topic, topic, statement="Unknown")
        for name, topic in _mapping(data.get("topics")).items()
    }
    parts = {"places": places, "residents": residents, "events": events, "topics": topics}
    return _validated_with_stand_ins(Scenario, data | parts, start=_EARLIEST)


def _place(data: Any) -> Place | None:
    given = {key.lower(): value for key, value in _mapping(data).items()}
    rooms = {
        name: _validated_with_stand_ins(Room, room)
        for name, room in _mapping(given.get("rooms")).items()
        if _valid(Room, [name])
    }
    return _validated_with_stand_ins(Place, given | {"rooms": rooms})


def _validated_with_stand_ins(model: type[M], data: Any, **stand_ins: Any) -> M | None:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faulty = {detail["loc"][0] for detail in error.errors() if detail["loc"]}
    given = data if isinstance(data, dict) else {}
    kept = {k.lower(): v for k, v in given.items() if k.lower() not in faulty and v}
    return _valid(model, stand_ins | kept)


def _valid(model: type[M], data: Any) -> M | None:
    try:
        return model.model_validate(data)
    except ValidationError:
        return None


def _mapping(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {name: None for name in value if isinstance(name, str)}
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
