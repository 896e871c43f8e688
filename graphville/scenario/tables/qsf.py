"""The questions, blocks and flow of a Qualtrics survey, from its .qsf file."""

import html
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, AliasPath, BaseModel, BeforeValidator, Field

from graphville.scenario.json_file import read_json, validated_as
from graphville.scenario.tables.sheet import column_name
from graphville.text.words import one_line

NO_ANSWERS = ("Timing", "Meta", "Captcha", "DB")
LONGEST_TAG = 56
_HIDDEN = re.compile(r"(?is)<(script|style)\b.*?</\1>")
_INLINE = re.compile(r"(?i)</?(?:b|i|u|em|strong|span|a|font|su[bp])\b[^<>]*>")
_TAG = re.compile(r"</?[A-Za-z!][^<>]*>")
_PIPED = re.compile(r"\$\{[^{}]*/([^{}/]*)\}")


def without_markup(markup: str) -> str:
    return one_line(html.unescape(_TAG.sub(" ", _INLINE.sub("", _HIDDEN.sub("", markup)))))


def plain(markup: str) -> str:
    """Piped text differs from one respondent to the next, so its name stands in for it."""
    return _PIPED.sub(r"[\1]", without_markup(markup))


def keyed(value: Any) -> Any:
    """Qualtrics writes a mapping as a list if its keys count from 0, and as false if empty."""
    return (
        {str(n): item for n, item in enumerate(value)} if isinstance(value, list) else value or {}
    )


Markup = Annotated[str, BeforeValidator(lambda text: "" if text in (None, "") else str(text))]
Plain = Annotated[Markup, AfterValidator(plain)]
Keyed = Annotated[dict[str, Any], BeforeValidator(keyed)]


class Choice(BaseModel, extra="allow"):
    display: Plain = Field("", alias="Display")
    markup: Markup = Field("", validation_alias=AliasPath("Display"))


_Choices = Annotated[dict[str, Choice], BeforeValidator(keyed)]
_Order = Annotated[list[int | str], BeforeValidator(lambda order: order or [])]


class Question(BaseModel, extra="allow"):
    """In a matrix, the `choices` are the rows and the `answers` the scale. No other question of
    the survey has its `name`, though one may have its tag."""

    id: str = Field(alias="QuestionID")
    tag: str = Field("", alias="DataExportTag")
    text: Plain = Field("", alias="QuestionText")
    markup: Markup = Field("", validation_alias=AliasPath("QuestionText"))
    name: str = ""
    kind: str = Field(alias="QuestionType")
    selector: str | None = Field(None, alias="Selector")
    subselector: str | None = Field(None, alias="SubSelector")
    choices: _Choices = Field({}, alias="Choices")
    answers: _Choices = Field({}, alias="Answers")
    choice_order: _Order = Field([], alias="ChoiceOrder")
    answer_order: _Order = Field([], alias="AnswerOrder")
    recodes: Keyed = Field({}, alias="RecodeValues")
    configuration: Keyed = Field({}, alias="Configuration")
    carried_forward: Any = Field(None, alias="DynamicChoices")

    @property
    def is_multiple(self) -> bool:
        return self.subselector == "MultipleAnswer" or (self.selector or "")[:2] in ("MA", "MS")

    def get(self, *path: str) -> Any:
        """Any other part of it, or None."""
        found: Any = self.model_extra
        for key in path:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def listed(self, of_answers: bool = False) -> dict[str, Choice]:
        """By id, in the order shown."""
        options = self.answers if of_answers else self.choices
        order = map(str, self.answer_order if of_answers else self.choice_order)
        return {key: options[key] for key in [*order, *options] if key in options}

    def labels(self) -> dict[str, str]:
        """By code, in the order shown. None if an answer is typed, or its choices vary."""
        if self.kind == "Matrix" and self.selector in ("Likert", "Bipolar", "Profile"):
            options = self.listed(of_answers=True)
        elif self.kind == "MC" and not self.carried_forward:
            options = self.listed()
        else:
            return {}
        codes = {key: str(self.recodes.get(key, key)) for key in options}
        labels: dict[str, list[str]] = {}
        for key, code in codes.items():
            labels.setdefault(code, []).append(options[key].display or code)
        return {code: " or ".join(shown) for code, shown in labels.items()}

    def scale(self) -> list[str]:
        if self.kind != "Slider":
            return list(self.labels().values())
        ends = (self.configuration.get(f"CSSlider{end}") for end in ("Min", "Max"))
        return [str(end) for end in ends if end is not None]

    def display(self, choice: str) -> str:
        return self.choices[choice].display if choice in self.choices else ""

    def option(self, choice: str) -> str:
        """One of several that may be ticked."""
        options = self.answers or self.choices
        return options[choice].display if choice in options else ""


class _Element(BaseModel):
    kind: str = Field(alias="Element")
    payload: Any = Field(None, alias="Payload")


class _Survey(BaseModel):
    elements: list[_Element] = Field(alias="SurveyElements")


@dataclass(frozen=True)
class Qsf:
    """The questions and the blocks are by id."""

    questions: dict[str, Question]
    blocks: dict[str, dict[str, Any]]
    flow: list[Any]


def read_qsf(path: Path) -> Qsf:
    elements = read_json(path, _Survey).elements
    payloads = {k: [e.payload for e in elements if e.kind == k] for k in ("SQ", "BL", "FL")}
    questions = validated_as(path, payloads["SQ"], list[Question])
    listed = [
        block for each in validated_as(path, payloads["BL"], list[Keyed]) for block in each.values()
    ]
    blocks = {str(block.get("ID")): block for block in validated_as(path, listed, list[Keyed])}
    trash = str([block for block in blocks.values() if block.get("Type") == "Trash"])
    names: set[str] = set()
    for each in sorted(questions, key=lambda q: q.kind in NO_ANSWERS or f"'{q.id}'" in trash):
        tag = column_name(each.tag)[:LONGEST_TAG].strip() or each.id.lower()
        each.name = f"{tag} {each.id.lower()}" if tag in names else tag
        names.add(each.name)
    flows = validated_as(path, payloads["FL"], list[Keyed])
    flow = [element for each in flows for element in each.get("Flow") or ()]
    return Qsf({question.id: question for question in questions}, blocks, flow)
