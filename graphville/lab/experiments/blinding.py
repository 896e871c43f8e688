"""Sheets of answers for raters, who must not know which condition gave which."""

import json
import secrets
import string
from collections import defaultdict
from pathlib import Path

from graphville.errors import InputError
from graphville.lab.experiments.results import ANSWERS
from graphville.lab.reports.tables import Row, read_csv, write_csv
from graphville.scenario.linking import match_name
from graphville.text.words import one_line

KEYS = "blind-key.json"
SHEET_COLUMNS = ("item", "resident", "question", "label", "answer", "rank")
# One resident's answers to one question on one seed, by condition.
Comparison = dict[str, Row]
Ranks = dict[str, float]


def comparisons(folder: Path, added: dict[str, Path]) -> list[Comparison]:
    """`added` names files of answers written by people, each to stand as a condition."""
    path = folder / ANSWERS
    if not path.is_file():
        raise InputError(f"{folder} has no answers. Run an experiment that has `questions` first.")
    found: dict[tuple[int, str, str], Comparison] = defaultdict(dict)
    for row in map(json.loads, path.read_text("utf-8").rstrip("\n").split("\n")):
        found[row["seed"], row["resident"], row["question"]][row["condition"]] = row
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
    usable = [c for c in found.values() if 1 < len(c) <= len(string.ascii_uppercase)]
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
    for comparison in dice.sample(items, len(items)):
        item = f"q{len(key) + 1}"
        key[item] = dict(
            zip(
                string.ascii_uppercase, dice.sample(list(comparison), len(comparison)), strict=False
            )
        )
        rows += [
            comparison[name] | {"item": item, "label": label} for label, name in key[item].items()
        ]
    (folder / KEYS).write_text(json.dumps(key, indent=1), "utf-8")
    write_csv(sheet, rows, SHEET_COLUMNS)
    return len(items)


def read_sheet(folder: Path, sheet: Path) -> list[Ranks]:
    """Items left wholly blank are passed over. Equal ranks are ties."""
    key, ranked = _key(folder), defaultdict[str, Ranks](dict)
    for line, row in read_csv(sheet, ("item", "label", "rank")):
        condition = key.get(row["item"].lower(), {}).get(row["label"].upper())
        if condition is None:
            raise InputError(
                f"{sheet}, line {line}: this row is not from a sheet made for {folder}."
            )
        if rank := row["rank"].replace(",", ".").removesuffix(".0"):
            if not rank.isdecimal() or not 1 <= int(rank) <= len(key[row["item"].lower()]):
                raise InputError(
                    f"{sheet}, line {line}: a rank runs from 1, the best, to the number of answers."
                )
            ranked[row["item"].lower()][condition] = int(rank)
    for item, ranks in ranked.items():
        if len(ranks) != len(key[item]):
            raise InputError(
                f"{sheet}: item {item} is only partly ranked. Rank all its answers, or none."
            )
    return list(ranked.values())


def _key(folder: Path) -> dict[str, dict[str, str]]:
    path = folder / KEYS
    return dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}
