"""Reads YAML as people save it. Every value stays text, so that a resident may be called No."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from graphville.errors import InputError
from graphville.faults import Fault

MOST_BYTES, MOST_DEPTH, MOST_ALIASED_VALUES = 50_000_000, 20, 1_000_000
MOST_FAULTS_SHOWN = 30
KeyPath = tuple[str | int, ...]


@dataclass
class Document:
    name: str
    data: Any
    lines: dict[KeyPath, int]

    def refuse(self, faults: list[Fault]) -> InputError:
        located = sorted((self._line(fault.path), str(fault)) for fault in faults)
        shown = [f"  line {line}: {fault}" for line, fault in located[:MOST_FAULTS_SHOWN]]
        shown += ["  ..."] * (len(faults) > MOST_FAULTS_SHOWN)
        count = f"{len(faults)} fault{'s' * (len(faults) > 1)}"
        return InputError("\n".join([f"{self.name} has {count}:", *shown]))

    def _line(self, path: KeyPath) -> int:
        prefixes = (path[:length] for length in range(len(path), 0, -1))
        return next((self.lines[prefix] for prefix in prefixes if prefix in self.lines), 1)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MOST_BYTES:
        raise InputError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8."
        ) from None


def read_yaml(path: Path) -> Document:
    text = read_text(path)
    document = Document(str(path), None, {})
    try:
        document.data = _Builder(document, text).build()
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = "".join(text.splitlines()[mark.line : mark.line + 1])
        hint = (
            "Indent with spaces, not tabs."
            if re.match(r" *\t", line)
            else ("Check the indentation, and put quotes round any text that holds ': '.")
        )
        raise InputError(f"{path}, line {mark.line + 1}: {error.problem}. {hint}") from None
    except YAMLError:
        raise InputError(f"{path} holds control characters. Save it as plain text.") from None
    if not isinstance(document.data, dict):
        raise InputError(f"{path} should hold 'key: value' lines of YAML.")
    return document


class _Builder:
    """Builds from parser events, which lets it stop at a limit before the damage is done."""

    def __init__(self, document: Document, text: str) -> None:
        self._document = document
        self._events = YAML(typ="base", pure=True).parse(text)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._aliased = 0

    def build(self) -> Any:
        found = [
            self._value(event, ()) for event in self._events if isinstance(event, events.NodeEvent)
        ]
        if len(found := [value for value in found if value is not None]) > 1:
            raise InputError(f"{self._document.name} holds several documents. Remove the '---'.")
        return found[0] if found else None

    def _value(self, event: Any, path: KeyPath) -> Any:
        if len(path) > MOST_DEPTH:
            raise self._refuse(event, f"this is nested more than {MOST_DEPTH} deep.")
        self._document.lines.setdefault(path, event.start_mark.line + 1)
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
            if key in mapping:
                raise self._refuse(event, f"'{key}' appears twice. Remove or rename one.")
            self._document.lines[*path, key] = event.start_mark.line + 1
            mapping[key] = self._value(next(self._events), (*path, key))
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
        return InputError(f"{self._document.name}, line {event.start_mark.line + 1}: {problem}")
