"""The questions of a Qualtrics survey, from its .qsf file."""

import html
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from graphville.scenario.json_file import read_json, validated_as
from graphville.text.words import one_line

_HIDDEN = re.compile(r"(?is)<(script|style)\b.*?</\1>")
_INLINE = re.compile(r"(?i)</?(?:b|i|u|em|strong|span|a|font|su[bp])\b[^<>]*>")
_TAG = re.compile(r"</?[A-Za-z!][^<>]*>")
_PIPED = re.compile(r"\$\{[^{}]*/([^{}/]*)\}")


def plain(markup: str) -> str:
    """Piped text differs from one respondent to the next, so its name stands in for it."""
    text = _TAG.sub(" ", _INLINE.sub("", _HIDDEN.sub("", markup)))
    return one_line(html.unescape(_PIPED.sub(r"[\1]", text)))


def _keyed(value: Any) -> Any:
    """Qualtrics writes a mapping as a list if its keys count from 0, and as false if empty."""
    return (
        {str(n): item for n, item in enumerate(value)} if isinstance(value, list) else value or {}
    )


Plain = Annotated[str, BeforeValidator(lambda text: str(text or "")), AfterValidator(plain)]


class _Choice(BaseModel):
    display: Plain = Field("", alias="Display")


_Choices = Annotated[dict[str, _Choice], BeforeValidator(_keyed)]
_Order = Annotated[list[int | str], BeforeValidator(lambda order: order or [])]


class Question(BaseModel):
    """In a matrix, the `choices` are the rows and the `answers` the scale."""

    id: str = Field(alias="QuestionID")
    tag: str = Field("", alias="DataExportTag")
    text: Plain = Field("", alias="QuestionText")
    kind: str = Field(alias="QuestionType")
    selector: str | None = Field(None, alias="Selector")
    subselector: str | None = Field(None, alias="SubSelector")
    choices: _Choices = Field({}, alias="Choices")
    answers: _Choices = Field({}, alias="Answers")
    choice_order: _Order = Field([], alias="ChoiceOrder")
    answer_order: _Order = Field([], alias="AnswerOrder")
    recodes: Annotated[dict[str, Any], BeforeValidator(_keyed)] = Field({}, alias="RecodeValues")
    configuration: Annotated[dict[str, Any], BeforeValidator(_keyed)] = Field(
        {}, alias="Configuration"
    )
    carried_forward: Any = Field(None, alias="DynamicChoices")

    @property
    def is_multiple(self) -> bool:
        return self.subselector == "MultipleAnswer" or (self.selector or "")[:2] in ("MA", "MS")

    def labels(self) -> dict[str, str]:
        """By code, in the order shown. None if an answer is typed, or its choices vary."""
        if self.kind == "Matrix" and self.selector in ("Likert", "Bipolar", "Profile"):
            options, order = self.answers, self.answer_order
        elif self.kind == "MC" and not self.carried_forward:
            options, order = self.choices, self.choice_order
        else:
            return {}
        ids = [key for key in dict.fromkeys([*map(str, order), *options]) if key in options]
        codes = {key: str(self.recodes.get(key, key)) for key in ids}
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


def read_qsf(path: Path) -> dict[str, Question]:
    """By id."""
    payloads = [each.payload for each in read_json(path, _Survey).elements if each.kind == "SQ"]
    return {question.id: question for question in validated_as(path, payloads, list[Question])}
