"""Runs an experiment's conditions over its seeds. Run again, it does only what is left."""

import hashlib
import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.lab.experiments.schema import Condition, Experiment
from graphville.lab.past import Past
from graphville.lab.questioning.interview import interviewing
from graphville.lab.questioning.questionnaire import addressed_to
from graphville.lab.reports import measures
from graphville.lab.reports.report import report
from graphville.lab.reports.tables import Row
from graphville.runs.fork import fork
from graphville.runs.records import Setup
from graphville.runs.run import RunOptions, Watcher, live
from graphville.runs.starting import create_run, ticks_in
from graphville.runs.storage import inbox
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Scenario

MARKER = "experiment.json"
# These may change between sittings without making a cell another cell.
TERMS = {
    "max_calls",
    "max_tokens",
    "max_usd",
    "concurrency",
    "timeout",
    "patience",
    "prices",
    "base_url",
}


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


def claim(out: Path, conditions: list[str]) -> None:
    if out.exists() and not (out / MARKER).exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} holds something other than an experiment. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).write_text(json.dumps({"conditions": conditions}), "utf-8")


async def run_experiment(
    plan: Experiment, town: Scenario, out: Path, watcher: Watcher
) -> list[Cell]:
    claim(out, list(plan.conditions))
    (out / "answers").mkdir(exist_ok=True)
    cells = []
    with owning(out):
        for seed in plan.seeds:
            for name, condition in plan.conditions.items():
                watcher.note(f"Seed {seed}: {name}")
                folder = await _lived(plan, town, condition, seed, out / "runs", watcher)
                kept = (
                    out
                    / "answers"
                    / f"{folder.name}-{'-'.join(sorted(condition.hide)) or 'whole'}.jsonl"
                )
                with RunLog.open(folder) as log:
                    past = Past(log, given=_terms(plan.setup(town, condition, seed)))
                    answers = await _answers(plan, past, condition, kept, watcher)
                    cells.append(_measured(name, seed, past, town, answers))
    return cells


async def _lived(
    plan: Experiment, town: Scenario, condition: Condition, seed: int, runs: Path, watcher: Watcher
) -> Path:
    """A run's folder is named after all that shapes it. So conditions that differ only in their
    interviews share a run, and editing the file never mixes old runs with new."""
    setup = plan.setup(town, condition, seed)
    if not plan.fork_at:
        folder = runs / _name(seed, setup)
        if not (folder / LOG_NAME).exists():
            create_run(folder, setup, watcher)
    else:
        common = plan.setup(town, Condition(), seed)
        past_hours = (plan.fork_at - town.start) / timedelta(hours=1)
        common = replace(common, scenario=common.scenario.model_copy(update={"hours": past_hours}))
        parent = runs / _name(seed, common)
        folder = runs / _name(
            seed, setup, parent.name, condition.model_dump_json(include={"events"})
        )
        if not (parent / LOG_NAME).exists():
            create_run(parent, common, watcher)
        await live(parent, watcher, _terms(common), options=RunOptions(common.plugin_set))
        if not (folder / LOG_NAME).exists():
            fork(parent, folder, None, fresh=True, then=lambda log: _diverge(log, setup, condition))
    await live(folder, watcher, _terms(setup), options=RunOptions(setup.plugin_set))
    return folder


def _diverge(log: RunLog, setup: Setup, condition: Condition) -> None:
    log.put(
        earlier_settings=[[log.ticks, log.get("settings")]],
        settings=setup.settings.model_dump(mode="json"),
        planned_ticks=ticks_in(setup, setup.scenario.hours),
    )
    for number, event in enumerate(condition.events):
        inbox.store(log, setup.tick_of(event.at), {f"condition {number}": event})


def _name(seed: int, setup: Setup, *more: str) -> str:
    shape = setup.scenario.model_dump_json(exclude={"topics"}, exclude_defaults=True)
    shape += setup.settings.model_dump_json(exclude=TERMS, exclude_defaults=True) + "".join(more)
    for source in map(Path, setup.plugin_set.sources):
        shape += source.read_text("utf-8", "replace") if source.is_file() else source.name
    return f"seed{seed}-{hashlib.sha256(shape.encode()).hexdigest()[:8]}"


def _terms(setup: Setup) -> dict[str, Any]:
    return setup.settings.model_dump(
        mode="json", include=TERMS | {"mind", "models", "embedder_url"}
    )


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


def _measured(name: str, seed: int, past: Past, town: Scenario, answers: list[Row]) -> Cell:
    summary, spread = report(past), {}
    figures: dict[str, float] = {}
    for topic_name, topic in town.topics.items():
        learnt = measures.first_learnt(past, topic).values()
        spread[topic_name] = [(m.created - town.start) / timedelta(hours=1) for m in learnt]
        figures[f"{topic_name}: knowers"] = len(learnt)
        if (guests := measures.attendees(past, topic)) is not None:
            figures[f"{topic_name}: attended"] = len(guests)
    scores = defaultdict(list)
    for answer in answers:
        if answer["right"] is not None:
            scores[f"right: {answer['group']}"].append(answer["right"])
    figures |= {key: statistics.fmean(marks) for key, marks in scores.items()}
    if answers:
        figures["answers flagged"] = statistics.fmean(not answer["backed"] for answer in answers)
    figures |= {"density": summary["density"]["end"], "conversations": summary["conversations"]}
    figures["rejections"] = summary["rejected_proposals"]
    if summary["mind"] != "rules":
        figures |= {key: summary["model"][key] for key in ("calls", "fallbacks")}
    run = str(past.log.folder.relative_to(past.log.folder.parent.parent))
    return Cell(name, seed, summary["mind"], run, figures, spread, answers)
