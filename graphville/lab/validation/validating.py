"""Makes a resident of each row of a survey's responses, and asks it what was held out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from graphville import __version__
from graphville.errors import InputError
from graphville.files import write_whole
from graphville.lab.questioning.inquiry import Inquiry
from graphville.lab.reports.tables import write_csv
from graphville.lab.surveys import panel
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.kinds.kind import Answer
from graphville.lab.surveys.rows import People, read_people
from graphville.lab.surveys.sitting import Sitting, treatments
from graphville.lab.validation import holding_out, regression
from graphville.lab.validation.plot import plot_scores
from graphville.lab.validation.records import (
    PEOPLE,
    PERSONS,
    PLOT,
    RECORD,
    SCORES,
    Person,
    Record,
    Resident,
)
from graphville.lab.validation.scores import scores
from graphville.progress import Progress
from graphville.questions.survey import Pick
from graphville.runs.storage.measures import MEASURES
from graphville.scenario.questionnaire_file import is_qsf, read_questionnaire
from graphville.scenario.tables.table import listing
from graphville.settings import Settings, with_models_named

_COLUMNS = "row question person resident missing told_nothing probabilities arms mind".split()


@dataclass(frozen=True)
class Design:
    """`skip` and `limit` count the rows that answer a held-out question."""

    survey: Path
    responses: Path
    hold_out: Sequence[str]
    leave_out: Sequence[str] = ()
    include: Sequence[str] = ()
    skip: int = 0
    limit: int | None = None
    draw: bool | None = None
    remember: bool | None = None


async def validate(
    design: Design, settings: Settings, folder: Path, progress: Progress
) -> dict[str, Any]:
    """Returns the scores. Whatever is wrong with the files is found before anything is paid for."""
    people, tags, lost = _prepared(design, panel.context_of(settings))
    real = {name: holding_out.real_answers(people, name) for name in tags}
    if not (answering := sorted({row for answers in real.values() for row in answers})):
        raise InputError(f"Nobody in {design.responses} answered {listing(tags.values())}.")
    rows = panel.chosen_rows(answering, design.skip, design.limit)
    notes = [*people.table.notes, *people.notes]
    async with panel.questioning(folder, settings, progress) as inquiry:
        residents = await _asked(people, rows, inquiry, progress, notes)
    record = Record(
        version=__version__,
        mind=inquiry.mind_for(Pick),
        settings=with_models_named(settings).model_dump(mode="json"),
        questionnaire=people.questionnaire,
        held_out={name: people.questions[name] for name in tags},
        tags=tags,
        notes=notes,
        not_carried_over=lost,
        residents=residents,
    )
    return _saved(folder, record, _persons(people, real, rows))


def _prepared(design: Design, context: int) -> tuple[People, dict[str, str], list[str]]:
    questionnaire, lost = read_questionnaire(design.survey)
    draw = next(each for each in (design.draw, questionnaire.draw, True) if each is not None)
    # A resident's own draws say nothing new of the person, so by default it does not see them.
    remember = bool(questionnaire.remember if design.remember is None else design.remember)
    questionnaire = questionnaire.model_copy(update={"draw": draw, "remember": remember})
    qsf = design.survey if is_qsf(design.survey) else None
    table = read_people(design.responses, questionnaire, qsf)
    people = People(table, questionnaire, context, has_answered=True)
    tags = holding_out.named(people, design.hold_out)
    # A question that was not carried over may have offered the held-out answers as its choices.
    doubtful = {each.question for each in table.sources.values() if qsf or each.is_derived}
    telling = holding_out.giveaways(questionnaire, tags) | (doubtful - {*people.questions})
    held = [column for name in tags for column in people.columns_of[name]]
    # In a plain table only its name ties a column, such as Q5_4_TEXT, to its question.
    parts = {people.source(column).question for name in tags for column in table.parts_of(name)}
    telling |= parts - {*people.questions}
    aside = [column for column in table.columns if people.source(column).question in telling]
    note = f"These could give a held-out answer away, and reach no prompt: {listing(aside)}."
    people = replace(
        people,
        questionnaire=holding_out.as_answered(people, tags),
        hidden=[*held, *aside, *table.named(design.leave_out)],
        included=table.named(design.include),
        asked=tags,
        notes=[note] * bool(aside),
    )
    return people, tags, lost


async def _asked(
    people: People, rows: Sequence[int], inquiry: Inquiry, progress: Progress, notes: list[str]
) -> list[Resident]:
    questionnaire, randomisers = people.questionnaire, treatments(people.questionnaire)
    residents: dict[int, Resident] = {}
    unplaced = set[int]()

    async def ask(row: int) -> None:
        person = people.respondent(row)
        sitting = Sitting(questionnaire, person, inquiry, not person.answers, may_end=False)
        await sitting.take()
        arms = {s.name or "": person.arms_in(s) for s in randomisers if s.name in sitting.arms}
        unplaced.update([row] * (not all(arms.values())))
        residents[row] = Resident(
            row=row + 1, arms=arms, answers=sitting.responses, told_nothing={}
        )

    async def ask_untold(row: int) -> None:
        nobody = people.respondent(row, is_told=False)
        sitting = Sitting(questionnaire, nobody, inquiry, is_anyone=True, may_end=False)
        await sitting.take()
        residents[row].told_nothing = sitting.responses

    await inquiry.each(rows, ask, progress, "Asking the residents")
    await inquiry.each(rows, ask_untold, progress, "Asking a resident who is told nothing")
    notes += people.left_out()
    if unplaced:
        notes.append(
            f"The table does not show which arm {len(unplaced):,} people had, so their residents "
            "got one at random, and count in no effect. Export the display order too."
        )
    return [residents[row] for row in rows]


def _persons(
    people: People, real: dict[str, dict[int, Answer]], rows: Sequence[int]
) -> list[Person]:
    """The statistical model knows what the residents know, the arms too."""
    table, everyone = people.table, range(len(people.table.lines))
    arms = (
        ["|".join(people.respondent(row, is_told=False).arms_in(step)) for row in everyone]
        for step in treatments(people.questionnaire)
    )
    known = regression.features([*(table.columns[c] for c in people.known), *arms], len(everyone))
    predicted = {}
    for name, answers in real.items():
        point = kind_of(people.questions[name]).coordinates
        predicted[name] = regression.predicted(
            known, {r: p for r, a in answers.items() if (p := point(a))}
        )
    return [
        Person(
            row=row + 1,
            answers={name: own[row] for name, own in real.items() if row in own},
            predicted={name: own[row] for name, own in predicted.items() if row in own},
        )
        for row in rows
    ]


def _saved(folder: Path, record: Record, persons: list[Person]) -> dict[str, Any]:
    found, drafts = scores(record, persons), folder / MEASURES
    write_whole(drafts / RECORD, record.model_dump_json(exclude_none=True))
    write_whole(drafts / PEOPLE, PERSONS.dump_json(persons).decode())
    write_whole(drafts / SCORES, json.dumps(found, indent=2))
    write_csv(drafts / panel.ANSWERS, answer_rows(record, persons), _COLUMNS)
    for name in (RECORD, PEOPLE, SCORES, panel.ANSWERS):
        panel.keep_earlier(drafts / name, folder / name)
    plot_scores(found, folder / PLOT)
    return found | {"folder": folder, "plot": folder / PLOT}


def answer_rows(record: Record, persons: Sequence[Person]) -> Iterator[dict[str, Any]]:
    for resident, person in zip(record.residents, persons, strict=True):
        for name, real in person.answers.items():
            given, untold = resident.answers.get(name), resident.told_nothing.get(name)
            yield {
                "row": person.row,
                "question": record.tags[name],
                "person": real,
                "resident": given and given.answer,
                "missing": given.missing if given else "not shown",
                "told_nothing": untold and untold.answer,
                "probabilities": given and given.probabilities,
                "arms": resident.arms or None,
                "mind": record.mind,
            }
