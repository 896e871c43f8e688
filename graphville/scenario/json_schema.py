"""The JSON Schema of a scenario file, for editors."""

from typing import Any

from graphville.scenario.included import ResidentsFile
from graphville.scenario.schema import Scenario
from graphville.settings import Behaviour

_TEXT = {"type": "string"}
_NAMES = {"type": "array", "items": _TEXT}
_NOTHING = {"type": "null"}


def json_schema() -> dict[str, Any]:
    """The models' own schema, with the shorthands that the reader takes besides."""
    schema, behaviour = Scenario.model_json_schema(), Behaviour.model_json_schema()
    parts, keys = schema["$defs"], schema["properties"]
    parts |= behaviour.pop("$defs")
    keys["settings"] = behaviour
    place = parts["Place"]["properties"]
    place["rooms"] = _either(place["rooms"], _NAMES)
    parts["Room"] = _either(parts["Room"], _NAMES, _TEXT, _NOTHING)
    parts["Place"] = _either(parts["Place"], _NOTHING)
    parts["Vote"] = _either(parts["Vote"], {"enum": ["open", "secret"]})
    for area in (place, parts["Room"]["anyOf"][0]["properties"]):
        area["stock"] = _either(area["stock"], _NAMES, _TEXT)
    parts["Supply"] = _either(parts["Supply"], {"type": "integer", "minimum": 0})
    for part in (parts["Survey"], parts["ScheduledEvent"]):
        part["properties"]["to"] = _either(part["properties"]["to"], {"type": "object"})
    parts["Network"] = _either(parts["Network"], _TEXT, {"type": "array", "items": _NAMES})
    parts["Meeting"]["required"].append("place")
    parts["Item"] = _either(parts["Item"], _NOTHING)
    keys["items"] = _either(keys["items"], _NAMES)
    rows = parts["Map"]["properties"]
    rows["rows"] = _either(rows["rows"], _TEXT)
    keys["places"] = _either(keys["places"], _NAMES)
    table = ResidentsFile.model_json_schema()
    keys["residents"] = _either(keys["residents"], _TEXT | {"description": "A table."}, table)
    own = parts["Resident"]["properties"]
    own["interview"] = _either(own["interview"], _TEXT | {"description": "A transcript."})
    keys["map"]["anyOf"].append(_TEXT | {"description": "A Tiled map."})
    schema["required"].remove("places")
    schema["anyOf"] = [{"required": [key]} for key in ("places", "map", "feeds")]
    # Those of a town that is only a feed have none.
    parts["Resident"]["required"].remove("home")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _either(*schemas: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": list(schemas)}
