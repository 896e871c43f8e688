"""Loads a scenario, and reports all that is wrong with it at once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import Fault, describe, did_you_mean
from graphville.scenario.schema import Intervention, Scenario
from graphville.scenario.town import addresses
from graphville.scenario.yaml_file import KeyPath, read_yaml
from graphville.settings import Behaviour, Settings, with_implied_mind
from graphville.world.tree import is_object, name_of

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
    linker = Linker(addresses(scenario), (resident.name for resident in scenario.residents))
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


class Linker:
    """Matches references to what they name, whatever their letter case, and notes the misses."""

    def __init__(self, known_addresses: Iterable[str], names: Iterable[str]) -> None:
        self._addresses = {address.casefold(): address for address in known_addresses}
        self._names = {name.casefold(): name for name in names}
        self.faults: list[Fault] = []

    def scenario(self, scenario: Scenario) -> Scenario:
        residents = [
            resident.model_copy(
                update={
                    "home": self._area(resident.home, ("residents", i, "home")),
                    "work": self._area(resident.work, ("residents", i, "work")),
                    "knows": resident.knows
                    and [self._area(known, ("residents", i, "knows")) for known in resident.knows],
                }
            )
            for i, resident in enumerate(scenario.residents)
        ]
        events = [
            self.intervention(event, ("events", i)) for i, event in enumerate(scenario.events)
        ]
        topics = {
            name: topic.model_copy(
                update={"place": self._area(topic.place, ("topics", name, "place"))}
            )
            for name, topic in scenario.topics.items()
        }
        return scenario.model_copy(
            update={"residents": residents, "events": events, "topics": topics}
        )

    def intervention(self, event: Intervention, path: KeyPath = ()) -> Any:
        address = self._find(event.set, self._addresses, "address", (*path, "set"))
        if address and address.casefold() in self._addresses and not is_object(address):
            self.faults.append(Fault((*path, "set"), "should be 'place: room: object'."))
        whisper = self._find(event.whisper, self._names, "resident", (*path, "whisper"))
        return event.model_copy(update={"set": address, "whisper": whisper})

    def _area(self, address: str | None, path: KeyPath) -> str | None:
        return self._find(address, self._addresses, "place", path)

    def _find(
        self, text: str | None, known: dict[str, str], what: str, path: KeyPath
    ) -> str | None:
        if text is None or text.casefold() in known:
            return text and known[text.casefold()]
        ending = [a for a in known.values() if name_of(a).casefold() == name_of(text).casefold()]
        hint = f" Did you mean '{ending[0]}'?" if ending else did_you_mean(text, known.values())
        self.faults.append(Fault(path, f"there is no {what} '{text}'.{hint}"))
        return text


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
