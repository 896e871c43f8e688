"""What a questionnaire may hold: questions, texts, randomisers and conditions."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from graphville.faults import did_you_mean
from graphville.scenario.part import Part
from graphville.scenario.selection import AttributeNames, Value, Values
from graphville.scenario.values import LONGEST_ABOUT, Name, Passage, Text, listed

MOST_POINTS, MOST_CHOICES, MOST_QUESTIONS, LARGEST = 101, 300, 2000, 999_999_999
# Between the parts of an answer that has several. No choice may hold it.
BETWEEN = " | "
PIPED = re.compile(r"\$\{([^{}]+)\}")
_KINDS = ("scale", "choices", "number", "several", "rank", "text")
_ACTIONS = ("ask", "show", "set", "block", "shuffle", "end")


def _bounds(value: Any) -> Any:
    if isinstance(value, dict) and set(value) == {"min", "max"}:
        return value["min"], value["max"]
    ends = value.split(",") if isinstance(value, str) else value
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise ValueError("should be its two ends, like [1, 7].")
    return ends


def _numbered(rows: Any) -> Any:
    return {str(n): row for n, row in enumerate(rows, 1)} if isinstance(rows, list) else rows


Bound = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Key = Annotated[Name, AfterValidator(str.lower)]
Options = Annotated[list[Value], Field(min_length=2, max_length=MOST_CHOICES), listed(",\uff0c")]
Wording = Annotated[Passage, Field(max_length=LONGEST_ABOUT)]
Rows = Annotated[
    dict[Key, Text],
    Field(min_length=1, max_length=MOST_CHOICES),
    BeforeValidator(_numbered, json_schema_input_type=list[str] | dict[str, str]),
]


class SurveyQuestion(Part):
    ask: Wording = ""
    scale: Annotated[tuple[int, int], BeforeValidator(_bounds)] | None = None
    number: Annotated[tuple[Bound, Bound], BeforeValidator(_bounds)] | None = None
    choices: Options | None = None
    several: Options | None = Field(None, description="The answer is one or more of these.")
    rank: Options | None = Field(None, description="The answer puts these in order.")
    text: bool | None = Field(None, description="The answer is in the resident's own words.")
    rows: Rows | None = Field(None, description="The question is asked about each of these.")
    labels: Annotated[tuple[Text, Text], BeforeValidator(_bounds)] | None = Field(
        None, description="What the ends of the scale mean, like [not at all, completely]."
    )
    at_most: int | None = Field(None, ge=1, description="How many of `several` may be chosen.")
    order: Literal["random", "fixed", "scale"] | None = Field(
        None, description="How the options are shown. `scale` says that they are points on one."
    )
    off_scale: Values | None = Field(None, description="Choices such as Don't know.")

    @field_validator("scale", "number")
    @classmethod
    def _rises(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and ends[0] > ends[1]:
            raise ValueError(f"is reversed. Put the lower end first: [{ends[1]:g}, {ends[0]:g}].")
        if ends and ends[0] == ends[1]:
            raise ValueError("needs two different ends, like [1, 7].")
        return ends

    @field_validator("choices", "several", "rank")
    @classmethod
    def _can_be_told_apart(cls, choices: list[str] | None) -> list[str] | None:
        if choices and len(set(map(str.casefold, choices))) < len(choices):
            raise ValueError("has the same choice twice.")
        if any("|" in choice or not any(map(str.isalnum, choice)) for choice in choices or ()):
            raise ValueError("each needs a letter or a digit, and no '|'.")
        return choices

    @model_validator(mode="after")
    def _has_one_kind_of_answer(self) -> Self:
        if not self.ask:
            if any(getattr(self, key) for key in SurveyQuestion.model_fields):
                raise ValueError("needs `ask`, with the question.")
            return self
        if sum(bool(getattr(self, key)) for key in _KINDS) != 1:
            raise ValueError(f"a survey needs just one of: {', '.join(_KINDS)}.")
        if self.scale and self.scale[1] - self.scale[0] >= MOST_POINTS:
            raise ValueError(f"a scale has at most {MOST_POINTS} points. Use `number` instead.")
        if self.labels and not (self.scale or self.number):
            raise ValueError("`labels` go with a `scale` or a `number`, and not with `choices`.")
        if self.at_most and not self.several:
            raise ValueError("`at_most` goes with `several`.")
        if self.order and not self.options:
            raise ValueError("`order` goes with `choices`, `several` or `rank`.")
        if unknown := [each for each in self.off_scale or () if each not in (self.choices or ())]:
            raise ValueError(f"`off_scale` has '{unknown[0]}', which is not among the `choices`.")
        return self

    @property
    def options(self) -> list[str]:
        return self.choices or self.several or self.rank or []

    def parts(self, name: str) -> dict[str, "SurveyQuestion"]:
        """By name, the questions with one answer each that this one consists of."""
        if not (self.ask and self.rows):
            return {name: self} if self.ask else {}
        asks = {f"{name}_{key}": f"{self.ask} - {row}" for key, row in self.rows.items()}
        return {k: self.model_copy(update={"ask": ask, "rows": None}) for k, ask in asks.items()}

    def question_keys(self) -> dict[str, Any]:
        """Without those of a step or a survey."""
        return {key: getattr(self, key) for key in SurveyQuestion.model_fields}


class When(Part):
    """A test of the answer, field or attribute that `of` names, or a combination of tests."""

    of: Key | None = None
    equals: Values | None = Field(None, description="Any of these was chosen.")
    contains: Text | None = None
    above: float | None = None
    below: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    answered: bool | None = None
    shown: bool | None = None
    all: list["When"] | None = None
    any: list["When"] | None = None
    none: list["When"] | None = None

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        tests = {key for key, value in self if value is not None} - {"all", "any", "none"}
        if ("of" not in tests or len(tests) < 2) if tests else not self.model_fields_set:
            raise ValueError("should be a test, like {of: party, equals: green}.")
        return self

    def tests(self) -> Iterator["When"]:
        yield from [self] * bool(self.of)
        for inner in (*(self.all or ()), *(self.any or ()), *(self.none or ())):
            yield from inner.tests()


class SurveyStep(SurveyQuestion):
    name: Key | None = None
    show: Wording | None = Field(None, description="A text to read, such as a vignette.")
    set: dict[Key, Value | Literal[""]] | None = Field(None, description="Gives fields a value.")
    block: list["SurveyStep"] | None = Field(None, description="Steps that are taken in order.")
    shuffle: list["SurveyStep"] | None = Field(None, description="Steps in a random order.")
    pick: int | None = Field(None, ge=1, description="How many of `shuffle` each person gets.")
    end: bool | None = None
    when: When | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(getattr(self, key) not in (None, "", False) for key in _ACTIONS) != 1:
            raise ValueError(f"a step needs just one of: {', '.join(_ACTIONS)}.")
        if (self.ask or self.shuffle) and not self.name:
            raise ValueError("needs a `name`, under which its result is kept.")
        if self.pick and self.pick > len(self.shuffle or ()):
            raise ValueError("`pick` goes with a `shuffle` that has at least so many steps.")
        return self

    @property
    def arms(self) -> dict[str, "SurveyStep"]:
        """The steps of a `shuffle`, by name, or by number if their names do not tell them apart."""
        numbered = {str(n): step for n, step in enumerate(self.shuffle or (), 1)}
        named = {step.name or n: step for n, step in numbered.items()}
        return named if len(named) == len(numbered) else numbered

    def piped(self) -> list[str]:
        """The names whose values stand in its words."""
        rows, fields = (self.rows or {}).values(), (self.set or {}).values()
        texts = (self.ask, self.show or "", *self.options, *(self.labels or ()), *rows, *fields)
        return [name.strip().lower() for text in texts for name in PIPED.findall(text)]

    def needs(self, blanks: Collection[str] = ()) -> list[str]:
        """The names that it pipes or tests. Before one of the `blanks`, $ is only a dollar sign."""
        return [
            *(name for name in self.piped() if name not in blanks),
            *(test.of or "" for test in (self.when.tests() if self.when else ())),
        ]


def each_step(steps: Iterable[SurveyStep]) -> Iterator[SurveyStep]:
    for step in steps:
        yield step
        yield from each_step(step.block or step.shuffle or ())


def questions_in(steps: Iterable[SurveyStep]) -> dict[str, SurveyQuestion]:
    """A question that stands in several arms under one name is one question."""
    found: dict[str, SurveyQuestion] = {}
    for step in each_step(steps):
        for name, question in step.parts(step.name or "").items():
            found.setdefault(name, SurveyQuestion.model_construct(**question.question_keys()))
    return found


class Questionnaire(Part):
    questions: list[SurveyStep] = []
    remember: bool | None = Field(None, description="Whether one sees one's earlier answers.")
    draw: bool | None = Field(None, description="Draw answers from the model's probabilities.")
    fields: AttributeNames = Field([], description="Fields that come from outside, or are blank.")

    @field_validator("questions")
    @classmethod
    def _fit_together(cls, steps: list[SurveyStep]) -> list[SurveyStep]:
        questions = questions_in(steps)
        if steps and not 0 < len(questions) <= MOST_QUESTIONS:
            raise ValueError(f"should have from 1 to {MOST_QUESTIONS:,} questions.")
        if twice := [name for name, count in _most_asked(steps).items() if count > 1]:
            raise ValueError(f"has two steps called '{twice[0]}'. Rename one.")
        for step in each_step(steps):
            for name, own in step.parts(step.name or "").items():
                if any(getattr(own, key) != getattr(questions[name], key) for key in _KINDS):
                    raise ValueError(f"'{name}' should have the same answers in every arm.")
            for test in step.when.tests() if step.when else ():
                options = questions[test.of].options if test.of in questions else []
                known = set(map(str.casefold, options))
                for value in (v for v in test.equals or () if known and v.casefold() not in known):
                    hint = did_you_mean(value, options)
                    raise ValueError(f"'{value}' is not an answer to '{test.of}'.{hint}")
        return steps

    def name_problem(self, attributes: Collection[str], blanks: Collection[str] = ()) -> str | None:
        """A name that is mistyped would hide a question from everyone. An experiment fills the
        `blanks`."""
        steps = list(each_step(self.questions))
        own = [name for step in steps for name in (step.name or "", *(step.set or ()))]
        known = {*attributes, *self.fields, *own, *questions_in(self.questions)}
        for name in (n for step in steps for n in step.piped() if n in known and n in blanks):
            return (
                f"${{{name}}} could be the question, field or attribute '{name}', or a dollar "
                f"sign before the experiment's blank {{{name}}}. Rename one of the two."
            )
        for name in (name for step in steps for name in step.needs(blanks) if name not in known):
            return f"no question, field or attribute is called '{name}'.{did_you_mean(name, known)}"
        return None


def _most_asked(steps: Iterable[SurveyStep]) -> Counter[str]:
    """How often one person could come to each question and each shuffle."""
    counts = Counter[str]()
    for step in steps:
        counts.update([*step.parts(step.name or ""), *[step.name or ""] * bool(step.shuffle)])
        inner = Counter[str]()
        for each in step.block or step.shuffle or ():
            inner = inner | _most_asked([each]) if step.pick == 1 else inner + _most_asked([each])
        counts += inner
    return counts
