"""Puts surveys to a run's past. They are taken after the fact, so they cannot change it."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.chance import number
from graphville.errors import InputError
from graphville.faults import describe, did_you_mean
from graphville.graphs.plugin_set import PluginSet
from graphville.lab.fingerprint import fingerprint
from graphville.lab.past import Past
from graphville.lab.questioning.briefing import briefing
from graphville.lab.questioning.inquiry import Inquiry, inquiring, mind_for, settings_for
from graphville.lab.surveys.waves import Response, Wave, waves_in
from graphville.minds.budget import Cost
from graphville.minds.journal import Origin
from graphville.progress import Progress
from graphville.questions.survey import Poll
from graphville.runs.starting import Layer
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.scenario.surveys import Survey
from graphville.text.words import one_line
from graphville.world.clock import stamp

RETRIEVED = 6
Surveys = Mapping[str, Survey]


def schedule(log: RunLog, surveys: Surveys) -> Iterator[tuple[str, datetime]]:
    """With no times, a survey is for the planned end."""
    clock = log.setup.clock
    for name, survey in surveys.items():
        moments = survey.moments(clock.start) or [clock.at(log.planned_ticks)]
        yield from ((name, moment) for moment in moments if moment >= clock.start)


def is_due(log: RunLog, moment: datetime) -> bool:
    """A wave takes in the tick that begins at its time, if the run is to have one."""
    now = log.setup.clock.at(log.ticks)
    return moment < now or (moment == now and log.ticks >= log.planned_ticks)


async def take(
    past: Past,
    surveys: Surveys,
    progress: Progress,
    times: list[tuple[str, datetime]] | None = None,
    kept_in: Path | None = None,
    spent: Cost | None = None,
) -> list[Wave]:
    """Takes and saves the waves at `times`, or else those that are due. Replies are journaled,
    so taking one again costs nothing."""
    log, waves = past.log, []
    if times is None:
        times = [(name, at) for name, at in schedule(log, surveys) if is_due(log, at)]
    if not times:
        return []
    async with inquiring(past, progress, kept_in or log.folder, spent) as inquiry:
        for name, moment in times:
            then = Past(log, moment, past.given, past.plugin_set)
            then.load_seed_memories()
            waves.append(await _wave(then, name, surveys[name], inquiry, progress))
            waves[-1].save(log.folder)
    return waves


async def take_scheduled(past: Past, progress: Progress, spent: Cost | None = None) -> None:
    """The scenario's waves that are due. One that has been taken stays as it is."""
    log, surveys = past.log, past.log.setup.scenario.surveys
    taken = {(wave.name, wave.time) for wave in waves_in(log.folder)}
    times = [key for key in schedule(log, surveys) if key not in taken and is_due(log, key[1])]
    await take(past, surveys, progress, times, spent=spent)


async def survey_after_run(
    folder: Path, changes: Layer, plugin_set: PluginSet, progress: Progress
) -> None:
    """The run's caps cover its surveys too."""
    with RunLog.open(folder) as log:
        if log.setup.scenario.surveys:
            caps = log.setup.settings.model_dump(include={"max_calls", "max_tokens", "max_usd"})
            past = Past(log, given={**caps, **changes}, plugin_set=plugin_set)
            await take_scheduled(past, progress, LogJournal(log).spent())


async def survey_on_request(
    past: Past, name: str | None, keys: Mapping[str, Any], progress: Progress
) -> list[Wave]:
    """`keys` are a survey's. With only `at`, the survey of that `name` is put to other times.
    With none, the scenario's are taken."""
    log, given = past.log, {key: value for key, value in keys.items() if value is not None}
    past.note_missing_plugins(progress)
    kept = waves_in(log.folder)
    known = {wave.name: wave.survey for wave in kept} | log.setup.scenario.surveys
    if "ask" not in given and name and name not in known:
        raise InputError(f"This run has no survey called '{name}'.{did_you_mean(name, known)}")
    if not given:
        if not known:
            raise InputError("This run has no surveys. Give a question, and a scale or choices.")
        await take_scheduled(past, progress)
        return [wave for wave in waves_in(log.folder) if name in (None, wave.name)]
    earlier = _definition(known[name]) if name in known and "ask" not in given else {}
    survey, mind = _checked(past, earlier | given), mind_for(settings_for(past), Poll)
    name = one_line(name or "") or f"survey-{fingerprint(_definition(survey), mind)[:6]}"
    is_other = name in known and _definition(known[name]) != _definition(survey)
    if is_other or any(wave.name == name and wave.mind != mind for wave in kept):
        raise InputError(
            f"This run has a survey called '{name}', with another question or mind. "
            "Give this one another name."
        )
    moments = survey.moments(log.setup.clock.start) or [past.now]
    return await take(past, {name: survey}, progress, [(name, moment) for moment in moments])


def _definition(survey: Survey) -> dict[str, Any]:
    return survey.model_dump(mode="json", exclude={"at"}, exclude_none=True)


def _checked(past: Past, keys: Mapping[str, Any]) -> Survey:
    try:
        survey = Survey.model_validate(keys)
    except ValidationError as error:
        raise InputError("\n".join(map(str, describe(error, Survey)))) from None
    scenario, linker = past.log.setup.scenario, past.roster.linker
    so_far = scenario.model_copy(update={"hours": (past.now - scenario.start) / timedelta(hours=1)})
    survey = linker.survey("", survey, so_far)
    if linker.faults:
        raise InputError(
            "\n".join(f"{f.path[-1] or 'The survey'}: {f.problem}" for f in linker.faults)
        )
    return survey


async def _wave(
    past: Past, name: str, survey: Survey, inquiry: Inquiry, progress: Progress
) -> Wave:
    seed, named = past.settings.seed, set(survey.to or past.residents)
    people = {who: past.roster.described[who].attributes for who in past.residents if who in named}
    asked, responses = survey.chosen(people, seed), {}

    async def ask(who: str) -> None:
        held = briefing(past, who, [survey.ask], RETRIEVED)
        poll = Poll(
            header=held.header,
            memories=held.memories,
            recalled=held.recalled,
            question=survey.ask,
            options=sorted(survey.choices or (), key=lambda c: number(seed, who, survey.ask, c)),
            bounds=survey.scale or survey.number or (0, 0),
            is_scale=bool(survey.scale),
            labels=survey.labels,
        )
        reply = await inquiry.ask(poll, Origin(past.ticks, who, "survey"))
        said = reply.answer
        responses[who] = (
            Response(resident=who, missing="unusable")
            if reply.fell_back
            else Response(
                resident=who,
                answer=said.answer and poll.value(said.answer),
                reason=said.reason,
                missing=None if said.answer else "declined",
                because=[memory.id for memory in held.cited(said.because)],
            )
        )

    await inquiry.each(asked, ask, progress, f"Surveying: {name}, {stamp(past.now)}")
    in_order = [responses[who] for who in asked]
    return Wave(
        name=name, time=past.now, survey=survey, mind=inquiry.mind_for(Poll), responses=in_order
    )
