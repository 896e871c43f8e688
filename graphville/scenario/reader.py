"""Loads a scenario, and reports all that is wrong with it at once."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import Fault, describe, did_you_mean
from graphville.scenario.linking import Linker
from graphville.scenario.schema import Scenario
from graphville.scenario.town import addresses
from graphville.scenario.yaml_file import read_yaml
from graphville.settings import Behaviour, Settings, with_implied_mind

TOWNS = Path(__file__).parent / "towns"


def bundled() -> list[str]:
    return sorted(path.stem for path in TOWNS.glob("*.yaml"))


def load_scenario(source: str | Path) -> Scenario:
    """`source` is a file, or the name of a bundled town."""
    path = Path(source)
    if not path.is_file() and str(source) in bundled():
        path = TOWNS / f"{source}.yaml"
    if not path.exists():
        hint = did_you_mean(str(source), bundled()) or f" The towns are: {', '.join(bundled())}."
        raise InputError(f"There is no scenario file or bundled town called '{source}'.{hint}")
    document = read_yaml(path)
    try:
        scenario = Scenario.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, Scenario)) from None
    linker = Linker(scenario)
    scenario = linker.scenario(scenario)
    if faults := [*linker.faults, *_other_faults(scenario)]:
        raise document.refuse(faults)
    return scenario


def load_settings(path: Path) -> dict[str, Any]:
    document = read_yaml(path)
    try:
        Settings.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, Settings)) from None
    return with_implied_mind(document.data)


def _other_faults(scenario: Scenario) -> Iterator[Fault]:
    seen: set[str] = set()
    for i, resident in enumerate(scenario.residents):
        if resident.name.casefold() in seen:
            yield Fault(("residents", i, "name"), f"two residents are called '{resident.name}'.")
        seen.add(resident.name.casefold())
    for address, count in Counter(a.casefold() for a in addresses(scenario)).items():
        if count > 1:
            yield Fault(("places",), f"'{address}' appears twice. Rename one.")
    for i, event in enumerate(scenario.events):
        if event.at < scenario.start:
            yield Fault(("events", i, "at"), "is before the scenario's start.")
    try:
        Behaviour.model_validate(scenario.settings)
    except ValidationError as error:
        for fault in describe(error, Behaviour):
            yield Fault(("settings", *fault.path), fault.problem)
