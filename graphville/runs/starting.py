"""Makes a new run, and changes the terms on which an old one goes on."""

import math
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.minds import mind
from graphville.minds.embedders.embedder import LEXICAL, MULTILINGUAL, Embedder
from graphville.minds.endpoints.access import is_loopback
from graphville.progress import Progress
from graphville.questions import KINDS
from graphville.questions.custom import custom_kinds
from graphville.runs.feeds import additions_of, check_additions
from graphville.runs.records import Setup
from graphville.runs.room_kinds import guessed
from graphville.runs.roster import Roster
from graphville.runs.storage.folder import check_vacant, new_log, this_user
from graphville.runs.storage.log import RunLog
from graphville.scenario.aiming import drawn
from graphville.scenario.maps import map_of
from graphville.scenario.schema import MOST_HOURS, Scenario
from graphville.settings import (
    FIXED_FOR_A_RUN,
    OPENAI_URL,
    TOWN_EMBEDDER,
    Model,
    Settings,
    resolve,
    with_implied_mind,
    with_models_named,
    without_keys,
)
from graphville.text.phrases import ENGLISH, language_named

Layer = Mapping[str, Any]


def settings_from(*layers: Layer, kinds: Iterable[str] = ()) -> Settings:
    settings = resolve(*layers)
    if settings.mind == "openai" and not settings.base_url and os.environ.get("OPENAI_BASE_URL"):
        settings = resolve(*layers, {"base_url": os.environ["OPENAI_BASE_URL"]})
    mind.check_settings(settings, [*KINDS, *custom_kinds(), *kinds])
    return settings


def town_defaults(language: str, *layers: Layer) -> Layer:
    if language_named(language) != ENGLISH:
        return {"embedder": MULTILINGUAL}
    # A server knows nothing of the hub's variants.
    return {} if any(each.get("embedder_url") for each in layers) else {"embedder": TOWN_EMBEDDER}


def set_up(scenario: Scenario, *layers: Layer) -> Setup:
    layers = (scenario.settings, *layers)
    settings = settings_from(town_defaults(scenario.language, *layers), *layers)
    return Setup(drawn(scenario, settings.seed), map_of(guessed(scenario)), settings)


def ticks_in(setup: Setup, hours: float) -> int:
    if not (math.isfinite(hours) and 0 < hours <= MOST_HOURS):
        raise InputError(f"--hours should be more than 0 and at most {MOST_HOURS:,}.")
    return max(1, setup.clock.ticks_in(timedelta(hours=hours)))


def create_run(folder: Path, setup: Setup, progress: Progress) -> None:
    """Finds out first whether the run can start, so that a refusal leaves nothing behind."""
    ticks = ticks_in(setup, setup.scenario.hours)
    check_vacant(folder)
    setup.plugin_set.check_names([resident.name for resident in setup.scenario.residents])
    setup.plugin_set.check_actions(setup.tree)
    check_additions(setup.scenario, setup.plugin_set)
    graphs = Roster(setup, setup.tree).graphs()
    mind.prepare(setup.settings, progress)
    settings = _with_an_embedder(setup.settings, progress)
    with new_log(folder) as log:
        log.put(
            scenario=setup.scenario.model_dump(mode="json", exclude_defaults=True),
            map=setup.map.model_dump(mode="json"),
            settings=with_models_named(settings).model_dump(mode="json"),
            planned_ticks=ticks,
            plugins=setup.plugin_set.names,
            additions=additions_of(setup.plugin_set),
            graphs=graphs,
            user=this_user(),
        )


def _with_an_embedder(settings: Settings, progress: Progress) -> Settings:
    try:
        if not settings.embedder_url:
            Embedder(settings).compute(["ready"])
    except InputError:
        if settings.embedder != MULTILINGUAL:
            raise
        progress.note(
            f"The multilingual embedder, {MULTILINGUAL}, cannot be fetched. This run carries on "
            "with lexical matching: memories are found by their words, not by their meaning."
        )
        return settings.model_copy(update={"embedder": LEXICAL})
    return settings


def amended(old: Settings, changes: Layer) -> Settings:
    kept = old.model_dump(mode="json")
    if with_implied_mind(changes).get("mind", old.mind) != old.mind:
        # Another mind has other models, addresses and prices.
        kept = {key: value for key, value in kept.items() if key not in Model.model_fields}
    return with_models_named(settings_from(kept, changes, kinds=old.routes))


def change_terms(
    log: RunLog, changes: Layer, hours: float | None, progress: Progress, goes_on: bool = False
) -> None:
    """Applies what `resume` was given, unless the run is finished and nobody `goes_on` with it.
    The caller owns the run."""
    old = log.setup.settings
    settings = amended(old, changes)
    for key in FIXED_FOR_A_RUN:
        if getattr(settings, key) != getattr(old, key):
            why = "its vectors would not compare" if key == "embedder" else "its past depends on it"
            raise InputError(f"A run's {key} cannot change: {why}. Start a new run instead.")
    if bool(settings.embedder_url) != bool(old.embedder_url):
        raise InputError("A run's embedder cannot change: its vectors would not compare.")
    planned = log.planned_ticks + (0 if hours is None else ticks_in(log.setup, hours))
    if planned <= log.ticks and not goes_on:
        return
    check_addresses_trusted(log, [*mind.addresses(settings), settings.embedder_url], changes)
    mind.prepare(settings, progress)
    # What is unchanged stays as stored: a run from 0.1.0 may hold a key that it needs.
    was, now = old.model_dump(mode="json"), settings.model_dump(mode="json")
    stored = log.get("settings") | {key: value for key, value in now.items() if value != was[key]}
    with log.transaction():
        log.put(settings=stored, planned_ticks=planned, user=this_user())
        if (settings.name, settings.routes, settings.models) != (old.name, old.routes, old.models):
            log.db.execute("DELETE FROM inherited")


def check_addresses_trusted(log: RunLog, urls: list[str | None], changes: Layer) -> None:
    """A run that someone sent must not choose where this user's key goes."""
    if not any(urls) or log.get("user") == this_user():
        return
    named = repr(without_keys(dict(changes)))
    for url in filter(None, urls):
        if url != OPENAI_URL and not is_loopback(url) and url not in named:
            raise InputError(
                f"This run was made elsewhere, and would send your key to {url}. If you trust "
                "that address, name it yourself, with --base-url or in --settings."
            )
