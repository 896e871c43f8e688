"""Makes a scenario of a map and personas, as Stanford's code and its rewrites keep them."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.lab.authoring.importing.prose import Prose
from graphville.rules.everyday import BED
from graphville.scenario.drawing import Drawing, address_of
from graphville.scenario.linking import match_name
from graphville.scenario.maps import MapFitter
from graphville.scenario.partial_reading import with_stand_ins
from graphville.scenario.schema import Map, Scenario, statements
from graphville.scenario.tables.residents import read_columns
from graphville.world.clock import stamp
from graphville.world.tiles import Tile
from graphville.world.tree import SEPARATOR, is_object, name_of, place_of

Known = dict[str, dict[str, dict[str, list[str]]]]


@dataclass
class Persona:
    """`home` and `known` begin with the world's name. `prose` puts who it is first."""

    source: Path
    name: str
    age: int | None
    traits: str
    prose: list[str]
    home: list[str]
    known: Known
    tile: Tile | None
    memories: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Imported:
    """`notes` say what was left out or changed on the way."""

    source: str
    scenario: dict[str, Any]
    notes: list[str]


def add_history(personas: list[Persona], path: Path, notes: list[str]) -> None:
    table = read_columns(path, ("name", "whisper"))
    if table.faults:
        raise table.document().refuse(table.faults)
    by_name, strangers = {persona.name: persona for persona in personas}, []
    for row in table.rows():
        if name := match_name(row.get("name", ""), list(by_name)):
            by_name[name].prose.append(row.get("whisper", "").replace("*", ""))
        else:
            strangers.append(row.get("name", ""))
    hint = did_you_mean(strangers[0], by_name, 0.8) if strangers else ""
    if len(strangers) == len(table.lines):
        raise InputError(f"{path} names nobody in this town, which has {personas[0].name}.{hint}")
    if strangers:
        notes.append(
            f"Left out the history of {len(strangers)} not in town, such as '{strangers[0]}'.{hint}"
        )


def scenario_of(
    name: str, start: datetime, drawing: Drawing, personas: list[Persona], notes: list[str]
) -> dict[str, Any]:
    homes = {persona.name: _home(persona, drawing, notes) for persona in personas}
    lived_in = set(map(place_of, homes.values()))
    beds = (a for a in drawing.tiles if is_object(a) and BED.search(name_of(a)))
    dwellings = lived_in | set(map(place_of, beds))
    abouts = {p.name: statements("; ".join(p.prose)) or [f"{p.name} lives here"] for p in personas}
    prose = Prose(abouts, [a for a in drawing.tiles if a == place_of(a)], dwellings, start)
    # A home whose people are not in this roster is still not for passers-by.
    drawing.rules |= {place: {"private": True} for place in dwellings - lived_in}
    drawing.rules |= {place: {"open": str(hours)} for place, hours in prose.openings().items()}
    places, drawn = drawing.places(), drawing.map()
    fitting, residents = _fit_map(places, drawn), []
    for persona in personas:
        tile = persona.tile if persona.tile and fitting.is_in_town(persona.tile) else None
        if tile != persona.tile:
            notes.append(f"{persona.name} starts at home, as nobody can stand at {persona.tile}.")
        residents.append(
            {
                "name": persona.name,
                "age": persona.age,
                "traits": persona.traits or None,
                "home": homes[persona.name],
                "work": prose.workplace(persona.name),
                "tile": tile,
                "about": abouts[persona.name] + prose.news(persona.name, persona.memories),
                "knows": _known(persona, drawing, notes),
                "memories": persona.memories or None,
            }
        )
    heading = {"name": name, "start": stamp(start), "hours": 24, "language": prose.language}
    town = {"places": places, "residents": residents, "topics": prose.topics() or None}
    return heading | town | {"map": drawn}


def most_common(values: list[int | None]) -> int | None:
    return next((value for value, _ in Counter(filter(None, values)).most_common(1)), None)


def _fit_map(places: dict[str, Any], drawn: dict[str, Any]) -> MapFitter:
    """Faults in the map's names are left to be reported from the written file, with their lines."""
    bare = with_stand_ins({"places": places}) or Scenario.model_construct(
        start=datetime.min, places={}, residents=[]
    )
    return MapFitter(bare, Map.model_construct(**drawn))


def _home(persona: Persona, drawing: Drawing, notes: list[str]) -> str:
    wanted = address_of(persona.home[1:3])
    home = drawing.find(persona.home[1:3]) or drawing.find(persona.home[1:2])
    if not home:
        hint = did_you_mean(wanted, drawing.tiles)
        raise InputError(f"{persona.source}: the living area '{wanted}' is not on the map.{hint}")
    if home.casefold() != wanted.casefold():
        notes.append(f"{persona.name} lives in '{home}': '{wanted}' is not on the map.")
    return home


def _known(persona: Persona, drawing: Drawing, notes: list[str]) -> list[str] | None:
    """The rooms that a persona knows; or the place, if it knows them all."""
    known, lost = [], []
    for place, rooms in (item for world in persona.known.values() for item in world.items()):
        found = drawing.find([place])
        inside = {room: drawing.find([place, room]) for room in rooms if room.strip()}
        lost += [address_of([place, room]) for room, address in inside.items() if not address]
        every = {a for a in drawing.tiles if place_of(a) == found and a.count(SEPARATOR) == 1}
        some = [address for address in inside.values() if address]
        known += [found] if found and (every <= set(some) or not some) else some
    if lost:
        notes.append(
            f"{persona.name} knew {len(lost)} rooms that are not on the map, such as '{lost[0]}'."
        )
    return known or None
