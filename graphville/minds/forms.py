"""The two forms of a reply: terse lines, where a grammar can enforce them, and JSON elsewhere.

Either form is checked on arrival, so prose, refusals and error pages never pass for an answer.
"""

import json
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError

from graphville.minds import grammar
from graphville.minds.question import A, Question, Unusable
from graphville.text import chinese
from graphville.text.phrases import CHINESE, ENGLISH, spoken, worded
from graphville.text.words import is_chinese, one_line, words

LONGEST_REPLY, LONGEST_FIELD = 20_000, 700

_IN_THE_LANGUAGE = (
    "Write all text in {0}, whatever language the prompt and the examples are in. Keep the keys, "
    "the names and any listed choices as they are. An activity is a short verb phrase in {0}."
)
_THINKING = re.compile(r"^.*</(?:think|thinking|reasoning)>|<think(?:ing)?>.*$", re.DOTALL)
_REFUSAL = re.compile(
    r"(?i)\bas an? (?:AI|language model)\b"
    r"|\bI(?:'m| am) (?:just |only )?an? (?:AI|language model)\b"
    r"|\b(?:can(?:not|'t)|unable to|not able to|won't) (?:assist|comply|fulfill?|role-?play"
    r"|help with (?:that|this)(?: request|\.?$)|(?:continue|engage) with (?:that|this))"
    r"|(?:作为|我只?是)一?[个名]?(?:AI|人工智能|语言模型)|无法(?:满足|协助|提供|完成)[你您这该此]"
)


def messages(question: Question[Any], terse: bool) -> list[tuple[str, str]]:
    """The chat for a question, with the parts that never change first."""
    keys = ", ".join(question.answer.model_fields)
    form = "" if terse else f"\nReply with one JSON object and nothing else. Its keys: {keys}."
    chat = [("system", question.instruction + form)]
    examples, prompt = (
        question.for_small_model() if terse else (question.examples, question.prompt())
    )
    if (language := spoken()) != ENGLISH:
        chat = [("system", f"{question.instruction}{form}\n{_IN_THE_LANGUAGE.format(language)}")]
        prompt = f"{prompt}\n{worded('(Write in {}.)', language)}"
    if language == CHINESE and (own := _chinese_examples().get(question.kind)):
        examples = [(asked, question.answer.model_validate(answer)) for asked, answer in own]
    for example, answer in examples:
        chat += [("user", example), ("assistant", write(answer, terse))]
    return [*chat, ("user", prompt)]


def write(answer: BaseModel, terse: bool) -> str:
    if not terse:
        return answer.model_dump_json()
    values = list(answer.model_dump().values())
    if _row_type(type(answer)):
        return "\n".join(
            _row(list(row.values()) if isinstance(row, dict) else [row]) for row in values[0]
        )
    return f'"{values[0]}"' if len(values) == 1 and isinstance(values[0], str) else _row(values)


def read(question: Question[A], reply: str) -> A:
    text = _THINKING.sub("", reply[-LONGEST_REPLY:]).strip()
    if not text:
        raise Unusable("the reply is empty")
    if (whole := question.read_whole(text)) is not None:
        return question.check(whole)
    problem = Unusable("the reply is not in the form that was asked for")
    for data in _candidates(question, text):
        try:
            answer: Any = question.answer.model_validate(_tidy(data, "", question.choices()))
            return question.check(answer)
        except ValidationError:
            continue
        except Unusable as unusable:
            problem = unusable
    raise Unusable("the model refused") if _REFUSAL.search(text) else problem


def schema(question: Question[Any]) -> dict[str, Any]:
    """In the strict form that OpenAI demands: closed objects with every key required."""
    return _schema(question.answer, "", question.choices())


@cache
def _chinese_examples() -> dict[str, list[tuple[str, Any]]]:
    """A model shown English answers tends to give them."""
    return dict(json.loads(files(chinese).joinpath("examples.json").read_text("utf-8")))


def _schema(kind: Any, field: str, choices: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    if get_origin(kind) is list:
        return {"type": "array", "items": _schema(get_args(kind)[0], field, choices)}
    if get_origin(kind) is Literal:
        kind = str
    if issubclass(kind, BaseModel):
        fields = {n: _schema(f.annotation, n, choices) for n, f in kind.model_fields.items()}
        closed = {"required": list(fields), "additionalProperties": False}
        return {"type": "object", "properties": fields, **closed}
    plain = {"type": {str: "string", int: "integer", bool: "boolean", float: "number"}[kind]}
    return {**plain, "enum": list(choices[field])} if field in choices else plain


def _row_type(answer: type[BaseModel]) -> Any:
    """What the answer lists, if it is a list."""
    kinds = [field.annotation for field in answer.model_fields.values()]
    return get_args(kinds[0])[0] if len(kinds) == 1 and get_origin(kinds[0]) is list else None


def _row(values: list[Any]) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)

    return " | ".join(map(cell, values))


def _candidates(question: Question[Any], text: str) -> Iterator[Any]:
    """Every JSON object in the text, then its longest stretch in the terse form."""
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in list(re.finditer(r"\{", text))[:50]:
        if opening.start() >= end:
            try:
                data, end = decoder.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            yield data
    pattern = rf"(?:^|(?<=: )){grammar.as_regex(question.grammar())}$"
    if "{" not in text and (found := re.findall(pattern, text, re.MULTILINE)):
        yield _from_terse(question.answer, max(found, key=len))


def _from_terse(answer: type[BaseModel], text: str) -> Any:
    if row := _row_type(answer):
        rows = [line if row is str else _from_terse(row, line) for line in text.split("\n")]
        return dict.fromkeys(answer.model_fields, rows)
    return {
        name: cell.split(", ") if get_origin(field.annotation) is list else cell
        for (name, field), cell in zip(answer.model_fields.items(), text.split(" | "), strict=False)
    }


def _tidy(data: Any, field: str, choices: Mapping[str, Sequence[str]]) -> Any:
    if isinstance(data, dict):
        return {name: _tidy(value, name, choices) for name, value in data.items()}
    if isinstance(data, list):
        return [_tidy(value, field, choices) for value in data]
    if not isinstance(data, str):
        return data
    text = one_line(data).strip('"')
    if field in choices:
        return _chosen(text, choices[field], field)
    if _REFUSAL.search(text):
        raise Unusable("the model refused")
    is_empty = not text.strip(string.punctuation + " …。，！？")
    if is_empty or len(text) > LONGEST_FIELD:
        raise Unusable(f"'{field}' is {'empty' if is_empty else 'too long'}")
    if spoken() == CHINESE and re.search("[a-z]{3}", text) and not is_chinese(text):
        raise Unusable("the reply is not in Chinese")
    return text


def _chosen(text: str, options: Sequence[str], field: str) -> str:
    def bare(name: str) -> list[str]:
        return [word for word in words(name) if word != "the"]

    for option in sorted(options, key=lambda option: option != text):
        if bare(option) == bare(text):
            return option
    raise Unusable(f"the {field} that it names does not exist")
