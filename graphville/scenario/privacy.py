"""Keeps a scenario's contact details and identifiers from its residents, unless it names them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from graphville.scenario.contact_details import masked
from graphville.scenario.schema import Exchange, Resident, Scenario
from graphville.scenario.tables.personal import is_personal
from graphville.scenario.tables.table import listing

INTERVIEW = "interview"


def personal_among(people: Iterable[Mapping[str, str]], wording: Mapping[str, str]) -> list[str]:
    columns = defaultdict[str, list[str]](list)
    for attributes in people:
        for key, value in attributes.items():
            columns[key].append(value)
    return [key for key, cells in columns.items() if is_personal(key, wording.get(key, ""), cells)]


def made_private(scenario: Scenario, notes: list[str]) -> Scenario:
    """Done as a file is read, so that a stored run keeps the stories that it began with."""
    settled = {*scenario.hold_out, *scenario.include}
    names = {resident.name for resident in scenario.residents}
    unsettled = (
        {k: value for k, value in r.attributes.items() if k not in settled and value not in names}
        for r in scenario.residents
    )
    if held := personal_among(unsettled, scenario.wording):
        notes.append(
            f"These attributes reach no prompt, unless `include` names them: {listing(held)}."
        )
    residents = scenario.residents
    if INTERVIEW not in scenario.include:
        residents = list(map(_with_masked_interview, residents))
    if changed := [
        new.name for new, old in zip(residents, scenario.residents, strict=True) if new != old
    ]:
        notes.append(f"Contact details are masked in the interviews of: {listing(changed)}.")
    return scenario.model_copy(
        update={"hold_out": [*scenario.hold_out, *held], "residents": residents}
    )


def _with_masked_interview(resident: Resident) -> Resident:
    said = [
        Exchange.model_construct(question=masked(each.question), answer=masked(each.answer))
        for each in resident.interview
    ]
    return resident.model_copy(update={"interview": said}) if said else resident
