"""MultiAgentBench's database tasks: what is wrong with each database, and the benchmark's score."""

from functools import partial
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from graphville.faults import describe
from graphville.teams.database.faults import WORKLOADS
from graphville.teams.tasks.task import SEPARATOR, Brief, Database, Fault, Mark, Task
from graphville.text.words import clip, one_line

# The benchmark's scorer takes two causes from an answer, even where the task asks for three.
MOST_COUNTED = 2


class _Environment(BaseModel):
    init_sql: str
    anomalies: list[Fault] = Field(max_length=5)


class _Question(BaseModel):
    labels: list[str] = Field(min_length=2, max_length=50)
    root_causes: list[str] = Field(min_length=1)
    number_of_labels_pred: int = Field(ge=1)


class _Row(BaseModel):
    environment: _Environment
    task: _Question


def database_task(row: dict[str, Any], brief: Brief) -> Task:
    try:
        given = _Row.model_validate(row)
    except ValidationError as error:
        raise ValueError(" ".join(map(str, describe(error, _Row)))) from None
    environment, question = given.environment, given.task
    if unknown := [f.anomaly for f in environment.anomalies if f.anomaly not in WORKLOADS]:
        known = ", ".join(WORKLOADS)
        raise ValueError(f"the anomaly {clip(unknown[0], 60)} is not one of: {known}.")
    labels, picks = tuple(dict.fromkeys(question.labels)), question.number_of_labels_pred
    if any(not label or label != one_line(label) or SEPARATOR in label for label in labels):
        raise ValueError("each of task.labels should be a name on one line, with no semicolon.")
    if not set(question.root_causes) <= set(labels):
        raise ValueError("task.root_causes should be among task.labels.")
    if picks >= len(labels):
        raise ValueError("task.number_of_labels_pred should be less than the number of labels.")
    # Only the opening line differs between tasks. With it last, a server caches all the rest.
    opening, _, instructions = brief.text.partition("\n")
    text, subject = f"{instructions}\n{opening}".strip(), f"Slow database: {clip(opening, 100)}"
    form = {"form": "several", "choices": labels, "picks": picks, "subject": subject}
    counted = min(picks, max(MOST_COUNTED, len(question.root_causes)))
    return Task(
        brief.model_copy(update={"text": text, **form}),
        partial(_mark, frozenset(question.root_causes), counted),
        database=Database(brief.id, environment.init_sql, tuple(environment.anomalies)),
        chance=100 * counted / len(labels),
    )


def _mark(causes: frozenset[str], counted: int, answer: str) -> Mark:
    """The share of the true causes that are among the first guesses. It never names a cause."""
    found = len(causes.intersection(answer.split(SEPARATOR)[:counted]))
    feedback = f"true causes found: {found} of {len(causes)}"
    return Mark(score=100 * found / len(causes), feedback=feedback)
