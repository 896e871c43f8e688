"""Surveys, interviews and judges one finished run of an experiment, and makes a cell of it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from graphville.errors import InputError
from graphville.files import write_whole
from graphville.lab.experiments import outcomes, retelling, subgroups
from graphville.lab.experiments.cells import Cell, Figures
from graphville.lab.experiments.folder import ANSWERS, SURVEYED
from graphville.lab.experiments.network_outcomes import of_the_network
from graphville.lab.experiments.schema import Account, Condition, Experiment, Item
from graphville.lab.fingerprint import fingerprint
from graphville.lab.intervals import share
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import RULES, Inquiry, inquiring
from graphville.lab.questioning.interview import Interviewer
from graphville.lab.questioning.judgements import Judgement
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
from graphville.scenario.schema import Scenario, Topic
from graphville.settings import merge


class Observed(BaseModel):
    """All that was asked about a run, and by whom it was answered. With the run's log, it gives
    every figure again, with no model and no embedder."""

    topics: dict[str, Topic]
    waves: list[Wave]
    answers: list[Row]
    judgements: dict[str, Judgement | None]
    details: Figures
    interviewed: str
    judged_by: str
    # A verdict that is missing is asked for again next time.
    is_whole: bool


async def observe(plan: Experiment, condition: str, past: Past, progress: Progress) -> str:
    """Returns the name of the file that has the answers. They are kept with their run."""
    arm, log = plan.arm(condition), past.log
    assert arm.town
    town, hide = arm.filled(arm.town), sorted(set(arm.hide))
    items, accounts = list(map(arm.filled, plan.questions)), plan.accounts
    accounts = {name: arm.filled(account) for name, account in accounts.items()}
    asked = to_jsonable_python([items, accounts, plan.judge])
    digest = fingerprint(
        log.digest(), hide, asked, town.model_dump_json(include={"topics", "surveys"})
    )
    path = log.folder / MEASURES / f"observed-{digest}.json"
    with suppress(InputError):
        if observed_in(log.folder, path.name).is_whole:
            return path.name
    async with inquiring(past, progress) as inquiry:
        answers = await _answers(items, past, hide, inquiry, progress)
        waves = await _waves(town, arm, past, inquiry, progress)
        if plan.judge:
            knowledge, details = await _knowledge(accounts, town, past, inquiry, progress)
    if not plan.judge:
        by_words = Past(log, given=merge(past.given, {"routes": {Verify.kind: RULE}}))
        async with inquiring(by_words, progress) as rules:
            knowledge, details = await _knowledge(accounts, town, by_words, rules, progress)
    observed = Observed(
        topics=town.topics,
        waves=waves,
        answers=answers,
        judgements=dict(knowledge.judgements),
        details=details,
        interviewed=inquiry.mind_for(Interview),
        judged_by=knowledge.judged_by or inquiry.mind_for(Verify),
        is_whole=not (plan.judge and unjudged(past, town.topics)),
    )
    path.parent.mkdir(exist_ok=True)
    write_whole(path, observed.model_dump_json())
    return path.name


def observed_in(run: Path, name: str) -> Observed:
    try:
        return Observed.model_validate_json((run / MEASURES / name).read_bytes())
    except (FileNotFoundError, ValidationError):
        raise InputError(f"{RUNS}/{run.name}/{MEASURES}/{name} is missing or damaged.") from None


def cell_of(past: Past, name: str, condition: str, factors: Row, by: Sequence[str]) -> Cell:
    """`name` is that of the file with the answers, and `by` are the attributes of subgroups."""
    seen, run = observed_in(past.log.folder, name), f"{RUNS}/{past.log.folder.name}"
    knowledge, waves, start = (
        Knowledge(seen.judgements, past),
        seen.waves,
        past.log.setup.clock.start,
    )
    figures = seen.details | outcomes.of_topics(knowledge, seen.topics) | outcomes.of_surveys(waves)
    figures |= outcomes.of_votes(past) | outcomes.of_things(past) | _marks(seen)
    figures |= of_the_network(knowledge, waves)
    attributes = population.attributes(past)
    minds, notes = _who_answered(past, waves, seen.answers)
    return Cell(
        condition,
        past.settings.seed,
        minds,
        run,
        figures | outcomes.of_the_town(past),
        notes | {"judged_by": seen.judged_by},
        curves={
            topic: [(memory.created - start) / timedelta(hours=1) for memory in own.values()]
            for topic, own in knowledge.learnt.items()
        },
        tables={
            ANSWERS: [{"run": run, **answer} for answer in seen.answers],
            SURVEYED: [
                factors | row | attributes[row["resident"]] for w in waves for row in w.rows()
            ],
        },
        factors=factors,
        subgroups={key: subgroups.figures_by(key, knowledge, waves) for key in by},
        observed=name,
    )


async def _waves(
    town: Scenario, condition: Condition, past: Past, inquiry: Inquiry, progress: Progress
) -> list[Wave]:
    """Conditions may share a run, which shows only the answers given with nothing hidden."""
    times, hide = due(past.log, town.surveys), sorted(set(condition.hide))
    taken = take(past, town.surveys, times, inquiry, progress, hide, condition.events)
    waves = [wave async for wave in taken]
    for wave in () if hide else waves:
        wave.save(past.log.folder)
    names = [each for name, survey in town.surveys.items() for each in survey.asked(name)]
    return sorted(waves, key=lambda wave: (names.index(wave.name), wave.time))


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
    accounts: dict[str, Account], town: Scenario, past: Past, inquiry: Inquiry, progress: Progress
) -> tuple[Knowledge, Figures]:
    """Who knows each topic, and how much of each account."""
    details = await retelling.shares_known(past, accounts, inquiry, progress)
    return await knowledge_as_judged(past, town.topics, inquiry, progress), details


def _marks(seen: Observed) -> Figures:
    answers, marks = seen.answers, dict[str, list[bool]]()
    for answer in answers:
        if answer["right"] is not None:
            marks.setdefault(f"right: {answer['group']}", []).append(answer["right"])
    marks["answers flagged"] = [not answer["backed"] for answer in answers]
    if seen.interviewed != RULES:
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
