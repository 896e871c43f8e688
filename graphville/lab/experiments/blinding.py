"""Sheets of answers for raters, who must not know which condition gave which."""

import json
import secrets
import string
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from graphville.errors import InputError
from graphville.files import write_whole
from graphville.lab.experiments.folder import ANSWERS, FIRST_VERSION, results_of
from graphville.lab.questioning.answers import KeptAnswer, read_answers
from graphville.lab.questioning.inquiry import RULES
from graphville.lab.reports.tables import Row, read_csv, write_csv
from graphville.runs.storage.log import LOG_NAME
from graphville.scenario.json_file import read_json
from graphville.scenario.linking import match_name
from graphville.text.words import one_line, words

KEYS = "blind-key.json"
SHEET_COLUMNS = ("item", "resident", "question", "label", "answer", "rank")
# One resident's answers to one question on one occasion, by condition.
Comparison = dict[str, Row]
Ranks = dict[str, float]
_SHOWN = ("resident", "question", "answer")


class _AnswerRow(BaseModel):
    condition: str
    seed: int
    run: str
    resident: str
    question: str
    answer: str


def comparisons(folder: Path, added: dict[str, Path]) -> list[Comparison]:
    """`added` names files of answers written by people, each to stand as a condition."""
    path = folder / ANSWERS
    if not path.is_file():
        raise InputError(
            f"{folder} has no answers. Run an experiment that has `questions` first, or interview "
            f"a run's residents with --out {path}."
        )
    # By the seed, or by the time of an interview.
    found: dict[tuple[object, str, str], Comparison] = defaultdict(dict)
    for row in _interviews_in(path) if (folder / LOG_NAME).is_file() else _answers_in(path):
        occasion = row.get("time") or row["seed"]
        found[occasion, row["resident"], row["question"]][row["condition"]] = row
    residents = list(dict.fromkeys(resident for _, resident, _ in found))
    for name, file in added.items():
        if any(name in comparison for comparison in found.values()):
            raise InputError(f"There is already a condition called '{name}'.")
        for line, row in read_csv(file, ("resident", "question", "answer")):
            asked = match_name(row["resident"], residents), one_line(row["question"]).casefold()
            matching = [
                c for (_, who, question), c in found.items() if (who, question.casefold()) == asked
            ]
            if not matching or not row["answer"]:
                raise InputError(
                    f"{file}, line {line}: this answers no question put to that resident."
                )
            for comparison in matching:
                comparison[name] = next(iter(comparison.values())) | {
                    "answer": one_line(row["answer"])
                }
    if any(len(c) > len(string.ascii_uppercase) for c in found.values()):
        raise InputError("Answers are lettered, so at most 26 conditions can be ranked together.")
    usable = [c for c in found.values() if len(c) > 1]
    if not usable:
        raise InputError(
            "No question was answered under two conditions, so there is nothing to rank."
        )
    return usable


def write_sheet(folder: Path, sheet: Path, added: dict[str, Path]) -> int:
    """The key stays in the experiment's folder. The shuffle is unseeded, so nobody can redo it."""
    if sheet.exists():
        raise InputError(f"{sheet} is already there. Choose another --out.")
    dice, key, rows = secrets.SystemRandom(), _key(folder), []
    items = comparisons(folder, added)
    # It ties the items to this key, so that another study's sheet cannot pass for this one's.
    batch = "".join(dice.choices(string.ascii_lowercase, k=6))
    for comparison in dice.sample(items, len(items)):
        item = f"q{len(key) + 1}-{batch}"
        key[item] = dict(
            zip(
                string.ascii_uppercase, dice.sample(list(comparison), len(comparison)), strict=False
            )
        )
        rows += [
            comparison[name] | {"item": item, "label": label} for label, name in key[item].items()
        ]
    write_whole(folder / KEYS, json.dumps(key, indent=1))
    sheet.parent.mkdir(parents=True, exist_ok=True)
    write_csv(sheet, rows, SHEET_COLUMNS)
    return len(items)


def read_sheet(folder: Path, sheet: Path) -> list[Ranks]:
    """Items that are left wholly blank are skipped. Equal ranks are ties."""
    key, ranked = _key(folder), defaultdict[str, Ranks](dict)
    is_own = _check_by_text(folder) if any("-" not in item for item in key) else None
    for line, row in read_csv(sheet, ("item", "label", "rank")):
        item, here = row["item"].lower(), f"{sheet}, line {line}"
        condition = key.get(item, {}).get(row["label"].upper())
        if condition is None or (is_own and "-" not in item and not is_own(condition, row)):
            raise InputError(
                f"{here}: this row is not from a sheet made for {folder}. Give the folder that "
                "`graphville blind` made this sheet from."
            )
        if rank := row["rank"].replace(",", ".").removesuffix(".0"):
            if not rank.isdecimal() or len(rank) > 2 or not 1 <= int(rank) <= len(key[item]):
                raise InputError(f"{here}: a rank runs from 1, the best, to the number of answers.")
            if condition in ranked[item]:
                raise InputError(
                    f"{here}: answer {row['label']} of item {item} is ranked twice. Give each "
                    "rater's sheet as a file of its own."
                )
            ranked[item][condition] = int(rank)
    for item, ranks in ranked.items():
        if len(ranks) != len(key[item]):
            raise InputError(
                f"{sheet}: item {item} is only partly ranked. Rank all its answers, or none."
            )
    return list(ranked.values())


def _check_by_text(folder: Path) -> Callable[[str, Row], bool]:
    """Version 0.1.0 numbered every study's items alike, so only the text tells its sheets apart."""
    saved = results_of(folder, FIRST_VERSION) / ANSWERS
    rows = _answers_in(saved if saved.is_file() else folder / ANSWERS)
    given: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        given[row["condition"]].append({key: words(row[key]) for key in _SHOWN})

    def is_own(condition: str, row: Row) -> bool:
        shown = {key: words(row[key]) for key in _SHOWN if key in row}
        # Answers that people wrote are not in the folder.
        return condition not in given or any(
            all(answer[key] == text for key, text in shown.items()) for answer in given[condition]
        )

    return is_own


def _answers_in(path: Path) -> list[Row]:
    try:
        lines = path.read_bytes().splitlines()
        return [_AnswerRow.model_validate_json(line).model_dump() for line in lines if line.strip()]
    except ValidationError:
        raise InputError(f"{path} is damaged. Run the experiment again to rewrite it.") from None


def _interviews_in(path: Path) -> list[Row]:
    """A condition is what was hidden, with the role and the mind if there were several. An answer
    that the rules gave for a failing model is missing."""
    answers = read_answers(path)
    modelled = {answer.interview for answer in answers if answer.mind != RULES}
    answers = [each for each in answers if each.mind != RULES or each.interview not in modelled]
    varied = [key for key in ("role", "mind") if len({getattr(a, key) for a in answers}) > 1]

    def condition(answer: KeptAnswer) -> str:
        hidden = f"no {' or '.join(answer.hide)}" if answer.hide else "full"
        return ", ".join([hidden, *(str(getattr(answer, key)) for key in varied)])

    return [
        answer.model_dump(include={*_SHOWN, "time"}) | {"condition": condition(answer), "run": "."}
        for answer in answers
    ]


def _key(folder: Path) -> dict[str, dict[str, str]]:
    """For each item, the condition behind each label."""
    path = folder / KEYS
    return read_json(path, dict[str, dict[str, str]]) if path.exists() else {}
