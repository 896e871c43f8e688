"""Takes keys and held-out columns out of whatever goes into a bundle."""

import csv
import json
import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphville.keys import SHORTEST_SCRUBBED
from graphville.lab.experiments.folder import SURVEYED
from graphville.lab.reports.population import column_of
from graphville.scenario.contact_details import MASK
from graphville.scenario.schema import Scenario
from graphville.scenario.tables.personal import is_personal
from graphville.settings import OPENAI_KEY, Settings, without_keys

WITHHELD = "withheld"
_MAY_HOLD_KEYS = ("base_url", "embedder_url", "extra_body")
_LISTS_OF_ATTRIBUTES = ("hold_out", "subgroups")


def keys_in_reach(settings: Iterable[Settings]) -> list[str]:
    """Not a plain word, such as people give a local server, since residents may say that too."""
    named = {model.api_key_env for each in settings for model in (each, *each.models.values())}
    names = {OPENAI_KEY, *named, *filter(re.compile(r"GRAPHVILLE_\w*KEY").fullmatch, os.environ)}
    found = (os.environ.get(name, "").strip() for name in sorted(names))
    return [k for k in found if len(k) >= SHORTEST_SCRUBBED and not re.fullmatch("[a-z]{,15}", k)]


def held_out_in(scenario: Scenario, included: Collection[str] = ()) -> set[str]:
    """A group that was drawn by a held-out column would give it away."""
    held = set(scenario.hold_out).difference(included)
    for name, group in scenario.groups.items():
        held |= {name} if held.intersection(group.among or ()) and name not in included else set()
    return held


@dataclass
class Redactor:
    """With `included` as None, every column stays. It notes what it has met as it goes: a
    newcomer's contact details are `masked`, and some `held` columns were `aimed_by`."""

    keys: list[str]
    included: Collection[str] | None = ()
    held: set[str] = field(default_factory=set)
    masked: set[str] = field(default_factory=set)
    aimed_by: set[str] = field(default_factory=set)
    _known: set[str] = field(default_factory=set)
    _wording: dict[str, str] = field(default_factory=dict)

    def read(self, scenario: Scenario) -> None:
        if self.included is not None:
            self.held |= held_out_in(scenario, self.included)
            self._known |= {key for each in scenario.residents for key in each.attributes}
            self._known |= {*scenario.include, *self.included}
            self._wording |= scenario.wording

    @property
    def left_out(self) -> list[str]:
        return sorted(self.held | self.masked)

    def text(self, text: str) -> str:
        for key in self.keys:
            text = text.replace(key, "[key]")
        return text

    def json(self, text: str) -> str:
        """A text that needs no change keeps its very bytes."""
        value = json.loads(text := self.text(text))
        clean = self.value(value)
        return text if clean == value else json.dumps(clean, ensure_ascii=False)

    def value(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self.value, value))
        if not isinstance(value, dict):
            return value
        if isinstance(tested := value.get("of"), str) and tested in self.held:
            self.aimed_by.add(tested)
            return {"of": WITHHELD, "equals": [WITHHELD]}
        # An experiment's conditions have a `wording` too, which is of blanks.
        by_attribute = ("groups", "wording") if "residents" in value else ("groups",)
        return {
            key: {k: v for k, v in self.value(item).items() if k not in self.held}
            if key in by_attribute and isinstance(item, dict)
            else self._entry(key, item)
            for key, item in value.items()
        }

    def _entry(self, key: str, item: Any) -> Any:
        if key in _MAY_HOLD_KEYS:
            return without_keys(item)
        if key in _LISTS_OF_ATTRIBUTES and isinstance(item, list):
            return [name for name in item if name not in self.held]
        if key == "subgroups" and isinstance(item, dict):
            return {k: v for k, v in item.items() if k not in self.held}
        if key == "figures" and isinstance(item, dict):
            return {k: v for k, v in item.items() if not is_by(k, self.left_out)}
        if key == "attributes" and isinstance(item, dict):
            return {k: self._shown(k, v) for k, v in item.items() if k not in self.held}
        if key == "among" and isinstance(item, dict) and (held := self.held & set(item)):
            self.aimed_by |= held
            # With nothing in its place, it would seem to have been for everyone.
            return {k: v for k, v in item.items() if k not in held} | {WITHHELD: [WITHHELD]}
        return self.value(item)

    def _shown(self, key: str, value: Any) -> Any:
        """As the newcomer itself knew it, so that the run still replays."""
        is_new = self.included is not None and key not in self._known
        if is_new and is_personal(key, self._wording.get(key, ""), [str(value)]):
            self.masked.add(key)
            return MASK
        return value

    def copy(self, source: Path, target: Path) -> None:
        """For a picture, or a file of text."""
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".png":
            target.write_bytes(source.read_bytes())
        elif source.suffix == ".json":
            target.write_text(self.json(source.read_text("utf-8")), "utf-8")
        else:
            # A kill may have torn a journal's line in the middle of a character.
            text: dict[str, Any] = {"encoding": "utf-8", "errors": "replace", "newline": ""}
            with source.open(**text) as lines, target.open("w", **text) as copy:
                copy.writelines(map(self.text, lines))


def is_by(measure: str, columns: Collection[str]) -> bool:
    """Such as 'trust: gap by vote'."""
    return any(measure.endswith(f" by {column}") for column in columns)


def drop_from_table(path: Path, left_out: Collection[str]) -> None:
    """Takes out of an experiment's table the columns themselves, and all figures by them."""
    if path.suffix != ".csv" or not left_out:
        return
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    columns = set(map(column_of, left_out)) if path.name == SURVEYED else set()

    def tells(column: str, cell: str) -> bool:
        # A table guards what a spreadsheet would take for a formula.
        is_named = column == "attribute" and not {cell, cell.removeprefix("'")}.isdisjoint(left_out)
        return is_named or (column == "measure" and is_by(cell, left_out))

    kept = [
        place
        for place, name in enumerate(header)
        if columns.isdisjoint((name, name.removeprefix("'"))) and not is_by(name, left_out)
    ]
    if not (rows := [row for row in rows if not any(map(tells, header, row))]):
        return path.unlink()
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row[place] for place in kept] for row in (header, *rows))
