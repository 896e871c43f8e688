"""Reads YAML as people save it. Every value stays text, so that a resident may be called No."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from yaml import events

from graphville.errors import InputError
from graphville.faults import LONGEST_SHOWN, Fault
from graphville.scenario.text_file import read_text as read_text
from graphville.scenario.text_file import read_typed

MOST_DEPTH, MOST_ALIASED_VALUES, MOST_LINES_AND_COMMAS = 20, 1_000_000, 3_000_000
MOST_FAULTS_SHOWN, MOST_KEYS_QUOTED = 200, 8
KeyPath = tuple[str | int, ...]
# The parser in C is thirty times as fast, but a build of PyYAML may lack it.
_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_UNQUOTED = re.compile(
    r"(?m)^(?P<indent> *(?:- )?)(?P<key>\w+): +(?P<value>\w[^#\n:]*: (?:[^#\n]|(?<! )#)*)"
)
_TABBED = re.compile(r"(?m)^ *\t[ \t]*")


@dataclass
class Document:
    """`lines` has its keys in lower case. `parts` are the files that top-level keys came from."""

    name: str
    data: Any
    lines: dict[KeyPath, int]
    faults: list[Fault] = field(default_factory=list)
    parts: dict[str, "Document"] = field(default_factory=dict)

    def locate(self, fault: Fault) -> tuple[str, int]:
        if len(fault.path) > 1 and (part := self.parts.get(str(fault.path[0]))):
            return part.locate(replace(fault, path=fault.path[1:]))
        path = tuple(key.lower() if isinstance(key, str) else key for key in fault.path)
        prefixes = (path[:length] for length in range(len(path), 0, -1))
        return self.name, fault.line or next(
            (self.lines[p] for p in prefixes if p in self.lines), 1
        )

    def refuse(self, faults: list[Fault]) -> "Refusal":
        located = [(*self.locate(fault), str(fault)) for fault in faults]
        return Refusal(self.name, sorted(located, key=lambda f: (f[0] != self.name, *f)))


class Refusal(InputError):
    """Every fault in a file, as (file, line, problem)."""

    def __init__(self, name: str, faults: list[tuple[str, int, str]]) -> None:
        self.faults = faults
        shown = [
            f"  {'' if file == name else f'{file}, '}line {line}: {problem}"
            for file, line, problem in faults[:MOST_FAULTS_SHOWN]
        ]
        shown += ["  ..."] * (len(faults) > MOST_FAULTS_SHOWN)
        count = f"{len(faults)} fault{'s' * (len(faults) > 1)}"
        super().__init__("\n".join([f"{name} has {count}:", *shown]))


def read_yaml(path: Path) -> Document:
    document = read_yaml_with_faults(path)
    if document.faults:
        raise document.refuse(document.faults)
    return document


def read_yaml_with_faults(path: Path) -> Document:
    """Repeated keys are left in `faults`, for a caller that has more to report with them."""
    text = read_typed(path)
    if text.count("\n") + text.count(",") > MOST_LINES_AND_COMMAS:
        raise InputError(
            f"{path} has over the limit of {MOST_LINES_AND_COMMAS:,} lines and commas."
        )
    try:
        document = _untabbed(path, text) or _parse_quoting_addresses(path, text)
    except yaml.MarkedYAMLError as error:
        raise _unparsed(path, text, error) from None
    except yaml.YAMLError:
        raise InputError(f"{path} holds control characters. Save it as plain text.") from None
    if not isinstance(document.data, dict):
        raise InputError(f"{path} should hold 'key: value' lines of YAML.")
    return document


def _parse_quoting_addresses(path: Path, text: str) -> Document:
    """`home: Mill House: attic` is not YAML, but can mean only one thing: it gets its quotes."""
    for _ in range(MOST_KEYS_QUOTED):
        try:
            return _Builder(path, text).build()
        except yaml.MarkedYAMLError as error:
            number = error.problem_mark.line if error.problem_mark else 0
            line = "".join(text.split("\n")[number : number + 1])
            if "mapping values" not in str(error.problem) or not (bare := _UNQUOTED.match(line)):
                raise
            text = _UNQUOTED.sub(partial(_quoted, bare["key"]), text)
    return _Builder(path, text).build()


def _quoted(key: str, line: re.Match[str]) -> str:
    value = json.dumps(line["value"].strip(), ensure_ascii=False)
    return f"{line['indent']}{key}: {value} " if line["key"] == key else line[0]


def _untabbed(path: Path, text: str) -> Document | None:
    """YAML forbids indenting with tabs. They will do if every width that fits means the same."""
    readings = []
    for width in (2, 4, 8) if _TABBED.search(text) else ():
        with suppress(yaml.YAMLError):
            readings.append(_parse_quoting_addresses(path, _tabs_to_spaces(text, width)))
    return readings[0] if readings and all(r.data == readings[0].data for r in readings) else None


def _tabs_to_spaces(text: str, width: int) -> str:
    return _TABBED.sub(lambda indent: indent[0].expandtabs(width), text)


def _unparsed(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    mark = error.problem_mark or error.context_mark
    number, opened = mark.line if mark else 0, error.context_mark
    if opened and re.search("flow|quoted|simple key", error.context or ""):
        number = opened.line
    line = "".join(text.split("\n")[number : number + 1])
    if "nesting" in (error.problem or ""):
        hint = f"The limit is {MOST_DEPTH}."
    elif _TABBED.match(line):
        hint = "Indent with spaces, not tabs."
    elif "\uff1a" in line:
        hint = "Follow a key with ': ', not a full-width colon."
    elif re.search("flow|quoted", error.context or ""):
        hint = "Close the bracket or quote, and put quotes round any text that holds ': '."
    else:
        hint = "Check the indentation, and put quotes round any text that holds ': '."
    return InputError(f"{path}, line {number + 1}: {error.problem}. {hint}")


class _Builder:
    """Builds from parser events, which lets it stop at a limit before the damage is done."""

    def __init__(self, path: Path, text: str) -> None:
        self._document = Document(str(path), None, {})
        self._events = yaml.parse(text, _PARSER)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._aliased = 0

    def build(self) -> Document:
        found = [
            self._value(event, ()) for event in self._events if isinstance(event, events.NodeEvent)
        ]
        if len(found := [value for value in found if value is not None]) > 1:
            raise InputError(f"{self._document.name} holds several documents. Remove the '---'.")
        self._document.data = found[0] if found else None
        return self._document

    def _value(self, event: Any, path: KeyPath) -> Any:
        if len(path) > MOST_DEPTH:
            raise self._refuse(event, f"this is nested more than {MOST_DEPTH} deep.")
        self._document.lines.setdefault(path, _line(event))
        if isinstance(event, events.AliasEvent):
            return self._alias(event)
        before, self._values = self._values, self._values + 1
        value: Any
        if isinstance(event, events.ScalarEvent):
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._value(item, (*path, i)) for i, item in enumerate(self._until_end())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until_end():
            if not isinstance(event, events.ScalarEvent):
                raise self._refuse(event, "a key should be plain text.")
            key = event.value.strip()
            line, here = _line(event), (*path, key.lower())
            self._document.lines.setdefault(here, line)
            value = self._value(next(self._events), here)
            if key in mapping:
                problem = f"'{key[:LONGEST_SHOWN]}' appears twice. Remove or rename one."
                self._document.faults.append(Fault((), problem, line))
            mapping.setdefault(key, value)
        return {**mapping.pop("<<"), **mapping} if isinstance(mapping.get("<<"), dict) else mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._refuse(event, f"'*{event.anchor}' refers to nothing above it.")
        value, size = self._anchors[event.anchor]
        self._values, self._aliased = self._values + size, self._aliased + size
        if self._aliased > MOST_ALIASED_VALUES:
            raise self._refuse(event, f"aliases repeat over {MOST_ALIASED_VALUES:,} values.")
        return value

    def _until_end(self) -> Any:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield event

    def _refuse(self, event: Any, problem: str) -> InputError:
        return InputError(f"{self._document.name}, line {_line(event)}: {problem}")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
