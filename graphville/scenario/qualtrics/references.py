"""What Qualtrics' piped text and logic refer to, in the terms of a questionnaire."""

import re
from dataclasses import dataclass, field
from typing import Any

from graphville.scenario.questionnaire import BETWEEN, PIPED
from graphville.scenario.tables.qsf import Qsf, Question, keyed, plain, without_markup
from graphville.scenario.tables.sheet import column_name
from graphville.scenario.values import LONGEST_STATEMENT
from graphville.text.words import clip

Test = dict[str, Any]
_MEDIA = re.compile(r"(?i)<(?:img|video|audio|iframe|embed|object)\b")
_LOCATOR = re.compile(r"q://(?:\w+?_)?(QID\d+)/(\w+)((?:/\w+)*)")
_COMPARISONS = {
    "GreaterThan": "above",
    "LessThan": "below",
    "GreaterThanOrEqual": "at_least",
    "LessThanOrEqual": "at_most",
    "EqualTo": "equals",
    "Contains": "contains",
}
_OPPOSITES = {
    "NotSelected": "Selected",
    "NotEqualTo": "EqualTo",
    "DoesNotContain": "Contains",
    "Empty": "NotEmpty",
    "NotDisplayed": "Displayed",
}


class NotCarried(Exception):
    """Its message names what a questionnaire cannot express."""


