"""Reads a file of tasks, in JSON Lines or as one JSON array: a user's, or MultiAgentBench's."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from graphville.errors import InputError
from graphville.scenario.yaml_file import read_text
from graphville.teams.tasks.database import database_task
from graphville.teams.tasks.scorer import Scorer
from graphville.teams.tasks.task import Brief, Mark, Task, matches
from graphville.text.words import one_line

MOST_TASKS, LONGEST_TASK, MOST_CHOICES, MOST_CRITERIA = 10_000, 100_000, 200, 10
MOST_MEMBERS = 25
CRITERIA = {
    "coding": ("instruction following", "executability", "consistency", "quality"),
    "research": ("innovation", "safety", "feasibility"),
}
OWN_CRITERIA = ("correctness", "completeness", "clarity")
_TEXT_KEYS = ("task", "question", "prompt")
# The words with which every task of a MultiAgentBench file opens.
_PREAMBLE = re.compile(
    r"(?s)^.{0,300}(?:\*\*Introduction\*\*|Software Development Task:)\s*"
    r"(?i:\d?\.? ?introduction\s*)?"
)

Row = dict[str, Any]


def read_tasks(path: Path, scorer: Scorer | None) -> list[Task]:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give a JSON Lines file of tasks, or helpdesk.")
    text = re.sub(r"\r\n?", "\n", read_text(path))
    is_array = text.lstrip().startswith("[")
    rows = _items(text, path) if is_array else _lines(text)
    if not 0 < len(rows) <= MOST_TASKS:
        raise InputError(f"{path} has {len(rows):,} tasks. Give it from 1 to {MOST_TASKS:,}.")
    tasks, unit = [], "item" if is_array else "line"
    for number, row in rows.items():
        try:
            tasks.append(_task(_parsed(row, unit), str(number), scorer))
        except ValueError as error:
            raise InputError(f"{path}, {unit} {number}: {error}") from None
    return tasks


def _lines(text: str) -> dict[int, str]:
    return {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}


def _items(text: str, path: Path) -> dict[int, str]:
    try:
        return dict(enumerate(map(json.dumps, json.loads(text)), 1))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} begins as a JSON array, but is not one: {error}.") from None


def _parsed(text: str, unit: str) -> Row:
    try:
        row = json.loads(text)
        json.dumps(row, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        example = '{"task": "2+2?", "answer": "4"}'
        raise ValueError(f"each {unit} should be a JSON object, like {example}.")
    return row


def _task(row: Row, line: str, scorer: Scorer | None) -> Task:
    from_benchmark = isinstance(row.get("task"), dict)
    task = _benchmark_task(row, line) if from_benchmark else _own_task(row, line, bool(scorer))
    if len(task.brief.text) > LONGEST_TASK:
        raise ValueError(f"the task is over the limit of {LONGEST_TASK:,} characters.")
    return (
        replace(task, mark=partial(scorer.mark, row), criteria=(), chance=None) if scorer else task
    )


def _benchmark_task(row: Row, line: str) -> Task:
    scenario, task, agents = row.get("scenario"), row["task"], row.get("agents") or []
    if scenario not in (*CRITERIA, "database"):
        raise ValueError("of MultiAgentBench's scenarios, coding, research and database can run.")
    content = _text(task.get("content"), "task.content")
    if not isinstance(agents, list) or not all(isinstance(agent, dict) for agent in agents):
        raise ValueError("agents should be a list of objects, each with a profile.")
    text = _unindented(content)
    form = _unindented(str(task.get("output_format") or ""))
    # The research tasks have their form in the content already.
    is_repeated = one_line(form)[-200:] in one_line(text)
    brief = Brief(
        id=str(row.get("task_id") or line),
        text=text if is_repeated else f"{text}\n\n{form}",
        form="long",
        profiles=tuple(one_line(str(a.get("profile") or "")) for a in agents[:MOST_MEMBERS]),
        subject=_PREAMBLE.sub("", text),
    )
    if scenario == "database":
        return database_task(row, brief)
    return Task(brief, criteria=CRITERIA[str(scenario)])


def _own_task(row: Row, line: str, has_scorer: bool) -> Task:
    text = _text(next((row[key] for key in _TEXT_KEYS if key in row), None), "task")
    name, labelled = str(row.get("id", line)), _choices(row.get("choices", row.get("options")))
    choices, given = tuple(labelled.values()), row.get("answer")
    if has_scorer:
        form: Any = "choice" if choices else "long" if given is None else "short"
        return Task(Brief(id=name, text=text, form=form, choices=choices))
    if given is None:
        if choices or "criteria" not in row:
            raise ValueError("give it an answer, or criteria for a judge, or use --scorer.")
        criteria = _texts(row["criteria"] or list(OWN_CRITERIA), "criteria", MOST_CRITERIA)
        labels = tuple(dict.fromkeys(re.sub(r'[|{}"]', "", each) for each in criteria))
        return Task(Brief(id=name, text=text, form="long"), criteria=labels)
    answers = _texts(given, "answer", MOST_CHOICES)
    if choices:
        answers = [_choice_meant(answer, labelled) for answer in answers]
    feedback = _text(row["feedback"], "feedback") if row.get("feedback") else ""
    brief = Brief(id=name, text=text, form="choice" if choices else "short", choices=choices)
    return Task(brief, partial(_mark, answers, one_line(feedback), bool(choices)))


def _mark(answers: list[str], feedback: str, is_choice: bool, answer: str) -> Mark:
    right = answer in answers if is_choice else any(matches(answer, each) for each in answers)
    return Mark(score=100 * right, feedback=feedback, right=answer if right else answers[0])


def _choices(given: Any) -> dict[str, str]:
    """By their labels, which for a list are A, B, C and so on."""
    if not given:
        return {}
    texts = _texts(
        list(given.values()) if isinstance(given, dict) else given, "choices", MOST_CHOICES
    )
    if len(set(texts)) < max(2, len(texts)):
        raise ValueError("choices should be two or more, and all different.")
    labels = given if isinstance(given, dict) else [*ascii_uppercase, *texts[26:]]
    return dict(zip(labels, texts, strict=False))


def _choice_meant(answer: str, labelled: dict[str, str]) -> str:
    if answer in labelled.values():
        return answer
    alike = [choice for choice in labelled.values() if matches(answer, choice)]
    if meant := labelled.get(answer) or next(iter(alike), None):
        return meant
    raise ValueError("the answer is not among the choices. Give a choice's text, or its letter.")


def _texts(given: Any, key: str, most: int) -> list[str]:
    values = given if isinstance(given, list) else [given]
    if not 0 < len(values) <= most:
        raise ValueError(f"{key} should list from 1 to {most}.")
    plain = (json.dumps(v) if isinstance(v, int | float) else v for v in values)
    return [one_line(_text(value, key)) for value in plain]


def _text(value: Any, key: str) -> str:
    if not isinstance(value, str) or not one_line(value):
        raise ValueError(f"{key} should be text, and not empty.")
    return value.strip()


def _unindented(text: str) -> str:
    """Deep indentation costs tokens, and in these tasks says nothing."""
    return re.sub(r"(?m)^ {8,}", "", text).strip()
