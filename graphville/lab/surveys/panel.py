"""Puts a questionnaire to the people of a table. Its folder keeps every reply as it comes."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.lab.questioning.inquiry import Inquiry, measuring, model_for
from graphville.lab.reports.tables import write_csv
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.rows import People, read_people
from graphville.lab.surveys.sitting import Sitting, treatments
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.question import Question
from graphville.progress import Progress
from graphville.questions.survey import Pick, Reasoned
from graphville.runs.storage.account import MARKER, caps_in
from graphville.runs.storage.log import LOG_NAME
from graphville.runs.storage.measures import MEASURES, set_aside
from graphville.scenario.questionnaire import Questionnaire, each_step
from graphville.scenario.tables.qualtrics import OtherSurvey
from graphville.settings import Settings
from graphville.text.phrases import ENGLISH

ANSWERS = "answers.csv"
_COLUMNS = "row question answer value reason missing probabilities arms mind".split()


def folder_for(kind: str, *files: Path) -> Path:
    """The same files lead to the same folder, so that a repeated command goes on."""
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in files if file.is_file()))
    return Path("runs") / f"{kind}-{digest.hexdigest()[:8]}"


def context_of(settings: Settings) -> int:
    return (model_for(settings, Pick) or settings).context


@asynccontextmanager
async def questioning(
    folder: Path, settings: Settings, progress: Progress
) -> AsyncIterator[Inquiry]:
    """The caps hold for all that the folder has paid for."""
    is_anothers = any((folder / name).exists() for name in (LOG_NAME, MARKER))
    is_used = folder.is_file() or (folder.is_dir() and any(folder.iterdir()))
    if is_anothers or (is_used and not (folder / MEASURES).is_dir()):
        raise InputError(f"{folder} holds something else. Choose a new or empty folder for --out.")
    (folder / MEASURES).mkdir(parents=True, exist_ok=True)
    embed = Embedder(settings)

    def by_rule(question: Question[Any]) -> Any:
        if isinstance(question, Reasoned):
            return question.answer(reason="No model was asked.")
        return question.rule(embed)

    async with measuring(folder, settings, embed, progress, caps_in(settings)) as mind:
        mind.by_rule = by_rule
        yield Inquiry(mind, ENGLISH, lambda: minds.prepare(settings, progress))


def keep_earlier(draft: Path, path: Path) -> None:
    """Puts a new result in place. One that differs from it is set aside, and never lost."""
    if path.exists() and path.read_bytes() != draft.read_bytes():
        set_aside(path)
    draft.replace(path)


def chosen_rows(rows: Sequence[int], skip: int, limit: int | None) -> Sequence[int]:
    if skip >= len(rows):
        raise InputError(f"--skip {skip} leaves nobody: there are {len(rows):,} people to ask.")
    return rows[skip:][:limit]


async def survey_a_table(
    path: Path,
    questionnaire: Questionnaire,
    settings: Settings,
    folder: Path,
    progress: Progress,
    hold_out: Sequence[str] = (),
    include: Sequence[str] = (),
    limit: int | None = None,
    qsf: Path | None = None,
) -> tuple[list[dict[str, Any]], str]:
    """A row for each answer, and the mind that gave them. The columns of a question that is
    asked are held out. `qsf` is the questionnaire's file, which the people may have answered."""
    try:
        table = read_people(path, questionnaire, qsf)
    except OtherSurvey:
        table = read_people(path, questionnaire)
    questionnaire = questionnaire.model_copy(update={"draw": questionnaire.draw is not False})
    people = People(table, questionnaire, context_of(settings))
    answered = [c for name in people.questions for c in people.columns_of.get(name, ())]
    tags = (step.name for step in each_step(questionnaire.questions) if step.ask and step.name)
    answered += [column for tag in tags for column in table.parts_of(tag)]
    hidden = [*table.named(hold_out), *answered]
    people = People(table, questionnaire, people.context, hidden, table.named(include))
    for note in (*table.notes, *people.notes):
        progress.note(note)
    rows = chosen_rows(range(len(table.lines)), 0, limit)
    found: dict[int, list[dict[str, Any]]] = {}
    randomised = {step.name for step in treatments(questionnaire)}
    async with questioning(folder, settings, progress) as inquiry:
        mind = inquiry.mind_for(Pick)

        async def ask(row: int) -> None:
            sitting = Sitting(questionnaire, people.respondent(row), inquiry)
            await sitting.take()
            arms = {name: own for name, own in sitting.arms.items() if name in randomised}
            found[row] = [
                {"row": row + 1, "question": name, "mind": mind, "arms": arms or None}
                | each.model_dump(include=set(_COLUMNS) - {"arms"})
                | {
                    "value": None
                    if each.missing
                    else kind_of(people.questions[name]).number(each.answer)
                }
                for name, each in sitting.responses.items()
            ]

        await inquiry.each(rows, ask, progress, "Surveying")
    for note in people.left_out():
        progress.note(note)
    answers = [answer for row in rows for answer in found[row]]
    write_csv(draft := folder / MEASURES / ANSWERS, answers, _COLUMNS)
    keep_earlier(draft, folder / ANSWERS)
    return answers, mind
