"""Which questions are held out, what else would give them away, and what people answered."""

import re
from collections.abc import Collection, Sequence

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.kinds.kind import Answer
from graphville.lab.surveys.rows import People
from graphville.scenario.questionnaire import (
    LARGEST,
    Questionnaire,
    SurveyStep,
    each_step,
    questions_in,
)
from graphville.scenario.scales import is_no_view, is_scale, off_scale
from graphville.scenario.tables.numbers import decimal_marks, readings
from graphville.scenario.tables.sheet import column_name
from graphville.scenario.tables.table import listing
from graphville.text.words import clip

# The share of typed answers that must be numbers, for the question to be asked as one.
MOSTLY = 0.9
# Whoever types 45% means what another means by 45.
_UNIT = re.compile(r"^[$€£¥] ?| ?[%$€£¥]$")


def named(people: People, tags: Sequence[str]) -> dict[str, str]:
    """The questions that the tags name, in the questionnaire's order, each with its tag as typed.
    The tag of a matrix names all of its rows."""
    steps = list(each_step(people.questionnaire.questions))
    path, found = people.table.path, dict[str, str]()
    for tag in filter(None, (tag.strip() for listed in tags for tag in listed.split(","))):
        key = column_name(tag)
        names = [name for step in steps if step.name == key for name in step.parts(key)]
        names = names or [n for n in (key, people.source(key).question) if n in people.questions]
        if not names:
            asked = [step.name or "" for step in steps if step.ask]
            hint = did_you_mean(key, asked) or f" It has: {listing(asked, 40)}."
            raise InputError(f"The questionnaire has no question called '{tag}' to hold out.{hint}")
        if not (names := [name for name in names if name in people.columns_of]):
            raise InputError(f"{path} has no column for the question '{tag}'.")
        found |= {n: tag + n[len(key) :] if n.startswith(key) else tag for n in names}
    if not found:
        raise InputError("Name the questions to predict, as in --hold-out Q12,Q13.")
    return {name: found[name] for name in people.questions if name in found}


def giveaways(questionnaire: Questionnaire, held: Collection[str]) -> set[str]:
    """The questions and fields that quote a held-out answer, or that only some answers lead to."""
    found = set(held)

    def walk(steps: Sequence[SurveyStep]) -> None:
        for step in steps:
            if found.intersection(step.needs()):
                fields = (name for inner in each_step([step]) for name in inner.set or ())
                found.update(questions_in([step]), fields)
            walk(step.block or step.shuffle or ())

    walk(questionnaire.questions)
    return found - set(held)


def as_answered(people: People, held: Collection[str]) -> Questionnaire:
    """Fills in what the questionnaire leaves unsaid. Choices are in their written order, some are
    off the scale, and a box in which people typed numbers asks for a number."""

    def is_numeric(name: str) -> bool:
        typed = list(filter(None, _cells(people, name)))
        numbers = _numbers(typed)
        return sum(cell in numbers for cell in typed) >= max(1, MOSTLY * len(typed))

    def changed(step: SurveyStep) -> SurveyStep:
        names = [name for name in step.parts(step.name or "") if name in held]
        if step.text and names and all(map(is_numeric, names)):
            return step.model_copy(update={"text": None, "number": (-LARGEST, LARGEST)})
        if step.choices:
            off = off_scale(step.choices) if step.off_scale is None else step.off_scale
            usual = "scale" if is_scale([c for c in step.choices if c not in off]) else "fixed"
            return step.model_copy(update={"off_scale": off, "order": step.order or usual})
        inner = {k: list(map(changed, v)) for k in ("block", "shuffle") if (v := getattr(step, k))}
        return step.model_copy(update=inner)

    steps = list(map(changed, people.questionnaire.questions))
    return people.questionnaire.model_copy(update={"questions": steps})


def real_answers(people: People, name: str) -> dict[int, Answer]:
    """By row. Words where a number was to be typed, and a "Don't know" that was no choice, are no
    answer."""
    kind, table = kind_of(people.questions[name]), people.table
    answers: dict[int, Answer] = {}
    cells = _cells(people, name)
    numbers = _numbers(cells) if people.questions[name].number else {}
    for row, (line, cell) in enumerate(zip(table.lines, cells, strict=True)):
        try:
            answers |= {row: kind.read(str(numbers.get(cell, cell)))} if cell else {}
        except ValueError as wanted:
            if kind.farthest() is not None and not is_no_view(cell):
                raise InputError(
                    f"{table.path}, line {line}: '{clip(cell, 60)}' is not an answer to '{name}', "
                    f"which takes {clip(str(wanted), 300)}. Does the questionnaire match this file?"
                ) from None
    return answers


def _cells(people: People, name: str) -> list[str]:
    return [people.answer(row, name) for row in range(len(people.table.lines))]


def _numbers(cells: Sequence[str]) -> dict[str, float]:
    """What the cells that are numbers are worth. 1,500 has a decimal comma if the others do."""
    bare = {cell: _UNIT.sub("", cell) for cell in cells}
    mark = "," if decimal_marks(list(bare.values())) == {","} else "."
    found = {cell: readings(text) for cell, text in bare.items()}
    return {cell: own.get(mark, max(own.values())) for cell, own in found.items() if own}
