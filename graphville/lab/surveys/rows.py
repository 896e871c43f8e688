"""The people of a table, as respondents who have no town around them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from graphville.errors import InputError
from graphville.lab.authoring.respondents import LIKELY, WEIGHT
from graphville.lab.questioning.inquiry import Inquiry
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.simplifying import is_a_formality, is_small, portrait_of, restated
from graphville.lab.surveys.sitting import Briefed
from graphville.minds.journal import Origin
from graphville.minds.question import Embed
from graphville.questions.portrait import ASKED
from graphville.questions.survey import Said, transcript
from graphville.scenario.contact_details import masked
from graphville.scenario.interviews import read_interview
from graphville.scenario.questionnaire import (
    BETWEEN,
    PIPED,
    Questionnaire,
    SurveyStep,
    each_step,
    questions_in,
)
from graphville.scenario.tables.residents import is_an_interview
from graphville.scenario.tables.sheet import Source, squashed, with_ends
from graphville.scenario.tables.table import Table, listing, read_table
from graphville.text.words import clip

# A prompt is measured in bytes. So many are kept for the instruction and the reply.
BYTES_A_TOKEN, KEPT_FREE = 3, 2000
# In bytes: about seven short sentences. One that is not `AKIN` to the question misleads it.
HEEDED_BY_A_SMALL_MODEL, AKIN = 300, 0.33
QUOTED = 40
_FIELD = re.compile(r"\[([^\[\]]+)\]")


def read_people(path: Path, questionnaire: Questionnaire, qsf: Path | None = None) -> Table:
    table = read_table(path, [*LIKELY, *questions_in(questionnaire.questions)], qsf)
    if table.faults:
        raise table.document().refuse(table.faults)
    if problem := questionnaire.name_problem(table.columns):
        raise InputError(f"The questionnaire does not fit {path}: {problem}")
    return table


@dataclass
class People:
    """With `has_answered`, the table holds their answers to this very questionnaire, and only the
    questions in `asked` are put to them. The columns in `hidden` reach no prompt."""

    table: Table
    questionnaire: Questionnaire
    context: int
    hidden: Collection[str] = ()
    included: Collection[str] = ()
    asked: Collection[str] = ()
    has_answered: bool = False
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        table, steps = self.table, list(each_step(self.questionnaire.questions))
        self.questions = questions_in(self.questionnaire.questions)
        self.columns_of: dict[str, list[str]] = {}
        for column in table.columns:
            self.columns_of.setdefault(self.source(column).question, []).append(column)
        withheld = table.withheld([*self.included, *self.hidden, "age", "traits", "interview"])
        # An arm is told by what it shows, and never by its name.
        design = {
            name for step in steps for name in (step.shuffle and step.name, *(step.set or ()))
        }
        others = (c for c in table.columns if c not in (*withheld, *self.included, *self.hidden))
        withheld += [column for column in others if column in design or WEIGHT.fullmatch(column)]
        if withheld:
            self.notes.append(
                f"These columns reach no prompt, unless --include names them: {listing(withheld)}."
            )
        self.known = [c for c in table.columns if c not in withheld and c not in self.hidden]
        private = [*(c for c in table.personal if c not in self.included), *self.hidden]
        self.private = {name for c in private for name in (c, self.source(c).question)}
        self._wording = {column: self._worded(column) for column in self.known}
        asked = (q for name, q in self.questions.items() if name in self.asked or not self.asked)
        longest = max((" ".join([q.ask, *q.options]) for q in asked), key=len)
        texts = "".join([longest, *(step.show or "" for step in steps)]).encode()
        # What is left of a prompt for the person, who always gets a third of it.
        self.room = max(self.context, BYTES_A_TOKEN * self.context - KEPT_FREE - len(texts))
        self.crowded, self.formalities = set[int](), set[str]()

    def left_out(self) -> Iterator[str]:
        """Notes on what the model was not shown, once the people have been asked."""
        if self.crowded:
            yield (
                f"The answers of {len(self.crowded):,} people do not fit the model's `context`, so "
                "each question was asked with those nearest to it. Raise that setting to use them "
                "all."
            )
        if self.formalities:
            texts = [f'"{clip(text, QUOTED)}"' for text in sorted(self.formalities)]
            yield (
                "The small model took these texts for formalities, and answered without them: "
                f"{listing(texts)}. To show it everything, set `scaffolding: examples`."
            )

    def source(self, column: str) -> Source:
        return self.table.sources.get(column, Source(column))

    def cell(self, row: int, name: str) -> str:
        """The answer to a question, from all of its columns."""
        own = [(self.source(c), self.table.columns[c][row]) for c in self.columns_of.get(name, ())]
        own = [(source, cell) for source, cell in own if cell and not source.is_aside]
        if not any(source.option for source, _ in own):
            return own[0][1] if own else ""
        ticked = [(cell.zfill(9), source.option) for source, cell in own if cell not in ("No", "0")]
        return BETWEEN.join(option for _, option in sorted(ticked))

    def answer(self, row: int, name: str) -> str:
        """As `cell`, with the questionnaire's own spelling of each choice where it has one."""
        cell, question = self.cell(row, name), self.questions.get(name)
        if not (cell and question and question.options) or cell in question.options:
            return cell
        for option in question.options:
            if _FIELD.sub("", cell).replace("|", "/") == PIPED.sub("", option):
                return option
        with suppress(ValueError):
            return str(kind_of(question).read(cell))
        return cell

    def respondent(self, row: int, is_told: bool = True) -> "Row":
        values = {name: self.answer(row, name) for name in self.columns_of}
        return Row(self, row, values, list(self._said(row, values)) if is_told else [])

    def _worded(self, column: str) -> str:
        question = self.questions.get(column) if self.has_answered else None
        if not question or column in self.table.sources:
            return self.table.wording.get(column, column)
        ask, bounds = PIPED.sub(r"[\1]", question.ask), question.scale or question.number
        ends = zip(bounds or (), question.labels or ("", ""), strict=False)
        labels = [f"{end:g} ({label})" if label else f"{end:g}" for end, label in ends]
        return f"{ask} (from {' to '.join(labels)})" if labels else with_ends(ask, question.options)

    def _said(self, row: int, values: dict[str, str]) -> Iterator[Said]:
        def filled(found: re.Match[str]) -> str:
            name = found[1].lower()
            return found[0] if name in self.private else values.get(name) or found[0]

        for column, wording in self._wording.items():
            cell = self.table.columns[column][row]
            if column == "interview" and is_an_interview(cell):
                hide = str if column in self.included else masked
                said = read_interview(cell, self.table.path.parent)
                yield from ((hide(each["question"]), hide(each["answer"])) for each in said)
            elif cell:
                yield _FIELD.sub(filled, wording), cell


