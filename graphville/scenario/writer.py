"""Writes a scenario as a person would: short lists on one line, a statement to a line."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from graphville.text.words import one_line

# Any YAML reader, an editor's included, takes these for text without quotes.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d_][^:#\"]*(?<! )")
_SPECIAL_IN_BRACKETS = re.compile(r"[,\[\]{}?]")
_ON_ONE_LINE = ("memories", "events", "interview")
_ONE_TO_A_LINE = ("rows", "knows")


def as_yaml(scenario: Mapping[str, Any], heading: str) -> str:
    """A resident's `about` is given as a list of statements."""
    lines = [f"# {one_line(heading)}"]
    for key, value in scenario.items():
        lines += [""] * isinstance(value, dict | list) + list(_entry(key, value, ""))
    return "\n".join(lines) + "\n"


def _entry(key: str, value: Any, indent: str) -> Iterator[str]:
    opening, inner = f"{indent}{_flow(key)}:", indent + "  "
    if value is None:
        return
    if key == "about" and isinstance(value, list) and indent == "    ":
        yield f"{opening} >"
        yield ";\n".join(inner + _printable(statement) for statement in value)
    elif isinstance(value, dict) and value and (key, indent) != ("attributes", "    "):
        yield opening
        for name, item in value.items():
            yield from _entry(name, item, inner)
    elif isinstance(value, list) and value and key in (*_ON_ONE_LINE, *_ONE_TO_A_LINE):
        yield opening
        yield from (f"{inner}- {_flow(item)}" for item in value)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield opening
        for item in value:
            first, *rest = (line for k, v in item.items() for line in _entry(k, v, inner + "  "))
            yield from (f"{inner}- {first.lstrip()}", *rest)
    else:
        yield f"{opening} {_flow(value, in_brackets=False)}"


def _flow(value: Any, in_brackets: bool = True) -> str:
    if isinstance(value, dict):
        pairs = (f"{_flow(key)}: {_flow(item)}" for key, item in value.items() if item is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    text = _printable(value)
    is_plain = _PLAIN.fullmatch(text) and not (in_brackets and _SPECIAL_IN_BRACKETS.search(text))
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _printable(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "", one_line(text))
