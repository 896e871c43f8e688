"""Puts what is wrong with a file or a setting into words."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError

LONGEST_SHOWN, MOST_LISTED = 100, 16


@dataclass(frozen=True)
class Fault:
    path: tuple[str | int, ...]
    problem: str
    line: int | None = None

    def __str__(self) -> str:
        where = ".".join(
            str(part)[:LONGEST_SHOWN] for part in self.path if not isinstance(part, int)
        )
        return f"{where}: {self.problem}" if where else self.problem


def did_you_mean(word: str, options: Iterable[str], likeness: float = 0.6) -> str:
    by_folded = {option.casefold(): option for option in options}
    close = get_close_matches(word.casefold(), by_folded, 1, likeness)
    close = close or [key for key in by_folded if word.casefold() in key.split()]
    scrambled = [key for key in by_folded if sorted(key) == sorted(word.casefold())]
    close = scrambled or close
    return f" Did you mean '{by_folded[close[0]]}'?" if close else ""


def describe(error: ValidationError, model: type[BaseModel]) -> list[Fault]:
    """Never quotes the offending value, which could be a key."""
    schema = model.model_json_schema()
    faults = []
    for detail in error.errors():
        key = str(detail["loc"][-1])[:LONGEST_SHOWN] if detail["loc"] else ""
        if detail["type"] == "extra_forbidden":
            keys = _keys_at(schema, schema, detail["loc"][:-1])
            listed = f" The keys are: {', '.join(keys)}." if 0 < len(keys) <= MOST_LISTED else ""
            problem = "is not a key here." + (did_you_mean(key, keys, 0.7) or listed)
        elif detail["type"] == "missing":
            problem = "is required."
        elif detail["type"] in ("model_type", "dict_type"):
            problem = "should be 'key: value' lines."
        elif detail["type"] == "list_type":
            problem = "should be a list: start each item with '- '."
        elif detail["type"] in ("too_long", "string_too_long"):
            unit = "items" if detail["type"] == "too_long" else "characters"
            problem = f"is over the limit of {detail['ctx']['max_length']:,} {unit}."
        elif detail["type"] == "too_short" and not detail["input"]:
            problem = "should not be empty."
        elif detail["type"].startswith(("int_", "float_")):
            problem = f"should be a {'whole ' * detail['type'].startswith('int')}number, in digits."
        else:
            problem = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
        path = tuple(part for part in detail["loc"] if part != "[key]")
        faults.append(Fault(path, problem if problem.endswith((".", "?")) else f"{problem}."))
    return faults


def _keys_at(root: dict[str, Any], schema: Any, path: tuple[str | int, ...]) -> list[str]:
    """The keys that a JSON Schema allows at a path."""
    if not isinstance(schema, dict):
        return []
    if "$ref" in schema:
        return _keys_at(root, root["$defs"][schema["$ref"].rpartition("/")[2]], path)
    if "anyOf" in schema:
        return [key for option in schema["anyOf"] for key in _keys_at(root, option, path)]
    keys = schema.get("properties", {})
    if not path:
        return list(keys)
    inner = keys.get(path[0]) or schema.get("items") or schema.get("additionalProperties")
    return _keys_at(root, inner, path[1:])
