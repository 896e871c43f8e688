"""Runs an experiment's conditions on each seed. A second call does only what is left."""

import json
import re
import shutil
import statistics
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from graphville import __version__
from graphville.errors import InputError
from graphville.files import write_whole, written_whole
from graphville.lab.experiments import outcomes, retelling
from graphville.lab.experiments.schema import Condition, Experiment
from graphville.lab.fingerprint import LIMITS, fingerprint, of_plugins, of_settings
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import inquiring
from graphville.lab.questioning.interview import interviewing
from graphville.lab.questioning.questionnaire import addressed_to
from graphville.lab.reports import measures, population
from graphville.lab.reports.report import report
from graphville.lab.reports.tables import Row
from graphville.lab.surveys.taking import due, take
from graphville.lab.surveys.waves import Wave
from graphville.minds.mind import RULE
from graphville.questions.verify import Verify
from graphville.runs.fork import fork
from graphville.runs.records import Setup
from graphville.runs.run import RunOptions, Watcher, live
from graphville.runs.starting import create_run, ticks_in
from graphville.runs.storage import inbox
from graphville.runs.storage.account import MARKER, RUNS
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.aiming import with_names
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Scenario
from graphville.settings import merge, with_models_named

# It did not write its number in the marker.
FIRST_VERSION = "0.1.0"
# The settings that may change between invocations without making a run another run.
TERMS = set(LIMITS)
KEPT_ANSWERS = "answers"


@dataclass(frozen=True)
class Cell:
    """One condition on one seed."""

    condition: str
    seed: int
    mind: str
    run: str
    figures: dict[str, float]
    # For each topic, the hours after the start at which each knower learnt of it.
    spread: dict[str, list[float]]
    answers: list[Row]
    model: str
    # The mind that decided who knows a topic.
    judged_by: str
    # Its surveys' answers, each with the resident's attributes.
    surveyed: list[Row]


class CommonPast(NamedTuple):
    """The run that a seed's conditions are forked from."""

    folder: Path
    setup: Setup


def claim(out: Path, conditions: list[str]) -> None:
    if out.exists() and not (out / MARKER).exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} holds something other than an experiment. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    write_whole(out / MARKER, json.dumps({"conditions": conditions, "made_by": __version__}))


def results_of(out: Path, version: str) -> Path:
    """Where the results that another version wrote are saved."""
    return out / f"results-{re.sub(r'[^0-9A-Za-z.]', '', version)}"


async def run_experiment(
    plan: Experiment, town: Scenario, out: Path, watcher: Watcher
) -> list[Cell]:
    _save_earlier_results(out, watcher)
    claim(out, list(plan.conditions))
    cells = []
    with owning(out):
        for seed in plan.seeds:
            for name, condition in plan.conditions.items():
                setup = plan.setup(town, condition, seed)
                folder, start = _run_of(plan, town, condition, setup, out / RUNS)
                watcher.note(f"Seed {seed}: {name} ({_state_of(folder)})")
                if not (folder / LOG_NAME).exists():
                    await _create(folder, setup, condition, start, watcher)
                await _finish(folder, setup, watcher)
                hidden = "-".join(sorted(condition.hide)) or "whole"
                kept = out / KEPT_ANSWERS / f"{folder.name}-{hidden}.jsonl"
                with RunLog.open(folder) as log:
                    past = Past(log, given=_changeable_settings(setup), plugin_set=setup.plugin_set)
                    answers = await _answers(plan, past, condition, kept, watcher)
                    knowledge, details = await _knowledge(plan, past, town, watcher)
                    waves = await _waves(past, town, condition, watcher)
                    cell = _measured(name, seed, past, town, knowledge, answers, waves)
                    cells.append(replace(cell, figures=details | cell.figures))
    return cells


def _save_earlier_results(out: Path, watcher: Watcher) -> None:
    """Another version's runs are never reused, so its results are about to be replaced."""
    try:
        version = str(json.loads((out / MARKER).read_bytes()).get("made_by", ""))
    except (OSError, ValueError, AttributeError):
        return
    if version == __version__:
        return
    saved = results_of(out, version or FIRST_VERSION)
    saved.mkdir(exist_ok=True)
    for path in (path for kind in ("csv", "jsonl", "png") for path in out.glob(f"*.{kind}")):
        with written_whole(saved / path.name) as draft:
            shutil.copyfile(path, draft)
    watcher.note(
        f"{out} was made by Graphville {version or FIRST_VERSION}, whose residents may behave "
        f"differently. None of its runs or answers is reused: every condition is run again. Its "
        f"runs stay in {out / RUNS}, and its results are saved in {saved}."
    )


def _run_of(
    plan: Experiment, town: Scenario, condition: Condition, setup: Setup, runs: Path
) -> tuple[Path, CommonPast | None]:
    """A run's folder is named after all that can change its result. So conditions that differ only
    in their interviews share a run, and editing the file never mixes old runs with new."""
    if not plan.fork_at:
        return runs / _name(setup), None
    common = plan.setup(town, Condition(), setup.settings.seed)
    hours = (plan.fork_at - town.start) / timedelta(hours=1)
    common = replace(common, scenario=common.scenario.model_copy(update={"hours": hours}))
    parent = runs / _name(common)
    name = _name(setup, parent.name, condition.model_dump_json(include={"events"}))
    return runs / name, CommonPast(parent, common)


def _state_of(folder: Path) -> str:
    if not (folder / LOG_NAME).exists():
        return f"starting {folder.name}"
    with RunLog.open(folder) as log:
        return f"{'resuming' if log.ticks < log.planned_ticks else 'reusing'} {folder.name}"