@dataclass
class References:
    """`lost` has what was not carried over, by the name of its question or element.
    Within a loop, `prefix` numbers the round, and `merged` has that round's fields."""

    qsf: Qsf
    lost: dict[str, list[str]] = field(default_factory=dict)
    prefix: str = ""
    merged: dict[str, Any] = field(default_factory=dict)
    looped: set[str] = field(default_factory=set)

    def lose(self, name: str, what: str) -> None:
        if what not in self.lost.setdefault(name, []):
            self.lost[name].append(what)

    def name(self, question: Question) -> str:
        return self.prefix * (question.id in self.looped) + question.name

    def text(self, markup: str, owner: str) -> str:
        if _MEDIA.search(markup):
            self.lose(owner, "a picture, a sound or a video is not shown")
        return PIPED.sub(lambda found: self._piped(found[1], owner), without_markup(markup))

    def labels(self, question: Question, of_answers: bool = False) -> dict[str, str]:
        """By id. A point that has no words of its own, or the words of another, gets its number."""
        labels: dict[str, str] = {}
        for number, (key, choice) in enumerate(question.listed(of_answers).items(), 1):
            label = self.text(choice.markup, question.tag).replace(BETWEEN.strip(), "/")
            if len(label) > (longest := LONGEST_STATEMENT - 10):
                self.lose(question.tag, f"a choice is cut to {longest} characters")
                label = clip(label, longest)
            if not any(map(str.isalnum, label)):
                label = f"{label} {question.recodes.get(key, key)}".strip()
            is_taken = label.casefold() in map(str.casefold, labels.values())
            labels[key] = f"{label} ({number})" if is_taken else label
        return labels

    def when(self, logic: Any) -> Test:
        """'And' binds before 'or', within a set of conditions and between sets."""
        sets = [
            (str(group.get("Type")) == "AndIf", _joined(list(map(self._joining, _members(group)))))
            for group in _members(logic)
        ]
        return _joined(sets)

    def test(self, locator: str, operator: str, value: Any = "") -> Test:
        if operator in _OPPOSITES:
            return {"none": [self.test(locator, _OPPOSITES[operator], value)]}
        name, option = self._subject(locator)
        if operator == "Selected" and option:
            return {"of": name, "equals": [option]}
        if operator == "Displayed":
            return {"of": name, "shown": True}
        if operator == "NotEmpty" or (operator == "EqualTo" and not str(value).strip()):
            return {"of": name, "answered": True} if operator == "NotEmpty" else _blank(name)
        is_number = re.fullmatch(r"-?\d*\.?\d+", value := str(value).strip())
        is_plain = is_number or (
            operator in ("EqualTo", "Contains") and value and "${" not in value
        )
        if operator not in _COMPARISONS or option or not is_plain:
            raise NotCarried(f"the test '{operator}' of {name}")
        return {"of": name, _COMPARISONS[operator]: value}

    def _joining(self, expression: dict[str, Any]) -> tuple[bool, Test]:
        kind, left = expression.get("LogicType"), str(expression.get("LeftOperand", ""))
        if kind == "BooleanValue":
            test: Test = {"all" if str(expression.get("Value")).lower() == "true" else "any": []}
        elif kind in ("Question", "EmbeddedField"):
            locator = left if kind == "Question" else f"e://Field/{left}"
            test = self.test(
                locator, str(expression.get("Operator")), expression.get("RightOperand", "")
            )
        else:
            raise NotCarried(f"a test of {kind}")
        # This is how Qualtrics spells it.
        return str(expression.get("Conjuction", "And")).lower() != "or", test

    def _subject(self, locator: str) -> tuple[str, str]:
        """The name that a locator refers to, and the choice that it singles out, if any."""
        if locator.startswith("e://Field/"):
            return column_name(locator.removeprefix("e://Field/")), ""
        found = _LOCATOR.fullmatch(locator)
        if not found or not (question := self.qsf.questions.get(found[1])):
            raise NotCarried(f"a reference to {locator}")
        name, part, ids = self.name(question), found[2], found[3].split("/")[1:]
        has_rows = question.kind not in ("MC", "RO")
        if part == "QuestionDisplayed" or (part == "ChoiceDisplayed" and not has_rows):
            return name, ""
        if part == "ChoiceGroup" and ids[:1] in (["SelectedChoices"], ["SelectedChoicesTextEntry"]):
            return name, ""
        is_a_choice = part in ("SelectableChoice", "SelectableAnswer") and len(ids) == 1 + has_rows
        if is_a_choice and (option := self.labels(question, has_rows).get(ids[-1])):
            return (f"{name}_{ids[0]}" if has_rows else name), option
        if has_rows and part in (
            "ChoiceTextEntryValue",
            "ChoiceNumericEntryValue",
            "ChoiceDisplayed",
        ):
            return (f"{name}_{ids[0]}" if ids and ids[0] in question.choices else name), ""
        if has_rows and part == "ChoiceGroup" and ids[:1] == ["SelectedAnswers"] and ids[1:]:
            return f"{name}_{ids[1]}", ""
        raise NotCarried(f"a reference to {part} of {question.tag}")

    def _piped(self, locator: str, owner: str) -> str:
        if locator.startswith("lm://Field/") and self.merged:
            return plain(str(self.merged.get(locator.rpartition("/")[2], "")))
        found = _LOCATOR.fullmatch(locator)
        question = self.qsf.questions.get(found[1]) if found else None
        if found and question and found[2] in ("QuestionText", "ChoiceDescription"):
            return question.display(found[3][1:]) if found[3] else question.text
        try:
            return f"${{{self._subject(locator)[0]}}}"
        except NotCarried:
            self.lose(owner, f"the piped text {locator} is left blank")
            return "[…]"


def _blank(name: str) -> Test:
    return {"of": name, "answered": False}


def _members(group: Any) -> list[dict[str, Any]]:
    members = {int(key): each for key, each in keyed(group).items() if key.isdecimal()}
    return [members[key] for key in sorted(members)]


def _joined(tests: list[tuple[bool, Test]]) -> Test:
    """Each test comes with whether 'and' joins it to the one before."""
    runs: list[list[Test]] = []
    for is_and, test in tests:
        if is_and and runs:
            runs[-1].append(test)
        else:
            runs.append([test])
    either = [run[0] if len(run) == 1 else {"all": run} for run in runs or [[]]]
    return either[0] if len(either) == 1 else {"any": either}
