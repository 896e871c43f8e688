"""Puts surveys to a run's past. They are taken after the fact, so they cannot change it."""

from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import describe, did_you_mean
from graphville.graphs.plugin_set import PluginSet
from graphville.lab.fingerprint import fingerprint
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import Inquiry, inquiring, mind_for, settings_for
from graphville.lab.reports.measures import knowledge_as_judged, unjudged
from graphville.lab.surveys.polling import Polling
from graphville.lab.surveys.waves import Wave, waves_in
from graphville.progress import Progress
from graphville.questions.survey import Poll
from graphville.runs.starting import Layer, create_run, set_up
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.reader import load_scenario
from graphville.scenario.recurring import Recurring, occurring
from graphville.scenario.schema import ScheduledEvent
from graphville.scenario.surveys import Survey
from graphville.text.words import one_line
from graphville.world.clock import stamp

# Waves are gathered until their questions fill every slot for calls this many times.
FULL_ROUNDS = 4
Surveys = Mapping[str, Survey]
# A survey's name, and a time at which it is put.
Occasion = tuple[str, datetime]


def schedule(log: RunLog, surveys: Surveys) -> Iterator[Occasion]:
    """With no times, a survey is for the planned end."""
    clock = log.setup.clock
    for name, survey in surveys.items():
        moments = survey.moments(clock.start, clock.at(log.planned_ticks))
        yield from ((name, moment) for moment in moments if moment >= clock.start)


def is_due(log: RunLog, moment: datetime) -> bool:
    """A wave may need the tick that begins at its time, if the run is to have one."""
    now = log.setup.clock.at(log.ticks)
    return moment < now or (moment == now and log.ticks >= log.planned_ticks)


def due(log: RunLog, surveys: Surveys) -> list[Occasion]:
    return [(name, moment) for name, moment in schedule(log, surveys) if is_due(log, moment)]


def untaken(times: Iterable[Occasion], surveys: Surveys, kept: Iterable[Wave]) -> list[Occasion]:
    taken = {(wave.name, wave.time) for wave in kept}
    asked = {name: survey.asked(name) for name, survey in surveys.items()}
    return [(name, at) for name, at in times if any((n, at) not in taken for n in asked[name])]


async def take(
    past: Past,
    surveys: Surveys,
    times: Sequence[Occasion],
    inquiry: Inquiry,
    progress: Progress,
    hide: Collection[str] = (),
    more_events: Sequence[ScheduledEvent] = (),
) -> AsyncIterator[Wave]:
    """The waves at `times`, the earliest first. Replies are journaled, so taking one again costs
    nothing. Small waves are put together, to keep the model busy. `more_events` were scheduled
    beside the scenario's."""
    batch: list[Polling] = []
    moments = sorted({moment for _, moment in times})
    for moment in moments:
        with_its_tick = _needs_its_tick(past.log, moment, more_events)
        then = Past(past.log, moment, past.given, past.plugin_set, with_its_tick)
        then.load_seed_memories()
        batch += [Polling(then, n, surveys[n], inquiry, hide) for n, at in times if at == moment]
        asks = [partial(polling.ask, who) for polling in batch for who in polling.asked]
        if len(asks) >= FULL_ROUNDS * inquiry.settings.concurrency or moment == moments[-1]:
            await inquiry.each(asks, call, progress, f"Surveying, up to {stamp(moment)}")
            while batch:
                for wave in batch.pop(0).waves():
                    yield wave


def _needs_its_tick(log: RunLog, moment: datetime, more_events: Sequence[ScheduledEvent]) -> bool:
    """A wave comes before the tick that begins at its time, and so before a treatment of that time.
    But an earlier event may have waited for that tick, or a player may have begun it just now."""
    setup, tick = log.setup, log.setup.tick_of(moment)
    events = occurring([*setup.scenario.events, *more_events], *setup.stretch(tick, 1))
    return tick >= log.ticks or any(event.at < moment for event in events)


async def take_scheduled(past: Past, inquiry: Inquiry, progress: Progress) -> None:
    """The scenario's waves that are due. One that has been taken stays as it is."""
    log, surveys = past.log, past.log.setup.scenario.surveys
    times = untaken(due(log, surveys), surveys, waves_in(log.folder))
    async for wave in take(past, surveys, times, inquiry, progress):
        wave.save(log.folder)