async def _create(
    folder: Path, setup: Setup, condition: Condition, start: CommonPast | None, watcher: Watcher
) -> None:
    if not start:
        return create_run(folder, setup, watcher)
    if not (start.folder / LOG_NAME).exists():
        create_run(start.folder, start.setup, watcher)
    await _finish(start.folder, start.setup, watcher)
    fork(
        start.folder,
        folder,
        None,
        fresh=True,
        then=lambda log: _apply_condition(log, setup, condition),
    )


async def _finish(folder: Path, setup: Setup, watcher: Watcher) -> None:
    await live(folder, watcher, _changeable_settings(setup), options=RunOptions(setup.plugin_set))


def _apply_condition(log: RunLog, setup: Setup, condition: Condition) -> None:
    log.put(
        earlier_settings=[[log.ticks, log.setup.settings.model_dump(mode="json")]],
        settings=with_models_named(setup.settings).model_dump(mode="json"),
        planned_ticks=ticks_in(setup, setup.scenario.hours),
    )
    events = with_names(condition.events, setup.scenario, setup.settings.seed)
    for number, event in enumerate(events):
        inbox.store(log, setup.tick_of(event.at), {f"condition {number}": event})


def _name(setup: Setup, *more: str) -> str:
    scenario = setup.scenario.model_dump_json(exclude={"topics", "surveys"})
    digest = fingerprint(scenario, of_settings(setup.settings), of_plugins(setup.plugin_set), more)
    return f"seed{setup.settings.seed}-{digest}"


def _changeable_settings(setup: Setup) -> dict[str, Any]:
    """With the addresses, which the user has named and so trusts."""
    addresses = {"mind", "base_url", "models", "embedder_url"}
    return setup.settings.model_dump(mode="json", include=TERMS | addresses)


async def _waves(past: Past, town: Scenario, condition: Condition, watcher: Watcher) -> list[Wave]:
    """Conditions may share a run, which keeps only the answers given with nothing hidden."""
    times, hide = due(past.log, town.surveys), condition.hide
    async with inquiring(past, watcher) as inquiry:
        waves = [wave async for wave in take(past, town.surveys, times, inquiry, watcher, hide)]
        for wave in () if hide else waves:
            wave.save(past.log.folder)
    return sorted(waves, key=lambda wave: times.index((wave.name, wave.time)))


async def _answers(
    plan: Experiment, past: Past, condition: Condition, kept: Path, watcher: Watcher
) -> list[Row]:
    asked = [
        (item, name, addressed_to(past, name, item.ask))
        for item in plan.questions
        for name in filter(
            None, [match_name(who, past.residents) for who in item.to] or past.residents
        )
    ]
    if not asked:
        return []
    async with interviewing(past, watcher, hide=condition.hide) as interviewer:
        answers = await interviewer.ask_all(
            [(name, text) for _, name, text in asked], watcher, kept
        )
    return [
        {
            "group": item.group,
            "item": item.ask,
            **answer.model_dump(),
            "right": item.score(answer.answer, answer.knows),
        }
        for (item, _, _), answer in zip(asked, answers, strict=True)
    ]


async def _knowledge(
    plan: Experiment, past: Past, town: Scenario, watcher: Watcher
) -> tuple[measures.Knowledge, outcomes.Figures]:
    """Who knows each topic, and how much of each account."""
    if not plan.judge:
        given = merge(past.given, {"routes": {Verify.kind: RULE}})
        past = Past(past.log, given=given, plugin_set=past.plugin_set)
    async with inquiring(past, watcher) as inquiry:
        details = await retelling.shares_known(past, plan.accounts, inquiry, watcher)
        return await measures.knowledge_as_judged(past, town.topics, inquiry, watcher), details


def _measured(
    name: str,
    seed: int,
    past: Past,
    town: Scenario,
    knowledge: measures.Knowledge,
    answers: list[Row],
    waves: list[Wave],
) -> Cell:
    summary, spread = report(past), {}
    figures: dict[str, float] = {**knowledge.counts()}
    for topic_name, learnt in knowledge.learnt.items():
        times = (memory.created - town.start for memory in learnt.values())
        spread[topic_name] = [time / timedelta(hours=1) for time in times]
    for topic_name, topic in town.topics.items():
        if (guests := measures.attendees(past, topic)) is not None:
            figures[f"{topic_name}: attended"] = len(guests)
    figures |= outcomes.of_surveys(waves) | outcomes.of_votes(past) | outcomes.of_holdings(past)
    figures |= outcomes.of_gifts(past) | outcomes.of_splits(past)
    scores = defaultdict(list)
    for answer in answers:
        if answer["right"] is not None:
            scores[f"right: {answer['group']}"].append(answer["right"])
    figures |= {key: statistics.fmean(marks) for key, marks in scores.items()}
    if answers:
        figures["answers flagged"] = statistics.fmean(not answer["backed"] for answer in answers)
    figures |= {"density": summary["density"]["end"], "conversations": summary["conversations"]}
    figures["rejections"] = summary["rejected_proposals"]
    if past.minds != "rules":
        figures |= {key: summary["model"][key] for key in ("calls", "fallbacks")}
    if answers and past.settings.mind != "rules":
        figures["answers by rule"] = statistics.fmean(a["mind"] == "rules" for a in answers)
    model = " and ".join(summary["model"]["by_model"]) or "rules"
    attributes = population.attributes(past)
    surveyed = [row | attributes[row["resident"]] for wave in waves for row in wave.rows()]
    run = f"{RUNS}/{past.log.folder.name}"
    return Cell(
        name, seed, past.minds, run, figures, spread, answers, model, knowledge.judged_by, surveyed
    )
