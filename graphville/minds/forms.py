"""The two forms of a reply: terse lines, where a grammar can enforce them, and JSON elsewhere.

Either form is checked on arrival, so prose, refusals and error pages never pass for an answer.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError

from graphville.minds import exact, grammar
from graphville.minds.grammar import BLANK, NO_MORE, Choices, Label
from graphville.minds.question import A, Question, Unusable
from graphville.text.phrases import ENGLISH, spoken, worded
from graphville.text.words import one_line

LONGEST_REPLY, LONGEST_FIELD = 20_000, 700

_IN_THE_LANGUAGE = (
    "Write all text in {0}, whatever language the prompt and the examples are in. Keep the keys, "
    "names, days, times and listed choices as they are. An activity is a short verb phrase in {0}."
)
_COMPACT: dict[str, Any] = {"ensure_ascii": False, "separators": (",", ":")}
_APART = "Each message is about other people than those before it. Take nothing over from them."
_THINKING = re.compile(r"^.*</(?:think|thinking|reasoning)>|<think(?:ing)?>.*$", re.DOTALL)
# Only the model speaking of itself. A resident may refuse whatever it likes.
_OUT_OF_CHARACTER = re.compile(
    r"(?i)\b(?:as|I'm|I am) (?:just |only )?an? (?:AI )?language model\b"
    r"|(?:作为|我只?是)一?[个名]?(?:AI|人工智能|语言模型)"
)


def messages(question: Question[Any], terse: bool, helped: bool = True) -> list[tuple[str, str]]:
    """The chat for a question, with the parts that never change first. A model is `helped` if it
    is small, or if only examples can show it the form."""
    system, prompt = [question.instruction], question.prompt()
    fields, helped = question.answer.model_fields, helped or not question.stands_alone
    if helped and question.stands_alone:
        system.append(f"{question.hints} {_APART}".strip())
        prompt = question.with_a_reminder(prompt)
    if not terse:
        system.append(
            f"Reply with one JSON object and nothing else. Its keys: {', '.join(fields)}."
        )
    elif not question.examples:
        parts = (" or ".join(question.choices().get(name, [name])) for name in fields)
        prompt += f"\nReply with: {' | '.join(parts)}"
    if (language := spoken()) != ENGLISH:
        system.append(_IN_THE_LANGUAGE.format(language))
        prompt += f"\n{worded('(Write in {}.)', language)}"
    chat = [("system", "\n".join(system))]
    for example, answer in question.examples if helped else ():
        chat += [("user", example), ("assistant", write(answer, terse))]
    return [*chat, ("user", prompt)]


def write(answer: BaseModel, terse: bool) -> str:
    if not terse:
        fields = type(answer).model_fields
        needed = {name: None for name, value in answer if fields[name].is_required() and not value}
        given = needed | answer.model_dump(mode="json", exclude_none=True)
        return json.dumps({n: given[n] for n in fields if n in given}, **_COMPACT)
    kind, lists = type(answer), grammar.row_types(type(answer))
    head = _values(answer)
    if grammar.is_one_text(kind):
        return f'"{head[0]}"'
    rows = (row for name in lists for row in getattr(answer, name))
    listed = list(map(_line, rows))
    is_closed = lists and (grammar.is_closed(kind) or not listed)
    return "\n".join([*[_line(answer)] * bool(head), *listed, *[NO_MORE] * bool(is_closed)])


def read(question: Question[A], reply: str) -> A:
    text = _THINKING.sub("", reply[-LONGEST_REPLY:]).strip()
    if not text:
        raise Unusable("the reply is empty")
    if (whole := question.read_whole(text)) is not None:
        return question.check(whole)
    if _OUT_OF_CHARACTER.search(text):
        raise Unusable("the model refused")
    problem, answers = Unusable("the reply is not in the form that was asked for"), []
    for data in _candidates(question, text):
        try:
            answer: Any = question.answer.model_validate(_tidy(data, "", question.choices()))
            answers.append(question.check(answer))
        except ValidationError as error:
            fault = error.errors()[0]
            field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "")
            problem = Unusable(f"'{field}' is wrong: {fault['msg'].lower()}") if field else problem
        except Unusable as unusable:
            problem = unusable
    if not answers:
        raise problem
    if any(answer != answers[0] for answer in answers):
        raise Unusable("the reply gives more than one answer")
    return answers[0]


def schema(question: Question[Any]) -> dict[str, Any]:
    """In the strict form that OpenAI demands: closed objects with every key required."""
    return _schema(question.answer, "", question.choices())


def _schema(kind: Any, field: str, choices: Choices) -> dict[str, Any]:
    if (required := grammar.without_none(kind)) != kind:
        has_no_option = field in choices and not choices[field]
        nothing = {"type": "null"}
        return nothing if has_no_option else {"anyOf": [_schema(required, field, choices), nothing]}
    if get_origin(kind) is list:
        return {"type": "array", "items": _schema(get_args(kind)[0], field, choices)}
    if get_origin(kind) is Literal:
        return {"type": "string", "enum": list(get_args(kind))}
    if grammar.is_a_record(kind):
        fields = {n: _schema(f.annotation, n, choices) for n, f in kind.model_fields.items()}
        closed = {"required": list(fields), "additionalProperties": False}
        return {"type": "object", "properties": fields, **closed}
    plain = {"type": {str: "string", int: "integer", bool: "boolean", float: "number"}[kind]}
    return {**plain, "enum": list(choices[field])} if choices.get(field) else plain


def _values(row: Any) -> list[Any]:
    if not isinstance(row, BaseModel):
        return [row]
    fields = grammar.cells_of(type(row)).items()
    cells = ((grammar.note_on(field, Label), getattr(row, name)) for name, field in fields)
    return [f"{label}{v}{label.closing}" if label and v else v for label, v in cells]


def _line(row: Any) -> str:
    """A record whose optional cells are all empty ends before them."""

    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            value = ", ".join(map(str, value)) or None
        return BLANK if value is None else str(value)

    values = _values(row)
    fields = grammar.cells_of(type(row)).values() if isinstance(row, BaseModel) else ()
    required = max((n for n, field in enumerate(fields, 1) if field.is_required()), default=0)
    if (rest := values[max(2, required) :]) and all(value is None for value in rest):
        values = values[:required] + [value for value in values[required:] if value is not None]
    return " | ".join(map(cell, values))


def _candidates(question: Question[Any], text: str) -> Iterator[Any]:
    """Each JSON object in the text, or else its longest stretches in the terse form."""
    if "{" in text and (objects := exact.json_objects(text)):
        yield from objects
        return
    pattern = rf"(?:^|(?<=: )){grammar.as_regex(question.grammar())}$"
    stretches = re.findall(pattern, text, re.MULTILINE)
    longest = max((stretch.count("\n") for stretch in stretches), default=0)
    best = (stretch for stretch in stretches if stretch.count("\n") == longest)
    yield from (_from_terse(question.answer, stretch, question.choices()) for stretch in best)


def _from_terse(answer: Any, text: str, choices: Choices) -> Any:
    if not grammar.is_a_record(answer):
        return text
    lists, lines = grammar.row_types(answer), text.split("\n")
    fields = grammar.cells_of(answer)
    cells = _split(lines.pop(0), " | ", choices) if fields else []
    found: dict[str, Any] = {name: [] for name in lists}
    for line in lines[:-1] if lines[-1:] == [NO_MORE] else lines:
        name = min(lists, key=lambda name: _misfit(lists[name], line, choices))
        found[name].append(_from_terse(lists[name], line, choices))
    return found | {
        name: [item for item in _split(cell, ", ", choices) if item != BLANK]
        if get_origin(grammar.without_none(field.annotation)) is list
        else _unlabelled(cell, grammar.note_on(field, Label) or Label())
        for (name, field), cell in zip(fields.items(), cells, strict=False)
    }


def _unlabelled(cell: str, label: Label) -> str:
    return cell.removeprefix(label).removesuffix(label.closing)


def _misfit(row: Any, line: str, choices: Choices) -> tuple[int, int]:
    """An answer's lists are told apart by their rows' first cells, or else by their lengths."""
    fields = grammar.cells_of(row) if grammar.is_a_record(row) else {}
    cells, misfit = _split(line, " | ", choices), 1
    for name, field in list(fields.items())[:1]:
        is_literal = get_origin(field.annotation) is Literal
        if (options := get_args(field.annotation) if is_literal else choices.get(name)) is not None:
            misfit = 2 * (cells[0] not in options)
    return misfit, abs(len(fields) - len(cells))


def _split(text: str, separator: str, choices: Choices) -> list[str]:
    """A choice stays whole, even if the separator is a part of it."""
    odd = [option for options in choices.values() for option in options if separator in option]
    whole = "".join(f"{re.escape(option)}|" for option in sorted(odd, key=len, reverse=True))
    return re.findall(rf"((?:{whole}.)+?)(?:{re.escape(separator)}|$)", text)


def _tidy(data: Any, field: str, choices: Choices) -> Any:
    if isinstance(data, dict):
        return {name: _tidy(value, name, choices) for name, value in data.items()}
    if isinstance(data, list):
        return [_tidy(value, field, choices) for value in data]
    if choices.get(field) and data is not None and not isinstance(data, str):
        data = json.dumps(data)
    if not isinstance(data, str):
        return data
    if (text := one_line(data)) in choices.get(field, ()):
        return text
    text = text.strip('"') if text.startswith('"') else text
    if not text.strip("-.…?!。 "):
        return None
    # JSON may have escaped it.
    if _OUT_OF_CHARACTER.search(text):
        raise Unusable("the model refused")
    if len(text) > LONGEST_FIELD:
        raise Unusable(f"'{field}' is too long")
    return exact.chosen(text, choices[field], field) if field in choices else text