async def survey_after_run(
    folder: Path, changes: Layer, plugin_set: PluginSet, progress: Progress
) -> None:
    """Takes the scenario's surveys, and has a model judge who knows its topics."""
    with RunLog.open(folder) as log:
        past, topics = Past(log, given=changes, plugin_set=plugin_set), log.setup.scenario.topics
        async with inquiring(past, progress) as inquiry:
            await take_scheduled(past, inquiry, progress)
            if unjudged(past, topics):
                await knowledge_as_judged(past, topics, inquiry, progress)


async def survey_on_request(
    past: Past, name: str | None, keys: Mapping[str, Any], progress: Progress
) -> list[Wave]:
    """`keys` are a survey's. With only `at`, the survey of that `name` is put to other times.
    With none, the scenario's are taken."""
    log, given = past.log, {key: value for key, value in keys.items() if value is not None}
    past.note_missing_plugins(progress)
    kept = waves_in(log.folder)
    known = {wave.name: wave.survey for wave in kept} | log.setup.scenario.surveys
    is_new = "ask" in given or "questions" in given
    if not is_new and name and name not in known:
        raise InputError(f"This run has no survey called '{name}'.{did_you_mean(name, known)}")
    if not given:
        if not known:
            raise InputError("This run has no surveys. Give a question, and a scale or choices.")
        async with inquiring(past, progress) as inquiry:
            await take_scheduled(past, inquiry, progress)
        return [
            wave for wave in waves_in(log.folder) if name in (None, wave.name, wave.part_of or "")
        ]
    earlier = _definition(known[name]) if name in known and not is_new else {}
    survey, mind = _checked(past, earlier | given), mind_for(settings_for(past), Poll)
    if is_new:
        survey = survey.drawn_as(f"survey {name or survey.ask}")
    name = one_line(name or "") or f"survey-{fingerprint(_definition(survey), mind)[:6]}"
    is_other = name in known and _definition(known[name]) != _definition(survey)
    asked = {key: _definition(survey.narrowed_to(own)) for key, own in survey.asked(name).items()}
    same = [wave for wave in kept if name in (wave.name, wave.part_of)]
    if is_other or any((w.mind, _definition(w.survey)) != (mind, asked.get(w.name)) for w in same):
        raise InputError(
            f"This run has a survey called '{name}', with another question or mind. "
            "Give this one another name."
        )
    moments = survey.moments(log.setup.clock.start, past.now)
    times, waves = [(name, moment) for moment in moments], []
    planned = set(schedule(log, log.setup.scenario.surveys))
    async with inquiring(past, progress) as inquiry:
        async for wave in take(past, {name: survey}, times, inquiry, progress):
            waves.append(wave.model_copy(update={"on_request": (name, wave.time) not in planned}))
            waves[-1].save(log.folder)
    return waves


def unlived_run(
    file: Path, folder: Path, given: Layer, plugin_set: PluginSet, progress: Progress
) -> Path:
    """A run of a scenario that has had no tick, for surveying its residents as they begin."""
    setup = replace(set_up(load_scenario(file), given), plugin_set=plugin_set)
    if not (folder / LOG_NAME).exists():
        create_run(folder, setup, progress)
    with RunLog.open(folder) as log:
        stored = log.setup.scenario, log.setup.settings.seed, log.ticks
        if stored != (setup.scenario, setup.settings.seed, 0):
            raise InputError(f"{folder} holds another run. Choose a new folder for --out.")
    progress.note(f"The answers are kept in {folder}, for `graphville report` and `export`.")
    return folder


def _definition(survey: Survey) -> dict[str, Any]:
    return survey.model_dump(
        mode="json", exclude={"at", *Recurring.model_fields}, exclude_none=True
    )


def survey_of(keys: Mapping[str, Any]) -> Survey:
    try:
        return Survey.model_validate(keys)
    except ValidationError as error:
        raise InputError("\n".join(map(str, describe(error, Survey)))) from None


def _checked(past: Past, keys: Mapping[str, Any]) -> Survey:
    survey = survey_of(keys)
    scenario, linker = past.log.setup.scenario, past.roster.linker
    so_far = scenario.model_copy(update={"hours": (past.now - scenario.start) / timedelta(hours=1)})
    survey = linker.survey("", survey, so_far)
    if linker.faults:
        raise InputError(
            "\n".join(f"{f.path[-1] or 'The survey'}: {f.problem}" for f in linker.faults)
        )
    return survey
