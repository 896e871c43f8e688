"""An experiment's conditions: those that are written out, and those that its factors cross into."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from graphville.faults import Fault
from graphville.scenario.schema import Name, Part, Scenario, ScheduledEvent, Text
from graphville.settings import Faculty, Settings, merge, without_keys

# The factor whose levels are the conditions that are written out.
CONDITION = "condition"
_BLANK = re.compile(r"\{\s*([^{}\"]+?)\s*\}")
_SECTIONS = (*(k for k, v in Settings() if isinstance(v, BaseModel | dict)), "prices", "forgetting")
M = TypeVar("M", bound=BaseModel)


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _tidy_wording(given: dict[str, str | None]) -> dict[str, str]:
    return {blank.lower(): text or "" for blank, text in given.items()}


Faculties = Annotated[list[Faculty], BeforeValidator(as_list)]
Sources = Annotated[list[str], BeforeValidator(as_list)]


class Condition(Part):
    """`without` switches faculties off. `hide` only hides their memories in questioning.
    `wording` fills blanks, such as {price}, in any text of the experiment or its scenario."""

    scenario: str | None = None
    wording: Annotated[dict[Name, str | None], AfterValidator(_tidy_wording)] = {}
    settings: dict[str, Any] = {}
    events: list[ScheduledEvent] = []
    plugins: Sources = []
    without: Faculties = []
    hide: Faculties = []

    def filled(self, part: M) -> M:
        """Raises a ValidationError if a text grows too long."""
        if not self.wording or self.wording.keys().isdisjoint(blanks_in(part)):
            return part

        def words(blank: re.Match[str]) -> str:
            text = self.wording.get(blank[1].lower())
            return blank[0] if text is None else json.dumps(text)[1:-1]

        return part.model_validate(json.loads(_BLANK.sub(words, _as_json(part))))


class Arm(Condition):
    """A condition as it is run: one level of each factor, and the town that it is run on."""

    levels: dict[str, str] = {}
    town: Scenario | None = None


def blanks_in(*parts: BaseModel) -> set[str]:
    return {blank.lower() for part in parts for blank in _BLANK.findall(_as_json(part))}


def _as_json(part: BaseModel) -> str:
    return part.model_dump_json(exclude_defaults=True)


def _written_out(factors: Any) -> Any:
    """A level may be a bare value, of the scenario, the setting or the blank that its factor is
    named after. In a list, each value is its own name."""

    def level(factor: str, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if factor in ("scenario", "without", "hide"):
            return {factor: value}
        path = factor.split(".")
        # A section, such as `body` or `talk`, takes no bare value, so its name is free.
        if path[0] in Settings.model_fields and factor not in _SECTIONS:
            for key in reversed(["settings", *path]):
                value = {key: value}
            return value
        return {"wording": {factor: value}}

    def levels(factor: str, given: Any) -> Any:
        if isinstance(given, list) and all(isinstance(value, str) for value in given):
            if len(set(given)) < len(given):
                raise ValueError(f"`{factor}` has a level twice.")
            setting = factor if "." in factor else ""
            given = {without_keys({setting: value})[setting]: value for value in given}
        if not isinstance(given, dict) or len(given) < 2:
            raise ValueError(
                f"`{factor}` needs two levels or more: a list of values, or a name for each "
                "level with what it changes."
            )
        return {name: level(factor, value) for name, value in given.items()}

    if not isinstance(factors, dict):
        return factors
    named = {factor.lower(): levels(factor.lower(), given) for factor, given in factors.items()}
    if len(named) < len(factors):
        raise ValueError("names a factor twice. Remove one.")
    for factor, home in ((CONDITION, "conditions"), ("seed", "seeds")):
        if factor in named:
            raise ValueError(f"`{factor}` cannot be a factor. List these under `{home}`.")
    return named


Factors = Annotated[
    dict[Name, dict[Text, Condition]], BeforeValidator(_written_out), Field(max_length=8)
]


def crossed(
    conditions: Mapping[str, Condition], factors: Mapping[str, Mapping[str, Condition]]
) -> tuple[dict[str, Arm], list[Fault]]:
    """Every combination of levels, by name. The first has the first level of each factor."""
    every = ({CONDITION: conditions} if conditions else {}) | dict(factors)
    arms, faults = {}, list[Fault]()
    for names in product(*every.values()):
        levels = dict(zip(every, names, strict=True))
        parts = {factor: every[factor][level] for factor, level in levels.items()}
        name = ", ".join(v if f == CONDITION else f"{f}={v}" for f, v in levels.items())
        arms[name] = _combined(list(parts.values()), levels)
        faults += _clashes(parts)
    return arms, faults


def _combined(parts: Sequence[Condition], levels: dict[str, str]) -> Arm:
    lists: dict[str, Any] = {
        key: [each for part in parts for each in getattr(part, key)]
        for key in ("events", "plugins", "without", "hide")
    }
    return Arm.model_construct(
        scenario=next((part.scenario for part in parts if part.scenario), None),
        wording=reduce(merge, (part.wording for part in parts)),
        settings=reduce(merge, (part.settings for part in parts)),
        levels=levels,
        **lists,
    )


def _clashes(parts: Mapping[str, Condition]) -> Iterator[Fault]:
    """One factor would undo another, whose levels would then differ only in name."""
    setters: dict[str, str] = {}
    for factor, part in parts.items():
        chosen = part.model_dump(include={"scenario", "wording", "settings"}, exclude_defaults=True)
        for key in _leaves(chosen):
            if (other := setters.setdefault(key, factor)) != factor:
                yield Fault(("factors", factor), f"sets {key}, and so does `{other}`. Keep one.")


def _leaves(values: Mapping[str, Any], path: str = "") -> Iterator[str]:
    for key, value in values.items():
        yield from _leaves(value, f"{path}{key}.") if isinstance(value, dict) else [path + key]
