"""Surveys, interviews and judges one finished run of an experiment, and makes a cell of it."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta

from pydantic import TypeAdapter

from graphville.files import write_whole
from graphville.lab.experiments import outcomes, retelling
from graphville.lab.experiments.cells import Cell, Figures
from graphville.lab.experiments.folder import ANSWERS, SURVEYED
from graphville.lab.experiments.schema import Condition, Experiment, Item
from graphville.lab.fingerprint import fingerprint
from graphville.lab.intervals import share
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import RULES, Inquiry, inquiring
from graphville.lab.questioning.interview import Interviewer
from graphville.lab.questioning.marking import is_right
from graphville.lab.questioning.questionnaire import addressed_to
from graphville.lab.reports import population
from graphville.lab.reports.measures import Knowledge, knowledge_as_judged, unjudged
from graphville.lab.reports.tables import Row
from graphville.lab.surveys.taking import due, take
from graphville.lab.surveys.waves import Wave
from graphville.minds.mind import RULE, models_in_use
from graphville.progress import Progress
from graphville.questions.interview import Interview
from graphville.questions.verify import Verify
from graphville.runs.storage.account import RUNS
from graphville.runs.storage.measures import MEASURES
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Scenario
from graphville.settings import merge

_CELL = TypeAdapter(Cell)


async def measured(
    plan: Experiment, town: Scenario, condition: str, past: Past, progress: Progress
) -> Cell:
    """The cell is kept with its run, so that reading it again needs no model and no embedder."""
    log, hide = past.log, sorted(set(plan.conditions[condition].hide))
    asked = plan.model_dump_json(include={"questions", "accounts", "judge"})
    name = fingerprint(
        log.digest(), hide, asked, town.model_dump_json(include={"topics", "surveys"})
    )
    path = log.folder / MEASURES / f"cell-{name}.json"
    with suppress(FileNotFoundError, ValueError):
        return replace(_CELL.validate_python(json.loads(path.read_bytes())), condition=condition)
    async with inquiring(past, progress) as inquiry:
        answers = await _answers(plan.questions, past, hide, inquiry, progress)
        waves = await _waves(town, plan.conditions[condition], past, inquiry, progress)
        if plan.judge:
            knowledge, details = await _knowledge(plan, town, past, inquiry, progress)
    if not plan.judge:
        by_words = Past(log, given=merge(past.given, {"routes": {Verify.kind: RULE}}))
        async with inquiring(by_words, progress) as rules:
            knowledge, details = await _knowledge(plan, town, by_words, rules, progress)
    figures = details | outcomes.of_topics(knowledge, town.topics) | outcomes.of_surveys(waves)
    figures |= outcomes.of_votes(past) | outcomes.of_things(past) | _marks(answers, inquiry)
    attributes = population.attributes(past)
    minds, notes = _who_answered(past, waves, answers)
    cell = Cell(
        condition,
        past.settings.seed,
        minds,
        f"{RUNS}/{log.folder.name}",
        figures | outcomes.of_the_town(past),
        notes | {"judged_by": knowledge.judged_by or inquiry.mind_for(Verify)},
        curves={
            topic: [(memory.created - town.start) / timedelta(hours=1) for memory in own.values()]
            for topic, own in knowledge.learnt.items()
        },
        tables={
            ANSWERS: [{"run": f"{RUNS}/{log.folder.name}", **answer} for answer in answers],
            SURVEYED: [row | attributes[row["resident"]] for wave in waves for row in wave.rows()],
        },
    )
    # A verdict that is missing is asked for again next time.
    if not (plan.judge and unjudged(past, town.topics)):
        path.parent.mkdir(exist_ok=True)
        write_whole(path, json.dumps(asdict(cell)))
    return cell


async def _waves(
    town: Scenario, condition: Condition, past: Past, inquiry: Inquiry, progress: Progress
) -> list[Wave]:
    """Conditions may share a run, which shows only the answers given with nothing hidden."""
    times, hide = due(past.log, town.surveys), sorted(set(condition.hide))
    taken = take(past, town.surveys, times, inquiry, progress, hide, condition.events)
    waves = [wave async for wave in taken]
    for wave in () if hide else waves:
        wave.save(past.log.folder)
    return sorted(waves, key=lambda wave: times.index((wave.name, wave.time)))


async def _answers(
    items: Sequence[Item], past: Past, hide: Sequence[str], inquiry: Inquiry, progress: Progress
) -> list[Row]:
    """An answer that the rules gave for a failing model is not marked."""
    asked = [
        (item, name)
        for item in items
        for name in [match_name(who, past.residents) for who in item.to] or past.residents
        if name
    ]
    interviewer, rows = Interviewer(past, inquiry, hide=hide), dict[int, Row]()

    async def ask(place: int) -> None:
        item, name = asked[place]
        answer, right = await interviewer.ask(name, addressed_to(past, name, item.ask)), None
        if answer.mind == inquiry.mind_for(Interview):
            right = await is_right(inquiry, answer, item.knows, item.says, item.never_says)
        rows[place] = {"group": item.group, "item": item.ask, **answer.model_dump(), "right": right}

    await inquiry.each(range(len(asked)), ask, progress, "Asking")
    return [rows[place] for place in sorted(rows)]


async def _knowledge(
    plan: Experiment, town: Scenario, past: Past, inquiry: Inquiry, progress: Progress
) -> tuple[Knowledge, Figures]:
    """Who knows each topic, and how much of each account."""
    details = await retelling.shares_known(past, plan.accounts, inquiry, progress)
    return await knowledge_as_judged(past, town.topics, inquiry, progress), details


def _marks(answers: Sequence[Row], inquiry: Inquiry) -> Figures:
    marks: dict[str, list[bool]] = {}
    for answer in answers:
        if answer["right"] is not None:
            marks.setdefault(f"right: {answer['group']}", []).append(answer["right"])
    marks["answers flagged"] = [not answer["backed"] for answer in answers]
    if inquiry.mind_for(Interview) != RULES:
        marks["answers by rule"] = [answer["mind"] == RULES for answer in answers]
    return {measure: share(sum(own), len(own)) for measure, own in marks.items() if own}


def _who_answered(past: Past, waves: Sequence[Wave], answers: Sequence[Row]) -> tuple[str, Row]:
    """The kinds of mind, and the models by name. One may have been asked only in measuring."""
    query = "SELECT model FROM calls WHERE outcome = 'ok' GROUP BY model ORDER BY min(tick), model"
    in_town = [model for (model,) in past.log.db.execute(query)]
    surveyed = [wave.mind for wave in waves if wave.responses]
    asked = [name for name in (*surveyed, *(answer["mind"] for answer in answers)) if name != RULES]
    kinds = [model.mind for model in models_in_use(past.settings).values() if model.name in asked]
    notes = {"model": _listed([*in_town, *asked]) or RULES}
    notes |= {"surveyed_by": _listed(surveyed)} if surveyed else {}
    return _listed([*past.minds.split(" and "), *kinds]), notes


def _listed(names: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys(names))
