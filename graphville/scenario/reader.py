"""Loads a scenario, and reports all that is wrong with it at once."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import Fault, describe, did_you_mean
from graphville.scenario.included import include_files
from graphville.scenario.linking import Linker
from graphville.scenario.maps import MapFitter, misplaced
from graphville.scenario.networks.linking import with_linked_networks
from graphville.scenario.partial_reading import NOBODY, with_stand_ins
from graphville.scenario.privacy import made_private
from graphville.scenario.questionnaire_file import is_qsf
from graphville.scenario.schema import MOST_PLACES, MOST_RESIDENTS, Scenario
from graphville.scenario.tables.table import SUFFIXES
from graphville.scenario.world_tree import addresses
from graphville.scenario.yaml_file import Document, KeyPath, read_yaml, read_yaml_with_faults
from graphville.settings import Behaviour, Settings, with_implied_mind
from graphville.world.tree import SEPARATOR

TOWNS = Path(__file__).parent / "towns"


def bundled() -> list[str]:
    return sorted(path.stem for path in TOWNS.glob("*.yaml"))


def load_scenario(
    source: str | Path, notes: list[str] | None = None, blanks: Collection[str] = ()
) -> Scenario:
    """`source` is a file, or the name of a bundled town. What is left out of a table is noted.
    `blanks` are those that an experiment will fill."""
    path = Path(source)
    if not path.is_file() and (town := str(source).casefold()) in bundled():
        path = TOWNS / f"{town}.yaml"
    if not path.exists():
        hint = did_you_mean(str(source), bundled()) or f" The towns are: {', '.join(bundled())}."
        raise InputError(f"There is no scenario file or bundled town called '{source}'.{hint}")
    refuse_other_formats(path)
    document = read_yaml_with_faults(path)
    notes = [] if notes is None else notes
    include_files(document, path.parent, notes)
    for key, most in (("residents", MOST_RESIDENTS), ("places", MOST_PLACES)):
        if len(document.data.get(key) or ()) > most:
            raise document.refuse([Fault((key,), f"is over the limit of {most:,} items.")])
    return made_private(_scenario_in(document, path.parent, notes, blanks), notes)


def refuse_other_formats(path: Path) -> None:
    """For the files that other commands take."""
    if path.is_dir() or path.suffix.lower() in (".tmx", ".tmj"):
        raise InputError(f"{path} is not a scenario. To make one of it: graphville import {path}")
    if path.suffix.lower() in SUFFIXES:
        raise InputError(f"{path} is not a scenario. Name it in one, as `residents: {path.name}`.")
    if is_qsf(path):
        raise InputError(
            f"{path} is not a scenario. It is a questionnaire, for `graphville survey` or "
            "`graphville validate`. Try those with a small --limit to see what a row costs."
        )


def _scenario_in(
    document: Document, folder: Path, notes: list[str], blanks: Collection[str]
) -> Scenario:
    faults = list(document.faults)
    try:
        scenario: Scenario | None = Scenario.model_validate(document.data)
    except ValidationError as error:
        lost = {fault.path for fault in faults}
        faults += [fault for fault in describe(error, Scenario) if fault.path not in lost]
        scenario = with_stand_ins(document.data)
    if scenario:
        linker = Linker(scenario, blanks)
        scenario, unsound = linker.scenario(scenario), {fault.path for fault in faults}
        more = [*linker.faults, *_other_faults(scenario), *_map_faults(scenario, unsound)]
        if not any(path[:1] == ("residents",) for path in unsound):
            scenario, in_networks = with_linked_networks(scenario, folder, notes)
            more += in_networks
        faults += [f for f in more if not _is_of_a_stand_in(f, unsound)]
    if faults or not scenario:
        raise document.refuse(faults)
    return scenario


def load_settings(path: Path) -> dict[str, Any]:
    document = read_yaml(path)
    try:
        Settings.model_validate(document.data)
    except ValidationError as error:
        raise document.refuse(describe(error, Settings)) from None
    return with_implied_mind(document.data)


def _is_of_a_stand_in(fault: Fault, unsound: set[KeyPath]) -> bool:
    is_void_event = fault.path[0] == "events" and f"'{NOBODY}'" in fault.problem
    return is_void_event or any(fault.path[:n] in unsound for n in range(1, len(fault.path) + 1))


def _map_faults(scenario: Scenario, unsound: set[KeyPath]) -> list[Fault]:
    if scenario.map:
        return misplaced(scenario.map) or MapFitter(scenario, scenario.map).faults
    return [
        Fault(("residents", i, "tile"), "needs the scenario to have a `map`.")
        for i, resident in enumerate(scenario.residents)
        if resident.tile and not any(path[:1] == ("map",) for path in unsound)
    ]


def _other_faults(scenario: Scenario) -> Iterator[Fault]:
    seen: set[str] = set()
    for i, resident in enumerate(scenario.residents):
        if resident.name.casefold() in seen:
            yield Fault(("residents", i, "name"), f"two residents are called '{resident.name}'.")
        seen.add(resident.name.casefold())
    seen.clear()
    repeated: set[str] = set()
    for address in addresses(scenario):
        parent = address.rpartition(SEPARATOR)[0]
        if address.casefold() in seen and parent not in repeated:
            place, *inside = address.split(SEPARATOR)
            path = ("places", place, *(["rooms", inside[0]] if inside else []))
            yield Fault(path, f"'{address}' appears twice. Rename one.")
        repeated.update([address] if address.casefold() in seen else [])
        seen.add(address.casefold())
    for i, event in enumerate(scenario.events):
        for key, problem in event.problems(scenario.start).items():
            yield Fault(("events", i, key), problem)
    try:
        Behaviour.model_validate(scenario.settings)
    except ValidationError as error:
        for fault in describe(error, Behaviour):
            yield Fault(("settings", *fault.path), fault.problem)