@dataclass
class Row:
    people: People
    position: int
    recorded: dict[str, str]
    answers: list[Said]

    def __post_init__(self) -> None:
        people = self.people
        self.line = people.table.lines[self.position]
        self.name = f"row {self.position + 1}"
        self.origin, self.private = Origin(0, self.name, "survey"), people.private
        unknown = people.asked if people.has_answered else people.questions
        self.values = {name: cell for name, cell in self.recorded.items() if name not in unknown}
        self._simplified: tuple[list[Said], list[Said]] | None = None

    async def brief(self, question: str, inquiry: Inquiry) -> Briefed:
        if not is_small(inquiry.settings):
            return {"profile": self._told(self.answers, question, inquiry)}, lambda cited: []
        facts, portrait = self._simplified = self._simplified or await self._simplify(inquiry)
        nearest = _fitting(facts, question, HEEDED_BY_A_SMALL_MODEL, inquiry.embed, AKIN)
        return {"nearest": list(dict.fromkeys([*portrait, *nearest]))}, lambda cited: []

    async def _simplify(self, inquiry: Inquiry) -> tuple[list[Said], list[Said]]:
        """The answers as sentences and, if they are too many to heed, a portrait."""
        facts = [await restated(said, inquiry) for said in self.answers]
        if _size(facts) <= HEEDED_BY_A_SMALL_MODEL:
            return facts, []
        telling = _fitting(facts, ASKED, HEEDED_BY_A_SMALL_MODEL, inquiry.embed)
        return facts, await portrait_of(telling, inquiry)

    def _told(self, answers: list[Said], question: str, inquiry: Inquiry) -> list[Said]:
        if _size(answers) > self.people.room:
            self.people.crowded.add(self.position)
        return _fitting(answers, question, self.people.room, inquiry.embed)

    async def reads(self, text: str, inquiry: Inquiry) -> bool:
        if is_small(inquiry.settings) and await is_a_formality(text, inquiry):
            self.people.formalities.add(text)
        return text not in self.people.formalities

    def is_asked(self, question: str) -> bool:
        if not self.people.has_answered:
            return True
        return question in self.people.asked and bool(self.recorded.get(question))

    def arms_in(self, shuffle: SurveyStep) -> list[str]:
        """From a column that names them, or else from the fields and the answers of each arm."""
        if not self.people.has_answered:
            return []
        name, arms = shuffle.name or "", shuffle.arms
        cell = self.people.table.orders.get(name, {}).get(self.line) or self.recorded.get(name, "")
        by_name = {squashed(arm): arm for arm in arms}
        named = [by_name[n] for n in map(squashed, cell.split("|")) if n in by_name]
        if named or not shuffle.pick:
            return named
        signs = {arm: self._signs(step) for arm, step in arms.items()}
        shared = set.intersection(*signs.values())
        found = [arm for arm in arms if signs[arm] - shared]
        most = max(map(len, signs.values()))
        found = [arm for arm in found if shuffle.pick > 1 or len(signs[arm]) == most]
        return found if len(found) <= shuffle.pick else []

    def _signs(self, arm: SurveyStep) -> set[str]:
        """What the row has that this arm would have given it."""
        fields = (pair for step in each_step([arm]) for pair in (step.set or {}).items())
        given = {k for k, v in fields if v and self.recorded.get(k, "").casefold() == v.casefold()}
        return given | {name for name in questions_in([arm]) if self.recorded.get(name)}


def _fitting(
    answers: list[Said], question: str, room: int, embed: Embed, least: float = -1
) -> list[Said]:
    """All the answers, if they fit. Otherwise the nearest to the question in meaning: one, and more
    while they fit, but none with a cosine below `least`."""
    if _size(answers) <= room:
        return answers
    kept = set[Said]()
    nearness = embed([" ".join(said).strip() for said in answers]) @ embed([question])[0]
    for n in (-nearness).argsort(kind="stable"):
        room -= _size([answers[n]])
        if (kept and room < 0) or nearness[n] < least:
            break
        kept.add(answers[n])
    return [said for said in answers if said in kept]


def _size(said: list[Said]) -> int:
    return len("\n".join(transcript(said)).encode())
