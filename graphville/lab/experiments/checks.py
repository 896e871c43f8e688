"""What may be wrong with an experiment, though each of its keys is sound."""

from datetime import timedelta
from typing import TYPE_CHECKING

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import Fault, describe, did_you_mean
from graphville.lab.experiments.conditions import Condition, blanks_in
from graphville.runs.feeds import check_additions
from graphville.scenario.linking import Linker, match_name
from graphville.scenario.schema import Scenario
from graphville.scenario.selection import hint_among
from graphville.scenario.yaml_file import KeyPath
from graphville.settings import Settings

if TYPE_CHECKING:
    from graphville.lab.experiments.schema import Experiment

MOST_SUBGROUPS = 20
# A fork shares these with its past.
_SHARED_WITH_THE_PAST = ("stride", "embedder", "embedder_url")


def of_subgroups(attributes: list[str], town: Scenario) -> list[Fault]:
    faults = []
    people = [resident.attributes for resident in town.residents]
    for key in (key for key in attributes if key not in town.groups):
        if not (values := {own[key].casefold() for own in people if key in own}):
            hint = hint_among(key, [*dict.fromkeys(k for own in people for k in own), *town.groups])
            faults.append(Fault(("subgroups",), f"no resident has an attribute '{key}'.{hint}"))
        elif len(values) > MOST_SUBGROUPS:
            problem = f"'{key}' has {len(values):,} values, and the limit is {MOST_SUBGROUPS}."
            faults.append(Fault(("subgroups",), f"{problem} Join some of them, under `groups`."))
    return faults


def of_wording(plan: "Experiment", towns: list[Scenario]) -> list[Fault]:
    """A wording that fills no blank would make conditions that differ only in name."""
    arms = {name: plan.arm(name) for name in plan.conditions}
    if not (given := {blank for arm in arms.values() for blank in arm.wording}):
        return []
    where, faults = ("factors" if plan.factors else "conditions",), []
    shared = blanks_in(*plan.questions, *plan.accounts.values())
    in_town = {id(town): blanks_in(town) for town in towns}
    used = {name: shared | in_town[id(a.town)] | blanks_in(*a.events) for name, a in arms.items()}
    for blank in sorted(given.difference(*used.values())):
        problem = f"'{blank}' is no setting, and no text has the blank {{{blank}}}."
        faults.append(Fault(where, problem + did_you_mean(blank, Settings.model_fields, 0.8)))
    for name, arm in arms.items():
        for blank in sorted(used[name] & given - set(arm.wording)):
            faults.append(Fault((*where, name), f"has no `wording` for the blank {{{blank}}}."))
    lived = (town.model_copy(update={"topics": {}, "surveys": {}}) for town in towns)
    for blank in sorted(given & blanks_in(*lived)) if plan.fork_at else ():
        problem = f"gives the conditions one scenario, so {{{blank}}} cannot be a blank in it."
        faults.append(Fault(("fork_at",), f"{problem} Put that text in a condition's `events`."))
    return faults


def of_a_condition(plan: "Experiment", name: str, town: Scenario) -> list[Fault]:
    condition, here = plan.arm(name), ("factors" if plan.factors else "conditions", name)
    common, linker, faults = plan.setup(town, Condition(), 0), Linker(town), []
    last_tick = common.clock.ticks_in(timedelta(hours=town.hours)) - 1
    if plan.fork_at and not 0 < common.tick_of(plan.fork_at) <= last_tick:
        faults.append(Fault(("fork_at",), "should be after the start and before the end."))
    for event in sorted([*town.events, *condition.events], key=lambda event: event.at):
        linker.intervention(event, (*here, "events"))
    faults += linker.faults
    if any(
        e.at < (plan.fork_at or town.start) or common.tick_of(e.at) > last_tick
        for e in condition.events
    ):
        faults.append(
            Fault((*here, "events"), "has one outside the time that this condition runs.")
        )
    named: list[tuple[KeyPath, list[str]]] = [
        *((("questions", i, "to"), item.to) for i, item in enumerate(plan.questions)),
        *((("accounts", title, "known_by"), a.known_by) for title, a in plan.accounts.items()),
    ]
    faults += [
        Fault(where, f"there is nobody called '{who}'.")
        for where, names in named
        for who in names
        if not match_name(who, list(linker.standing))
    ]
    if plan.fork_at and set(condition.settings) & set(_SHARED_WITH_THE_PAST):
        faults.append(Fault((*here, "settings"), "cannot change a fork's stride or embedder."))
    if plan.fork_at and condition.plugins:
        problem = "must be those of the fork's past: list them at the top of the file."
        faults.append(Fault((*here, "plugins"), problem))
    try:
        for part in (town, *condition.events, *plan.questions, *plan.accounts.values()):
            condition.filled(part)
        plugin_set, events = plan.setup(town, condition, 0).plugin_set, condition.events
        plugin_set.blueprint()
        check_additions(town.model_copy(update={"events": [*town.events, *events]}), plugin_set)
    except ValidationError as error:
        faults.append(Fault((*here, "wording"), f"with it, {describe(error, type(part))[0]}"))
    except InputError as error:
        key = "plugins" if "plug-in" in str(error) else "settings"
        faults.append(Fault((*here, key), " ".join(str(error).split())))
    return faults
